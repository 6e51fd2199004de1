// One student at a time: whose file it is, any column's points, lateness, and the rest.
/* global comments, dom, marks */
window.students = (() => {
  const { find, make, button } = dom;
  const { rows, columns } = marks.page;
  const LISTED = 200;
  const possible = Object.values(columns).reduce((total, worth) => total + worth, 0);
  const known = new Set(rows.map((row) => row.student));
  let row = rows[0];
  let listed = rows;
  let items = new Map();

  const decided = (row) =>
    [...Object.values(row.slots), ...row.files].some(
      (slot) => marks.isNew(slot) && !row.routine.includes(slot.exercise),
    );
  const waiting = () => rows.filter((row) => row.problem && !decided(row)).length;

  function change(...edits) {
    const owner = row;
    marks.change(edits, () => {
      row = owner;
    });
    dom.changed();
  }

  function lineOf(slot) {
    const lines = marks.standing(slot);
    return lines.length === 1 ? lines[0] : { student: "", points: "", comment: "" };
  }

  function dispute(slot) {
    const lines = marks.standing(slot);
    const views = lines.map(
      (line) => `${line.points || line.student} from ${line.source ?? "you"}`,
    );
    return (
      lines.length > 1 && make("small", { className: "wrong" }, `Disputed: ${views.join(", ")}`)
    );
  }

  function field(words, exercise, control) {
    const slot = row.slots[exercise];
    const input = control(lineOf(slot), (values) => {
      const { points, comment } = lineOf(slot);
      change({ slot, points, comment, ...values });
    });
    return make("label", {}, make("span", {}, words), input, dispute(slot));
  }

  const number = (most, placeholder, percent) => (line, set) => {
    const value = line.points.endsWith("%") ? line.points : line.points && +line.points;
    const onchange = ({ target }) => {
      if (percent && /^(100|\d?\d)%$/.test(target.value)) return set({ points: target.value });
      const points = dom.points(target, most);
      if (points !== undefined) set({ points: points?.toFixed(2) ?? "" });
    };
    return make("input", { value, placeholder, onchange, className: "short" });
  };

  const tick = (already) => (line, set) =>
    make("input", {
      type: "checkbox",
      checked: line.points ? +line.points > 0 : already,
      onchange: ({ target }) => set({ points: target.checked ? "1.00" : "0.00" }),
    });

  const words = (line, set) =>
    make("textarea", {
      value: line.comment,
      onchange: ({ target }) => set({ comment: comments.tidy(target.value) }),
    });

  function fileCard(file) {
    const give = (...edits) => {
      change(...edits);
      draw();
    };
    const owner = lineOf(file).student;
    const input = make("input", { value: owner === "ignore" ? "" : owner || row.student });
    input.setAttribute("list", "ids");
    const onsubmit = (event) => {
      event.preventDefault();
      const student = input.value.replace(/\s/g, "").toLowerCase();
      if (!student) return input.focus();
      give({ slot: file, student });
      if (!known.has(student)) dom.say(`Nobody else in this gradebook has the ID ${student}.`);
    };
    const only = () => {
      const owner = (other) => (other === file ? row.student : "ignore");
      give(...row.files.map((other) => ({ slot: other, student: owner(other) })));
    };
    const verdict = owner === "ignore" ? "Left out." : `Counts for ${owner}.`;
    return make(
      "form",
      { className: "card", onsubmit },
      make("b", {}, file.file),
      make("p", { className: "aside" }, file.facts),
      owner && make("p", { className: "right" }, verdict),
      dispute(file),
      make(
        "div",
        { className: "tools" },
        make("label", {}, "It belongs to ", input),
        make("button", {}, "Confirm"),
        row.files.length > 1 && row.student && button("Count only this file", only),
        button("Leave it out", () => give({ slot: file, student: "ignore" })),
      ),
    );
  }

  function draw() {
    if (!row) return;
    const facts = [
      row.status,
      row.late,
      row.total !== null && `${row.total} of ${possible} at the last run`,
    ];
    const points = Object.entries(columns).map(
      ([column, worth]) =>
        row.student &&
        field(`${column}, of ${worth}`, column, number(worth, row.points[column] ?? "")),
    );
    const whole = () => [
      field("Handed in late", "late", tick(Boolean(row.late))),
      field("Penalty, in points or as 10%", "penalty", number(possible, row.penalty || "", true)),
      field("Bonus", "bonus", number(possible, "")),
      field("Excused", "excused", tick(false)),
      field("Mark in place of the sum", "overall", number(possible, "")),
      field("Comment to the student", "overall", words),
    ];
    const section = (title, children) =>
      children.some(Boolean) && make("section", {}, make("h3", {}, title), ...children);
    find("student").replaceChildren(
      make("h2", {}, dom.who(row)),
      make("p", { className: "aside" }, facts.filter(Boolean).join(" · ")),
      ...row.notes.map((note) => make("p", { className: "notice" }, note)),
      section("Files", row.files.map(fileCard)) || "",
      make(
        "div",
        { className: "fields" },
        section("The whole assignment", row.student ? whole() : []),
        section("Points", points),
      ),
    );
  }

  function list() {
    const sought = find("search").value.trim().toLowerCase();
    listed = rows.filter((row) =>
      `${dom.who(row)} ${row.status} ${row.late}`.toLowerCase().includes(sought),
    );
    const from = Math.max(0, listed.indexOf(row) - LISTED + 1);
    const item = (each) =>
      make("button", { onclick: () => open(each) }, dom.who(each), make("small"));
    items = new Map(listed.slice(from, from + LISTED).map((each) => [each, item(each)]));
    const more =
      listed.length > LISTED && make("p", { className: "aside" }, "Search for the others.");
    find("roll").replaceChildren(...items.values(), more || "");
    refresh();
  }

  function refresh() {
    items.forEach((item, each) => {
      const className = decided(each) ? "right" : each.problem ? "wrong" : "";
      const textContent = decided(each) ? "changed here" : each.status;
      Object.assign(item.lastChild, { className, textContent });
      item.ariaCurrent = each === row;
    });
  }

  function open(chosen = row) {
    row = chosen;
    if (!listed.includes(row)) find("search").value = "";
    draw();
    list();
    find("roll").querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }

  find("search").oninput = list;
  find("search").onkeydown = (event) => {
    if (event.key !== "Enter" || !listed.length) return;
    event.target.blur();
    open(listed[0]);
  };
  find("ids").append(...rows.map((row) => make("option", { value: row.student }, row.name)));

  const step = (by) => () => open(listed.at((listed.indexOf(row) + by) % listed.length));
  const keys = {
    j: step(1),
    k: step(-1),
    "/": () => find("search").select(),
    Enter: () => find("student").querySelector("input")?.focus(),
  };

  return { open, refresh, waiting, keys };
})();
