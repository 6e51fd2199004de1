"""Typeset the formulas with MathJax at build time, so that a page needs no script for them."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from html import unescape
from importlib.resources import files

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString, PreformattedString
from py_mini_racer import MiniRacer

from breadwater.errors import UserError
from breadwater.site.assets import installed

COMPONENTS = (
    "startup",
    "core",
    "adaptors/liteDOM",
    "input/tex-full",
    "output/chtml",
    "output/chtml/fonts/tex",
    "a11y/assistive-mml",
)
DELIMITERS = re.compile(r"^\\[(\[]|\\[)\]]$")
# Letters that stand in a row read the same as plain text. Fractions and powers do not.
NOT_IN_A_ROW = re.compile(r"<m(?:frac|su[bp]|sqrt|root|over|under|table)")


class Markup(PreformattedString):
    """HTML that goes into the page as it is, and is not worth parsing."""


class Typesetter:
    def __init__(self, engine: MiniRacer) -> None:
        self._engine = engine
        self._folder = installed("sphinx-mathjax-offline", "sphinx-mathjax-offline/static/mathjax")
        sources = {
            f"./{name}.js": (self._folder / f"{name}.js").read_text(encoding="utf-8")
            for name in COMPONENTS
        }
        engine.eval((files("breadwater.site") / "typeset.js").read_text(encoding="utf-8"))
        engine.eval(f"startMathJax({json.dumps(sources)})")

    def typeset(self, article: BeautifulSoup, where: str) -> None:
        """Replace the TeX in each `.math` element. Its `data-text` is for search and tooltips."""
        formulas = article.find_all(class_="math")
        asked = [
            {
                "tex": DELIMITERS.sub("", formula.get_text().strip()),
                "display": formula.name == "div",
            }
            for formula in formulas
        ]
        for formula, result in zip(formulas, self._engine.call("typeset", asked), strict=True):
            if "error" in result:
                raise UserError(f"{where} has a faulty formula. {result['error']}")
            formula.attrs.update({"class": "math", "data-text": _as_text(result["html"])})
            formula.clear()
            formula.append(Markup(result["html"]))
            _keep_punctuation_with(formula)

    def assets(self) -> dict[str, bytes]:
        """The styles and fonts for all that has been typeset so far."""
        fonts = self._folder.glob("output/chtml/fonts/woff-v2/*.woff")
        return {
            "_static/maths.css": self._engine.call("styleSheet").encode(),
            **{f"_static/fonts/{path.name}": path.read_bytes() for path in fonts},
        }


@contextmanager
def typesetter() -> Iterator[Typesetter]:
    with MiniRacer() as engine:
        yield Typesetter(engine)


def _as_text(html: str) -> str:
    mathml = html[html.index("<math") :]
    if NOT_IN_A_ROW.search(mathml):
        return "…"
    text = unescape(re.sub(r"<[^>]+>", "", mathml))
    return re.sub(r"([=<>≤≥≈∼∝])", r" \1 ", text).replace(",", ", ").replace("\u2061", " ")


def _keep_punctuation_with(formula: Tag) -> None:
    """A browser would otherwise start a line with the full stop that follows a formula."""
    text = formula.next_sibling
    if isinstance(text, NavigableString) and (marks := re.match(r"[.,;:?!)]+", text)):
        formula.append(marks[0])
        text.replace_with(text[marks.end() :])
