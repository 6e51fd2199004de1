"""Read a converted page as a reader would: its title, its sections and their words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString

from breadwater.book.lessons import heading_slug

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
INLINE = {"a", "b", "code", "em", "i", "span", "strong", "sub", "sup"}


class Section(NamedTuple):
    element: Tag
    anchor: str
    slug: str  # how the notebooks name it, which is not always how Sphinx does
    title: str
    level: int


def sections(article: BeautifulSoup) -> list[Section]:
    """In reading order. The first is the whole page's."""
    found = []
    for element in article.find_all("section"):
        if heading := element.find(HEADINGS, recursive=False):
            title = words(heading)
            slug = heading_slug(words(heading, without={"math"}))
            found.append(Section(element, str(element["id"]), slug, title, int(heading.name[1])))
    return found


def words(element: Tag, without: set[str] | None = None) -> str:
    """Its text on one line, less the elements that have a name or a class in `without`."""
    unread = {"headerlink", "script", "style", *(without or ())}
    return re.sub(r"\s+", " ", "".join(_pieces(element, unread))).strip()


def _pieces(element: Tag, unread: set[str]) -> Iterator[str]:
    yield str(element.get("data-text", ""))
    for child in element.children:
        if type(child) is NavigableString:  # Not a comment, nor a formula's markup.
            yield child
        elif isinstance(child, Tag) and unread.isdisjoint(_names(child)):
            gap = "" if child.name in INLINE else " "
            end = " · " if child.name in ("td", "th") else gap
            yield from (gap, *_pieces(child, unread), end)


def _names(element: Tag) -> list[str]:
    return [element.name, *element.get_attribute_list("class")]
