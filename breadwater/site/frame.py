"""Put each page in its frame: the course's menu, its place in the course, and the next step."""

import hashlib
import posixpath
from collections.abc import Mapping
from typing import Any

import jinja2
from bs4 import BeautifulSoup

from breadwater.book import Book
from breadwater.errors import UserError
from breadwater.site.convert import read_settings
from breadwater.site.maths import Markup
from breadwater.site.outline import Page, next_step
from breadwater.site.sections import Section, sections
from breadwater.standalone.repository import NOTEBOOK_FOLDER, Repository

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("breadwater.site"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters["curly"] = lambda text: text.replace("'", "’")  # As Jupyter Book sets prose.
SEARCH = Page("search", "", "text")
MOVED = "chapters/moved.yml"


def frame_pages(
    book: Book,
    articles: dict[Page, BeautifulSoup],
    files: Mapping[str, bytes],
    repository: Repository | None,
    pdf: str | None,
) -> dict[str, bytes]:
    """`files` are the site's others, among which are the styles and scripts."""
    pages = list(articles)
    outlines = {page: sections(article) for page, article in articles.items()}
    shared = {
        "config": read_settings(book),
        "pages": pages,
        "lessons": [page for page in pages if page.lesson],
        "sections": outlines,
        "titles": {page: found[0].title for page, found in outlines.items()},
        "practised": {page for page, article in articles.items() if article.find(id="practise")},
        "styles": _versioned(files, ".css"),
        "scripts": _versioned(files, ".js"),
        "repository": repository,
        "notebook_folder": NOTEBOOK_FOLDER,
        "pdf": pdf,
    }
    moved = _moved_headings(book)
    framed = {SEARCH.address: _render("search.html", shared | {"page": SEARCH})}
    for page, article in articles.items():
        context = shared | {"page": page, "next": next_step(page, pages)}
        if page.kind == "chapter":
            context["forwards"] = _forwards(page, outlines, moved.get(page.name, {}))
        for title in article.select("h1", limit=1):
            title.insert_before(Markup(_render("place.html", context)))
            title.insert_after(Markup(_render("opening.html", context)))
        for name in ("lessons", "start"):
            for place in article.select(f"div.{name}"):
                place.replace_with(Markup(_render(f"{name}.html", context)))
        framed[page.address] = _render("page.html", context | {"article": article.decode()})
    return {address: html.encode() for address, html in framed.items()}


def _render(template: str, context: dict[str, Any]) -> str:
    return TEMPLATES.get_template(template).render(context)


def _versioned(files: Mapping[str, bytes], suffix: str) -> dict[str, str]:
    """What every page loads from _static/, under addresses that change when the content does."""
    return {
        posixpath.basename(name): f"{name}?v={hashlib.sha256(files[name]).hexdigest()[:8]}"
        for name in sorted(files)
        if posixpath.dirname(name) == "_static" and name.endswith(suffix)
    }


def _moved_headings(book: Book) -> dict[str, dict[str, str]]:
    moved = read_settings(book, MOVED) if (book.root / MOVED).is_file() else {}
    return {f"chapters/{chapter}": anchors or {} for chapter, anchors in moved.items()}


def _forwards(
    chapter: Page, outlines: dict[Page, list[Section]], moved: dict[str, str]
) -> dict[str, str]:
    """Where each anchor of the chapter as one page now leads."""
    forwards: dict[str, str] = {}
    for lesson in chapter.lessons:
        for section in outlines[lesson]:
            for name in (section.anchor, section.slug):
                forwards.setdefault(name, f"{chapter.root}{lesson.address}#{section.anchor}")
    for old, new in moved.items():
        if new not in forwards:
            raise UserError(
                f"{MOVED} sends {old} to {new}, but {chapter.source} has no such heading."
            )
        forwards[old] = forwards[new]
    return forwards
