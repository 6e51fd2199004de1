// What both views use to put things on the page.
window.dom = (() => {
  const find = (id) => document.getElementById(id);

  function make(tag, properties = {}, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children.filter(Boolean));
    return element;
  }

  const button = (words, onclick) => make("button", { type: "button", onclick }, words);

  // The only HTML that a script inserts: `grade` has sanitised it.
  function show(element, index) {
    const inert = make("template", { innerHTML: window.marks.page.texts[index] });
    for (const image of inert.content.querySelectorAll("img[src]")) {
      image.dataset.picture = image.getAttribute("src");
      image.removeAttribute("src");
    }
    element.replaceChildren(inert.content);
    loadPictures(element);
    return element;
  }

  // Pictures come last in the file, so that marking can start before they have all been read.
  function loadPictures(element) {
    for (const image of element.querySelectorAll("img[data-picture]")) {
      const picture = find(image.dataset.picture);
      if (picture) image.src = picture.textContent;
    }
  }
  addEventListener("DOMContentLoaded", () => loadPictures(document));

  // The number in a field: null if it is empty, and undefined, with a complaint, if it is no good.
  function points(input, most, least = 0) {
    const text = input.value.trim().replace(",", ".").replace("−", "-");
    const good =
      !text || (/^[+-]?(\d+\.?\d*|\.\d+)$/.test(text) && least <= +text && +text <= most);
    input.setCustomValidity(good ? "" : `Type a number from ${least} to ${most}.`);
    if (input.reportValidity()) return text ? window.comments.round(+text) : null;
  }
  addEventListener("input", (event) => event.target.setCustomValidity(""));

  const say = (words) => (find("said").textContent = words);
  const changed = () => dispatchEvent(new Event("marked"));
  const who = (row) => [row.name, row.student].filter(Boolean).join(" · ") || row.file;

  return { find, make, button, show, points, say, changed, who };
})();
