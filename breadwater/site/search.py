"""The index that _static/search.js reads: each section's words, and where each term is taught."""

import json

from bs4 import BeautifulSoup

from breadwater.site.glossary import Term
from breadwater.site.outline import Page
from breadwater.site.sections import HEADINGS, sections, words

# How much a match counts on each kind of page: one that explains comes before one that asks.
WEIGHTS = {"lesson": 1.0, "notebook": 1.0, "chapter": 0.4, "text": 0.4, "exercises": 0.25}
# An excerpt must give away no answer: neither a question's replies nor an exercise's folds.
NOT_PROSE = {"section", "cell", "highlight", "option", "label", "practise", "form", *HEADINGS}


def search_index(articles: dict[Page, BeautifulSoup], terms: list[Term]) -> bytes:
    """A script, because a page that is opened from disk may not fetch JSON."""
    entries = []
    for page, article in articles.items():
        folds = {"details", "if-fresh", "givens"} if page.kind == "exercises" else set()
        found = sections(article)
        for section in found:
            code = [
                block.get_text()
                for block in section.element.select(".highlight pre")
                if block.find_parent(["section", "details"]) is section.element
            ]
            entries.append(
                {
                    "address": page.address + (f"#{section.anchor}" if section.level > 1 else ""),
                    "page": found[0].title,
                    "title": section.title,
                    "text": words(section.element, without=NOT_PROSE | folds),
                    "code": " ".join(" ".join(code).split()),
                    "weight": WEIGHTS[page.kind],
                }
            )
    named = [{"names": term.names, "entry": term.entry, "taught": term.taught} for term in terms]
    index = json.dumps({"sections": entries, "terms": named}, separators=(",", ":"))
    return f"window.searchIndex = {index};".encode()
