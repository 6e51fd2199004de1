// What the live figures are made of: plots, controls and motion. Each kind adds itself to `kinds`.
/* global vega */
window.liveFigure ??= (() => {
  const kinds = {};
  const color = (name) => `var(--live-${name})`;
  const number = (value) => value.toLocaleString("en");
  const motionless = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

  function add(parent, tag, className = "", text = "") {
    const element = Object.assign(document.createElement(tag), { className, textContent: text });
    return parent.appendChild(element);
  }

  function show(figure, chart) {
    const stage = add(figure, "div", `live-stage live-${chart.kind}`);
    Object.assign(stage, { role: "group", ariaLabel: chart.description });
    for (const [name, value] of Object.entries(chart.colors)) {
      stage.style.setProperty(`--book-${name}`, value);
    }
    kinds[chart.kind](stage, chart);
    figure.classList.add("alive");
  }

  // Plots

  /** A Vega mark. Each row of its data gives the positions named in `at`; the rest is constant. */
  function mark([name, { type, at = "x y", transform, clip, ...look }]) {
    const update = { defined: { signal: "!datum.gap" }, text: { field: "text" } };
    for (const field of at.split(" ").filter(Boolean)) update[field] = { scale: field[0], field };
    for (const [property, value] of Object.entries(look)) {
      update[property] = { value: ["fill", "stroke"].includes(property) ? color(value) : value };
    }
    return { name: `${name}-mark`, type, from: { data: name }, transform, clip, encode: { update } };
  }

  const AXES = {
    x: { orient: "bottom", tickCount: { signal: "clamp(width / 70, 3, 8)" }, titleY: 24 },
    y: { orient: "left", tickCount: 4, titleAngle: 0, titleAlign: "left", titleY: -10 },
  };
  const CONFIG = {
    axis: {
      domainColor: color("quiet"), tickColor: color("quiet"), tickSize: 4, labelOverlap: true,
      labelColor: color("quiet"), labelFontSize: 13,
      titleColor: color("quiet"), titleFontSize: 14, titleFontWeight: "normal",
    },
    line: { strokeWidth: 2.5, strokeCap: "round", strokeJoin: "round" },
    text: { fontSize: 14, fontWeight: 600 },
  };

  /**
   * A plot as wide as its place. `x` and `y` hold a domain, and an axis's options if it is drawn.
   * Returns draw(rows by mark, signals), which leaves alone the marks that it is not given.
   */
  function plot(parent, { height, x, y, marks, left = y?.axis ? 36 : 12, signals = {}, ...more }) {
    const place = add(parent, "div", "live-plot");
    const scales = Object.entries({ x, y }).filter(([, scale]) => scale);
    const domains = Object.fromEntries(scales.map(([name, { domain }]) => [`${name}Domain`, domain]));
    const padding = x ? { left, right: 16, top: 28, bottom: 44 } : 0;
    const specification = {
      autosize: { type: "none", contains: "padding" },
      width: 300, height, padding, config: CONFIG,
      signals: Object.entries({ ...domains, ...signals }).map(([name, value]) => ({ name, value })),
      data: Object.keys(marks).map((name) => ({ name })),
      scales: scales.map(([name]) => ({
        name, domain: { signal: `${name}Domain` }, range: name === "x" ? "width" : "height", zero: false,
      })),
      axes: scales
        .filter(([, { axis }]) => axis)
        .map(([name, { axis }]) => ({
          scale: name, ...AXES[name], ...(name === "y" && { titleX: 2 - left }), ...axis,
        })),
      marks: Object.entries(marks).map(mark),
      ...more,
    };
    place.style.height = `${height}px`;
    const view = new vega.View(vega.parse(specification), { renderer: "svg", container: place });
    place.ariaHidden = true; // The status line says in words what the marks show.
    new ResizeObserver(() => place.clientWidth && view.width(place.clientWidth).runAsync()).observe(place);
    return (rows, values = {}) => {
      for (const [name, each] of Object.entries(rows)) view.data(name, each);
      for (const [name, value] of Object.entries(values)) view.signal(name, value);
      view.runAsync();
    };
  }

  /** Rows that make a line mark draw dots. One path is far quicker than a thousand symbols. */
  const dots = (rows) => rows.flatMap((row) => [row, { ...row, gap: true }]);

  /** Each entry is a label, with the colour and shape of its key. */
  function legend(parent, entries) {
    const list = Object.assign(add(parent, "div", "live-legend"), { ariaHidden: true });
    for (const [label, name, shape = "line"] of entries) {
      add(list, "span", `live-key-${shape}`, label).style.setProperty("--key", color(name));
    }
  }

  // Controls

  function button(parent, label, onclick, className = "") {
    return Object.assign(add(parent, "button", className, label), { type: "button", onclick });
  }

  /** A slider over `values`. Calls `moved` with the index of the one chosen. */
  function slider(parent, label, values, start, moved) {
    const row = add(parent, "label", "live-slider");
    add(row, "span", "", label);
    const input = Object.assign(add(row, "input"), { type: "range", max: values.length - 1 });
    const shown = Object.assign(add(row, "b"), { ariaHidden: true });
    const write = () => (input.ariaValueText = shown.textContent = values[input.value]);
    input.value = start;
    input.oninput = () => {
      write();
      moved(input.valueAsNumber);
    };
    write();
  }

  /** A line of words. Returns say(text, moving); a screen reader hears it only at rest. */
  function status(parent) {
    const line = Object.assign(add(parent, "p", "live-status"), { role: "status" });
    return (text, moving = false) => {
      line.ariaLive = moving ? "off" : "polite";
      line.textContent = text.replace(/ g\b/g, "\u00a0g");
    };
  }

  // Motion

  /** Returns run(frame), which calls frame(seconds so far) until it returns false or run is reused. */
  function motor() {
    let request;
    return (frame) => {
      cancelAnimationFrame(request);
      const began = performance.now();
      const tick = () => {
        const seconds = motionless() ? Infinity : (performance.now() - began) / 1000;
        if (frame(seconds)) request = requestAnimationFrame(tick);
      };
      tick();
    };
  }

  /**
   * Buttons that replay `last` recorded steps, ever faster. Calls draw(position, moving), where a
   * fractional position is part of the way through a step. Returns a function that draws again.
   */
  function replay(parent, { unit, first, last }, draw) {
    const run = motor();
    const row = add(parent, "div", "live-buttons");
    const playLabel = motionless() ? `50 ${unit}s` : "Play";
    let [position, playing] = [first, false];

    function go(from, to, covered = () => Infinity) {
      run((seconds) => {
        position = Math.min(from + covered(seconds), to, last);
        const moving = position < Math.min(to, last);
        playing &&= moving;
        play.textContent = playing ? "Pause" : playLabel;
        draw(position, moving);
        return moving;
      });
    }
    const here = () => Math.ceil(position) % last; // After the last step comes the first.
    const stopped = (action) => () => {
      playing = false;
      action();
    };

    button(row, `One ${unit}`, stopped(() => go(here(), here() + 1, (s) => 0.01 + s)), "primary");
    const play = button(row, playLabel, () => {
      const from = playing ? Math.ceil(position) : here();
      playing = !playing;
      if (!playing) go(from, from);
      else go(from, motionless() ? from + 50 : last, (s) => 0.01 + (from + 6) * Math.expm1(s / 4));
    });
    button(row, `All ${number(last)}`, stopped(() => go(last, last)));
    button(row, "Start again", stopped(() => go(0, 0)));
    return () => draw(position, playing);
  }

  /** The last count of effective draws that Python made by draw `n`, and the draw it was made at. */
  function lastCount(counts, every, n, length) {
    const made = Math.floor(n / every);
    return n >= length ? { ess: counts.at(-1), at: length } : { ess: counts[made - 1], at: made * every };
  }

  return { kinds, show, add, number, plot, dots, legend, button, slider, status, motor, replay, lastCount };
})();
