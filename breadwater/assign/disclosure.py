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
    slugs = [item.slug for item in items if isinstance(item, Exercise)]
    if not (assigned := [slug for slug in slugs if slug in chosen]):
        return
    yield f"From {name}, students get:"
    for cell in source.shown(source.shared_code(items)):
        yield f"  code above the first exercise: {_outline(cell)}"
    yield f"  {', '.join(assigned)}: statement and its code, givens, Explain, {HINTS[hints]}"
    yield "Left out:"
    yield "  how givens are drawn, solutions, model answers, marking and second methods"
    if others := len(slugs) - len(assigned):
        yield f"  other exercises: {others}"
    first = next(place for place, item in enumerate(items) if isinstance(item, Exercise))
    for place, item in enumerate(items):
        if isinstance(item, Exercise):
            continue
        if item.cell_type == "code" and place > first:
            yield f"  code outside any exercise: {_outline(item)}"
        elif source.starts_section(item) or (place == 0 and item.cell_type == "markdown"):
            yield f"  text outside any exercise: {_outline(item)}"


def _outline(cell: NotebookNode) -> str:
    first, *rest = cell.source.strip().splitlines()
    return textwrap.shorten(first, 60, placeholder=" ...") + f" ({len(rest) + 1} lines)" * bool(
        rest
    )
