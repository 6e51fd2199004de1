// What is wrong with a slide: parts outside the window or their own area, and type that is small.
window.faults = (slide) => {
  const box = (element) => element.getBoundingClientRect();
  const within = (a, b) => a.left > b.left - 2 && a.right < b.right + 2 && a.top > b.top - 2 && a.bottom < b.bottom + 2;
  const body = slide.querySelector(".body");
  const faults = within(box(slide), new DOMRect(0, 0, innerWidth, innerHeight)) ? [] : ["off screen"];
  for (const part of slide.querySelectorAll("header > *, .replies, .body > *, .math, td, button, .live-stage > *")) {
    if (part.checkVisibility() && !within(box(part), box(body.contains(part) ? body : slide))) faults.push(`spills: ${part.className || part.tagName}`);
  }
  for (const part of slide.querySelectorAll("h1, h2, .text, .replies, .body :is(p, li, pre, td):not(.live *)")) {
    if (parseFloat(getComputedStyle(part).fontSize) < 22) faults.push(`small: ${part.className || part.tagName}`);
  }
  for (const picture of slide.querySelectorAll("img")) {
    if (picture.checkVisibility() && !(picture.naturalWidth && picture.height > 480)) faults.push("picture");
  }
  return faults;
};
