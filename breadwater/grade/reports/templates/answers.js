// One question at a time: an answer, its points, and the question's reusable comments.
/* global comments, dom, marks */
window.answers = (() => {
  const { find, make, button } = dom;
  const LETTERS = "abcdefghi";
  const { questions, rows } = marks.page;
  let question = questions[0];
  let editing = null; // the comment in the form, if it is not a new one
  let member = 0; // whose work is shown, among identical answers

  const lines = (answer) => marks.standing(answer.slot);
  const isMarked = (answer) => lines(answer).length === 1 && lines(answer)[0].points !== "";
  const waits = (group) => !group.every(isMarked);
  const group = () => question.groups[question.at];

  function markOf(answer, { worth } = question) {
    return comments.read(lines(answer).length === 1 ? lines(answer)[0] : null, worth);
  }

  // Identical answers go together, unless they already have different marks.
  function arrange(question) {
    const current = question.groups?.[question.at][0];
    const groups = new Map();
    const offered = new Map(question.offered?.map((comment) => [comments.label(comment), comment]));
    for (const answer of question.answers) {
      answer.slot = rows[answer.row].slots[question.column];
      const said = lines(answer).map((line) => [line.points && +line.points, line.comment]);
      const key = answer.alone ? answer : JSON.stringify([answer.text, said]);
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key).push(answer);
      markOf(answer, question).given.forEach((each) => offered.set(comments.label(each), each));
    }
    question.groups = [...groups.values()];
    question.offered = [...offered.values()];
    const wanted = current ? (group) => group.includes(current) : waits;
    question.at = Math.max(0, question.groups.findIndex(wanted));
  }

  // The order of the comments is remembered, so that their letters stay the same.
  const orderKey = ({ column }) => `breadwater-comments ${marks.page.assignment} ${column}`;
  for (const question of questions) {
    question.offered = marks.preference(orderKey(question)) ?? [];
    arrange(question);
  }

  function apply(answers, revise) {
    const edits = answers.map((answer) => ({
      slot: answer.slot,
      ...comments.write(revise(markOf(answer)), question.worth),
    }));
    const [owner, offered, first] = [question, [...question.offered], group()[0]];
    marks.change(edits, () => {
      owner.offered = offered;
      owner.at = owner.groups.findIndex((group) => group.includes(first));
      return owner;
    });
    dom.changed();
  }

  function toggle(comment) {
    if (comment) apply(group(), (mark) => comments.toggle(mark, comment, question.worth));
  }

  function go(index) {
    question.at = (index + question.groups.length) % question.groups.length;
    member = 0;
    edit(null);
    dom.say("");
    dom.changed();
    draw();
    find("place").scrollIntoView({ block: "nearest" });
  }

  function nextUnmarked() {
    const after = question.groups.findIndex((group, index) => index > question.at && waits(group));
    const next = after < 0 ? question.groups.findIndex(waits) : after;
    if (next >= 0) go(next);
    else dom.say("Every answer here is marked. Press ] for the next tab, or s to save.");
  }

  function separate() {
    group().forEach((answer) => (answer.alone = true));
    arrange(question);
    go(question.at);
  }

  function edit(comment) {
    editing = comment;
    find("comment-text").value = comment?.text ?? "";
    find("comment-points").value = comment?.points ?? "";
    find("comment-keep").textContent = comment ? "Change for all" : "Add";
    find("comment-delete").hidden = !comment;
    if (comment) find("comment-points").select();
  }

  // Put another comment, or none, in the place of one, for everyone who has it.
  function replace(old, comment) {
    const swap = (list) => {
      const swapped = list.map((each) =>
        comments.label(each) === comments.label(old) ? comment : each,
      );
      return [
        ...new Map(swapped.filter(Boolean).map((each) => [comments.label(each), each])).values(),
      ];
    };
    const holders = question.answers.filter((answer) => comments.has(markOf(answer), old));
    apply(holders, (mark) => {
      const given = swap(mark.given);
      // An answer that had its points from a deleted comment alone is to be marked again.
      const bare = !given.length && mark.start === (old.points > 0 ? 0 : question.worth);
      return { ...mark, given, start: bare ? null : mark.start };
    });
    question.offered = swap(question.offered);
    dom.say(`Changed for everyone who had it: ${holders.length}.`);
  }

  function closeForm() {
    edit(null);
    document.activeElement.blur();
    dom.changed();
  }

  find("comment-form").onsubmit = (event) => {
    event.preventDefault();
    const points = dom.points(find("comment-points"), question.worth, -question.worth);
    const comment = { text: comments.tidy(find("comment-text").value), points: points ?? 0 };
    if (points === undefined || !comment.text) return;
    if (editing) replace(editing, comment);
    else {
      if (!comments.has(markOf(group()[0]), comment)) toggle(comment);
      if (!comments.has({ given: question.offered }, comment)) question.offered.push(comment);
    }
    closeForm();
  };
  find("comment-text").onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    find("comment-points").select();
  };
  find("comment-delete").onclick = () => {
    replace(editing, null);
    closeForm();
  };

  // Take the points that were typed, and say whether they were good.
  function takePoints() {
    const input = find("points");
    if (input.value === input.defaultValue) return true;
    const points = dom.points(input, question.worth);
    if (points !== undefined) apply(group(), (mark) => comments.withPoints(mark, points));
    return points !== undefined;
  }
  find("points").onchange = takePoints;
  find("note").onchange = ({ target }) => {
    apply(group(), (mark) => ({ ...mark, note: comments.tidy(target.value) }));
  };
  find("note").onkeydown = ({ key, target }) => {
    if (key === "Enter") target.blur();
  };

  function draw() {
    const [answer] = group();
    const alike = group().length > 1;
    const names = group().map(({ row }) => dom.who(rows[row]));
    dom.show(find("answer"), (find("names").checked ? answer.typed : null) ?? answer.text);
    find("doubt").hidden = !answer.doubtful;
    find("place").textContent = `Answer ${question.at + 1} of ${question.groups.length}`;
    find("alike").textContent = alike ? `${group().length} students wrote this` : "";
    find("separate").hidden = find("other-work").hidden = !alike;
    find("who").textContent = find("names").checked ? names.join(", ") : "";
    if (find("work").open) dom.show(find("cells"), group()[member % group().length].work);
  }

  // The buttons are kept while they can be, or a click that ends some typing would miss its button.
  function drawComments(mark) {
    const labels = question.offered.map(comments.label);
    const list = find("offered");
    if (list.dataset.labels !== labels.join("\n")) {
      list.dataset.labels = labels.join("\n");
      list.replaceChildren(...question.offered.map(commentItem));
    }
    const given = question.answers.flatMap((answer) => markOf(answer).given.map(comments.label));
    list.querySelectorAll("li > :first-child").forEach((choice, index) => {
      choice.ariaPressed = comments.has(mark, question.offered[index]);
      const uses = given.filter((label) => label === labels[index]).length;
      choice.querySelector("small").textContent = ` ×${uses}`;
    });
  }

  function commentItem(comment, index) {
    const choice = make(
      "button",
      { onclick: () => toggle(comment) },
      make("kbd", {}, LETTERS[index]),
      make("span", {}, comment.text, make("small")),
      make("b", {}, comments.signed(comment.points).replace("-", "−")),
    );
    return make(
      "li",
      {},
      choice,
      button("Edit", () => edit(comment)),
    );
  }

  function drawMark() {
    const standing = lines(group()[0]);
    const mark = markOf(group()[0]);
    const points = standing.length === 1 && standing[0].points ? String(+standing[0].points) : "";
    find("points").value = find("points").defaultValue = points;
    find("points").setCustomValidity("");
    find("note").value = mark.note;
    find("dispute").hidden = standing.length < 2;
    find("disputed").replaceChildren(
      ...standing.map((line) => {
        const words = `${+line.points} from ${line.source ?? "you"}. ${line.comment}`;
        return button(words, () => apply(group(), () => comments.read(line, question.worth)));
      }),
    );
    drawComments(mark);
    marks.preference(orderKey(question), question.offered);
    find("progress").max = question.answers.length;
    find("progress").value = question.answers.length - waiting(question);
  }

  function open(chosen) {
    question = chosen;
    arrange(question);
    find("title").textContent = question.title;
    find("worth").textContent = question.worth;
    for (const part of ["statement", "prompt", "model"]) {
      dom.show(find(part), question[part]).parentElement.hidden = !marks.page.texts[question[part]];
    }
    find("work").open ||= question.automatic;
    go(question.at);
  }

  const waiting = ({ answers }) => answers.filter((answer) => !isMarked(answer)).length;

  const actions = {
    previous: () => go(question.at - 1),
    next: () => go(question.at + 1),
    unmarked: nextUnmarked,
    separate,
    "other-work": () => {
      member += 1;
      draw();
    },
  };
  Object.entries(actions).forEach(([id, action]) => (find(id).onclick = action));
  find("work").ontoggle = find("names").onchange = () => question && draw();

  const keys = {
    Enter: nextUnmarked,
    j: actions.next,
    k: actions.previous,
    ArrowRight: actions.next,
    ArrowLeft: actions.previous,
    x: separate,
    w: () => {
      find("work").toggleAttribute("open");
      draw();
      find("work").scrollIntoView({ block: "nearest" });
    },
    v: () => find("names").click(),
    t: () => find("note").focus(),
    n: () => {
      edit(null);
      find("comment-text").focus();
    },
  };
  [...LETTERS].forEach((letter, index) => {
    keys[letter] = () => toggle(question.offered[index]);
    keys[letter.toUpperCase()] = () => edit(question.offered[index] ?? null);
  });

  return {
    open,
    refresh: drawMark,
    waiting,
    keys,
    takePoints,
    current: () => rows[group()[0].row],
  };
})();
