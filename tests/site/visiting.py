"""The real book's pages, and the screens that they are tested on."""

from bs4 import BeautifulSoup
from playwright.sync_api import expect
from tiny_book import REAL_BOOK

from breadwater.site.outline import outline, read_sources

PAGES = outline(REAL_BOOK, read_sources(REAL_BOOK))
LESSONS = [page for page in PAGES if page.lesson]
DESKTOP = {"viewport": {"width": 1280, "height": 900}, "color_scheme": "light"}
PHONE = {"viewport": {"width": 390, "height": 800}, "color_scheme": "dark", "has_touch": True}

expect.set_options(timeout=30_000)


def read_html(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def settle(tab):
    """Wait for the fonts, and for the frames in which the page fits itself to them."""
    tab.evaluate("""async () => {
      for (let frame = 0; frame < 4; frame++) {
        await document.fonts.ready;
        await new Promise(requestAnimationFrame);
      }
    }""")


def scroll_to(tab, element):
    element.evaluate("element => element.scrollIntoView()")
    settle(tab)
