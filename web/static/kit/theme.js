/** Light or dark: the system's, until the user chooses. Importing this applies it. */

const CHOICE = "talktree.theme";
const system = matchMedia("(prefers-color-scheme: dark)");

function isDark() {
  return (localStorage.getItem(CHOICE) ?? (system.matches ? "dark" : "light")) === "dark";
}

export function switchTheme() {
  localStorage.setItem(CHOICE, isDark() ? "light" : "dark");
  applyTheme();
}

function applyTheme() {
  document.documentElement.setAttribute("data-theme", isDark() ? "dark" : "light");
}

system.addEventListener("change", applyTheme);
applyTheme();
