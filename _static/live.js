// Bring each live figure to life as the reader comes near it. See breadwater/site/live.py.
/* global liveFigure */
(() => {
  const folder = new URL("live/", document.currentScript.src);
  const requests = new Map();

  function load(name) {
    const address = new URL(name, folder);
    const request = (onload, onerror) => {
      const element = name.endsWith(".css")
        ? Object.assign(document.createElement("link"), { rel: "stylesheet", href: address })
        : Object.assign(document.createElement("script"), { src: address, async: false });
      document.head.append(Object.assign(element, { onload: () => onload(element), onerror }));
    };
    if (!requests.has(name)) requests.set(name, new Promise(request));
    return requests.get(name);
  }

  async function bringToLife(figure) {
    const name = figure.dataset.chart;
    const [kind] = name.split("-");
    const files = [`${name}.js`, "vega.js", "parts.js", `${kind}.js`, "figure.css"];
    // If a file does not come, the still stays.
    const [data] = await Promise.all(files.map(load)).catch(() => []);
    if (data) liveFigure.show(figure, data.chart);
  }

  const watcher = new IntersectionObserver(
    (entries) => {
      for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
        watcher.unobserve(target);
        bringToLife(target);
      }
    },
    { rootMargin: "300px" },
  );

  document.addEventListener("DOMContentLoaded", () => {
    for (const figure of document.querySelectorAll(".live[data-chart]")) watcher.observe(figure);
  });
})();
