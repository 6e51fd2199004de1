"""Precompute each exercise's variants, and measure how well they tell answers apart."""

import inspect
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from breadwater.book import Book, has_tag
from breadwater.book.execute import execute, execute_cached
from breadwater.errors import UserError
from breadwater.exercises import audiences, cells, rerun
from breadwater.exercises.source import GIVENS, Cells, Exercise, is_givens, repeatable
from helpers.backstage.handed_in import digest
from helpers.backstage.judging import judge
from helpers.backstage.variants import Data

POOL_SIZE = 64
FRESH_ON_SITE = 7
NEIGHBOUR_LIMIT = 0.05
CONFIRMED_PER_CELL = 4  # A cell has a time limit, and a Second method may sample.


@dataclass(frozen=True)
class Pool:
    example: Data
    variants: list[Data]
    second: list[Data]  # what the second method gave on each variant, if it was run
    masked: dict[str, int]  # draws on which this mistake was within tolerance
    failures: dict[str, int]  # variants on which this assert of the second method failed
    seconds: float

    @property
    def parts(self) -> list[str]:
        return list(self.variants[0]["answer"])

    def neighbour_rate(self, *parts: str) -> float:
        """The chance that another student's right answer passes, on these parts or on all."""
        passes = sum(
            all(judge(mine, part, theirs["answer"][part]).right for part in parts or self.parts)
            for mine in self.variants
            for theirs in self.variants
        )
        return passes / len(self.variants) ** 2

    def tolerance_used(self, part: str) -> list[float]:
        """The second method's error on each variant, as a share of the tolerance."""
        return [
            abs(second[part] - variant["answer"][part]) / max(variant["within"][part], 1e-300)
            for variant, second in zip(self.variants, self.second, strict=False)
            if part in second
        ]


def draw_pools(
    shared: Cells, exercises: list[Exercise], name: str, *, confirm: bool = False
) -> dict[str, Pool]:
    """An assignment's variants. Second method runs on the example or, to `confirm`, on them all."""
    steps = []
    for exercise in exercises:
        calls = [f"draw_for_assignment({POOL_SIZE})"]
        if confirm and (second := _code(repeatable(exercise.second_method))):
            call = f"confirm({second!r}, {CONFIRMED_PER_CELL})"
            calls += [call] * (POOL_SIZE // CONFIRMED_PER_CELL)
        if not (confirm and exercise.confirms_any_variant):
            steps += _confirming_example(shared, exercise)
        steps += _rerunning(exercise, calls)
    pools = _run(shared, steps, f"the variants of {name}", execute)
    for slug, pool in pools.items():
        if len(pool.variants) < POOL_SIZE:
            raise UserError(
                f"Exercise {slug}: on most variants this mistake is within tolerance of "
                f"the right answer: {max(pool.masked, key=pool.masked.__getitem__)!r}. "
                "Tighten the tolerance, or draw givens that set the two apart."
            )
    return pools


def solve_again(
    shared: Cells, exercises: list[Exercise], name: str, stored: Mapping[str, list[Data]]
) -> dict[str, Pool]:
    """The variants of an earlier key, with their givens kept and all else worked out anew."""
    steps = []
    for exercise in exercises:
        givens = json.dumps([variant["givens"] for variant in stored[exercise.slug]])
        steps += _rerunning(exercise, [f"solve_again({givens!r})"])
        steps += _confirming_example(shared, exercise)
    return _run(shared, steps, f"the stored variants of {name}", execute)


def site_pools(shared: Cells, exercises: list[Exercise], book: Book | None) -> dict[str, Pool]:
    """The fresh numbers of a page, which are drawn again only when code has changed."""
    # The cache looks at the cells and at `helpers`, so a cell names the rest of what matters.
    rules = [inspect.getsource(rerun), inspect.getsource(audiences), audiences.FORMAT_1]
    steps = [new_code_cell(f"# {digest(json.dumps(rules))}")]
    for exercise in exercises:
        steps += _rerunning(exercise, [f"draw_for_site({FRESH_ON_SITE})"])
    return _run(shared, steps, "the fresh numbers", partial(execute_cached, book=book))


def _confirming_example(shared: Cells, exercise: Exercise) -> Cells:
    if not exercise.second_method:
        return []
    if exercise.confirms_any_variant:
        needed = [*exercise.solving, *repeatable(exercise.second_method)]
    else:
        needed = [cell for cell in shared if not repeatable([cell])] + exercise.code
    arguments = f"globals(), {exercise.slug!r}, {_code(needed)!r}"
    return [new_code_cell(f"_rerun.confirm_example({arguments})")]


def _rerunning(exercise: Exercise, calls: list[str]) -> Cells:
    """Cells that make these calls on the exercise's Rerun, then show its result."""
    if not exercise.checked:
        return []
    solving = exercise.solving
    drawing = solving[: [*map(is_givens, solving)].index(True) + 1]
    arguments = f"globals(), {exercise.slug!r}, {_code(drawing)!r}, {_code(solving)!r}"
    result = {"tags": ["pool"], "exercise": exercise.slug}
    return [
        new_code_cell(f"_current = _rerun.Rerun({arguments})"),
        *(new_code_cell(f"_current.{call}") for call in calls),
        # Not printed: nbclient's time to tidy a printed line grows with the square of its length.
        new_code_cell("display({'text/plain': _current.result()}, raw=True)", metadata=result),
    ]


def _code(run: Cells) -> str:
    return "\n".join(GIVENS.sub(f"@{rerun.DECORATOR}", cell.source) for cell in run)


def _run(
    shared: Cells, steps: Cells, name: str, runner: Callable[[NotebookNode, str], NotebookNode]
) -> dict[str, Pool]:
    start = new_code_cell("from breadwater.exercises import rerun as _rerun")
    try:
        ran = runner(cells.notebook([*repeatable(shared), start, *steps], {}), name)
    except UserError as error:
        cause = error.__cause__
        if isinstance(cause, CellExecutionError) and cause.ename == rerun.ExerciseFailed.__name__:
            raise UserError(cause.evalue) from error
        raise
    return {
        cell.metadata.exercise: Pool(**json.loads(cell.outputs[-1].data["text/plain"]))
        for cell in ran.cells
        if has_tag(cell, "pool")
    }
