// Be the jury.
/* global liveFigure */
liveFigure.kinds.jury = (stage, chart) => {
  const { add, button, legend, plot, status } = liveFigure;
  const { edges, round, thresholds } = chart;
  const deck = chart.cases
    .map((baker) => ({ baker, place: Math.random() }))
    .sort((a, b) => a.place - b.place)
    .map(({ baker }) => baker);
  const judges = ["You", ...thresholds.map((threshold) => `Bayes factor above ${threshold}`)];
  let tried = []; // Of this round: whether each baker was guilty, and whether each judge convicted.

  legend(stage, [["a year of loaves", "data", "box"], ["normal of equal mean and sd", "ink"]]);
  const draw = plot(stage, {
    height: 250,
    x: { domain: [edges[0], edges.at(-1)], axis: { title: "weight (g)", format: "d" } },
    y: { domain: [0, Math.max(...deck.flatMap(({ counts }) => counts))], axis: { title: "loaves" } },
    marks: {
      bars: { type: "rect", at: "x x2 y y2", fill: "data", fillOpacity: 0.85, stroke: "paper" },
      normal: { type: "line", stroke: "ink", strokeWidth: 1.5, interpolate: "natural" },
    },
  });
  const row = add(stage, "div", "live-buttons");
  const votes = [button(row, "Honest", () => vote(false), "primary"), button(row, "Guilty", () => vote(true), "primary")];
  const next = button(row, "", () => {
    deck.push(deck.shift());
    if (tried.length === round) tried = [];
    present();
    votes[0].focus({ preventScroll: true });
  });
  const say = status(stage);
  const score = add(stage, "table", "live-score");

  function offer(voting) {
    for (const each of votes) each.hidden = !voting;
    next.hidden = voting;
    next.textContent = tried.length === round ? `Try ${round} more` : "Next baker";
  }

  function present() {
    const [{ counts, normal, mean, sd }] = deck;
    draw({
      bars: counts.map((y, i) => ({ x: edges[i], x2: edges[i + 1], y, y2: 0 })),
      normal: normal.map((y, i) => ({ x: (edges[i] + edges[i + 1]) / 2, y })),
    });
    say(`Baker ${tried.length + 1} of ${round}: mean ${mean} g, sd ${sd} g. Did he choose the heaviest loaf? About half of the bakers do.`);
    offer(true);
    tabulate();
  }

  function vote(convict) {
    const [{ guilty, convicts, skewness, factor }] = deck;
    tried.push({ guilty, convicted: [convict, ...convicts] });
    const truth = `${convict === guilty ? "Right" : "Wrong"}: he was ${guilty ? "guilty" : "honest"}.`;
    const evidence = `The skewness is ${skewness.toFixed(2)}, and the Bayes factor for guilt is ${factor.toLocaleString("en", { maximumSignificantDigits: 3 })}.`;
    const [yours, ...others] = judges.map((_, judge) => errors(judge, false) + errors(judge, true));
    const theirs = others.map((count, i) => `${count} at a threshold of ${thresholds[i]}`).join(", ");
    const total = tried.length === round ? `\nYour errors in ${round} cases: ${yours}. The Bayes factor's: ${theirs}.` : "";
    say(`${truth} ${evidence}${total}`);
    offer(false);
    tabulate();
    next.focus({ preventScroll: true });
  }

  function errors(judge, ofGuilty) {
    return tried.filter(({ guilty, convicted }) => guilty === ofGuilty && convicted[judge] !== guilty).length;
  }

  function tabulate() {
    score.replaceChildren();
    const head = score.createTHead().insertRow();
    for (const title of ["judge", "verdicts", "honest convicted", "cheats freed"]) add(head, "th", "", title);
    const body = score.createTBody();
    judges.forEach((name, judge) => {
      const line = body.insertRow();
      add(line, "th", "", name).scope = "row";
      const verdicts = add(line, "td", "live-verdicts");
      for (let i = 0; i < round; i++) {
        const result = tried[i] ? (tried[i].convicted[judge] === tried[i].guilty ? "right" : "wrong") : "untried";
        Object.assign(add(verdicts, "span", `live-${result}`), { role: "img", ariaLabel: result });
      }
      for (const ofGuilty of [false, true]) add(line, "td", "", errors(judge, ofGuilty));
    });
  }

  present();
};
