// What the reader has done, kept in this browser alone. Where storage is refused or full, it lasts
// until the page is left.
(() => {
  // Every site of one GitHub account shares a store, so the keys carry this site's own path.
  const prefix = `bread-and-water:${new URL("..", document.currentScript.src).pathname}:`;
  const unstored = new Map();

  window.saved = {
    get(key, fallback = null) {
      if (unstored.has(key)) return unstored.get(key);
      try {
        return JSON.parse(localStorage.getItem(prefix + key)) ?? fallback;
      } catch {
        return fallback;
      }
    },

    set(key, value) {
      try {
        localStorage.setItem(prefix + key, JSON.stringify(value));
        unstored.delete(key);
      } catch {
        unstored.set(key, value);
      }
    },

    clear() {
      unstored.clear();
      try {
        const ours = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
        for (const key of ours) localStorage.removeItem(key);
      } catch {
        // Nothing was stored.
      }
    },
  };
})();
