"""How soon each live figure of a built site answers, on a phone with a slowed processor."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median

from playwright.sync_api import Locator

from benchmarks.measure import Row
from breadwater.site.browser import chromium

SLOWDOWN, ROUNDS = 4, 5
RESPONSE = (Path(__file__).parent / "response.js").read_text(encoding="utf-8")


def rows(site: Path) -> Iterator[Row]:
    """Each figure's slowest control, beside a frame in which nothing changes."""
    pages = [
        page
        for page in [*sorted(site.glob("*.html")), *sorted(site.glob("chapters/*.html"))]
        if "data-chart=" in page.read_text(encoding="utf-8")
    ]
    if not pages:
        raise RuntimeError(f"No page of {site} has a live figure.")
    with chromium() as browser:
        tab = browser.new_page(viewport={"width": 390, "height": 844}, device_scale_factor=2)
        devtools = tab.context.new_cdp_session(tab)
        for page in pages:
            tab.goto(page.resolve().as_uri())
            devtools.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
            for figure in tab.locator(".live").all():
                figure.scroll_into_view_if_needed()
                stage = figure.locator(".live-stage")
                stage.scroll_into_view_if_needed()
                idle = median(stage.evaluate(RESPONSE) for _ in range(ROUNDS))
                times = _time_controls(stage)
                slowest = max(times, key=times.__getitem__)
                kind = str(figure.get_attribute("data-chart")).split("-")[0]
                heap = devtools.send("Runtime.getHeapUsage")["usedSize"] / 1e6
                note = f"“{slowest}”; an idle frame takes {idle:.0f} ms"
                yield Row(f"live figure: {kind}", page.stem, times[slowest] / 1000, heap, note)


def _time_controls(stage: Locator) -> dict[str, float]:
    """The median milliseconds of each control, used when the figure has most to draw."""
    fill = stage.get_by_role("button", name="all ")
    times: dict[str, list[float]] = {}
    for _ in range(ROUNDS):
        for control in stage.locator("button, input").all():
            if not control.is_visible():
                continue
            if fill.count():
                fill.evaluate(RESPONSE)
                stage.locator("[aria-live=polite]").wait_for()
            label = control.inner_text() or "slider"
            times.setdefault(label, []).append(control.evaluate(RESPONSE))
    return {label: median(each) for label, each in times.items()}
