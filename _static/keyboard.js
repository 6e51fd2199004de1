// Whatever scrolls sideways inside the page must be reachable, and so scrollable, by keyboard.
document.addEventListener("DOMContentLoaded", async () => {
  const watcher = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
    }
  });
  await window.MathJax?.startup?.promise;
  await document.fonts.ready;
  const boxes = "pre, p:has(.math), div.math, .text_html, .pst-scrollable-table-container";
  for (const box of document.querySelectorAll(`article :is(${boxes})`)) watcher.observe(box);
});
