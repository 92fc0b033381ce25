export function compilePattern(pattern: string): RegExp {
  return new RegExp(pattern, "u");
}
