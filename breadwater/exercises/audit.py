"""Tell an author how well each exercise's check works across its variants."""

import statistics
from collections import Counter
from collections.abc import Iterator

from breadwater.exercises.pool import NEIGHBOUR_LIMIT, Pool
from breadwater.exercises.rerun import masked_mistakes
from breadwater.exercises.source import Exercise
from helpers.backstage.judging import judge

# A normal error passes 3.3 of its standard deviations once in 1,000 tries.
ONE_IN_A_THOUSAND = 3.3


def describe(pool: Pool) -> Iterator[str]:
    yield f"{len(pool.variants)} variants in {pool.seconds:.1f} s"
    yield f"a neighbour's whole answer passes {pool.neighbour_rate():.1%} of the time"
    for part in pool.parts:
        line = f"{part}: a neighbour's passes {pool.neighbour_rate(part):.0%}"
        if used := pool.tolerance_used(part):
            line += (
                f"; the second method uses {_root_mean_square(used):.0%} of the tolerance"
                f" typically and {max(used):.0%} at most"
            )
        yield line
    for why, count in pool.masked.items():
        yield f"{count} draws passed over because this was within tolerance: {why}"
    for why, count in _misnamed(pool).items():
        yield f"on {count} variants this gets another mistake's message: {why}"


def faults(exercise: Exercise, pool: Pool | None) -> Iterator[str]:
    for section in ("Hint 1", "Hint 2", "Second method"):
        if not exercise.sections.get(section):
            yield f"it has no '### {section}'"
    if pool is None:
        return
    if pool.neighbour_rate() >= NEIGHBOUR_LIMIT:
        yield "a neighbour's answer passes too often: widen the givens or add a part"
    if not pool.variants[0]["mistakes"]:
        yield "it names no mistake"
    for why in masked_mistakes(pool.example):
        yield f"on the worked example this mistake passes, so change how givens are drawn: {why}"
    for line, count in pool.failures.items():
        yield f"on {count} variants the second method fails here: {line}"
    for part in pool.parts:
        used = pool.tolerance_used(part)
        if used and max(used) > 1:
            yield f"{part}: the second method misses the tolerance on some variant"
        elif used and _root_mean_square(used) * ONE_IN_A_THOUSAND > 1:
            yield f"{part}: a right method could fail more than once in 1,000; widen the tolerance"


def _root_mean_square(values: list[float]) -> float:
    return statistics.fmean(value**2 for value in values) ** 0.5


def _misnamed(pool: Pool) -> Counter[str]:
    return Counter(
        why
        for variant in pool.variants
        for why, wrong in variant["mistakes"].items()
        if why not in [judge(variant, part, value).message for part, value in wrong.items()]
    )
