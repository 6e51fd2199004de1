// The frame of the marking page: its tabs, its keys, and saving.
/* global answers, dom, marks, students */
(() => {
  const { find, make } = dom;
  const { questions, folder } = marks.page;
  const tabs = [...questions, null]; // null is the tab of students
  let tab = questions.find(answers.waiting) ?? (students.waiting() ? null : tabs[0]);
  const view = () => (tab ? answers : students);

  function open(chosen, row) {
    tab = chosen;
    find("answers").hidden = !tab;
    find("students").hidden = Boolean(tab);
    dom.say("");
    find("tabs").children[tabs.indexOf(tab)].scrollIntoView({ block: "nearest" });
    view().open(tab ?? row);
    refresh();
  }

  function refresh() {
    view().refresh();
    tabs.forEach((each, index) => {
      const waiting = each ? answers.waiting(each) : students.waiting();
      const button = find("tabs").children[index];
      button.ariaCurrent = each === tab;
      button.lastChild.textContent = waiting || "✓";
      button.lastChild.className = waiting ? "count" : "right";
    });
    const { count, unsaved, ungraded, remembered } = marks.state();
    const state = find("state");
    state.className = unsaved ? "wrong" : "aside";
    state.textContent = unsaved
      ? `${unsaved} not saved to a file`
      : ungraded
        ? "Saved. Grade again."
        : "";
    find("save").disabled = !count;
    find("forgetful").hidden = remembered;
  }

  function save() {
    document.activeElement.blur();
    if (!marks.state().count) return;
    dom.say(`Saved ${marks.save()}. Put it in ${folder} and grade again.`);
    refresh();
  }

  function undo() {
    const place = marks.undo();
    if (place) open(place() ?? null);
    dom.say(place ? "Undone." : "Nothing to undo since the last save.");
  }

  const turn = (by) => () => open(tabs.at((tabs.indexOf(tab) + by) % tabs.length));
  const keys = {
    s: save,
    u: undo,
    "]": turn(1),
    "[": turn(-1),
    o: () => tab && open(null, answers.current()),
    "?": () => find("help").showModal(),
  };

  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if ((event.ctrlKey || event.metaKey) && key === "s") {
      event.preventDefault();
      return save();
    }
    // Many keyboards need AltGr, which Windows reports as Ctrl and Alt, to type a bracket.
    const chord = event.metaKey || event.ctrlKey !== event.altKey;
    if ((chord && !"[]".includes(key)) || event.metaKey || find("help").open) return;
    if (key === "Escape") return target.blur();
    const inPoints = target === find("points");
    if (target.matches("textarea, input:not([type=checkbox])") && !inPoints) return;
    if (key === "Enter" && target.matches("button:focus-visible, summary:focus-visible")) return;
    if (tab && /^[\d.,]$/.test(key)) return inPoints || find("points").select();
    const action = view().keys[key] ?? keys[key];
    if (!action || (inPoints && key.startsWith("Arrow"))) return;
    event.preventDefault();
    if (inPoints && !answers.takePoints()) return;
    document.activeElement.blur();
    action();
  });

  // After a click, Enter should go on to the next answer, and not press the same button again.
  addEventListener("click", (event) => {
    if (event.detail && document.activeElement.matches("button, summary"))
      document.activeElement.blur();
  });
  addEventListener("marked", refresh);
  addEventListener("storage", ({ key }) => key?.startsWith("breadwater-marks") && open(tab));
  addEventListener("beforeunload", (event) => {
    document.activeElement.blur(); // which keeps whatever is half typed
    const { unsaved, remembered } = marks.state();
    if (unsaved && !remembered) event.preventDefault();
  });

  find("tabs").append(
    ...tabs.map((each) => {
      const name = each?.column ?? "Students";
      return make("button", { onclick: () => open(each) }, name, make("span"));
    }),
  );
  find("save").onclick = save;
  find("undo").onclick = undo;
  find("keys").onclick = keys["?"];
  find("close").onclick = () => find("help").close();
  open(tab);
})();
