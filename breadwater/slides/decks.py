"""Write each lesson's deck. It uses the site's type, colours, pictures and live figures."""

import hashlib
import io
import re
from importlib.resources import files

import jinja2
from bs4 import BeautifulSoup
from PIL import Image

from breadwater.site.live import embed
from breadwater.site.maths import Typesetter
from breadwater.site.outline import Page
from breadwater.slides.content import MARKDOWN, Figure, lesson_slides

PAGE = files("breadwater.slides") / "page"
TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("breadwater.slides", "page"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters.update(markdown=MARKDOWN.render, inline=MARKDOWN.renderInline)
# A picture less wide than this, for its height, is larger with the title beside it than above it.
WIDE = 1.55
# With any punctuation that follows, which the typesetter keeps on the formula's line.
FORMULA = re.compile(r'<(?:span|div) class="math[^>]*>[^<]*</(?:span|div)>[.,;:?!)]*')


def deck_files(pages: list[Page], maths: Typesetter) -> dict[str, bytes]:
    """slides/NAME.html for each lesson, and the files that only the decks need."""
    template = TEMPLATES.get_template("deck.html")
    functions = {"address": _address, "embed": embed, "is_tall": _is_tall}
    written = {}
    for page in pages:
        if not page.lesson:
            continue
        slides = lesson_slides(page.lesson)
        html = template.render(functions, page=page, slides=slides)
        html = _typeset(html, maths, f"A slide of lesson {page.lesson.number}")
        written[f"slides/{page.lesson.name}.html"] = html.encode()
        written |= {_address(slide.figure): slide.figure.png for slide in slides if slide.figure}
        written |= {
            f"slides/{name}": (PAGE / name).read_bytes() for name in ("deck.css", "deck.js")
        }
    return written


def _typeset(html: str, maths: Typesetter, where: str) -> str:
    """Only the formulas are parsed, and each of them once, to keep a rebuild quick."""
    formulas = list(dict.fromkeys(FORMULA.findall(html)))
    sheet = BeautifulSoup("".join(formulas), "html.parser")
    maths.typeset(sheet, where)
    done = dict(zip(formulas, map(str, sheet.find_all(class_="math")), strict=True))
    return FORMULA.sub(lambda found: done[found[0]], html)


def _address(figure: Figure) -> str:
    """Where Jupyter Book puts the same picture, so that the site holds it once."""
    return f"_images/{hashlib.sha256(figure.png).hexdigest()}.png"


def _is_tall(figure: Figure) -> bool:
    with Image.open(io.BytesIO(figure.png)) as image:
        return not figure.chart and image.width < WIDE * image.height
