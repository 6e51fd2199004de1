// Reusable comments. They travel in a line's comment, as "Too short. [-0.5] A note.", so that they
// reach the student, other markers and the next run of `grade` with no file of their own.
window.comments = (() => {
  const COMMENT = /\s*(.+?) \[([+-]\d+(?:\.\d+)?|0)\](?= |$)/gy;

  const round = (points) => Math.round(points * 100) / 100;
  const signed = (points) => (points > 0 ? "+" : "") + points;
  const label = ({ text, points }) => `${text} [${signed(points)}]`;
  const sum = (given) => given.reduce((total, comment) => total + comment.points, 0);
  // Typed text must not read back as the points of a comment.
  const tidy = (text) =>
    text
      .replace(/\s+/g, " ")
      .trim()
      .replace(/\[([+-][\d.]+|0)\]/g, "($1)");

  // A mark is the comments given, a note, and the points from which those comments count.
  function read(line, worth) {
    const text = line?.comment ?? "";
    const found = [...text.matchAll(COMMENT)];
    const given = found.map(([, text, points]) => ({ text, points: Number(points) }));
    const note = text.slice(found.reduce((length, [all]) => length + all.length, 0)).trim();
    if (!line?.points) return { given, note, start: null };
    const floored = Number(line.points) === 0 && worth + sum(given) < 0;
    return { given, note, start: line.start ?? (floored ? worth : line.points - sum(given)) };
  }

  function write({ given, note, start }, worth) {
    const comment = [...given.map(label), note].join(" ").trim();
    if (start === null) return { points: "", comment };
    const points = Math.min(worth, Math.max(0, round(start + sum(given))));
    return { points: points.toFixed(2), comment, start };
  }

  const has = (mark, comment) => mark.given.some((other) => label(other) === label(comment));

  function toggle(mark, comment, worth) {
    const others = mark.given.filter((other) => label(other) !== label(comment));
    const given = has(mark, comment) ? others : [...others, comment];
    // Deductions count down from full marks, and credits count up from nothing.
    return { ...mark, given, start: mark.start ?? (comment.points > 0 ? 0 : worth) };
  }

  const withPoints = (mark, points) => ({
    ...mark,
    start: points === null ? null : points - sum(mark.given),
  });

  return { read, write, has, toggle, withPoints, label, signed, tidy, round };
})();
