const FRONTMATTER = /^\s*---[ \t]*\r?\n(?:[^\n]*\n)*?---[ \t]*(?:\r?\n|$)/;

/** A SKILL.md's instructions, for a preview of text that the server has not read. */
export function bodyOf(markdown: string): string {
  return markdown.replace(FRONTMATTER, "");
}
