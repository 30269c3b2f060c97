// Before the first paint, so that a dark page never flashes white.
document.documentElement.style.colorScheme = localStorage.getItem("theme") ?? "";

addEventListener("click", (event) => {
  if (!event.target.closest("[data-toggle-theme]")) return;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const theme = (localStorage.getItem("theme") ?? system) === "dark" ? "light" : "dark";
  localStorage.setItem("theme", theme);
  document.documentElement.style.colorScheme = theme;
});

// A visitor's language, which the daemon reads ahead of the browser's own.
addEventListener("click", (event) => {
  const locale = event.target.closest("button[data-locale]")?.dataset.locale;
  if (!locale) return;
  document.cookie = `mojlib-locale=${locale}; path=${document.documentElement.dataset.prefix}/; max-age=31536000; samesite=lax`;
  location.replace(location.pathname + location.search); // a reload would post a refused login again
});
