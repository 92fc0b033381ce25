export type Theme = "system" | "light" | "dark";

const NAME = "skillgate.theme";

export function storedTheme(): Theme {
  const theme = localStorage.getItem(NAME);
  return theme === "light" || theme === "dark" ? theme : "system";
}

export function applyTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
  localStorage.setItem(NAME, theme);
}
