// Curves that follow sliders.
/* global liveFigure */
liveFigure.kinds.curves = (stage, chart) => {
  const { legend, plot, slider, status } = liveFigure;
  const say = status(stage);
  legend(stage, chart.lines.map(({ name, color }) => [name, color]));
  const marks = chart.lines.flatMap(({ color }, i) => [
    [`curve${i}`, { type: "line", stroke: color, interpolate: "monotone", clip: true }],
    [`lowest${i}`, { type: "symbol", fill: color, size: 130 }],
  ]);
  const draw = plot(stage, {
    height: 290,
    x: { domain: [chart.x[0], chart.x.at(-1)], axis: { title: chart.xLabel, format: "~f" } },
    y: { domain: [0, chart.top], axis: { title: chart.yLabel } },
    left: 44,
    marks: Object.fromEntries(marks),
  });

  const chosen = chart.sliders.map(({ values, start }) => values.indexOf(start));
  chart.sliders.forEach(({ label, values }, i) =>
    slider(stage, label, values, chosen[i], (index) => {
      chosen[i] = index;
      update();
    }),
  );

  function update() {
    // The frames are listed with the last slider turning fastest.
    const index = chart.sliders.reduce((before, { values }, i) => before * values.length + chosen[i], 0);
    const { title, curves, lowest } = chart.frames[index];
    const rows = curves.flatMap((id, i) => {
      const points = chart.heights[id].map((level, j) => ({ x: chart.x[j], y: (level * chart.top) / chart.levels }));
      return [
        [`curve${i}`, points],
        [`lowest${i}`, lowest.length ? [{ ...points[lowest[i]] }] : []],
      ];
    });
    draw(Object.fromEntries(rows));
    say(title);
  }
  update();
};
