"""Where a link in the book leads on the site, and how it works in a notebook that stands alone."""

import posixpath
import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from nbformat import NotebookNode

from breadwater.book import Book, find_book, has_tag, read_notebook
from breadwater.book.lessons import heading_slug, lessons

# Code comes first in each pattern, so that what only looks like Markdown inside it is passed over.
CODE = r"(?P<ticks>`+)(?s:.+?)(?P=ticks)"
CODE_OR_LINK = re.compile(
    CODE + r"|\[(?P<text>(?:[^\[\]]|\[[^\[\]]*\])+)\]"
    r"\((?=[^)])(?P<file>[\w./-]+\.(?:md|ipynb))?(?:#(?P<anchor>[^)\s]*))?\)"
)
CODE_OR_HEADING = re.compile(CODE + r"|^(?P<hashes>#{1,6}) +(?P<title>.+)$", re.MULTILINE)


class Link(NamedTuple):
    text: str
    file: str  # relative, and empty in a link within the page
    anchor: str

    def __str__(self) -> str:
        return f"[{self.text}]({self.file}{'#' if self.anchor else ''}{self.anchor})"

    def to_lesson(self, homes: dict[str, str]) -> "Link":
        """This link, sent to the lesson that holds its heading. `homes` is from `heading_homes`."""
        if self.anchor not in homes:
            return self
        lesson = homes[self.anchor]
        file = posixpath.join(posixpath.dirname(self.file), f"{lesson}.ipynb")
        return Link(self.text, file, "" if self.anchor == lesson else self.anchor)


def rewrite_links(markdown: str, rewrite: Callable[[Link], Link | str]) -> str:
    """Replace each link to a page or a heading of the book."""

    def replace(found: re.Match[str]) -> str:
        if found["ticks"]:
            return found[0]
        return str(rewrite(Link(found["text"], found["file"] or "", found["anchor"] or "")))

    return CODE_OR_LINK.sub(replace, markdown)


def heading_slugs(cells: Iterable[NotebookNode]) -> list[str]:
    return [
        heading_slug(found["title"])
        for cell in cells
        if cell.cell_type == "markdown"
        for found in CODE_OR_HEADING.finditer(cell.source)
        if found["title"]
    ]


def heading_homes(notebook: NotebookNode) -> dict[str, str]:
    """The name of the lesson that holds each heading, by the heading's slug."""
    homes: dict[str, str] = {}
    for lesson in lessons(notebook):
        for slug in heading_slugs(cell for cell in lesson.cells if not has_tag(cell, "credits")):
            homes.setdefault(slug, lesson.name)
    return homes


def make_links_portable(
    notebook: NotebookNode, site_url: str | None, book: Book | None = None
) -> None:
    """Point links to other pages at the site or, with no site, replace them by their words."""
    book = book or find_book()
    linked = set()

    @cache
    def homes(file: str) -> dict[str, str]:
        path = book.root / "chapters" / file
        return heading_homes(read_notebook(path)) if path in book.notebooks else {}

    def portable(link: Link) -> Link | str:
        if not link.file:
            linked.add(link.anchor)
            return link
        if site_url:
            link = link.to_lesson(homes(link.file)) if link.anchor else link
            page, _ = posixpath.splitext(posixpath.normpath(f"chapters/{link.file}"))
            return link._replace(file=f"{site_url}{page}.html")
        if link.file.endswith(".ipynb"):
            return f"{link.text} (in `{posixpath.basename(link.file)}`)"
        return link.text

    # Jupyter and Colab each name headings their own way, but both honour an explicit anchor.
    def anchored(found: re.Match[str]) -> str:
        slug = heading_slug(found["title"] or "")
        anchor = f'<a id="{slug}" name="{slug}"></a>\n\n' if slug and slug in linked else ""
        return anchor + found[0]

    prose = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
    for cell in prose:
        cell.source = rewrite_links(cell.source, portable)
    for cell in prose:
        cell.source = CODE_OR_HEADING.sub(anchored, cell.source)
