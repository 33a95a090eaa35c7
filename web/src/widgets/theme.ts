// The page follows the system's theme until the user picks one.

const system = matchMedia("(prefers-color-scheme: dark)");
const listeners: (() => void)[] = [];

function apply(): void {
  document.documentElement.dataset.theme = sessionStorage.getItem("theme") ?? (system.matches ? "dark" : "light");
  for (const listener of listeners) listener();
}

export function startTheme(): void {
  system.addEventListener("change", apply);
  apply();
}

export function toggleTheme(): void {
  sessionStorage.setItem("theme", document.documentElement.dataset.theme === "dark" ? "light" : "dark");
  apply();
}

export function onThemeChange(listener: () => void): void {
  listeners.push(listener);
}

export function themeValue(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}
