"""Write each page's source as Jupyter Book should see it: a lesson at a time, and no more of a
solution than is public."""

import base64
import hashlib
import re
from typing import NamedTuple

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from breadwater.book import Book, code_cells, has_tag, notebook_bytes, on_a_page
from breadwater.book.execute import with_static_charts
from breadwater.book.lessons import OPENING, Lesson, opening_cells
from breadwater.book.questions import quick_question
from breadwater.errors import UserError
from breadwater.exercises import views
from breadwater.site.live import Chart
from breadwater.site.outline import Page, opening_code
from breadwater.standalone.links import (
    CODE_OR_HEADING,
    Link,
    heading_homes,
    heading_slugs,
    rewrite_links,
)
from helpers import CHART_TYPE

BORROWED_FIGURE = re.compile(r"<!-- figure: (?P<name>[\w-]+) -->")
LESSON_LIST = '<div class="lessons"></div>'
IMPORTS_PROMPT = "The imports that this lesson’s code needs"


class Stage(NamedTuple):
    sources: dict[Page, bytes]
    headings: dict[Page, str]  # as Markdown
    charts: dict[Page, dict[str, Chart]]  # by the tag of the cell that shows each
    pictures: dict[str, bytes]


def stage_pages(
    book: Book, pages: list[Page], executed: dict[str, NotebookNode], solutions: bool
) -> Stage:
    stage = Stage({}, {}, {page: {} for page in pages}, {})
    homes = {source: heading_homes(notebook) for source, notebook in executed.items()}
    for page in pages:
        if page.kind == "text":
            text = (book.root / page.source).read_text(encoding="utf-8-sig")
            text = _with_borrowed_figures(text, page, executed, stage)
            stage.sources[page] = _relinked(text, page, homes, own=[]).encode()
            stage.headings[page] = _headings([text])
            continue
        whole = executed[page.source]
        part = NotebookNode({**whole, "cells": _cells(book, page, whole, solutions)})
        notebook = with_static_charts(part)
        for cell, original in zip(code_cells(notebook), code_cells(part), strict=True):
            cell.metadata.setdefault("tags", []).extend(_chart_tags(original, stage.charts[page]))
        own = heading_slugs(notebook.cells)
        prose = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
        for cell in prose:
            cell.source = _relinked(_marked_up(cell), page, homes, own)
        for number, cell in enumerate(notebook.cells):
            cell.id = f"cell-{number}"
        notebook.nbformat_minor = 5
        stage.sources[page] = notebook_bytes(notebook)
        stage.headings[page] = _headings([cell.source for cell in prose])
    return stage


def _headings(texts: list[str]) -> str:
    found = (match for text in texts for match in CODE_OR_HEADING.finditer(text))
    return "\n\n".join(match[0] for match in found if match["title"])


def _cells(book: Book, page: Page, notebook: NotebookNode, solutions: bool) -> list[NotebookNode]:
    if page.kind == "exercises":
        cells = views.page(notebook, solutions, book).cells
    elif page.lesson:
        cells = _lesson_cells(page.lesson, opening_code(notebook))
    elif page.kind == "chapter":
        prose = [cell for cell in opening_cells(notebook) if cell.cell_type == "markdown"]
        credits = [_under(cell, level=2) for cell in notebook.cells if has_tag(cell, "credits")]
        cells = [*prose, new_markdown_cell(LESSON_LIST), *credits]
    else:
        cells = notebook.cells
    return on_a_page(cells)


def _lesson_cells(lesson: Lesson, imports: str) -> list[NotebookNode]:
    """The page's frame shows the lesson's time and question, so they are left out here."""
    first, *rest = [cell for cell in lesson.cells if not has_tag(cell, "credits")]
    opening = new_markdown_cell(OPENING.sub(r"## \g<heading>", first.source, count=1))
    cells = [_promoted(cell, by=1) for cell in (opening, *rest)]
    shown = [cell.cell_type == "code" and not has_tag(cell, "hide-input") for cell in cells]
    if imports:
        prompts = {"code_prompt_show": IMPORTS_PROMPT, "code_prompt_hide": IMPORTS_PROMPT}
        metadata = {"tags": ["hide-input", "imports"], "mystnb": prompts}
        first_code = shown.index(True) if any(shown) else 1
        cells.insert(first_code, new_code_cell(imports, metadata=metadata))
    return cells


def _under(cell: NotebookNode, level: int) -> NotebookNode:
    """The cell, with the heading that starts it at this level."""
    return _promoted(cell, by=max(0, len(cell.source) - len(cell.source.lstrip("#")) - level))


def _promoted(cell: NotebookNode, by: int) -> NotebookNode:
    if cell.cell_type != "markdown":
        return cell
    text = CODE_OR_HEADING.sub(lambda found: found[0][by if found["title"] else 0 :], cell.source)
    return NotebookNode({**cell, "source": text})


def _marked_up(cell: NotebookNode) -> str:
    """Markdown cells lose their tags on the way to HTML, so these say what they are."""
    if has_tag(cell, "question"):
        return _question(cell)
    for tag in ("caption", "practise"):
        if has_tag(cell, tag):
            return f'<div class="{tag}">\n\n{cell.source}\n\n</div>'
    return str(cell.source)


def _question(cell: NotebookNode) -> str:
    """Folds that share a name open one at a time, so the options reply even with no script."""
    question = quick_question(cell)
    # A reader's answer is saved under this name, and so is forgotten if the question changes.
    asked = [question.prompt, *(option.text for option in question.options)]
    name = "question-" + hashlib.sha256("\n".join(asked).encode()).hexdigest()[:8]
    options = [
        f'<details name="{name}" class="option {"right" if option.right else "wrong"}">\n'
        f"<summary><span>{option.text}</span></summary>\n\n"
        f"**{'Yes' if option.right else 'No'}.** {option.reply}\n\n</details>"
        for option in question.options
    ]
    opening = f'<div class="question" id="{name}">\n<p class="label">Quick question</p>'
    return "\n\n".join([opening, question.prompt, *options, "</div>"])


def _relinked(markdown: str, page: Page, homes: dict[str, dict[str, str]], own: list[str]) -> str:
    def to_its_page(link: Link) -> Link:
        if not link.file:
            return link if link.anchor in own else link.to_lesson(homes.get(page.source, {}))
        return link.to_lesson(homes.get(page.from_root(link.file), {}))

    return rewrite_links(markdown, to_its_page)


def _chart_tags(cell: NotebookNode, charts: dict[str, Chart]) -> list[str]:
    """Put the cell's charts in `charts`, and return the tags by which they find it again."""
    tags = []
    for output in cell.outputs:
        if CHART_TYPE in output.get("data", {}):
            tags.append(f"chart-{len(charts)}")
            charts[tags[-1]] = output.data[CHART_TYPE]
    return tags


def _with_borrowed_figures(
    text: str, page: Page, executed: dict[str, NotebookNode], stage: Stage
) -> str:
    """In a Markdown page, `<!-- figure: NAME -->` shows the figure of the cell with that name."""

    def figure(found: re.Match[str]) -> str:
        name = found["name"]
        for cell in (cell for notebook in executed.values() for cell in code_cells(notebook)):
            pictures = [out.data for out in cell.outputs if "image/png" in out.get("data", {})]
            if cell.metadata.get("figure") == name and pictures:
                stage.pictures[f"{name}.png"] = base64.b64decode(pictures[0]["image/png"])
                alt = cell.metadata.get("mystnb", {}).get("image", {}).get("alt", "")
                tags = "".join(f" tag_{tag}" for tag in _chart_tags(cell, stage.charts[page]))
                return f'<div class="cell_output{tags}">\n\n![{alt}](/{name}.png)\n\n</div>'
        raise UserError(f"{page.source} shows the figure {name}, but no notebook draws it.")

    return BORROWED_FIGURE.sub(figure, text)
