// Swap each slider figure's picture for the live chart, as the reader scrolls towards it.
(() => {
  const vegaAddress = new URL("vega.js", document.currentScript.src);
  let vegaLoaded;

  function loadVega() {
    vegaLoaded ??= new Promise((resolve, reject) => {
      const script = document.createElement("script");
      Object.assign(script, { src: vegaAddress, onload: resolve, onerror: reject });
      document.head.append(script);
    });
    return vegaLoaded;
  }

  async function bringToLife(plate) {
    await loadVega();
    const specification = JSON.parse(plate.nextElementSibling.textContent);
    const figure = document.createElement("div");
    figure.className = "live-chart";
    const chart = figure.appendChild(document.createElement("div"));
    plate.before(figure);
    try {
      await vegaEmbed(chart, specification, { actions: false, renderer: "svg" });
    } catch (error) {
      figure.remove();
      throw error;
    }
    // One description serves a screen reader better than a label on each of a thousand marks.
    chart.setAttribute("role", "group");
    chart.setAttribute("aria-label", plate.querySelector("img").alt);
    chart.querySelector("svg").setAttribute("aria-hidden", "true");
    plate.classList.add("replaced");
  }

  const watcher = new IntersectionObserver(
    (entries) => {
      for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
        watcher.unobserve(target);
        bringToLife(target);
      }
    },
    { rootMargin: "600px" },
  );

  document.addEventListener("DOMContentLoaded", () => {
    for (const script of document.querySelectorAll("script.chart")) {
      watcher.observe(script.previousElementSibling);
    }
  });
})();
