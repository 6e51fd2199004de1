"""Finish the text that Jupyter Book wrote for a page: its anchors, code and tables."""

import re

from bs4 import BeautifulSoup

from breadwater.site.sections import sections, words


def finish_article(article: BeautifulSoup) -> None:
    for unused in article.select(".toctree-wrapper"):
        unused.decompose()
    for practise in article.select(".practise", limit=1):
        practise["id"] = "practise"
    _add_slug_anchors(article)
    _measure_code(article)
    _label_table_cells(article)


def _add_slug_anchors(article: BeautifulSoup) -> None:
    """Stand-alone notebooks link to a heading by its slug, which Sphinx's id may not match."""
    taken = {element["id"] for element in article.find_all(id=True)}
    for section in sections(article):
        if section.slug and section.slug not in taken:
            section.element.insert(0, article.new_tag("span", id=section.slug))
            taken.add(section.slug)


def _measure_code(article: BeautifulSoup) -> None:
    """The style sheet sizes a listing to its longest line, and wraps an output that is prose."""
    for block in article.find_all("pre"):
        text = block.get_text()
        if block.find_parent(class_="output") and not re.search(r"\S {2,}\S|^ ", text, re.M):
            block["class"] = "sentences"
        else:
            block["style"] = f"--columns: {max(map(len, text.splitlines()), default=1)}"


def _label_table_cells(article: BeautifulSoup) -> None:
    """Where a table is too wide, each row is restacked, and each cell shows its column's name."""
    for table in article.find_all("table"):
        columns: list[list[str]] = []
        for row in table.select("thead tr"):
            spans = [
                (words(cell), int(str(cell.get("colspan", "1")))) for cell in row.find_all("th")
            ]
            columns.append([name for name, span in spans for _ in range(span)])
        names = [" ".join(filter(None, column)) for column in zip(*columns, strict=False)]
        for row in table.select("tbody tr"):
            # From the right, since a row label that spans rows is missing from the later ones.
            for cell, name in zip(reversed(row.find_all("td")), reversed(names), strict=False):
                cell["data-label"] = name
        for heading in table.select("thead th"):
            if not words(heading):  # An empty corner heads nothing.
                heading.name = "td"
        table.wrap(article.new_tag("div", attrs={"class": "table"}))
