// The marker's own lines of the marks file: kept in the browser, and written out as CSV.
//
// A slot is one thing to decide: a student's points for a column, or whose a file is. It comes with
// the `lines` that `grade` read for it, and those still `counting`. A new line names the lines that it
// replaces, so that `grade` can tell a change of mind from a disagreement.
window.marks = (() => {
  const COLUMNS = "student exercise points comment file version id replaces assignment".split(" ");
  const page = JSON.parse(document.getElementById("data").textContent);
  const prefix = `breadwater-marks ${page.assignment} `;
  const own = new Map();
  const history = [];
  let remembered = true;

  const keyOf = (slot) =>
    (slot.key ??= JSON.stringify([slot.student, slot.exercise, slot.file, slot.version]));

  // One item of storage a line, so that two tabs cannot overwrite each other's work.
  function put(key, line) {
    if (line) own.set(key, line);
    else own.delete(key);
    try {
      if (line) localStorage.setItem(prefix + key, JSON.stringify(line));
      else localStorage.removeItem(prefix + key);
    } catch {
      remembered = false;
    }
  }

  function recall(item, value) {
    if (!item?.startsWith(prefix)) return;
    if (value) own.set(item.slice(prefix.length), JSON.parse(value));
    else own.delete(item.slice(prefix.length));
  }

  try {
    Object.entries(localStorage).forEach(([item, value]) => recall(item, value));
  } catch {
    remembered = false;
  }
  addEventListener("storage", (event) => recall(event.key, event.newValue));

  for (const row of page.rows) {
    const slots = Object.entries(row.versions).map(([exercise, version]) => {
      const here = (line) => line.exercise === exercise;
      const [lines, counting] = [row.lines.filter(here), row.counting.filter(here)];
      return [exercise, { student: row.student, exercise, file: "", version, lines, counting }];
    });
    row.slots = Object.fromEntries(slots);
    row.files.forEach((file) => Object.assign(file, { student: "", exercise: "" }));
  }
  const slots = page.rows.flatMap((row) => [...Object.values(row.slots), ...row.files]);

  // Once `grade` has read a line, the file is the truth: it may have been edited in a spreadsheet.
  const graded = new Set();
  for (const slot of slots) {
    const line = own.get(keyOf(slot));
    slot.lines.forEach(({ id }) => graded.add(id));
    const read = slot.lines.find(({ id }) => id === line?.id);
    if (!read) continue;
    const { student, points, comment } = read;
    put(keyOf(slot), { ...line, student, points: points && (+points).toFixed(2), comment });
  }

  // Whether the marker has decided something here that `grade` has not read yet.
  const isNew = (slot) => own.has(keyOf(slot)) && !graded.has(own.get(keyOf(slot)).id);

  // The lines that count for a slot. More than one is a disagreement.
  function standing(slot) {
    const read = slot.counting;
    const line = own.get(keyOf(slot));
    if (!line) return read;
    if (graded.has(line.id)) return read;
    const agrees = (other) =>
      other.student === line.student && (!other.points || +other.points === +line.points);
    return [line, ...read.filter((other) => !line.replaces.includes(other.id) && !agrees(other))];
  }

  function newId() {
    const bytes = [...crypto.getRandomValues(new Uint8Array(5))];
    return "m" + bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
  }

  // Make one step, which can be undone: a list of { slot, ...what its line now says }.
  function change(edits, place) {
    const before = edits.map(({ slot, ...values }) => {
      const key = keyOf(slot);
      const old = own.get(key);
      const seen = [...slot.lines.map((line) => line.id), ...(old?.replaces ?? [])];
      if (old?.saved) seen.push(old.id);
      const { student, exercise, file, version } = slot;
      const line = { student, exercise, file, version, points: "", comment: "", ...values };
      const says = line.points || line.comment || (file && line.student) || seen.length;
      put(key, says ? { ...line, id: newId(), replaces: [...new Set(seen)] } : undefined);
      return { key, old };
    });
    history.push({ before, place });
  }

  // Take back the last step, and say where it was made.
  function undo() {
    const step = history.pop();
    step?.before.forEach(({ key, old }) => put(key, old));
    return step?.place;
  }

  // An apostrophe keeps a spreadsheet from running text as a formula, or rounding an ID.
  function cell(text) {
    const guarded = text.replace(/(^|;)(?=[ "]*[=+\-@'])|^(?=(0\d+|\d{12,}|\d+e\d+)$)/g, "$&'");
    return `"${guarded.replaceAll('"', '""')}"`;
  }

  function save() {
    const rows = [...own.values()].map((line) => {
      const cells = { ...line, replaces: line.replaces.join(" "), assignment: page.assignment };
      return COLUMNS.map((column) => cell(cells[column]));
    });
    const text = "\ufeff" + [COLUMNS, ...rows].map((row) => row.join(",") + "\r\n").join("");
    const time = new Date().toLocaleString("sv").replaceAll(":", "").replace(" ", "-");
    const link = document.createElement("a");
    link.download = `marks-${page.assignment}-${time}.csv`;
    link.href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
    link.click();
    own.forEach((line, key) => line.saved || put(key, { ...line, saved: true }));
    history.length = 0;
    return link.download;
  }

  function state() {
    const lines = [...own.values()];
    return {
      remembered,
      count: lines.length,
      unsaved: lines.filter((line) => !line.saved).length,
      ungraded: slots.some(isNew),
    };
  }

  // Read or write something that is good to remember, and no loss to forget.
  function preference(name, value) {
    try {
      if (value) localStorage.setItem(name, JSON.stringify(value));
      return JSON.parse(localStorage.getItem(name));
    } catch {
      return null;
    }
  }

  return { page, preference, isNew, standing, change, undo, save, state };
})();
