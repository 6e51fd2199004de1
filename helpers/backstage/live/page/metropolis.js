// Watch Metropolis walk.
/* global liveFigure */
liveFigure.kinds.metropolis = (stage, chart) => {
  const { lastCount, legend, number, plot, replay, slider, status } = liveFigure;
  const MARGIN = 0.08; // Proposals further outside 0 to 1 than this are drawn at the edge.
  const FEW = 150; // Up to this many steps, each is drawn apart.
  const last = chart.walks[0].proposals.length;
  const peak = Math.max(...chart.density);
  const cross = { type: "symbol", shape: "M-1,-1L1,1M-1,1L1,-1", stroke: "truth" };
  let walk = chart.walks[chart.first];

  legend(stage, [
    ["posterior", "ink"], ["draws", "posterior", "wash"],
    ["walker", "posterior", "dot"], ["proposal", "data", "ring"], ["rejected", "truth", "cross"],
  ]);
  const drawHill = plot(stage, {
    height: 230,
    x: { domain: [-MARGIN, 1 + MARGIN], axis: { title: "share of water, θ" } },
    y: { domain: [0, 1] },
    marks: {
      bars: { type: "rect", at: "x x2 y y2", fill: "posterior", fillOpacity: 0.3, stroke: "paper" },
      hill: { type: "line", stroke: "ink", strokeWidth: 1.5 },
      hop: { type: "line", stroke: "data", strokeWidth: 1.5, strokeDash: [3, 4], interpolate: "natural" },
      walker: { type: "symbol", fill: "posterior", stroke: "paper", size: 260 },
      proposal: { type: "symbol", stroke: "data", strokeWidth: 2.5, size: 330 },
      refusal: { ...cross, strokeWidth: 3, size: 170 },
      verdict: { type: "text", fill: "ink", align: "center", dy: -6 },
    },
  });
  drawHill({ hill: chart.density.map((y, i) => ({ x: i / (chart.density.length - 1), y })) });
  const drawTrace = plot(stage, {
    height: 170,
    x: { domain: [0, 1], axis: { title: "step" } },
    y: { domain: [0, 1], axis: { title: "the trace of θ", values: [0, 0.5, 1] } },
    marks: {
      refusals: { ...cross, strokeWidth: 1.2, size: 26 },
      trace: { type: "line", stroke: "posterior", strokeWidth: 1.2, strokeJoin: "bevel" },
    },
  });

  const onHill = (theta) => ({
    x: Math.min(Math.max(theta, -MARGIN), 1 + MARGIN),
    y: chart.density[Math.round(theta * (chart.density.length - 1))] ?? 0,
  });

  function draw(position, moving) {
    // A step shows its proposal first, and is decided a little over half way through.
    const [begun, n] = [Math.ceil(position), Math.floor(position + 0.4)];
    const [places, refusals, counts] = [[chart.start / 1000], [], Array(chart.bins).fill(0)];
    for (let i = 0; i < n; i++) {
      const proposed = walk.proposals[i] / 1000;
      if (walk.accepted[i] === "n") refusals.push({ x: i + 1, y: proposed });
      places.push(walk.accepted[i] === "y" ? proposed : places[i]);
      counts[Math.min(Math.floor(places[i + 1] * chart.bins), chart.bins - 1)] += 1;
    }
    // The first draws pile up. Later the bars are a density, like the curve.
    const bars = counts.map((count, i) => ({
      x: i / chart.bins, x2: (i + 1) / chart.bins, y: (count * chart.bins) / Math.max(n, FEW), y2: 0,
    }));
    const top = Math.max(1.25 * peak, ...bars.map(({ y }) => y));
    const rows = { bars, walker: [onHill(places[n])], hop: [], proposal: [], refusal: [], verdict: [] };
    let words = `The walker starts at ${places[0].toFixed(2)}.`;
    if (begun) {
      const [proposed, chance] = [walk.proposals[begun - 1] / 1000, walk.chances[begun - 1]];
      const outcome = n < begun ? "" : walk.accepted[n - 1] === "y" ? "accepted" : "rejected";
      const [from, to] = [onHill(places[begun - 1]), onHill(proposed)];
      rows.hop = [from, { x: (from.x + to.x) / 2, y: Math.max(from.y, to.y) + 0.14 * top }, to];
      rows[outcome === "rejected" ? "refusal" : "proposal"] = [{ ...to }];
      const outside = proposed < 0 || proposed > 1;
      const percent = chance || outside ? `${chance}%` : "under 1%";
      const height = chance === 100 ? "no lower" : `${percent} as high`;
      const reason = outside ? "which is impossible" : `where the curve is ${height}`;
      words = `Step ${number(begun)} proposes ${proposed.toFixed(2)}, ${reason}${outcome ? `: ${outcome}.` : "…"}`;
      if (!moving || begun < 25) rows.verdict = [{ x: 0.5, y: top, text: `chance ${percent}${outcome && `: ${outcome}`}` }];
    }
    drawHill(rows, { yDomain: [0, top] });
    drawTrace(
      {
        trace: places.map((y, x) => ({ x, y })),
        refusals: n > FEW ? [] : refusals.filter(({ y }) => y >= 0 && y <= 1),
      },
      { xDomain: [0, Math.max(30, position)] },
    );

    const { ess, at } = lastCount(walk.ess, chart.essEvery, n, last);
    const share = n ? `\nAccepted: ${Math.round(100 * (1 - refusals.length / n))}%.` : "";
    say(words + share + (at ? ` Effective draws: ${number(ess)} of ${number(at)}.` : ""), moving);
  }

  slider(stage, "step size", chart.walks.map(({ size }) => size), chart.first, (index) => {
    walk = chart.walks[index];
    redraw();
  });
  const redraw = replay(stage, { unit: "step", first: 0, last }, draw);
  const say = status(stage);
  redraw();
};
