// Use a control, and give the milliseconds until the next frame has been painted.
async (control) => {
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  await painted();
  const began = performance.now();
  if (control.type === "range") {
    control.value = (control.valueAsNumber + 1) % (Number(control.max) + 1);
    control.dispatchEvent(new Event("input"));
  } else {
    control.click();
  }
  await painted();
  return performance.now() - began;
};
