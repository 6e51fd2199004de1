// Light or dark: as the reader last chose here, or else as their system says.
(() => {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => saved.get("dark", system.matches);

  function show(dark) {
    document.documentElement.dataset.theme = dark ? "dark" : "light";
    document.querySelector("button.colours")?.setAttribute("aria-pressed", dark);
  }

  show(isDark());
  system.addEventListener("change", () => show(isDark()));
  document.addEventListener("DOMContentLoaded", () => {
    show(isDark());
    for (const button of document.querySelectorAll("button.colours")) {
      button.hidden = false;
      button.addEventListener("click", () => {
        saved.set("dark", !isDark());
        show(isDark());
      });
    }
  });
})();
