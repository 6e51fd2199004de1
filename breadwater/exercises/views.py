"""The public faces of a solution notebook: its page on the site and its practice notebook."""

import re

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from breadwater.book import Book
from breadwater.errors import UserError
from breadwater.exercises import cells, source
from breadwater.exercises.answer_boxes import AnswerBoxes
from breadwater.exercises.pool import Pool, site_pools
from breadwater.exercises.source import Cells, Exercise, is_exercise_notebook
from helpers.backstage.variants import Data, fill_in, in_prose

__all__ = ["example", "is_exercise_notebook", "page", "practice"]


def page(executed: NotebookNode, solutions: bool, book: Book | None = None) -> NotebookNode:
    """What the site renders, with outputs and answer boxes. It cannot be run."""
    items = source.read(executed)
    pools = site_pools(source.shared_code(items), source.exercises_in(items), book)
    shown: Cells = []
    for item in items:
        if isinstance(item, Exercise):
            shown += _on_the_page(item, pools.get(item.slug), solutions)
        else:
            shown.append(item)
    return cells.notebook(cells.without_author_imports(shown), executed.metadata, outputs=True)


def _on_the_page(exercise: Exercise, pool: Pool | None, solutions: bool) -> Cells:
    # Elements here span cells, which works on a page though not in a live notebook.
    heading, *statement = source.shown(exercise.statement)
    fold = ['<details class="solution">\n<summary>Solution</summary>']
    if pool:
        boxes = AnswerBoxes(exercise.slug, pool.parts, [pool.example, *pool.variants])
        givens = new_markdown_cell(boxes.givens(exercise.question))
        statement = [
            *_filled_in(statement, boxes.in_prose(), givens),
            new_markdown_cell(boxes.form()),
        ]
        fold.append('<p class="if-fresh">This solution uses the first numbers.</p>')
    shown = [heading, new_markdown_cell('<div class="exercise">'), *statement]
    shown += [*cells.prompt(exercise), *cells.hints(exercise)]
    if solutions:
        shown += [
            *map(new_markdown_cell, fold),
            *_solution(exercise),
            new_markdown_cell("</details>"),
        ]
    return [*shown, new_markdown_cell("</div>")]


def _filled_in(statement: Cells, values: dict[str, str], givens: NotebookNode) -> Cells:
    """The statement with these values in its text, and `givens` for the cell that draws them."""
    filled = []
    for cell in statement:
        if cell.cell_type == "markdown":
            filled.append(new_markdown_cell(fill_in(cell.source, values), metadata=cell.metadata))
        else:
            filled.append(givens if source.is_givens(cell) else cell)
    return filled


def practice(executed: NotebookNode, solutions: bool) -> NotebookNode:
    """A notebook that checks answers to the worked example's numbers."""
    items = source.read(executed)
    exercises = source.exercises_in(items)
    checked = {exercise.slug: example(exercise) for exercise in exercises if exercise.checked}
    shown: Cells = []
    for item in items:
        if not isinstance(item, Exercise):
            shown.append(item)
            continue
        if item is exercises[0]:
            shown.append(cells.workbook("", checked, exercises))
        heading, *statement = source.shown(item.statement)
        if entry := checked.get(item.slug):
            values = in_prose(entry["variants"][0]["givens"], entry["parts"])
            opening = new_code_cell(cells.open_call(item.slug))
            stub = cells.answer_stub(item.slug, entry["parts"])
            statement = [*_filled_in(statement, values, opening), stub]
        shown += [heading, *statement, *cells.written(item), *cells.hints(item)]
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
    return source.shown(shown)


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
