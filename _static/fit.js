// Nothing is cut off unseen. A wide table is restacked, a wide formula shrinks a little, and
// whatever still scrolls sideways says so and can be reached by keyboard.
(() => {
  const SMALLEST_FORMULA = 0.75;
  const overflows = (box) => box.scrollWidth > box.clientWidth + 1;

  function fit(box, smallest = SMALLEST_FORMULA) {
    if (box.matches(".table")) {
      box.classList.remove("stacked");
      box.classList.toggle("stacked", overflows(box) && box.querySelector("[data-label]") !== null);
    } else if (box.matches("div.math")) {
      box.style.fontSize = "";
      const scale = Math.max(smallest, (0.98 * box.clientWidth) / box.scrollWidth);
      if (overflows(box)) box.style.fontSize = `${scale}em`;
    }
    box.classList.toggle("scrolls", overflows(box));
    if (overflows(box)) box.tabIndex = 0;
  }

  const boxes = document.querySelectorAll("article :is(pre, .table, div.math, p:has(.math), .plate)");
  const widths = new Map();
  const watcher = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      if (widths.get(target) === target.clientWidth) continue;
      widths.set(target, target.clientWidth);
      requestAnimationFrame(() => fit(target));
    }
  });
  for (const box of boxes) watcher.observe(box);
  document.fonts.addEventListener("loadingdone", () => boxes.forEach((box) => fit(box)));

  addEventListener("beforeprint", () => boxes.forEach((box) => fit(box, 0)));
})();
