"""Tell the author what of a solution notebook students will get, and what they will not."""

import textwrap
from collections.abc import Collection, Iterator

from nbformat import NotebookNode

from breadwater.exercises import source
from breadwater.exercises.source import Exercise

HINTS = ("no hint", "Hint 1", "both hints")


def disclosure(
    name: str, items: list[NotebookNode | Exercise], chosen: Collection[str], hints: int
) -> Iterator[str]:
    exercises = source.exercises_in(items)
    if not (assigned := [exercise.slug for exercise in exercises if exercise.slug in chosen]):
        return
    yield f"From {name}, students get:"
    for cell in source.shown(source.shared_code(items)):
        yield f"  code above the first exercise: {_outline(cell)}"
    yield f"  {', '.join(assigned)}: statement and its code, givens, Explain, {HINTS[hints]}"
    yield "Left out:"
    yield "  how givens are drawn, solutions, model answers, marking and second methods"
    if others := len(exercises) - len(assigned):
        yield f"  other exercises: {others}"
    for place, item in enumerate(items):
        if isinstance(item, Exercise):
            continue
        if item.cell_type == "code" and place > items.index(exercises[0]):
            yield f"  code outside any exercise: {_outline(item)}"
        elif source.starts_section(item) or (place == 0 and item.cell_type == "markdown"):
            yield f"  text outside any exercise: {_outline(item)}"


def _outline(cell: NotebookNode) -> str:
    lines = cell.source.strip().splitlines()
    start = textwrap.shorten(lines[0], 60, placeholder=" ...")
    return f"{start} ({len(lines)} lines)" if lines[1:] else start
