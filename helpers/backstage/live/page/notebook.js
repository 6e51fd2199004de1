// In a running notebook Vega comes from its public address. Offline, the still stays.
/* global liveFigure */
import("https://cdn.jsdelivr.net/npm/vega@6/+esm").then(
  (vega) => {
    window.vega = vega;
    for (const data of document.querySelectorAll(".live:not(.alive) > script")) {
      const [chart, figure] = [JSON.parse(data.textContent), data.parentElement];
      if (chart.kind in liveFigure.kinds) liveFigure.show(figure, chart);
      // Without this, Jupyter's own shortcuts take the keys from a control.
      for (const control of figure.querySelectorAll("input, button")) control.dataset.lmSuppressShortcuts = true;
    }
  },
  () => {},
);
