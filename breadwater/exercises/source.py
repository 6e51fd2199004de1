"""Read a solution notebook into exercises. docs/exercises.md describes the format."""

import copy
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise, takewhile
from pathlib import Path
from typing import cast
from urllib.parse import quote

from markdown_it import MarkdownIt
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from breadwater.book import CLAIMS, find_book, has_tag, read_notebook
from breadwater.errors import UserError

Cells = list[NotebookNode]

SECTIONS = ("Explain", "Hint 1", "Hint 2", "Solution", "Model answer", "Marking", "Second method")
_FACTS = re.compile(
    r"^`(?P<slug>[a-z][a-z0-9_]*)` *[·,] *(?P<level>warm-up|practice|challenge)"
    r" *[·,] *(?P<minutes>\d+) minutes? *[·,] *(?P<points>[1-9]\d*) points?"
    r"(?: *[·,] *lesson (?P<lesson>\d+))? *$",
    re.MULTILINE,
)
_HEADER = (
    "a ## heading over a line like: `my_name` · practice · 10 minutes · 2 points\n"
    "Put both in one cell. That line is in lower case, its numbers are whole, "
    "and its level is warm-up, practice or challenge."
)
_SECTION = re.compile(r"### +(?P<name>.*?)(?: +\((?P<points>\d+) points?\))? *(?:\n|$)")
GIVENS = re.compile(r"^@exercise\b", re.MULTILINE)
_RUNS_ONCE = re.compile(r"\A# runs once.*\n*", re.IGNORECASE)
_BLOCKS = MarkdownIt().disable("inline")
_STARTS_BLOCK = re.compile(r"##? ")
_MISPLACED_SECTION = re.compile(
    rf"^(?:#{{4,}} *|#{{1,3}})({'|'.join(SECTIONS)})(?: \(.*\))? *$", re.MULTILINE | re.IGNORECASE
)
_CODE_OR_COMMENT = re.compile(r"(?P<code>(`+).+?\2)|<!--.*?-->", re.DOTALL)
_RESERVED = (
    *("workbook", "exercise", "student_id"),
    *("student", "name", "file", "total", "unmarked", "status", "notes"),
)


@dataclass(frozen=True)
class Exercise:
    """One exercise: its facts, its statement and its cells by section heading."""

    slug: str
    title: str
    level: str
    minutes: int
    points: int
    written_points: int
    statement: Cells
    sections: dict[str, Cells]
    lesson: int | None = None

    @property
    def checked(self) -> bool:
        return "Marking" in self.sections

    @property
    def working(self) -> Cells:
        """The solution's code as far as the answer, which has to run for any givens."""
        cells = repeatable(self.sections["Solution"])
        answers = [i for i, cell in enumerate(cells) if f"{self.slug}.answer(" in cell.source]
        return cells[: answers[-1] + 1] if answers else []

    @property
    def solving(self) -> Cells:
        """The code that turns any givens into an answer and its marking."""
        return repeatable([*self.statement, *self.working, *self.sections["Marking"]])

    @property
    def second_method(self) -> Cells:
        return _code(self.sections.get("Second method", []))

    @property
    def confirms_any_variant(self) -> bool:
        """Whether Second method reaches its verdict without a cell that runs once."""
        calls = [cell for cell in self.second_method if f"{self.slug}.confirm(" in cell.source]
        return self.checked and bool(calls) and calls == repeatable(calls)

    @property
    def code(self) -> Cells:
        """Every code cell, in the notebook's order."""
        return _code([*self.statement, *chain(*self.sections.values())])

    @property
    def question(self) -> str:
        """All the statement's text below the heading."""
        return _text(self.statement[1:])

    @property
    def worked_solution(self) -> str:
        """The solution as Markdown. What follows the answer speaks of the worked example alone."""
        cells = self.sections["Solution"]
        if self.checked:
            cells = cells[: cells.index(self.working[-1]) + 1]
        return "\n\n".join(
            cell.source if cell.cell_type == "markdown" else f"```python\n{cell.source}\n```"
            for cell in shown(cells)
        )

    def text(self, section: str) -> str:
        return _text(self.sections.get(section, []))


def _code(cells: Cells) -> Cells:
    return [cell for cell in cells if cell.cell_type == "code"]


def _text(cells: Cells) -> str:
    return "\n\n".join(cell.source for cell in shown(cells) if cell.cell_type == "markdown")


def is_givens(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and bool(GIVENS.search(cell.source))


def starts_section(cell: NotebookNode) -> bool:
    """A heading that ends the exercise above it."""
    return cell.cell_type == "markdown" and bool(_STARTS_BLOCK.match(cell.source))


def is_exercise_notebook(notebook: NotebookNode) -> bool:
    return any(is_givens(cell) or _FACTS.search(cell.source) for cell in notebook.cells)


def shown(cells: Cells) -> Cells:
    """The cells that the author has not hidden from every reader."""
    return [cell for cell in cells if not has_tag(cell, CLAIMS)]


def repeatable(cells: Cells) -> Cells:
    """The code cells that run again for each variant."""
    return [cell for cell in _code(cells) if not cell.metadata.get("runs_once")]


def read(notebook: NotebookNode) -> list[NotebookNode | Exercise]:
    """The notebook in order: its exercises, and the cells that belong to none."""
    blocks: list[Cells] = [[]]
    for cell in _tidied(copy.deepcopy(notebook.cells)):
        if starts_section(cell):
            blocks.append([])
        blocks[-1].append(cell)
    items: list[NotebookNode | Exercise] = []
    for block in filter(None, blocks):
        if block[0].source.startswith("## ") and (facts := _FACTS.search(block[0].source)):
            items.append(_exercise(block, facts))
        elif any(is_givens(cell) or _section_name(cell) in SECTIONS for cell in block):
            # Passing these cells through as ordinary text would hand out a solution.
            raise UserError(
                f"{block[0].source.splitlines()[0]!r} looks like an exercise, "
                f"but does not start with {_HEADER}"
            )
        else:
            items.extend(block)
    return items


def _tidied(cells: Cells) -> Iterator[NotebookNode]:
    """The cells, cut so that each heading starts one. Comments and raw cells are left out."""
    for cell in cells:
        if cell.cell_type == "code":
            # That comment speaks to us, so no reader is shown it.
            cell.source, found = _RUNS_ONCE.subn("", cell.source)
            if found:
                cell.metadata.runs_once = True
            if cell.source.strip():
                yield cell
        if cell.cell_type != "markdown":
            continue
        cell.source = _CODE_OR_COMMENT.sub(lambda found: found["code"] or "", cell.source)
        lines = _with_pictures(cell).split("\n")
        tokens = _BLOCKS.parse(cell.source)
        starts = {t.map[0] for t in tokens if t.map and t.markup in ("#", "##", "###")}
        for start, end in pairwise(sorted({0, len(lines)} | starts)):
            if text := "\n".join(lines[start:end]).strip():
                yield new_markdown_cell(text, metadata=cell.metadata)


def _with_pictures(cell: NotebookNode) -> str:
    """The cell's text with its pasted pictures written in, so that they go wherever it goes."""
    text = cell.source
    for name, bundle in cell.get("attachments", {}).items():
        for kind, data in bundle.items():
            picture = f"data:{kind};base64,{''.join(data.split())}"
            for spelling in (name, quote(name)):
                text = text.replace(f"attachment:{spelling}", picture)
    return text


def _section_name(cell: NotebookNode) -> str | None:
    heading = _SECTION.match(cell.source) if cell.cell_type == "markdown" else None
    return heading["name"].capitalize() if heading else None


def _exercise(block: Cells, facts: re.Match[str]) -> Exercise:
    slug, points = facts["slug"], int(facts["points"])
    opening = block[0].source
    title = opening.splitlines()[0].removeprefix("## ").strip()
    statement = [new_markdown_cell(f"## {title}\n\n{facts[0].strip()}")]
    below = opening.replace(facts[0], "", 1).partition("\n")[2].strip()
    sections: dict[str, Cells] = {}
    current, written_points = statement, 0
    for cell in [new_markdown_cell(below), *block[1:]]:
        name = _section_name(cell)
        if name is not None and (heading := _SECTION.match(cell.source)):
            if name not in SECTIONS or name in sections:
                raise UserError(
                    f"Exercise {slug}: unexpected heading '### {heading['name']}'. "
                    f"Use each of these at most once: {', '.join(SECTIONS)}."
                )
            if name == "Explain":
                written_points = int(heading["points"] or points)
            current = sections[name] = []
            cell.source = cell.source[heading.end() :].strip()
        if cell.source:
            current.append(cell)
    exercise = Exercise(
        slug, title, facts["level"], int(facts["minutes"]), points, written_points,
        statement, sections, int(facts["lesson"]) if facts["lesson"] else None,
    )  # fmt: skip
    if fault := _fault(exercise):
        raise UserError(f"Exercise {slug}: {fault}.")
    return exercise


def _fault(exercise: Exercise) -> str | None:
    slug, sections = exercise.slug, exercise.sections
    givens = [cell.source for cell in exercise.statement if is_givens(cell)]
    needed = ["Solution"]
    if givens:
        needed.append("Marking")
    if "Explain" in sections or not givens:
        needed += ["Explain", "Model answer"]
    if missing := [name for name in needed if not sections.get(name)]:
        return f"it needs a '### {missing[0]}' section"
    for name in ("Explain", "Hint 1", "Hint 2", "Model answer"):
        if any(cell.cell_type != "markdown" for cell in sections.get(name, [])):
            return f"'### {name}' takes text only; move its code to the statement or the Solution"
    text = _text([*exercise.statement, *chain(*sections.values())])
    if misplaced := _MISPLACED_SECTION.search(_CODE_OR_COMMENT.sub("", text)):
        # Or that section would be handed out as part of the one above it.
        return f"write '### {misplaced[1]}' in place of {misplaced[0]!r}"
    if slug in _RESERVED:
        return "that name is taken by the workbook or the gradebook; choose another"
    if not exercise.checked:
        unmarked = exercise.written_points != exercise.points
        return "it has no Marking, so Explain must carry all its points" if unmarked else None
    if len(givens) != 1 or f"def {slug}(" not in givens[0]:
        return f"its statement needs one cell with '@exercise' above 'def {slug}(rng):'"
    if not exercise.working:
        return f"its Solution must call {slug}.answer(...), in a cell not marked '# Runs once'"
    if exercise.written_points >= exercise.points:
        return "say how many of its points are written, as in '### Explain (1 point)'"
    return None


def exercises_in(items: list[NotebookNode | Exercise]) -> list[Exercise]:
    return [item for item in items if isinstance(item, Exercise)]


def shared_code(items: list[NotebookNode | Exercise]) -> Cells:
    """The code above the first exercise, which every exercise may use and every student gets."""
    above = [*takewhile(lambda item: not isinstance(item, Exercise), items)]
    return [cell for cell in _code(cast(Cells, above)) if not has_tag(cell, "setup")]


def read_all(paths: Sequence[Path]) -> list[tuple[str, list[NotebookNode | Exercise]]]:
    """The name and contents of each solution notebook. No paths means the book's."""
    notebooks = [(path.name, read_notebook(path)) for path in paths or find_book().notebooks]
    return [(name, read(nb)) for name, nb in notebooks if paths or is_exercise_notebook(nb)]


def select(paths: Sequence[Path], slugs: Sequence[str]) -> list[tuple[str, Cells, list[Exercise]]]:
    """The name, shared code and chosen exercises of each notebook that has any. No slugs is all."""
    contents = read_all(paths)
    known = [exercise.slug for _, items in contents for exercise in exercises_in(items)]
    if not known:
        raise UserError(f"There is no exercise here. Each starts with {_HEADER}")
    if twice := [slug for slug in known if known.count(slug) > 1]:
        raise UserError(f"Two exercises are called {twice[0]}. Rename one.")
    if unknown := [slug for slug in slugs if slug not in known]:
        raise UserError(f"There is no exercise {unknown[0]}. Choose from: {', '.join(known)}.")
    selected = []
    for name, items in contents:
        if exercises := [e for e in exercises_in(items) if e.slug in (slugs or known)]:
            selected.append((name, shared_code(items), exercises))
    return selected
