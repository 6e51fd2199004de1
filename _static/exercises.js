// The answer boxes. Python judges: it writes a table of targets into each form, and this script
// reads what was typed and looks it up.
(() => {
  const NUMBER =
    /^[=≈~]?(?<sign>[-+]?)(?<digits>[\d.,]+)(?:(?:e|[x×*·]10(?:\^|\*\*)?)\(?(?<power>[-+]?\d{1,3})\)?)?(?:(?<percent>%)|g|kn|oz)?$/;
  const NOT_A_NUMBER = "That is not a number. Type one such as 0.25, 1/4 or 2.5e-1.";

  // The ways to read some digits, each with a decimal point and no other mark.
  function readings(digits) {
    const found = [];
    if (/^\d*[.,]?\d*$/.test(digits) && /\d/.test(digits)) found.push(digits.replace(",", "."));
    if (/^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(digits)) found.push(digits.replaceAll(",", ""));
    if (/^[1-9]\d{0,2}(\.\d{3})+(,\d*|\.\d{3})$/.test(digits)) {
      found.push(digits.replaceAll(".", "").replace(",", "."));
    }
    return found;
  }

  function readOne(text) {
    const { sign, digits = "", power = 0, percent } = NUMBER.exec(text)?.groups ?? {};
    const exponent = Number(power) - (percent ? 2 : 0);
    const values = readings(digits).map((plain) => Number(`${sign}${plain}e${exponent}`));
    if (values.length > 1) return { fault: `Is that ${values.join(" or ")}? Type the one you mean.` };
    return values.length ? { value: values[0] } : { fault: NOT_A_NUMBER };
  }

  // Gives { value } or { fault }.
  function read(typed) {
    const text = typed.normalize("NFKC").toLowerCase().replace(/[\s'_]/g, "").replace(/[−–]/g, "-");
    const [top, bottom = { value: 1 }, ...more] = text.split(/[/⁄]/).map(readOne);
    const fault = top.fault ?? bottom.fault;
    if (fault) return { fault };
    const value = top.value / bottom.value;
    return Number.isFinite(value) && !more.length ? { value } : { fault: NOT_A_NUMBER };
  }

  function lookUp(table, targets, value) {
    const [best] = targets
      .map(([rank, centre, radius, message]) => {
        return { rank, radius, message, distance: Math.abs(value - centre) };
      })
      .filter(({ distance, radius }) => distance <= radius)
      .sort((a, b) => a.rank - b.rank || a.distance - b.distance);
    return {
      right: best?.rank === table.right,
      message: table.messages[best?.message ?? table.otherwise],
    };
  }

  function setUp(form) {
    const exercise = form.closest(".exercise");
    const table = JSON.parse(form.querySelector("script").textContent);
    const boxes = [...form.querySelectorAll("input")];
    const key = `exercise:${form.dataset.exercise}`;
    // Answers are kept under the digest of their givens, which a new edition may draw differently.
    const { shown, typed = {} } = saved.get(key, {});
    let variant = table.variants.find(({ id }) => id === shown) ?? table.variants[0];
    const save = () => saved.set(key, { shown: variant.id, typed });

    function say(box, state, message) {
      box.parentElement.dataset.state = state;
      box.setAttribute("aria-invalid", String(state === "wrong" || state === "unread"));
      box.nextElementSibling.textContent = message;
    }

    function check(box) {
      if (!box.value.trim()) return say(box, "", "");
      const { value, fault } = read(box.value);
      if (fault) return say(box, "unread", fault);
      const { right, message } = lookUp(table, variant.targets[box.dataset.part], value);
      const reading = Number(box.value) === value ? "" : `Read as ${Number(value.toPrecision(6))}. `;
      return say(box, right ? "right" : "wrong", reading + message);
    }

    function show() {
      const place = table.variants.indexOf(variant);
      exercise.classList.toggle("is-fresh", place > 0);
      for (const given of exercise.querySelectorAll("[data-given]")) {
        given.textContent = variant.values[given.dataset.given];
      }
      exercise.querySelector(".givens pre").textContent = variant.python;
      for (const box of boxes) {
        box.value = typed[variant.id]?.[box.dataset.part] ?? "";
        check(box);
      }
      form.querySelector(".which").textContent = `Set ${place + 1} of ${table.variants.length}`;
    }

    function turnTo(place) {
      variant = table.variants[place % table.variants.length];
      show();
      save();
      // The button may just have been hidden, and the new numbers may be above the screen.
      form.querySelector(".fresh").focus({ preventScroll: true });
      exercise.querySelector("[data-given], .givens").scrollIntoView({ block: "nearest" });
    }

    form.addEventListener("input", ({ target: box }) => {
      typed[variant.id] = { ...typed[variant.id], [box.dataset.part]: box.value };
      say(box, "", "");
      save();
    });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      boxes.forEach(check);
      if (boxes.every((box) => !box.value.trim())) say(boxes[0], "unread", "Type a number first.");
    });
    const fresh = form.querySelector(".fresh");
    fresh.addEventListener("click", () => turnTo(table.variants.indexOf(variant) + 1));
    fresh.hidden = table.variants.length === 1;
    form.querySelector(".first").addEventListener("click", () => turnTo(0));
    show();
    form.hidden = false;
  }

  document.addEventListener("DOMContentLoaded", () => {
    document.querySelectorAll("form.answers").forEach(setUp);
  });
})();
