"""Link the terms that a lesson puts in bold to their entries in the glossary."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

from bs4 import BeautifulSoup

from breadwater.site.outline import Page
from breadwater.site.sections import HEADINGS, sections, words

GLOSSARY = "chapters/glossary"


class Term(NamedTuple):
    names: list[str]
    entry: str  # this and the next are addresses from the site's folder
    taught: str | None
    definition: str


def read_terms(articles: dict[Page, BeautifulSoup]) -> list[Term]:
    """A term is a heading over a paragraph, whose first link out is to where it is taught."""
    terms = []
    for page, article in articles.items():
        for section in sections(article) if page.name == GLOSSARY else []:
            paragraph = section.element.find("p", recursive=False)
            if paragraph is None or section.element.find("section"):
                continue
            targets = [str(link["href"]) for link in section.element.select("a.internal[href]")]
            taught = [page.from_root(to) for to in targets if urlsplit(to).path]
            entry = f"{page.address}#{section.anchor}"
            first_sentence = re.split(r"(?<=\.) (?=[A-Z])", words(paragraph))[0]
            terms.append(
                Term(_names(section.title), entry, next(iter(taught), None), first_sentence)
            )
    return terms


def link_terms(article: BeautifulSoup, page: Page, terms: list[Term]) -> None:
    by_name = {_singular(name): term for term in terms for name in term.names}
    for bold in article.find_all("strong"):
        term = by_name.get(_singular(words(bold)))
        if term and not bold.find("a") and not bold.find_parent(["a", "summary", *HEADINGS]):
            link = {"class": "term", "href": page.root + term.entry, "title": term.definition}
            bold.wrap(article.new_tag("a", attrs=link))


def _names(heading: str) -> list[str]:
    """ "Loss and risk" and "Effective sample size (ESS)" each hold two more names."""
    parts = [part.strip() for part in re.split(r"[()]| and ", heading)]
    return list(dict.fromkeys([heading, *filter(None, parts)]))


def _singular(name: str) -> str:
    return name.casefold().replace("’", "'").removesuffix("s")
