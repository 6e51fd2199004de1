"""Bind the finished pages into one document, and have Chromium print it."""

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from bs4 import BeautifulSoup, Tag

from breadwater.folder import write_folder
from breadwater.site.browser import chromium
from breadwater.site.frame import TEMPLATES
from breadwater.site.outline import Page
from breadwater.site.sections import words

if TYPE_CHECKING:
    from playwright.sync_api import Browser
    from playwright.sync_api import Page as Tab

PDF_NAME = "bread-and-water.pdf"
TEXT_WIDTH_PIXELS = 642  # 170 mm: A4 less the margins in _static/print.css.
NEEDS_A_SCREEN = (
    ".take-away, .start, .headerlink, script, .tag_hide-input:not(.tag_imports) details"
)


def check_printer() -> None:
    """Fail now, and not after minutes of running notebooks, if there is nothing to print with."""
    with chromium():
        pass


def print_book(files: Mapping[str, bytes], pages: list[Page]) -> bytes:
    with chromium() as browser, bound_book(browser, files, pages) as tab:
        return print_tab(tab)


def print_tab(tab: "Tab") -> bytes:
    return tab.pdf(prefer_css_page_size=True, print_background=True, outline=True, tagged=True)


@contextmanager
def bound_book(
    browser: "Browser", files: Mapping[str, bytes], pages: list[Page]
) -> Iterator["Tab"]:
    """A browser tab with the whole book laid out as it will be printed."""
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        browser.new_page(viewport={"width": TEXT_WIDTH_PIXELS, "height": 960}) as tab,
    ):
        write_folder(Path(folder), {**files, "bound.html": _bind(files, pages).encode()}, "pdf")
        tab.emulate_media(media="print", color_scheme="light")
        tab.goto(Path(folder, "bound.html").as_uri(), timeout=120_000)
        tab.add_script_tag(url="_static/fit.js")
        tab.evaluate("document.fonts.ready.then(() => dispatchEvent(new Event('beforeprint')))")
        yield tab


def _bind(files: Mapping[str, bytes], pages: list[Page]) -> str:
    documents = {page: BeautifulSoup(files[page.address], "html.parser") for page in pages}
    articles = {page: html.select("article")[0] for page, html in documents.items()}
    for page, article in articles.items():
        _prepare(article, page, {page.address for page in pages})
    front = documents[pages[0]]
    return TEMPLATES.get_template("bound.html").render(
        title=words(front.select(".brand")[0]),
        logo=next((logo["src"] for logo in front.select(".brand img")), None),
        styles=[link["href"] for link in front.select("link[rel=stylesheet]")],
        contents=[(page, words(articles[page].select("h1")[0])) for page in pages[1:]],
        articles=articles.values(),
    )


def _prepare(article: Tag, page: Page, addresses: set[str]) -> None:
    """Unfold what is folded, drop what needs a screen, and make ids unique across the book."""
    for element in article.select(NEEDS_A_SCREEN):
        element.decompose()
    for fold in article.find_all("details"):
        del fold["name"]  # Folds that share one cannot all be open.
        fold["open"] = ""
    for element in article.find_all(id=True):
        element["id"] = f"{page.name}--{element['id']}"
    article["id"] = page.name
    for picture in article.find_all("img"):
        if not urlsplit(str(picture["src"])).scheme:
            picture["src"] = page.from_root(str(picture["src"]))
    for link in article.select("a[href]"):
        target = urlsplit(str(link["href"]))
        if target.scheme:
            continue
        address = page.from_root(target.path) if target.path else page.address
        if address in addresses:
            name = address.removesuffix(".html")
            link["href"] = f"#{name}--{target.fragment}" if target.fragment else f"#{name}"
        else:
            del link["href"]
