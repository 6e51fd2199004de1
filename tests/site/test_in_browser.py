"""The real book in real Chromium."""

import gzip
import re
from contextlib import contextmanager
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from pypdf import PdfReader
from tiny_book import REAL_BOOK

from breadwater.site.pdf import bound_book, print_tab

PAGES = [
    path.relative_to(REAL_BOOK.root).with_suffix(".html").as_posix() for path in REAL_BOOK.pages
]
CHAPTERS = ["chapters/globe.html", "chapters/bakery.html"]
DESKTOP = {"viewport": {"width": 1400, "height": 900}, "color_scheme": "light"}
PHONE = {"viewport": {"width": 390, "height": 800}, "color_scheme": "dark", "has_touch": True}
# With preload on, axe itself requests imported style sheets, from the wrong folder.
AXE_OPTIONS = {"resultTypes": ["violations"], "preload": False}
RAW_MATHS = re.compile(r"\\[a-zA-Z]{2,}|\\[(\[]|\$[^$\s][^$\n]*[^$\s]\$|\$[a-zA-Z]\$")
PROSE = """() => {
  const copy = document.querySelector("main").cloneNode(true);
  copy.querySelectorAll("pre, code, script, style, mjx-container").forEach((e) => e.remove());
  return copy.textContent;
}"""

expect.set_options(timeout=30_000)


@pytest.fixture
def visit(browser, site_url):
    """Open a page, and fail on any script error, failed request or request to another site."""

    @contextmanager
    def visit(page, **device):
        faults = []

        def keep_within_the_site(route):
            if route.request.url.startswith(site_url):
                route.continue_()
            else:
                faults.append(route.request.url)
                route.abort()

        with browser.new_page(**device) as tab:
            tab.route("**/*", keep_within_the_site)
            tab.on("pageerror", lambda error: faults.append(error))
            tab.on("console", lambda line: line.type == "error" and faults.append(line.text))
            tab.on("response", lambda reply: reply.status >= 400 and faults.append(reply.url))
            tab.goto(site_url + page, wait_until="networkidle", timeout=90_000)
            yield tab
        assert faults == []

    return visit


def live_charts(tab):
    for number, plate in enumerate(tab.locator(".plate:has(+ script.chart)").all(), start=1):
        plate.evaluate("plate => plate.parentElement.scrollIntoView({behavior: 'instant'})")
        expect(tab.locator(".plate.replaced").nth(number - 1)).to_be_attached()
    return tab.locator(".live-chart").all()


def assert_formulas_are_rendered(tab):
    tab.evaluate("async () => { await window.MathJax?.startup.promise }")
    assert tab.locator("mjx-merror, .math:not(:has(mjx-container))").all_text_contents() == []
    assert RAW_MATHS.findall(tab.evaluate(PROSE)) == []


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["light desktop", "dark phone"])
@pytest.mark.parametrize("page", [*PAGES, "search.html?q=posterior"])
def test_a_page_is_sound(visit, page, device):
    with visit(page, **device) as tab:
        tab.evaluate("document.querySelectorAll('article details').forEach(d => d.open = true)")
        tab.evaluate("document.querySelectorAll('img').forEach(img => img.loading = 'eager')")
        tab.wait_for_function("[...document.images].every(img => img.naturalWidth > 0)")
        live_charts(tab)
        if page in PAGES:
            assert_formulas_are_rendered(tab)
        assert tab.evaluate("document.documentElement.scrollWidth") <= device["viewport"]["width"]
        serious = [
            (violation["id"], [node["html"][:200] for node in violation["nodes"][:3]])
            for violation in Axe().run(tab, options=AXE_OPTIONS).response["violations"]
            if violation["impact"] in ("serious", "critical")
        ]
        assert serious == []


def test_the_phone_menu_opens_and_leads_to_a_chapter(visit):
    with visit("index.html", **PHONE) as tab:
        link = tab.locator(f"nav.bd-links a[href='{CHAPTERS[1]}']")
        expect(link).not_to_be_in_viewport()
        tab.locator(".bd-header-article .primary-toggle").tap()
        link.tap()
        tab.wait_for_url(f"**/{CHAPTERS[1]}")


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_search_finds_the_chapter(visit, device):
    with visit("index.html", **device) as tab:
        tab.locator(".search-button__button:visible").first.click()
        tab.keyboard.type("penguins")
        tab.keyboard.press("Enter")
        tab.wait_for_url("**/search.html?*")
        expect(tab.locator(f"ul.search a[href^='{CHAPTERS[1]}']").first).to_be_visible()


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["keyboard", "touch"])
def test_every_slider_changes_its_picture(visit, device):
    charts = 0
    for page in CHAPTERS:
        with visit(page, **device) as tab:
            for chart in live_charts(tab):
                charts += 1
                sliders, picture = chart.locator("input[type=range]").all(), chart.locator("svg")
                assert sliders
                for slider in sliders:
                    before = picture.screenshot()
                    move(slider, by_touch=device is PHONE)
                    tab.wait_for_timeout(300)
                    assert picture.screenshot() != before
    assert charts >= 3


def move(slider, by_touch):
    low = slider.evaluate("s => s.value - s.min < (s.max - s.min) / 2")
    if by_touch:
        box = slider.bounding_box()
        slider.tap(position={"x": box["width"] * (0.8 if low else 0.2), "y": box["height"] / 2})
    else:
        slider.press("PageUp" if low else "PageDown")


@pytest.mark.parametrize("page", CHAPTERS)
def test_a_chart_is_a_picture_on_paper_and_without_scripts(visit, page):
    with visit(page, java_script_enabled=False) as tab:
        expect(tab.locator(".tag_slider img").first).to_be_visible()
    with visit(page) as tab:
        chart = live_charts(tab)[0]
        expect(tab.locator(".tag_slider img").first).to_be_hidden()
        tab.emulate_media(media="print")
        expect(tab.locator(".tag_slider img").first).to_be_visible()
        expect(chart).to_be_hidden()


@pytest.mark.parametrize("page", CHAPTERS)
def test_a_chapters_first_load_is_under_one_and_a_half_megabytes(visit, site, site_url, page):
    with visit(page, **DESKTOP) as tab:
        loaded = tab.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    names = {page} | {address.removeprefix(site_url).split("?")[0] for address in loaded}
    size = sum(len(gzip.compress((site / name).read_bytes())) for name in names)
    print(f"{page}: {size / 1e6:.2f} MB gzipped in {len(names)} files")
    assert size < 1_500_000


def test_the_pdf_holds_every_page_with_nothing_clipped(browser, site, tmp_path):
    with bound_book(browser, site, list(map(Path, PAGES))) as tab:
        assert_formulas_are_rendered(tab)
        clipped = tab.evaluate("""() => [...document.querySelectorAll("pre, mjx-math, table, img")]
          .filter(e => e.getBoundingClientRect().right > innerWidth + 1
                    || (e.matches("pre") && e.scrollWidth > e.clientWidth + 1))
          .map(e => e.outerHTML.slice(0, 200))""")
        dead_links = tab.evaluate("""() => [...document.querySelectorAll("a[href^='#']")]
          .map(a => decodeURIComponent(a.hash.slice(1)))
          .filter(id => !document.getElementById(id))""")
        print_tab(tab, tmp_path / "book.pdf")
    assert (clipped, dead_links) == ([], [])
    titles = [entry for entry in PdfReader(tmp_path / "book.pdf").outline if "/Title" in entry]
    assert len(titles) == len(PAGES)
