"""The one rule for judging an answer: a table of targets, in which the value is looked up.

The notebook and the grader look it up here. The site is given the same table.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

from helpers.backstage.variants import Data

RIGHT, NAMED = 0, 1  # the ranks of the answer and of the author's mistakes; general slips follow
NOT_RIGHT = "That is not right yet."
MOST_DECIMALS = 8


class Target(NamedTuple):
    """Values within `radius` of `centre` get `message`. The lowest rank, then nearest, wins."""

    rank: int
    centre: float
    radius: float
    message: str


class Verdict(NamedTuple):
    right: bool
    message: str


def judge(variant: Data, part: str, value: float) -> Verdict:
    """Whether one part of an answer is right, and what to tell the student."""
    hit = next(hits(variant, part, value), None)
    return Verdict(hit.rank == RIGHT, hit.message) if hit else Verdict(False, NOT_RIGHT)


def hits(variant: Data, part: str, value: float) -> Iterator[Target]:
    """The targets that hold the value, the best first."""
    for rank in targets(variant, part):
        holding = [target for target in rank if abs(value - target.centre) <= target.radius]
        yield from sorted(holding, key=lambda target: abs(value - target.centre))


def targets(variant: Data, part: str) -> Iterator[list[Target]]:
    """Every value of this part about which there is something to say, rank by rank."""
    right, within = variant["answer"][part], variant["within"][part]
    yield [Target(RIGHT, right, within, "Right.")]
    mistakes = variant["mistakes"].items()
    yield [Target(NAMED, wrong[part], within, why) for why, wrong in mistakes if part in wrong]
    for rank, slip in enumerate(_general_slips(variant, part), NAMED + 1):
        yield [Target(rank, *slip)]


def _general_slips(variant: Data, part: str) -> Iterator[tuple[float, float, str]]:
    """The centre, radius and message of each slip that any exercise invites, likeliest first."""
    right, within = variant["answer"][part], variant["within"][part]
    # A wrong count lands on a rounding or a logarithm of the right one too easily.
    is_count = right == round(right)
    if not is_count:
        for places in range(0 if abs(right) >= 1 else 1, MOST_DECIMALS):
            rounded = round(right, places)
            if rounded and abs(rounded - right) > within:
                yield rounded, 1e-9 * abs(rounded), "That is rounded too far. Give more decimals."
    for other, value in variant["answer"].items():
        if other != part:
            why = f"That is near the value of {other}. Might you have swapped the two?"
            yield value, variant["within"][other], why
    if max(within, 0.01) < right <= 1:
        why = "That looks like a percentage. Give it as a number between 0 and 1."
        yield 100 * right, 100 * within, why
    if 0 < right < 1:
        why = "Might that be for the opposite outcome? Check the tail and the parameters' order."
        yield 1 - right, within, why
    if not is_count and abs(right) + within < 700:  # beyond which exp overflows
        why = "Might you have left out a step? Give the natural logarithm."
        yield math.exp(right) * math.cosh(within), math.exp(right) * math.sinh(within), why
    if not is_count and right > within:
        low, high = math.log(right - within), math.log(right + within)
        why = "Might that be a logarithm? Give the number itself."
        yield (low + high) / 2, (high - low) / 2, why
