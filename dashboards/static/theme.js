// Before the first paint, so that a dark page never flashes white.
document.documentElement.style.colorScheme = localStorage.getItem("theme") ?? "";

addEventListener("click", (event) => {
  if (!event.target.closest("[data-toggle-theme]")) return;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const theme = (localStorage.getItem("theme") ?? system) === "dark" ? "light" : "dark";
  localStorage.setItem("theme", theme);
  document.documentElement.style.colorScheme = theme;
});
