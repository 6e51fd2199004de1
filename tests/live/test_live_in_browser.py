"""Each live figure on a small page of its own, opened from disk."""

import gzip
import html
import re
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy import stats

from breadwater.site.browser import chromium
from breadwater.site.live import embed, live_assets

pytestmark = pytest.mark.slow

LOADER = Path(__file__).parents[2] / "_static" / "live.js"
NAMES = ["tosses", "loss", "heaviest", "earth", "crooked", "metropolis", "ridge", "jury", "pooling"]
PHONE = {"viewport": {"width": 390, "height": 900}, "has_touch": True}
PAGE = """<!doctype html><html lang="en"><meta charset="utf-8">
<script src="_static/live.js"></script><main style="max-width: 720px">{}</main>"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def site(tmp_path_factory, figure):
    folder = tmp_path_factory.mktemp("live")
    (folder / "_static" / "live").mkdir(parents=True)
    assets = live_assets([figure(name).chart for name in NAMES], folder / "cache")
    for name, content in {**assets, "live.js": LOADER.read_bytes()}.items():
        (folder / "_static" / name).write_bytes(content)
    for name in NAMES:
        (folder / f"{name}.png").write_bytes(figure(name).png())
        body = embed(figure(name).chart, f'<img src="{name}.png" alt="The still" width="300">')
        (folder / f"{name}.html").write_text(PAGE.format(body), encoding="utf-8")
    return folder


@pytest.fixture
def new_tab(browser):
    """Opens tabs, and fails the test if a script in one of them throws."""
    tabs, errors = [], []

    def new_tab(**options):
        tab = browser.new_page(**{"reduced_motion": "reduce", **options})
        tab.on("pageerror", lambda error: errors.append(str(error)))
        # Vega logs its errors and carries on.
        tab.on("console", lambda line: line.text.startswith("ERROR") and errors.append(line.text))
        tabs.append(tab)
        return tab

    yield new_tab
    for tab in tabs:
        tab.close()
    assert not errors


@pytest.fixture
def visit(new_tab, site):
    def visit(name, **options):
        tab = new_tab(**options)
        tab.goto((site / f"{name}.html").as_uri())
        tab.wait_for_selector(".alive svg")
        settle(tab)
        return tab

    return visit


def settle(tab):
    tab.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def press(tab, label, times=1):
    for _ in range(times):
        tab.get_by_role("button", name=label).press("Enter")
    settle(tab)


def said(tab):
    return tab.get_by_role("status").inner_text().replace("\N{NO-BREAK SPACE}", " ")


def drawing(tab):
    settle(tab)
    return tab.locator("svg").evaluate_all("plots => plots.map((plot) => plot.innerHTML).join()")


def boxes(tab, mark):
    """The left, right and top of each of a mark's shapes, as shares of its plot's two axes."""
    measure = """shapes => shapes.map((shape) => {
        const box = shape.getBoundingClientRect();
        const frame = shape.ownerSVGElement.querySelector(".background").getBoundingClientRect();
        const [left, right] = [box.left, box.right].map((x) => (x - frame.left) / frame.width);
        return { left, right, top: (frame.bottom - box.top) / frame.height };
    })"""
    return tab.locator(f".{mark}-mark path").evaluate_all(measure)


@pytest.mark.parametrize("by_touch", [False, True], ids=["keyboard", "touch"])
@pytest.mark.parametrize("name", [name for name in NAMES if name != "jury"])
def test_every_control_changes_the_picture_and_the_words(visit, name, by_touch):
    tab = visit(name, **(PHONE if by_touch else {}))
    buttons = tab.locator("button:not([aria-pressed=true])").element_handles()
    # Starting again comes last and the slider after one button, when there is something to change.
    buttons.sort(key=lambda button: button.inner_text() == "Start again")
    controls = [*buttons[:2], *tab.locator("input").element_handles(), *buttons[2:]]
    assert controls
    for control in controls:
        picture, words, box = drawing(tab), said(tab), control.bounding_box()
        assert box["height"] >= 36
        if by_touch:
            control.tap(position={"x": 0.35 * box["width"], "y": box["height"] / 2})
        elif control.get_attribute("type") == "range":
            control.press("ArrowRight" if control.input_value() == "0" else "ArrowLeft")
        else:
            control.press("Enter")
        assert drawing(tab) != picture
        assert said(tab) != words


@pytest.mark.parametrize("name", ["tosses", "crooked", "metropolis", "ridge", "jury", "pooling"])
def test_a_figure_follows_its_frame_and_prints_as_its_still(visit, name):
    tab = visit(name)
    for width in [358, 720, 500]:
        tab.evaluate(f"document.querySelector('main').style.width = '{width}px'")
        settle(tab)
        for plot in tab.locator(".live-plot").all():
            inner, outer = plot.locator("svg").bounding_box(), plot.bounding_box()
            assert (inner["x"], inner["width"]) == pytest.approx(
                (outer["x"], outer["width"]), abs=1
            )
        assert tab.evaluate("document.querySelector('main').scrollWidth") == width
    stage, still = tab.get_by_role("group", name=re.compile(".{30}")), tab.get_by_alt_text("still")
    assert (stage.is_visible(), still.is_visible()) == (True, False)
    tab.emulate_media(media="print")
    assert (stage.is_visible(), still.is_visible()) == (False, True)


def test_the_tallest_posterior_fits(visit):
    tab = visit("tosses")
    for label, key in [("tosses seen", "Home"), ("prior a", "End"), ("prior b", "Home")]:
        tab.get_by_role("slider", name=label).press(key)
    tab.get_by_role("slider", name="tosses seen").press("ArrowRight")
    settle(tab)
    assert said(tab) == "Posterior: Beta(11, 1)"
    assert tab.get_by_role("slider", name="prior a").get_attribute("aria-valuetext") == "10"
    (prior,), (posterior,) = boxes(tab, "curve0"), boxes(tab, "curve1")
    assert posterior["top"] < 1
    assert posterior["top"] / prior["top"] == pytest.approx(11 / 10, abs=0.01)


def test_the_earth_draws_the_posterior_of_the_tosses_that_it_writes(visit):
    tab = visit("earth")
    press(tab, "Toss once", 9)
    water = tab.locator(".live-letters .W").count()
    low, high = stats.beta.ppf([0.05, 0.95], 1 + water, 10 - water)
    assert said(tab) == (
        f"9 tosses: {water} water, {9 - water} land. The 90% interval is {low:.3f} to {high:.3f}."
    )
    (shaded,) = boxes(tab, "interval")
    assert (shaded["left"], shaded["right"]) == pytest.approx((low, high), abs=0.003)
    assert tab.locator(".letter-mark").text_content() == tab.text_content(".live-letters span")
    assert "truth" not in tab.locator(".live-stage").text_content()
    press(tab, "Toss 100")
    assert "truth 0.711" in tab.locator(".live-stage").text_content()


def test_the_earth_s_tosses_neither_repeat_nor_run_out(visit):
    tab, openings = visit("earth"), set()
    for _ in range(8):
        press(tab, "Toss 100")
        openings.add(tab.text_content(".live-letters"))
        press(tab, "Start again")
    assert len(openings) == 8
    press(tab, "Toss 100", 11)
    assert said(tab).startswith("100 tosses")


def test_the_crooked_interval_misses_the_truth_and_the_fair_one_holds_it(visit):
    tab = visit("crooked")
    press(tab, "Toss all")
    assert re.match("2,000 tosses.*misses the truth", said(tab))
    assert boxes(tab, "interval")[0]["right"] < 0.711
    press(tab, "Fair")
    assert re.match("2,000 tosses.*holds the truth", said(tab))
    expect(tab.get_by_role("button", pressed=True)).to_have_text("Fair")


def test_the_walk_s_histogram_is_its_draws(visit, figure):
    chart, tab = figure("metropolis").chart, visit("metropolis")
    walk = chart["walks"][chart["first"]]
    for accepted in walk["accepted"][:6]:
        press(tab, "One step")
        assert (": accepted." if accepted == "y" else ": rejected.") in said(tab)
    press(tab, "All 2,000")
    assert f"Effective draws: {walk['ess'][-1]} of 2,000" in said(tab)
    # Each accepted proposal counts once for every step that the walker stays there.
    moves = np.flatnonzero([accepted == "y" for accepted in walk["accepted"]])
    places = np.r_[chart["start"], np.array(walk["proposals"])[moves]]
    stays = np.diff(np.r_[0, moves, 2000])
    density = np.histogram(places, np.arange(0, 1001, 40), weights=stays)[0] * 25 / 2000
    scale = stats.beta.pdf(2 / 3, 7, 4) / boxes(tab, "hill")[0]["top"]
    assert [scale * bar["top"] for bar in boxes(tab, "bars")] == pytest.approx(density, abs=0.03)


def test_play_moves_until_paused_and_is_announced_only_at_rest(visit):
    tab = visit("metropolis", reduced_motion="no-preference")
    status = tab.get_by_role("status")
    press(tab, "Play")
    expect(status).to_have_attribute("aria-live", "off")
    expect(status).to_contain_text(re.compile(r"Step (?!1 )"), timeout=20_000)
    press(tab, "Pause")
    expect(status).to_have_attribute("aria-live", "polite")
    assert drawing(tab) == drawing(tab)


def test_the_globe_turns_before_the_point_lands(visit):
    tab = visit("earth", reduced_motion="no-preference")
    toss = "button => { button.click(); return document.querySelector('[role=status]').innerText }"
    assert tab.get_by_role("button", name="Toss once").evaluate(toss).startswith("No tosses")
    expect(tab.get_by_role("status")).to_contain_text("1 toss:", timeout=20_000)


def test_the_ridge_ends_at_each_run_s_effective_draws(visit, figure):
    tab = visit("ridge")
    press(tab, "All 1,000")
    for sampler in figure("ridge").chart["samplers"]:
        assert f"{sampler['name']} {sampler['ess'][-1]:,}" in said(tab)
    paths = tab.locator(".visited-mark path").all()
    assert [path.get_attribute("d").count("M") for path in paths] == [1000] * 3


@pytest.mark.parametrize(("by_touch", "rounds"), [(False, 2), (True, 1)], ids=["keyboard", "touch"])
def test_the_jury_s_errors_are_counted_beside_the_bayes_factor_s(visit, by_touch, rounds):
    tab, seen = visit("jury", **PHONE), set()

    def use(label):
        button = tab.get_by_role("button", name=label)
        button.tap() if by_touch else button.press("Enter")

    for _ in range(rounds):
        errors = np.zeros((3, 2), dtype=int)
        for case in range(10):
            seen.add(drawing(tab))
            assert said(tab).startswith(f"Baker {case + 1} of 10")
            convict = case % 3 == 0
            use("Guilty" if convict else "Honest")
            guilty = "he was guilty" in said(tab)
            assert said(tab).startswith("Right" if convict == guilty else "Wrong")
            factor = float(re.search(r"guilt is ([\d,.]*\d)", said(tab))[1].replace(",", ""))
            errors[:, int(guilty)] += np.array([convict, factor > 1, factor > 10]) != guilty
            counts = tab.locator("td:not(.live-verdicts)").all_inner_texts()
            assert counts == [str(count) for count in errors.flat]
            assert (f"Your errors in 10 cases: {errors[0].sum()}." in said(tab)) == (case == 9)
            expect(tab.locator(":focus")).to_have_text("Try 10 more" if case == 9 else "Next baker")
            use(re.compile("Next|Try"))
    assert len(seen) == 10 * rounds


def test_pooling_moves_each_estimate_towards_the_middle(visit):
    tab = visit("pooling")
    tab.get_by_role("slider").fill("25")
    settle(tab)
    # Estimates of 985, 1000 and 1015 g miss by 5, 0 and 5 g.
    assert said(tab) == (
        "Pooling 50%: the typical error is 4.1 g. Bakery 1, which looked worst, "
        "is put at 985 g, and is really at 990 g."
    )
    middles = [(box["left"] + box["right"]) / 2 for box in boxes(tab, "estimates")]
    assert 965 + 70 * np.array(middles) == pytest.approx([985, 1000, 1015], abs=0.3)


def test_the_dark_has_lighter_lines(visit):
    tab = visit("tosses")
    stroke = "line => getComputedStyle(line).stroke"
    assert tab.locator(".curve1-mark path").evaluate(stroke) == "rgb(11, 111, 164)"
    tab.evaluate("document.documentElement.dataset.theme = 'dark'")
    assert tab.locator(".curve1-mark path").evaluate(stroke).startswith("oklch(0.75 ")


def test_nothing_loads_until_the_figure_is_near_and_then_little(new_tab, site, figure):
    far = '<div style="height: 3000px"></div>' + embed(figure("earth").chart, "<p>The still</p>")
    (site / "far.html").write_text(PAGE.format(far), encoding="utf-8")
    tab, loaded = new_tab(), []
    tab.on("request", lambda request: loaded.append(request.url))
    tab.goto((site / "far.html").as_uri())
    settle(tab)
    assert len(loaded) == 2  # the page and live.js
    tab.locator(".live").scroll_into_view_if_needed()
    tab.wait_for_selector(".alive svg")
    files = [site / url.removeprefix(f"{site.as_uri()}/") for url in loaded]
    assert sum(len(gzip.compress(file.read_bytes())) for file in files) < 255_000


@pytest.mark.parametrize("online", [False, True])
def test_a_notebook_is_live_online_and_offline_shows_the_still(new_tab, site, figure, online):
    vega = (site / "_static" / "live" / "vega.js").read_bytes()
    module = vega + b"export const { View, parse } = window.vega;"
    headers = {"Content-Type": "text/javascript", "Access-Control-Allow-Origin": "*"}
    tab = new_tab()
    tab.route(
        "**/*",
        lambda route: route.fulfill(body=module, headers=headers) if online else route.abort(),
    )
    # Jupyter puts outputs in one document, and Colab in a frame. Here two share a frame.
    outputs = "".join(figure(name)._repr_mimebundle_()["text/html"] for name in ["loss", "earth"])
    with tab.expect_event("requestfinished" if online else "requestfailed"):
        tab.set_content(f'<iframe width="700" height="900" srcdoc="{html.escape(outputs)}">')
    frame = tab.frame_locator("iframe")
    expect(frame.locator(".live-stage")).to_have_count(2 if online else 0)
    for still in [frame.locator("img").first, frame.get_by_text("This is a still.").first]:
        expect(still).to_be_visible(visible=not online)
    if online:
        frame.get_by_role("slider").press("Home")
        expect(frame.get_by_role("status").first).to_have_text("Best guess: 0.393")
