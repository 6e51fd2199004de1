// Toss the real Earth.
/* global liveFigure */
liveFigure.kinds.earth = (stage, chart) => {
  const { add, button, legend, motor, number, plot, status } = liveFigure;
  const LETTERS_SHOWN = 40;
  const ways = Object.keys(chart.ways);
  const switchable = ways.length > 1;
  const truthFrom = switchable ? 0 : 100;
  let [way] = ways;
  const { runs, letters: loop } = chart.ways[way];
  const last = runs[0].low.length - 1;
  let runNumber = Math.floor(Math.random() * runs.length);
  let [tossed, facing] = [0, { longitude: -25, latitude: 20 }];

  legend(stage, [
    ["water", "posterior", "dot"], ["land", "data", "dot"],
    ["before", "prior"], ["posterior", "posterior"], ["90% interval", "posterior", "wash"],
  ]);
  const panels = add(stage, "div", "live-panels");
  const left = add(panels, "div");
  const shape = (look, radius) => ({
    type: "shape", at: "", ...look,
    transform: [{ type: "geoshape", projection: "globe", pointRadius: radius }],
  });
  const pinned = (look) => ({
    at: "", ...look,
    transform: [{ type: "geopoint", projection: "globe", fields: ["datum.longitude", "datum.latitude"] }],
  });
  const drawGlobe = plot(left, {
    height: 230,
    signals: { turn: [0, 0], radius: 3 },
    projections: [{
      name: "globe", type: "orthographic", precision: 1, rotate: { signal: "turn" },
      scale: { signal: "min(width, height) / 2 - 4" }, translate: { signal: "[width / 2, height / 2]" },
    }],
    marks: {
      sea: shape({ fill: "sea", stroke: "rule" }),
      land: shape({ fill: "land" }),
      W: shape({ fill: "posterior" }, { signal: "radius" }),
      L: shape({ fill: "data" }, { signal: "radius" }),
      pin: pinned({ type: "symbol", size: 620, fill: "paper", stroke: "ink", strokeWidth: 1.5 }),
      letter: pinned({ type: "text", fill: "ink", align: "center", baseline: "middle" }),
    },
  });
  const degrees = (ring) => ring.map((point) => point.map((halves) => halves / 2));
  drawGlobe({
    sea: [{ type: "Sphere" }],
    land: [{ type: "MultiPolygon", coordinates: chart.land.map((rings) => rings.map(degrees)) }],
  });
  const written = Object.assign(add(left, "div", "live-letters"), { ariaHidden: true });

  const truthLine = { type: "rule", stroke: "truth", strokeWidth: 1.5, strokeDash: [5, 4] };
  const drawPosterior = plot(panels, {
    height: 250,
    x: { domain: [0, 1], axis: { title: "share of water, θ" } },
    y: { domain: [0, 4], axis: { title: "density" } },
    marks: {
      interval: { type: "area", at: "x y y2", fill: "posterior", fillOpacity: 0.3, interpolate: "monotone" },
      before: { type: "line", stroke: "prior", strokeWidth: 1.5, interpolate: "monotone", clip: true },
      posterior: { type: "line", stroke: "posterior", interpolate: "monotone", clip: true },
      truth: { ...truthLine, at: "x y y2" },
      label: { type: "text", fill: "truth", align: "center", dy: -8 },
    },
  });
  const drawHistory = switchable && plot(stage, {
    height: 190,
    x: { domain: [0, last], axis: { title: "tosses" } },
    y: { domain: [0.55, 0.85], axis: { title: "the 90% interval so far" } },
    marks: {
      band: { type: "area", at: "x y y2", fill: "posterior", fillOpacity: 0.4, clip: true },
      truth: { ...truthLine, at: "x x2 y" },
    },
  });

  const run = () => chart.ways[way].runs[runNumber];
  const interval = (n) => ({ low: run().low[n] / 1000, high: run().high[n] / 1000 });

  function tossAt(i) {
    const { longitude, latitude, letters } = chart.ways[way];
    const at = (run().start + i) % loop.length;
    return { longitude: longitude[at], latitude: latitude[at], text: letters[at] };
  }

  /** The posterior after n tosses: its stored shape, stretched to fit its stored interval. */
  function curve(n) {
    const { low, high } = interval(n);
    const { ends: [from, to], heights } = chart.shapes[run().shape[n]];
    return heights.map((height, i) => ({
      x: low + ((high - low) * (from + ((to - from) * i) / (heights.length - 1))) / 1000,
      y: height / 1000 / (high - low),
    }));
  }

  function between(points, low, high) {
    const cut = (x) => {
      const i = points.findIndex((point) => point.x > x);
      const [a, b] = [points[i - 1], points[i]];
      return { x, y: a.y + ((b.y - a.y) * (x - a.x)) / (b.x - a.x) };
    };
    return [cut(low), ...points.filter(({ x }) => low < x && x < high), cut(high)];
  }

  function draw(n, before, moving) {
    const tosses = Array.from({ length: n }, (_, i) => tossAt(i));
    const places = (letter) =>
      tosses.filter(({ text }) => text === letter).map(({ longitude, latitude }) => [longitude, latitude]);
    const [water, land] = [places("W"), places("L")];
    const latest = () => (n && !moving ? [tossAt(n - 1)] : []);
    drawGlobe(
      {
        W: [{ type: "MultiPoint", coordinates: water }],
        L: [{ type: "MultiPoint", coordinates: land }],
        pin: latest(),
        letter: latest(),
      },
      { turn: [-facing.longitude, -facing.latitude], radius: n > 400 ? 1.4 : 2.8 },
    );
    written.replaceChildren(); // Newest first: the row is laid from the right, and hides what spills.
    for (const { text } of tosses.slice(-LETTERS_SHOWN).reverse()) add(written, "span", text, text);

    const { low, high } = interval(n);
    const [posterior, earlier] = [curve(n), before < n ? curve(before) : []];
    const top = Math.max(4, ...[...posterior, ...earlier].map(({ y }) => 1.08 * y));
    const truth = (row) => (n >= truthFrom ? [{ x: chart.truth, y: top, ...row }] : []);
    drawPosterior(
      {
        posterior,
        before: earlier,
        interval: between(posterior, low, high).map((point) => ({ ...point, y2: 0 })),
        truth: truth({ y2: 0 }),
        label: truth({ text: `truth ${chart.truth.toFixed(3)}` }),
      },
      { yDomain: [0, top] },
    );
    if (switchable) {
      const steps = Array.from({ length: n + 1 }, (_, i) => i).filter((i) => i % 4 === 0 || i === n);
      const band = steps.map((x) => ({ x, y: interval(x).low, y2: interval(x).high }));
      drawHistory({ band, truth: [{ x: 0, x2: last, y: chart.truth }] });
    }

    const count = n
      ? `${number(n)} ${n > 1 ? "tosses" : "toss"}: ${number(water.length)} water, ${number(land.length)} land.`
      : "No tosses yet.";
    const verdict = n < truthFrom ? "" : `, which ${low <= chart.truth && chart.truth <= high ? "holds" : "misses"} the truth`;
    const end = n === last ? " Another toss starts a new run." : "";
    say(`${count} The 90% interval is ${low.toFixed(3)} to ${high.toFixed(3)}${verdict}.${end}`, moving);
  }

  const turn = motor();

  /** Turn the globe to the last of `more` tosses, while they land. */
  function toss(more) {
    if (more && tossed === last) nextRun();
    const [before, from] = [tossed, facing];
    tossed = Math.min(tossed + more, last);
    const to = tossed ? tossAt(tossed - 1) : from;
    const east = 180 + ((((to.longitude - from.longitude - 180) % 360) + 360) % 360);
    turn((seconds) => {
      const done = more ? Math.min(1, seconds / (more > 1 ? 1.4 : 0.7)) : 1;
      const eased = 1 - (1 - done) ** 3;
      // Tipped less than the whole way, so that north stays up.
      const north = (tossed ? 0.6 : 1) * to.latitude - from.latitude;
      facing = { longitude: from.longitude + eased * east, latitude: from.latitude + eased * north };
      draw(before + Math.floor(done * (tossed - before)), before, done < 1);
      return done < 1;
    });
  }

  function nextRun() {
    [runNumber, tossed] = [(runNumber + 1) % runs.length, 0];
  }

  function startAgain() {
    nextRun();
    toss(0);
  }

  const row = add(stage, "div", "live-buttons");
  button(row, "Toss once", () => toss(1), "primary");
  button(row, "Toss 100", () => toss(100));
  if (switchable) button(row, `Toss all ${number(last)}`, () => toss(last));
  button(row, "Start again", startAgain);
  if (switchable) {
    const choice = Object.assign(add(row, "div", "live-switch"), { role: "group", ariaLabel: "The toss" });
    const options = ways.map((name) =>
      button(choice, name[0].toUpperCase() + name.slice(1), () => {
        way = name;
        press();
        toss(0);
      }),
    );
    const press = () => options.forEach((option, i) => (option.ariaPressed = ways[i] === way));
    press();
  }
  const say = status(stage);
  toss(0);
};
