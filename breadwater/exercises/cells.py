"""The cells that every student-facing notebook is assembled from."""

import base64
import json
import re
import textwrap
import zlib
from collections.abc import Iterable

from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from breadwater.exercises.source import Cells, Exercise
from helpers.backstage.handed_in import WRITTEN_PLACEHOLDER, digest
from helpers.backstage.variants import Data

_NOT_RUN: Data = {"outputs": [], "execution_count": None}
_AUTHOR_IMPORT = re.compile(r"^from helpers\.exercises import ([\w, ]+)$\n?", re.MULTILINE)


def pack(contents: Data) -> str:
    text = json.dumps(contents, separators=(",", ":"))
    return base64.b64encode(zlib.compress(text.encode(), 9)).decode()


def workbook(assignment: str, checked: Data, exercises: Iterable[Exercise]) -> NotebookNode:
    """A folded cell that carries the variants."""
    written = [exercise.slug for exercise in exercises if exercise.written_points]
    packed = pack({"assignment": assignment, "exercises": checked, "written": written})
    return new_code_cell(
        "# @title Run this cell to load the data for the exercises\n"
        "from helpers.exercises import Workbook\n\n"
        f'workbook = Workbook("{packed}")',
        metadata={"cellView": "form", "jupyter": {"source_hidden": True}},
    )


def open_call(slug: str) -> str:
    return f'{slug} = workbook.open("{slug}")'


def list_handed_out(finished: Cells) -> None:
    """Tell the workbook, if there is one, which cells are ours, so that it can find the rest."""
    if any("nbgrader" in cell.metadata for cell in finished):
        return  # nbgrader rewrites them.
    digests = " ".join(digest(cell.source) for cell in finished)
    for cell in finished:
        if cell.cell_type == "code" and "\nworkbook = Workbook(" in cell.source:
            cell.source += f'\nworkbook.handed_out = "{digests}"'


def answer_call(slug: str, parts: Iterable[str]) -> str:
    blanks = textwrap.indent("".join(f"{part}=...,\n" for part in parts), "    ")
    return f"{slug}.answer(\n{blanks})"


def answer_stub(slug: str, parts: Iterable[str]) -> NotebookNode:
    return new_code_cell(f"# Work here, then replace each ... below.\n\n{answer_call(slug, parts)}")


def prompt(exercise: Exercise) -> Cells:
    """The written question, if there is one."""
    if not exercise.written_points:
        return []
    worth = f"{exercise.written_points} point{'s' * (exercise.written_points != 1)}"
    return [new_markdown_cell(f"**Explain ({worth}).** {exercise.text('Explain')}")]


def written(exercise: Exercise, answer: str = WRITTEN_PLACEHOLDER) -> Cells:
    """The written question and a marked cell for its answer."""
    marked = new_markdown_cell(f"**Written answer: {exercise.slug}**\n\n{answer}")
    return [*prompt(exercise), marked] if exercise.written_points else []


def fold(summary: str, text: str) -> NotebookNode:
    return new_markdown_cell(f"<details>\n<summary>{summary}</summary>\n\n{text}\n\n</details>")


def hints(exercise: Exercise, count: int = 2) -> Cells:
    names = ("Hint 1", "Hint 2")[:count]
    return [fold(name, exercise.text(name)) for name in names if exercise.text(name)]


def closing() -> Cells:
    return [new_markdown_cell("## What is left to do"), new_code_cell("workbook.report()")]


def without_author_imports(cells: Cells) -> Cells:
    """The cells, less an import that only the givens and the marking needed."""
    used = {*re.findall(r"\b\w+(?=\()", "\n".join(cell.source for cell in cells))}

    def if_used(line: re.Match[str]) -> str:
        return line[0] if used.intersection(re.findall(r"\w+", line[1])) else ""

    kept = []
    for cell in cells:
        text = _AUTHOR_IMPORT.sub(if_used, cell.source) if cell.cell_type == "code" else cell.source
        if text.strip():
            kept.append(from_dict({**cell, "source": text.strip()}))
    return kept


def notebook(cells: Cells, metadata: Data, *, outputs: bool = False) -> NotebookNode:
    """A notebook of copies of the cells, with IDs that are the same on every run."""
    copies = []
    for position, cell in enumerate(cells):
        cleared = {} if outputs or cell.cell_type != "code" else _NOT_RUN
        copies.append({**cell, **cleared, "id": f"cell-{position}"})
    return new_notebook(cells=from_dict(copies), metadata=from_dict(metadata))
