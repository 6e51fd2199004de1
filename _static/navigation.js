// Finding one's way: a chapter's old anchors, the drawers, and the current entry of "On this page".
(() => {
  const forwards = new Map(
    Object.entries(JSON.parse(document.getElementById("forwards")?.textContent ?? "{}")),
  );

  function forward() {
    const address = forwards.get(location.hash.slice(1));
    if (address) location.replace(address);
  }

  forward();
  addEventListener("hashchange", forward);

  for (const drawer of document.querySelectorAll(".drawer")) {
    drawer.addEventListener("click", (event) => {
      if (event.target.closest("a") && drawer.matches(":popover-open")) drawer.hidePopover();
    });
  }

  const entries = [...document.querySelectorAll("#outline a")];

  function markCurrentEntry() {
    const top = (entry) => document.getElementById(entry.hash.slice(1)).getBoundingClientRect().top;
    const current = entries.findLast((entry) => top(entry) < innerHeight / 3);
    for (const entry of entries) entry.ariaCurrent = entry === current ? "location" : null;
  }

  markCurrentEntry();
  addEventListener("scroll", markCurrentEntry, { passive: true });
})();
