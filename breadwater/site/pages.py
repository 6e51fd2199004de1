"""Finish a page that Jupyter Book wrote: its buttons, figures, charts and anchors."""

import copy
import re
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
from bs4 import BeautifulSoup
from bs4.element import NavigableString
from PIL import Image

from breadwater.book.lessons import heading_slug
from breadwater.site.live import attach_charts
from breadwater.standalone.repository import NOTEBOOK_FOLDER, Repository

BUTTONS = jinja2.Template(
    (files("breadwater.site") / "buttons.html").read_text(encoding="utf-8"), autoescape=True
)


def finish_page(
    site: Path,
    page: Path,
    notebook: str | None,
    repository: Repository | None,
    charts: dict[str, Any],
    pdf: str | None,
) -> None:
    html = read_html(site / page)
    root = "../" * (len(page.parts) - 1)
    buttons = BUTTONS.render(
        download=notebook and f"{root}{NOTEBOOK_FOLDER}/{notebook}",
        colab=notebook and repository and repository.colab_url(notebook),
        pdf=page == Path("index.html") and pdf,
    )
    # A notebook's buttons go under its title, and the PDF's at the foot of the front page.
    for place in html.select("article h1" if notebook else "article > section", limit=1):
        place.insert_after(BeautifulSoup(buttons, "html.parser"))
    for contents in html.select("#jb-print-docs-body"):
        contents.decompose()
    for document in html.select("html"):
        document["data-theme"] = "light"  # Until a script chooses: "auto" has no colours.
    _add_slug_anchors(html)
    _keep_punctuation_with_formulas(html)
    _finish_figures(html, (site / page).parent)
    attach_charts(html, charts)
    (site / page).write_bytes(html.encode())


def read_html(path: Path) -> BeautifulSoup:
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def _add_slug_anchors(html: BeautifulSoup) -> None:
    """Stand-alone notebooks link to a heading by its slug, which Sphinx's id may not match."""
    for heading in html.select("article section > :is(h1, h2, h3, h4)"):
        words = copy.copy(heading)
        for extra in words.select(".headerlink, .math"):
            extra.decompose()
        slug = heading_slug(words.get_text())
        if slug and not html.find(id=slug):
            heading.insert(0, html.new_tag("span", id=slug))


def _keep_punctuation_with_formulas(html: BeautifulSoup) -> None:
    """A browser would otherwise start a line with the full stop that follows a formula."""
    for formula in html.select("span.math"):
        text = formula.next_sibling
        if isinstance(text, NavigableString) and (marks := re.match(r"[.,;:?!)]+", text)):
            formula.append(marks[0])
            text.replace_with(text[marks.end() :])


def _finish_figures(html: BeautifulSoup, folder: Path) -> None:
    """Load each picture when it is needed, keep its space until then, and link to its full size."""
    for picture in html.select(".cell_output img[src$='.png']"):
        with Image.open(folder / str(picture["src"])) as image:
            picture.attrs.update(width=str(image.width), height=str(image.height), loading="lazy")
        picture.wrap(html.new_tag("a", attrs={"href": str(picture["src"]), "class": "plate"}))
