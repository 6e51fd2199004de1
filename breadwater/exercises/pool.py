"""Precompute each exercise's variants, and measure how well they tell answers apart."""

from dataclasses import dataclass

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from breadwater.book.execute import execute
from breadwater.errors import UserError
from breadwater.exercises import cells
from breadwater.exercises.source import Cells, Exercise, repeatable
from helpers.backstage.judging import judge
from helpers.backstage.variants import Data

POOL_SIZE = 64
NEIGHBOUR_LIMIT = 0.05


@dataclass(frozen=True)
class Pool:
    variants: list[Data]
    second: list[Data]  # what the second method gave on each variant, if it was run
    masked: dict[str, int]  # draws passed over because this mistake was within tolerance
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
            for variant, second in zip(self.variants, self.second, strict=True)
            if part in second
        ]


def draw_pools(
    shared: Cells, exercises: list[Exercise], name: str, *, confirm: bool = False
) -> dict[str, Pool]:
    """Run the shared code once, then each checked exercise once for each variant."""
    checked = [exercise for exercise in exercises if exercise.checked]
    driver = [*repeatable(shared), *(_driver_cell(exercise, confirm) for exercise in checked)]
    ran = execute(cells.notebook(driver, {}), f"the variants of {name}").cells
    pools = {}
    for exercise, cell in zip(checked, ran[len(ran) - len(checked) :], strict=True):
        result = next(out for out in cell.outputs if "application/json" in out.get("data", {}))
        pool = pools[exercise.slug] = Pool(**result.data["application/json"])
        if len(pool.variants) < POOL_SIZE:
            raise UserError(
                f"Exercise {exercise.slug}: on most variants this mistake is within tolerance of "
                f"the right answer: {max(pool.masked, key=pool.masked.__getitem__)!r}. "
                "Tighten the tolerance, or draw givens that set the two apart."
            )
    return pools


def _driver_cell(exercise: Exercise, confirm: bool) -> NotebookNode:
    solving = [*exercise.statement, *exercise.working, *exercise.sections["Marking"]]
    confirming = exercise.sections.get("Second method", []) if confirm else []
    code = ["\n".join(cell.source for cell in repeatable(run)) for run in (solving, confirming)]
    return new_code_cell(
        "from breadwater.exercises.rerun import variants as _variants\n"
        f"_pool = _variants(globals(), {exercise.slug!r}, *{code!r}, {POOL_SIZE})\n"
        "display({'application/json': _pool}, raw=True)"
    )
