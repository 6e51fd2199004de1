"""Bind the finished pages into one document, and have Chromium print it."""

import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from bs4 import Tag

from breadwater.site.browser import chromium
from breadwater.site.pages import read_html

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Page

PDF_NAME = "bread-and-water.pdf"
TEXT_WIDTH_PIXELS = 642  # 170 mm: A4 less the margins in _static/print.css.
SHRINK_WHAT_IS_TOO_WIDE = """() => {
  const boxes = "div.math, .text_html, .pst-scrollable-table-container";
  for (const box of document.querySelectorAll(boxes))
    if (box.scrollWidth > box.clientWidth)
      for (const child of box.children) child.style.zoom = 0.97 * box.clientWidth / box.scrollWidth;
}"""


def check_printer() -> None:
    """Fail now, and not after minutes of running notebooks, if there is nothing to print with."""
    with chromium():
        pass


def print_book(site: Path, pages: list[Path]) -> None:
    with chromium() as browser, bound_book(browser, site, pages) as tab:
        print_tab(tab, site / PDF_NAME)


def print_tab(tab: "Page", path: Path) -> None:
    tab.pdf(path=path, prefer_css_page_size=True, print_background=True, outline=True, tagged=True)


@contextmanager
def bound_book(browser: "Browser", site: Path, pages: list[Path]) -> Iterator["Page"]:
    """A browser tab with the whole book laid out as it will be printed."""
    document = site / "print.html"
    document.write_text(_bind(site, pages), encoding="utf-8")
    try:
        with browser.new_page(viewport={"width": TEXT_WIDTH_PIXELS, "height": 960}) as tab:
            tab.emulate_media(media="print", color_scheme="light")
            tab.goto(document.as_uri(), timeout=120_000)
            tab.evaluate("MathJax.startup.promise.then(() => document.fonts.ready).then(() => {})")
            tab.evaluate(SHRINK_WHAT_IS_TOO_WIDE)
            yield tab
    finally:
        document.unlink()


def _bind(site: Path, pages: list[Path]) -> str:
    head = {"<title>Bread and Water</title>": None}
    articles, contents = [], []
    for page in pages:
        html = read_html(site / page)
        for element in html.select("link[rel=stylesheet], script[src*=mathjax]"):
            _rebase(element, page)
            head[str(element)] = None
        for settings in html.select("script:-soup-contains('window.MathJax =')"):
            head[str(settings)] = None
        for article in html.select("article.bd-article"):
            _prepare(article, page)
            articles.append(str(article))
            for title in article.select("h1", limit=1):
                contents.append(f'<li><a href="#{page.stem}">{title.get_text()}</a></li>')
    cover = (
        '<header class="cover"><img src="_static/mark.svg" alt=""><p>Bread and Water</p>'
        f"<ul>{''.join(contents[1:])}</ul></header>"
    )
    return (
        '<!DOCTYPE html><html lang="en" data-theme="light"><head><meta charset="utf-8">'
        f'{"".join(head)}</head><body class="bound"><main class="bd-content">'
        f"{cover}{''.join(articles)}</main></body></html>"
    )


def _prepare(article: Tag, page: Path) -> None:
    """Unfold what is folded, drop what needs a screen, and make ids unique across the book."""
    for element in article.select(".take-away, .headerlink, script, .tag_hide-input details"):
        element.decompose()
    for plate in article.select("a.plate"):
        del plate["href"]
    for fold in article.select("details"):
        fold["open"] = ""
    for element in article.select("[id]"):
        element["id"] = f"{page.stem}--{element['id']}"
    article["id"] = page.stem
    for picture in article.select("img"):
        del picture["loading"]
        _rebase(picture, page)
    for link in article.select("a[href]"):
        target = urlsplit(str(link["href"]))
        if not target.scheme:
            stem = Path(target.path).stem or page.stem
            link["href"] = f"#{stem}--{target.fragment}" if target.fragment else f"#{stem}"


def _rebase(element: Tag, page: Path) -> None:
    attribute = "src" if element.has_attr("src") else "href"
    address = str(element[attribute])
    if not urlsplit(address).scheme:
        element[attribute] = posixpath.normpath(f"{page.parent.as_posix()}/{address}")
