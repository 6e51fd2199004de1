"""The real book in Chromium: each page is sound, light and legible, on a screen and on paper."""

import gzip
import io
import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect
from pypdf import PdfReader
from visiting import DESKTOP, LESSONS, PAGES, PHONE, scroll_to, settle

from breadwater.site.pdf import TEXT_WIDTH_PIXELS, bound_book, print_tab

pytestmark = pytest.mark.slow
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)

LABEL_POINTS = 11
AXE_OPTIONS = {"resultTypes": ["violations"], "preload": False}
RAW_MATHS = re.compile(r"\\[a-zA-Z]{2,}|\\[(\[]|\$[^$\s][^$\n]*[^$\s]\$|\$[a-zA-Z]\$")
PROSE = """() => {
  const copy = document.querySelector("main").cloneNode(true);
  copy.querySelectorAll("pre, code, script, style, mjx-container").forEach((e) => e.remove());
  return copy.textContent;
}"""
CUT_OFF = """(selector) => [...document.querySelectorAll(`article :is(${selector})`)]
  .filter((box) => box.scrollWidth > box.clientWidth + 1)
  .map((box) => box.textContent.slice(0, 100))"""


def unfold(tab):
    tab.evaluate("document.querySelectorAll('article details').forEach(d => d.open = true)")
    settle(tab)


def assert_accessible(tab):
    found = Axe().run(tab, options=AXE_OPTIONS).response["violations"]
    faults = [
        (fault["id"], node["html"][:200])
        for fault in found
        for node in fault["nodes"]
        if not (fault["id"] == "empty-table-header" and holds_mathml(tab, node))
    ]
    assert faults == []


def holds_mathml(tab, node):
    """axe does not read MathML, and so takes a heading that is only a symbol for an empty one."""
    return tab.locator(node["target"][0]).locator("math").count() > 0


@each_page
def test_on_a_dark_phone_nothing_is_cut_off_unseen(visit, site, page):
    with visit(page.address, **PHONE) as tab:
        for figure in tab.locator(".live").all():
            scroll_to(tab, figure)
            expect(figure).to_have_class(re.compile("alive"))
        assert_accessible(tab)
        unfold(tab)
        assert tab.evaluate("document.documentElement.scrollWidth") <= 390
        assert tab.evaluate(CUT_OFF, ".table") == []
        assert tab.evaluate(CUT_OFF, ":is(pre, p, div.math, .plate):not(.scrolls[tabindex])") == []
        for picture in tab.locator(".plate img:visible").all():
            with Image.open(site / page.from_root(picture.get_attribute("src"))) as image:
                inches = image.width / image.info["dpi"][0]
            label_pixels = LABEL_POINTS / 72 * picture.bounding_box()["width"] / inches
            assert label_pixels > 7.9, picture.get_attribute("alt")


@each_page
def test_on_a_desktop_all_code_fits_and_all_mathematics_is_typeset(visit, page):
    with visit(page.address, **DESKTOP) as tab:
        assert tab.evaluate("[...document.images].every(img => img.naturalWidth > 0)")
        unfold(tab)
        assert tab.evaluate(CUT_OFF, "pre, .table, div.math, .plate") == []
        assert tab.locator(".math:not(:has(mjx-container))").count() == 0
        assert RAW_MATHS.findall(tab.evaluate(PROSE)) == []


@pytest.mark.parametrize(
    "address", ["index.html", "chapters/globe.html", LESSONS[3].address, "search.html?q=prior"]
)
def test_each_kind_of_page_is_accessible_in_the_light(visit, address):
    with visit(address, **DESKTOP) as tab:
        unfold(tab)
        assert_accessible(tab)


def test_on_a_phone_a_summary_shows_every_value_under_its_name(visit):
    with visit(LESSONS[3].address, **PHONE) as tab:
        cell = tab.locator(".dataframe td[data-label=r_hat]").last
        scroll_to(tab, cell)
        expect(cell).to_be_in_viewport(ratio=1)
        assert "r_hat" in cell.evaluate("cell => getComputedStyle(cell, '::before').content")


@pytest.mark.parametrize("page", [PAGES[0], *LESSONS], ids=lambda page: page.name)
def test_a_first_load_is_under_half_a_megabyte(visit, site, site_url, page):
    with visit(page.address, **DESKTOP) as tab:
        tab.wait_for_load_state("networkidle")
        loaded = tab.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    names = {page.address} | {address.removeprefix(site_url).split("?")[0] for address in loaded}
    size = sum(len(gzip.compress((site / name).read_bytes())) for name in names)
    print(f"{page.address}: {size / 1e6:.2f} MB gzipped in {len(names)} files")
    assert size < 500_000


def test_a_lesson_printed_in_the_dark_is_black_on_white_across_the_page(visit):
    lesson = LESSONS[0]
    with visit(lesson.address, color_scheme="dark", viewport={"width": 700, "height": 900}) as tab:
        expect(tab.locator("html")).to_have_attribute("data-theme", "dark")
        tab.emulate_media(media="print")
        expect(tab.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
        expect(tab.locator("article h1")).to_have_css("color", "rgb(34, 38, 43)")
        assert tab.locator("article").bounding_box()["width"] == 700
        plots = tab.locator(".plate img").count()
        printed = PdfReader(io.BytesIO(tab.pdf()))
    first_page = printed.pages[0].extract_text()
    assert lesson.lesson.title in first_page
    assert not re.search("Menu|Colab|On this page", first_page)
    assert sum(len(page.images) for page in printed.pages) == plots >= 3


def test_the_pdf_holds_every_page_with_nothing_clipped(browser, site):
    files = {
        path.relative_to(site).as_posix(): path.read_bytes()
        for path in site.rglob("[!.]*")
        if path.is_file()
    }
    with bound_book(browser, files, PAGES) as tab:
        assert tab.evaluate("document.documentElement.scrollWidth") <= TEXT_WIDTH_PIXELS
        assert tab.evaluate(CUT_OFF, "pre, p, .table, div.math, .plate") == []
        assert tab.locator("details:not([open])").count() == 0
        dead_links = tab.evaluate("""() => [...document.querySelectorAll("a[href^='#']")]
          .map(a => decodeURIComponent(a.hash.slice(1)))
          .filter(id => !document.getElementById(id))""")
        assert dead_links == []
        printed = PdfReader(io.BytesIO(print_tab(tab)))
        titles = tab.locator("h1").all_inner_texts()
    assert [entry["/Title"] for entry in printed.outline if "/Title" in entry] == titles
    assert len(titles) == len(PAGES)
