// The inspector's round.
/* global liveFigure */
liveFigure.kinds.pooling = (stage, chart) => {
  const { add, legend, plot, slider, status } = liveFigure;
  const { errors, estimates, lightest, shares, truth } = chart;
  const [own] = estimates;
  const rows = (values) => values.map((x, i) => ({ x, y: i + 1 }));

  legend(stage, [["own mean", "data", "ring"], ["estimate", "posterior", "dot"], ["truth", "truth", "tick"], ["error", "truth", "wash"]]);
  const panels = add(stage, "div", "live-panels");
  const drawBakeries = plot(panels, {
    height: 72 + 21 * own.length,
    x: {
      domain: [Math.min(...own, ...truth) - 5, Math.max(...own, ...truth) + 5],
      axis: { title: "mean weight (g)", format: "d" },
    },
    y: { domain: [own.length + 0.7, 0.5], axis: { title: "bakery", tickCount: own.length, format: "d" } },
    marks: {
      middle: { type: "rule", at: "x y y2", stroke: "prior", strokeDash: [3, 4] },
      misses: { type: "rule", at: "x x2 y", stroke: "truth", strokeWidth: 7, strokeOpacity: 0.25 },
      truth: { type: "symbol", shape: "M0,-1V1", stroke: "truth", strokeWidth: 2.5, size: 200 },
      own: { type: "symbol", stroke: "data", strokeWidth: 1.5, size: 150 },
      estimates: { type: "symbol", fill: "posterior", size: 90 },
    },
  });
  drawBakeries({ own: rows(own), truth: rows(truth), middle: [{ x: estimates.at(-1)[0], y: 0.5, y2: own.length + 0.7 }] });
  const drawErrors = plot(panels, {
    height: 200,
    x: { domain: [0, 100], axis: { title: "pooling (%)" } },
    y: { domain: [0, 1.1 * Math.max(...errors)], axis: { title: "typical error (g)" } },
    marks: {
      curve: { type: "line", stroke: "truth", strokeWidth: 2 },
      now: { type: "symbol", fill: "posterior", stroke: "paper", size: 170 },
    },
  });

  let furthest = 0; // The error's curve is drawn only as far as the reader has been.
  function update(index) {
    furthest = Math.max(furthest, index);
    const now = estimates[index];
    drawBakeries({ estimates: rows(now), misses: rows(now).map((row, i) => ({ ...row, x2: truth[i] })) });
    drawErrors({
      curve: errors.slice(0, furthest + 1).map((y, i) => ({ x: shares[i], y })),
      now: [{ x: shares[index], y: errors[index] }],
    });
    say(
      `Pooling ${shares[index]}%: the typical error is ${errors[index].toFixed(1)} g. Bakery ${lightest + 1}, ` +
        `which looked worst, is put at ${now[lightest].toFixed(0)} g, and is really at ${truth[lightest].toFixed(0)} g.`,
    );
  }

  slider(stage, "pooling", shares.map((share) => `${share}%`), 0, update);
  const say = status(stage);
  update(0);
};
