// What the reader has read and answered, where they left off, and the button that forgets it all.
(() => {
  const root = new URL("..", document.currentScript.src);
  const following = new AbortController();
  const progress = (lesson) => saved.get(`lesson:${lesson}`, { seen: [], share: 0 });

  // A lesson is read once each of its sections has been on the screen, so a jump to its end is not.
  function follow(lesson) {
    const sections = [...document.querySelectorAll("article > section > section")];
    const seen = new Set(progress(lesson).seen);
    const title = (section) => document.querySelector(`#outline [href="#${section.id}"]`)?.text;
    let noted;

    function note() {
      const box = (section) => section.getBoundingClientRect();
      for (const section of sections) {
        if (box(section).top < innerHeight && box(section).bottom > 0) seen.add(section.id);
      }
      const current = sections.findLast((section) => box(section).top < innerHeight / 3);
      if (noted === `${seen.size} ${current?.id}`) return;
      noted = `${seen.size} ${current?.id}`;
      const share = sections.filter((section) => seen.has(section.id)).length / sections.length;
      saved.set(`lesson:${lesson}`, { seen: [...seen], share });
      saved.set("place", { lesson, anchor: current?.id, section: current && title(current) });
      showProgress();
    }

    addEventListener("scroll", note, { passive: true, signal: following.signal });
  }

  function showProgress() {
    for (const item of document.querySelectorAll("[data-progress]")) {
      const { share } = progress(item.dataset.progress);
      const number = item.querySelector(".number");
      item.style.setProperty("--share", share);
      item.classList.toggle("read", share === 1);
      number.title = share ? `${Math.round(100 * share)}% read` : "";
    }
  }

  function offerToContinue(start) {
    const place = saved.get("place");
    const items = [...document.querySelectorAll(".lessons > li")];
    const last = items.find((item) => item.dataset.progress === place?.lesson);
    if (!last) return;
    const unread = (item) => !item.classList.contains("read");
    const item = items.slice(items.indexOf(last)).find(unread) ?? items.find(unread);
    const note = start.querySelector("p");
    note.hidden = false;
    if (!item) {
      note.textContent = "You have read every lesson.";
      return;
    }
    const { href, textContent: title } = item.querySelector(".title");
    const within = item === last && place.section;
    const button = start.querySelector(".primary");
    button.href = within ? `${href}#${place.anchor}` : href;
    button.textContent = `Continue with lesson ${item.querySelector(".number").textContent}`;
    note.textContent = within ? `You left off at “${place.section}”.` : `Next: ${title}.`;
  }

  function showWhereTheReaderIs() {
    showProgress();
    document.querySelectorAll(".start").forEach(offerToContinue);
  }

  function remember(question) {
    const options = [...question.querySelectorAll(".option")];
    const chosen = () => saved.get(question.id, []);
    options.forEach((option, number) => {
      option.classList.toggle("chosen", chosen().includes(number));
      option.open = chosen().at(-1) === number;
      option.querySelector("summary").addEventListener("click", () => {
        option.classList.add("chosen");
        saved.set(question.id, [...chosen().filter((other) => other !== number), number]);
      });
    });
  }

  if (document.body.dataset.lesson) follow(document.body.dataset.lesson);
  showWhereTheReaderIs();
  addEventListener("pageshow", showWhereTheReaderIs); // The Back button shows a page as it was left.
  document.querySelectorAll(".question").forEach(remember);

  for (const forget of document.querySelectorAll(".forget")) {
    forget.hidden = false;
    forget.querySelector("button").addEventListener("click", () => {
      if (!confirm("Clear your progress and all your answers?")) return;
      following.abort(); // Or a last scroll, before the page is left, would be saved anew.
      saved.clear();
      location.replace(root + "index.html");
    });
  }
})();
