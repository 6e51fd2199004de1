// Show one slide at a time. The address holds the place: #7 is slide 7, and #7.2 is that slide
// with the reply to its second option.
(() => {
  const places = [...document.querySelectorAll(".place")];
  const [main, controls] = [document.querySelector("main"), document.querySelector("nav")];
  const { classList: modes } = document.body;
  const choices = (slide) => [...places[slide - 1].querySelectorAll(".choices button")];
  const rightChoice = (slide) => 1 + choices(slide).findIndex((button) => button.matches(".right"));
  let here = { slide: 1, choice: 0, blank: false };
  let partner = location.search === "?speaker" ? window.opener : null; // the other window

  function show({ slide, choice = 0, blank = false }) {
    slide = Math.min(Math.max(slide || 1, 1), places.length);
    choice = choices(slide)[choice - 1] ? choice : 0;
    here = { slide, choice, blank };
    places.forEach((place, index) => place.classList.toggle("current", index + 1 === slide));
    const replies = places[slide - 1].querySelectorAll(".replies p");
    choices(slide).forEach((button, index) => {
      button.setAttribute("aria-pressed", index + 1 === choice);
      replies[index].classList.toggle("shown", index + 1 === choice);
    });
    modes.toggle("blank", blank);
    history.replaceState(null, "", choice ? `#${slide}.${choice}` : `#${slide}`);
  }

  function go(place) {
    show(place);
    partner?.postMessage({ deck: document.title, place: here }, "*"); // A page opened from disk has no origin to name.
  }

  function fromAddress() {
    const [slide, choice] = location.hash.slice(1).split(".").map((part) => parseInt(part, 10));
    return { slide, choice };
  }

  const actions = {
    forward() {
      const { slide, choice, blank } = here;
      const right = rightChoice(slide);
      if (blank) actions.blank();
      else if (choice !== right) go({ slide, choice: right });
      else if (slide < places.length) go({ slide: slide + 1 });
    },
    back: () => (here.blank ? actions.blank() : go({ slide: here.slide - (here.choice ? 0 : 1) })),
    first: () => go({ slide: 1 }),
    last: () => go({ slide: places.length }),
    blank: () => go({ ...here, blank: !here.blank }),
    notes: () => modes.toggle("with-notes"),
    fullScreen: () =>
      document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen?.(),
    speaker() {
      if (modes.contains("speaker")) return;
      modes.remove("with-notes");
      partner = window.open(`?speaker${location.hash}`, "speaker", "popup,width=1000,height=760");
    },
  };

  // Keys, which are also what a clicker sends

  const KEYS = {
    ArrowRight: "forward", ArrowDown: "forward", PageDown: "forward", " ": "forward",
    ArrowLeft: "back", ArrowUp: "back", PageUp: "back",
    Home: "first", End: "last", b: "blank", ".": "blank", f: "fullScreen", n: "notes", s: "speaker",
  };

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const isForControl = key === " " ? target.matches("button") : target.matches("input") && /^Arrow|Home|End/.test(key);
    if (event.ctrlKey || event.metaKey || event.altKey || isForControl) return;
    const action = KEYS[key] ?? KEYS[key.toLowerCase()];
    if (action) {
      event.preventDefault();
      actions[action]();
    } else if (choices(here.slide)[key - 1]) {
      go({ slide: here.slide, choice: Number(key) });
    }
  });

  // Mouse and touch

  document.addEventListener("click", ({ target, detail: clicks }) => {
    const button = target.closest("button");
    const choice = 1 + choices(here.slide).indexOf(button);
    if (choice) go({ slide: here.slide, choice: choice === here.choice ? 0 : choice });
    actions[button?.dataset.action]?.();
    if (clicks) document.activeElement.blur(); // Else the control would take the clicker's keys.
  });

  const SWIPE_PIXELS = 50;
  let start;
  main.addEventListener("touchstart", ({ touches, target }) => {
    const isSwipe = touches.length === 1 && visualViewport.scale < 1.05 && !target.matches("input");
    start = isSwipe ? { x: touches[0].clientX, y: touches[0].clientY } : null;
  });
  main.addEventListener("touchend", ({ changedTouches: [end] }) => {
    if (!start) return;
    const [across, down] = [end.clientX - start.x, end.clientY - start.y];
    if (Math.abs(across) > Math.max(SWIPE_PIXELS, Math.abs(down))) actions[across < 0 ? "forward" : "back"]();
  });

  let resting;
  function showControls() {
    modes.add("pointing");
    clearTimeout(resting);
    resting = setTimeout(() => modes.remove("pointing"), 2500);
  }
  document.addEventListener("mousemove", showControls); // A tap sends this too.

  // The speaker's window

  window.addEventListener("message", ({ source, data }) => {
    if (source !== partner && source?.opener !== window) return;
    partner = source;
    if (data.deck === document.title) show(data.place);
  });
  if (partner) {
    modes.add("speaker", "with-notes");
    setInterval(() => partner.postMessage({}, "*"), 500); // The room's window forgets us on a reload.
  }

  // Size

  /** Shrink the type of a slide that is too full. */
  function fit(slide) {
    const body = slide.querySelector(".body");
    const spills = () => body.scrollHeight > body.clientHeight || body.scrollWidth > body.clientWidth;
    for (let percent = 98; percent >= 40 && spills(); percent -= 2) slide.style.setProperty("--fit", percent / 100);
  }

  modes.add("presenting");
  controls.hidden = false;
  new ResizeObserver(() => {
    main.style.setProperty("--scale", Math.min(main.clientWidth / 1280, main.clientHeight / 720));
  }).observe(main);
  window.addEventListener("hashchange", () => go(fromAddress()));
  show(fromAddress());
  main.getBoundingClientRect(); // Laying out the slides is what requests their fonts.
  document.fonts.ready.then(() => {
    for (const slide of main.querySelectorAll(".slide:not(:has(figure))")) fit(slide);
    modes.add("fitted");
  });
})();
