/* global searchIndex */
// The search page, and the marks on the page that a result opens.
(() => {
  const WORD = /[\p{L}\p{N}]+/gu;
  const SMALL_WORDS = /^(a|an|and|are|do|does|for|how|i|in|is|of|the|to|what|why)$/;
  const MOST_RESULTS = 30;
  const EXCERPT = { before: 70, length: 220 };

  // Accents come off one letter at a time, so that a match's position holds in the original text.
  const plain = (text) => text.replace(/[À-ž]/g, (letter) => letter.normalize("NFD")[0]);
  const wordsOf = (text) => plain(text).toLowerCase().match(WORD) ?? [];
  const squashed = (text) => wordsOf(text).join("").replace(/s$/, "");

  function eitherNumber(word) {
    if (word.length < 3) return word;
    if (/[^aeiou](y|ies)$/.test(word)) return word.replace(/(y|ies)$/, "(?:y|ies)");
    return `${word.replace(/(?<=ss|x|ch|sh)es$|(?<!s)s$/, "")}(?:e?s)?`;
  }

  // Whole words, in a row, however they are joined: "R-hat" finds r_hat too, and no other r.
  function pattern(phrases) {
    const choices = phrases.map((phrase) => wordsOf(phrase).map(eitherNumber).join("[\\s\\p{P}]{1,2}"));
    return new RegExp(`(?<![\\p{L}\\p{N}])(?:${choices.join("|")})(?![\\p{L}\\p{N}])`, "giu");
  }

  const matches = (text, phrases) => [...plain(text).matchAll(pattern(phrases))];

  function withMarks(text, phrases) {
    const pieces = [];
    let done = 0;
    for (const { index, 0: found } of matches(text, phrases)) {
      pieces.push(text.slice(done, index), element("mark", text.slice(index, index + found.length)));
      done = index + found.length;
    }
    return [...pieces, text.slice(done)];
  }

  function element(name, ...children) {
    const made = document.createElement(name);
    made.append(...children);
    return made;
  }

  function search(query) {
    const typed = query.split(/\s+/).filter((word) => wordsOf(word).length);
    const weighty = typed.filter((word) => !SMALL_WORDS.test(word.toLowerCase()));
    const words = weighty.length ? weighty : typed;
    if (!words.length) return [];
    const asked = [squashed(query), squashed(words.join(" "))];
    const isAsked = (name) => asked.includes(squashed(name));
    const term = searchIndex.terms.find(({ names }) => names.some(isAsked));
    const phrase = term ? [term.names.find(isAsked)] : [typed.join(" ")];

    const results = searchIndex.sections.map((section) => {
      const everything = `${section.title}\n\n\n${section.text}\n\n\n${section.code}`;
      const has = (phrases) => matches(everything, phrases).length > 0;
      const place = [term?.entry, term?.taught].lastIndexOf(section.address) + 1;
      if (!place && !has(phrase) && !words.every((word) => has([word]))) return null;
      const marks = has(phrase) ? phrase : place ? term.names : words;
      const count = (text) => Math.log1p(matches(text, marks).length);
      const score = 4 * count(section.title) + 2 * count(section.text) + count(section.code);
      return { section, marks, place, score: section.weight * score * (has(phrase) ? 3 : 1) };
    });
    return results.filter(Boolean).sort((a, b) => b.place - a.place || b.score - a.score);
  }

  function excerpt({ section, marks }) {
    const inCode = !matches(section.text, marks).length && matches(section.code, marks).length;
    const text = inCode ? section.code : section.text;
    const found = matches(text, marks)[0]?.index ?? 0;
    const start = found > EXCERPT.before ? text.lastIndexOf(" ", found - EXCERPT.before) + 1 : 0;
    const end = text.indexOf(" ", start + EXCERPT.length);
    const cut = `${start ? "… " : ""}${end < 0 ? text.slice(start) : `${text.slice(start, end)} …`}`;
    return inCode ? [element("code", ...withMarks(cut, marks))] : withMarks(cut, marks);
  }

  function listed(result) {
    const { address, page, title } = result.section;
    const target = new URL(address, location.href);
    target.search = new URLSearchParams(result.marks.map((mark) => ["mark", mark]));
    const link = Object.assign(element("a", ...withMarks(title, result.marks)), { href: target });
    const where = Object.assign(element("p", page), { className: "label" });
    return element("li", where, link, element("p", ...excerpt(result)));
  }

  function showResults(query) {
    for (const box of document.querySelectorAll("input[name=q]")) box.value = query;
    const results = search(query);
    const shown = results.slice(0, MOST_RESULTS);
    const found = results.length === 1 ? "One section has" : `${results.length || "No"} sections have`;
    const rest = shown.length < results.length ? ` These are the best ${shown.length}.` : "";
    document.querySelector(".count").textContent = `${found} “${query}”.${rest}`;
    document.querySelector(".results").append(...shown.map(listed));
  }

  function markOnPage(phrases) {
    const section = document.getElementById(location.hash.slice(1));
    const scope = section ?? document.querySelector("article");
    const walker = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT);
    const texts = [];
    while (walker.nextNode()) texts.push(walker.currentNode);
    for (const text of texts) {
      if (text.parentElement.closest(".math, script, style")) continue;
      if (matches(text.data, phrases).length) text.replaceWith(...withMarks(text.data, phrases));
    }
    const marks = [...scope.querySelectorAll("mark")].filter((mark) => !mark.closest(".option, .solution"));
    const first = marks.find((mark) => !mark.closest("details")) ?? marks[0];
    if (!first) return;
    first.closest("details")?.setAttribute("open", "");
    addEventListener("load", () =>
      requestAnimationFrame(() => {
        if (first.getBoundingClientRect().bottom > innerHeight) first.scrollIntoView({ block: "center" });
      }),
    );
  }

  const address = new URLSearchParams(location.search);
  const phrases = address.getAll("mark").filter((phrase) => wordsOf(phrase).length);
  if (window.searchIndex && address.get("q")?.trim()) showResults(address.get("q").trim());
  if (phrases.length) markOnPage(phrases);
})();
