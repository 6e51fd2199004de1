"""A chapter's lessons, from which their pages and slides derive."""

import re
from dataclasses import dataclass
from itertools import pairwise

from nbformat import NotebookNode

from breadwater.book import has_tag
from breadwater.errors import UserError

OPENING = re.compile(
    r"## (?P<heading>Lesson (?P<number>\d+): (?P<title>.+))\n\n"
    r"\*About (?P<minutes>\d+) minutes\*\n\n"
    r"> \*\*(?P<question>.+)\*\*"
)


@dataclass(frozen=True)
class Lesson:
    name: str  # of its page and its slides, and the anchor of its heading
    number: int
    title: str
    minutes: int
    question: str
    cells: list[NotebookNode]


def heading_slug(title: str) -> str:
    """The name by which a link in the book refers to a heading."""
    words = re.sub(r"\$[^$]*\$", "", title.strip().lower())
    return re.sub(r"[^\w -]", "", words).replace(" ", "-")


def opening_cells(notebook: NotebookNode) -> list[NotebookNode]:
    """The cells above the first lesson: all that any lesson needs to have been run."""
    return list(notebook.cells[: _starts(notebook)[0]])


def lessons(notebook: NotebookNode) -> list[Lesson]:
    """Each runs from a cell tagged `lesson` to the next. Most notebooks have none."""
    starts = _starts(notebook)
    return [_lesson(notebook.cells[start:end]) for start, end in pairwise(starts)]


def _starts(notebook: NotebookNode) -> list[int]:
    tagged = [place for place, cell in enumerate(notebook.cells) if has_tag(cell, "lesson")]
    return [*tagged, len(notebook.cells)]


def _lesson(cells: list[NotebookNode]) -> Lesson:
    found = OPENING.match(cells[0].source)
    if not found:
        raise UserError(
            "A cell tagged `lesson` starts with three paragraphs: `## Lesson 1: Title`, "
            f"`*About 45 minutes*` and `> **Its question?**`. This does not: {cells[0].source:.60}"
        )
    return Lesson(
        name=heading_slug(found["heading"]),
        number=int(found["number"]),
        title=found["title"],
        minutes=int(found["minutes"]),
        question=found["question"],
        cells=cells,
    )
