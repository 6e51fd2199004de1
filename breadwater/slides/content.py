"""What each slide shows, read from a lesson's cells and their `slide` metadata."""

import base64
import re
import textwrap
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from breadwater.book import has_tag
from breadwater.book.lessons import Lesson
from breadwater.book.questions import Option, quick_question
from breadwater.errors import UserError
from breadwater.site.live import Chart
from helpers import CHART_TYPE

MARKDOWN = MarkdownIt("commonmark", {"typographer": True}).enable(["table", "smartquotes"])
MARKDOWN.use(dollarmath_plugin)
for _rule in ("link_open", "link_close"):  # Nobody in a room can follow a link.
    MARKDOWN.add_render_rule(_rule, lambda *_: "")

# A cell with one of these tags always makes a slide. Any other does if it has `slide` metadata.
KINDS = {"lesson": "opening", "question": "poll", "recap": "recap"}
SETTINGS = {"title": str, "notes": str, "text": str, "code": list}
DISPLAYED = "div.math, table, ul, ol, blockquote"
# The end of a sentence that the slide does not show.
STOP_AFTER_FORMULA = re.compile(r"(?<!\\)(?<!\\right)[.,](?=(?:\n\\end\{aligned\})?\n\$\$)")
FIGURE_NUMBER = re.compile(r"\*\*(Figure [\d.]*\d)")


class Figure(NamedTuple):
    png: bytes
    alt: str
    number: str  # such as "Figure 3.2", by which replies refer to it
    chart: Chart | None


@dataclass
class Slide:
    kind: str
    title: str  # Markdown, as are the notes and the text
    notes: str
    text: str
    blocks: list[str] = field(default_factory=list)  # HTML
    figure: Figure | None = None
    options: list[Option] = field(default_factory=list)


def lesson_slides(lesson: Lesson) -> list[Slide]:
    slides = []
    for cell in lesson.cells:
        kind = next((kind for tag, kind in KINDS.items() if has_tag(cell, tag)), "point")
        if kind != "point" or "slide" in cell.metadata:
            try:
                slides.append(_slide(kind, cell, lesson))
            except UserError as error:
                raise UserError(
                    f"Slide {len(slides) + 1} of lesson {lesson.number} {error.message} "
                    f"Its cell starts: {cell.source:.60}"
                ) from error
    return slides


def _slide(kind: str, cell: NotebookNode, lesson: Lesson) -> Slide:
    settings = _settings(cell)
    slide = Slide(kind, *(settings.get(key, "") for key in ("title", "notes", "text")))
    if kind == "opening":
        slide.title = lesson.question
    elif kind == "poll":
        question = quick_question(cell)
        slide.title, slide.options = slide.title or question.prompt, question.options
    elif kind == "recap":
        slide.title, slide.blocks = slide.title or "Recap", _displayed(cell.source)
    elif cell.cell_type == "markdown":
        slide.blocks = _displayed(cell.source)
    elif figure := _figure(cell, lesson):
        slide.figure = figure
    else:
        slide.blocks = _code(cell.source, settings.get("code")) + _outputs(cell)
    if not slide.title:
        raise UserError('needs a "title".')
    if kind == "point" and not (slide.blocks or slide.figure or slide.text):
        raise UserError('is empty. Give it a "text", or the cell a formula, table, list or quote.')
    return slide


def _settings(cell: NotebookNode) -> dict[str, Any]:
    settings = cell.metadata.get("slide", {})
    if not isinstance(settings, dict):
        raise UserError('needs metadata of the form "slide": {"title": "..."}.')
    for key, value in settings.items():
        if key not in SETTINGS:
            raise UserError(f'has the setting "{key}". The settings are {", ".join(SETTINGS)}.')
        if not isinstance(value, SETTINGS[key]) or not all(isinstance(part, str) for part in value):
            form = "a list of phrases" if key == "code" else "text"
            raise UserError(f'has a "{key}" that is not {form}.')
    return settings


def _displayed(markdown: str) -> list[str]:
    """What the text sets apart from its paragraphs, outside any fold."""
    html = BeautifulSoup(MARKDOWN.render(STOP_AFTER_FORMULA.sub("", markdown)), "html.parser")
    return [str(block) for block in html.select(DISPLAYED) if block.parent is html]


def _code(source: str, wanted: list[str] | None) -> list[str]:
    """All the code, or those of its lines that contain a wanted phrase."""
    if wanted is not None:
        for phrase in wanted:
            if phrase not in source:
                raise UserError(f'asks for the code "{phrase}", which is not in its cell.')
        lines = [line for line in source.splitlines() if any(phrase in line for phrase in wanted)]
        source = textwrap.dedent("\n".join(lines))
    if not source:
        return []
    source = re.sub(r"\n{3,}", "\n\n", source)
    coloured = highlight(source, PythonLexer(), HtmlFormatter(nowrap=True))
    return [f'<pre class="highlight">{coloured}</pre>']


def _outputs(cell: NotebookNode) -> list[str]:
    blocks = []
    for output in cell.outputs:
        data = output.get("data", {})
        html = BeautifulSoup(data.get("text/html", ""), "html.parser")
        text = output.text if output.get("name") == "stdout" else data.get("text/plain")
        if html.table:
            blocks.append(str(html.table))
        elif text:
            blocks.append(str(html.new_tag("pre", attrs={"class": "printed"}, string=text)))
    return blocks


def _figure(cell: NotebookNode, lesson: Lesson) -> Figure | None:
    drawn = [out.data for out in cell.outputs if "image/png" in out.get("data", {})]
    if not drawn:
        return None
    following = lesson.cells[lesson.cells.index(cell) + 1 :]
    numbered = FIGURE_NUMBER.match(following[0].source) if following else None
    return Figure(
        png=base64.b64decode(drawn[0]["image/png"]),
        alt=cell.metadata.get("mystnb", {}).get("image", {}).get("alt", ""),
        number=numbered[1] if numbered else "",
        chart=drawn[0].get(CHART_TYPE),
    )
