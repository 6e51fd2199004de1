// Cross the bakery's ridge.
/* global liveFigure */
liveFigure.kinds.ridge = (stage, chart) => {
  const { add, dots, lastCount, legend, number, plot, replay, status } = liveFigure;
  const TAIL = 8; // So many of the latest hops are joined up.
  const points = ({ mu, k }, from, to) => mu.slice(from, to).map((x, i) => ({ x, y: k[from + i] }));
  const span = (name, margin) => {
    const values = [chart.ridge, ...chart.samplers].flatMap((each) => each[name]);
    return [Math.min(...values) - margin, Math.max(...values) + margin];
  };
  const last = Math.max(...chart.samplers.map(({ k }) => k.length));
  const most = Math.max(...chart.samplers.flatMap(({ ess }) => ess));

  legend(stage, [["posterior", "prior", "wash"], ["one chain's draws", "posterior", "dot"], ["latest hops", "data"]]);
  const row = add(stage, "div", "live-thirds");
  const panels = chart.samplers.map((sampler) => {
    const panel = add(row, "div");
    add(panel, "b", "", sampler.name);
    const draw = plot(panel, {
      height: 250,
      left: 22,
      x: { domain: span("mu", 3), axis: { title: "μ (g)", format: "d", tickCount: 3 } },
      y: { domain: span("k", 0.3), axis: { title: "k" } },
      marks: {
        ridge: { type: "line", stroke: "rule", strokeWidth: 8 },
        visited: { type: "line", stroke: "posterior", strokeWidth: 3 },
        hops: { type: "line", stroke: "data", strokeWidth: 1.5 },
        walker: { type: "symbol", fill: "data", stroke: "paper", size: 120 },
      },
    });
    draw({ ridge: dots(points(chart.ridge, 0)) });
    const bar = add(add(panel, "div", "live-meter"), "div");
    return { sampler, draw, bar, count: add(panel, "span") };
  });

  function draw(position, moving) {
    const said = panels.map(({ sampler, draw: drawPanel, bar, count }) => {
      const n = Math.min(Math.floor(position), sampler.k.length);
      const hops = points(sampler, Math.max(0, n - TAIL), n);
      const [from, next] = [hops.at(-1), points(sampler, n, n + 1)[0]];
      if (from && next) {
        const part = position - n;
        hops.push({ x: from.x + part * (next.x - from.x), y: from.y + part * (next.y - from.y) });
      }
      drawPanel({ visited: dots(points(sampler, 0, n)), hops, walker: hops.slice(-1).map((end) => ({ ...end })) });
      const { ess, at } = lastCount(sampler.ess, chart.essEvery, n, sampler.k.length);
      bar.style.width = `${(100 * (ess ?? 0)) / most}%`;
      count.textContent = `ESS ${at ? number(ess) : "–"}`;
      return { at, words: at && `${sampler.name} ${number(ess)}` };
    });
    const [{ at }] = said;
    const counted = at
      ? `Effective draws of k in ${chart.samplers[0].chains} chains of ${number(at)}: ${said.map(({ words }) => words).join("; ")}.`
      : `Effective draws are counted at every ${chart.essEvery}th.`;
    say(`Draw ${number(Math.floor(position))}. ${counted}`, moving);
  }

  const redraw = replay(stage, { unit: "draw", first: Math.min(chart.hops, last), last }, draw);
  const say = status(stage);
  redraw();
};
