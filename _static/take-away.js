// Taking the code away: a button that copies a cell, and a download that works from disk.
(() => {
  for (const listing of navigator.clipboard ? document.querySelectorAll("div.highlight") : []) {
    if (listing.closest(".output")) continue;
    const button = Object.assign(document.createElement("button"), {
      className: "copy",
      textContent: "Copy",
    });
    button.addEventListener("click", async () => {
      await navigator.clipboard.writeText(listing.querySelector("pre").textContent);
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = "Copy"), 1500);
    });
    listing.append(button);
  }

  // From disk, a browser shows a linked file and will not save it. It will run a script, though,
  // and the build writes each notebook as one.
  function saveFromDisk(event) {
    event.preventDefault();
    const address = event.currentTarget.href;
    const script = Object.assign(document.createElement("script"), { src: `${address}.js` });
    script.onload = () => {
      const file = new Blob([script.notebook], { type: "application/x-ipynb+json" });
      const download = decodeURIComponent(address.split("/").at(-1));
      Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download }).click();
    };
    document.head.append(script);
  }

  if (location.protocol === "file:") {
    document.querySelector(".take-away [download]")?.addEventListener("click", saveFromDisk);
  }
})();
