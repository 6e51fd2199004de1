"""The public faces of a solution notebook: its page on the site and its practice notebook."""

import re

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from breadwater.errors import UserError
from breadwater.exercises import cells, source
from breadwater.exercises.source import Cells, Exercise, is_exercise_notebook
from helpers.backstage.variants import Data

__all__ = ["example", "is_exercise_notebook", "page", "practice"]


def page(executed: NotebookNode, solutions: bool) -> NotebookNode:
    """What the site renders, with outputs. It is for reading and cannot be run."""
    shown: Cells = []
    for item in source.read(executed):
        if not isinstance(item, Exercise):
            shown.append(item)
            continue
        shown += [*cells.question(item), *cells.prompt(item), *cells.hints(item)]
        if solutions:
            # The fold spans cells, which works on a page though not in a live notebook.
            opening = new_markdown_cell('<details class="solution">\n<summary>Solution</summary>')
            shown += [opening, *_solution(item), new_markdown_cell("</details>")]
    return cells.notebook(cells.without_author_imports(shown), executed.metadata, outputs=True)


def practice(executed: NotebookNode, solutions: bool) -> NotebookNode:
    """A notebook that checks answers to the worked example's numbers."""
    items = source.read(executed)
    exercises = [item for item in items if isinstance(item, Exercise)]
    checked = {exercise.slug: example(exercise) for exercise in exercises if exercise.checked}
    shown: Cells = []
    for item in items:
        if not isinstance(item, Exercise):
            shown.append(item)
            continue
        if item is exercises[0]:
            shown.append(cells.workbook("", checked, exercises))
        shown += cells.question(item)
        if item.checked:
            shown.append(cells.answer_stub(item.slug, checked[item.slug]["parts"]))
        shown += [*cells.written(item), *cells.hints(item)]
        if solutions:
            shown.append(cells.fold("Solution", "\n\n".join(map(_as_text, _solution(item)))))
    return cells.notebook(cells.without_author_imports(shown) + cells.closing(), executed.metadata)


def example(exercise: Exercise) -> Data:
    """The worked example's givens and marking, from the output of its Marking cell."""
    # A saved notebook sorts its metadata, so the order of the parts comes from the solution.
    call = exercise.working[-1].source.rpartition(f"{exercise.slug}.answer(")[2]
    named = re.findall(r"(\w+) *=", call)
    for cell in exercise.sections["Marking"]:
        for output in cell.get("outputs", []):
            if variant := output.get("metadata", {}).get("variant"):
                in_order = [part for part in named if part in variant["answer"]]
                parts = list(dict.fromkeys([*in_order, *variant["answer"]]))
                return {"parts": parts, "variants": [variant]}
    raise UserError(
        f"Exercise {exercise.slug}: end its Marking cell with {exercise.slug}.mark(...), "
        "and run the notebook."
    )


def _solution(exercise: Exercise) -> Cells:
    shown = list(exercise.sections["Solution"])
    for name in ("Model answer", "Second method"):
        if section := exercise.sections.get(name):
            shown += [new_markdown_cell(f"**{name}**"), *section]
    return shown


def _as_text(cell: NotebookNode) -> str:
    """A cell and its outputs as markdown, so that "Run all" does not solve the exercise."""
    if cell.cell_type != "code":
        return str(cell.source)
    pieces = [f"```python\n{cell.source}\n```"]
    for output in cell.outputs:
        data = output.get("data", {})
        if "image/png" in data:
            alt = cell.metadata.get("mystnb", {}).get("image", {}).get("alt", "Figure")
            pieces.append(f"![{alt}](data:image/png;base64,{data['image/png'].strip()})")
        elif text := output.get("text") or data.get("text/plain"):
            pieces.append(f"```text\n{text.rstrip()}\n```")
    return "\n\n".join(pieces)
