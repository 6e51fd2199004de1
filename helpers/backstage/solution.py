"""What a solution notebook runs: it draws the givens, and states the answer and its marking."""

import json
import math
import zlib
from collections.abc import Callable
from typing import Any

import numpy as np

from helpers.backstage.givens import Givens, as_numbers
from helpers.backstage.judging import judge
from helpers.backstage.variants import Data, Numbers

Draw = Callable[[np.random.Generator], Data]


class Disagreement(AssertionError):
    """A second method did not reach the solution's answer."""


class _Perhaps(float):
    pass


class Solution(Givens):
    """An exercise as its author writes it. What they state here is added to `variant`."""

    def __init__(self, name: str, variant: Data) -> None:
        self._variant = variant
        super().__init__(name, variant["givens"])

    def answer(self, /, **parts: Any) -> None:
        """State the right answer."""
        self._variant["answer"] = as_numbers(parts)
        for part, value in self._variant["answer"].items():
            print(f"{part} = {value:.5g}")

    def mark(self, within: Numbers, mistakes: dict[str, Numbers]) -> "Solution":
        """State each part's tolerance, and the values that likely mistakes lead to."""
        parts = self._variant["answer"].keys()
        if within.keys() != parts or any(wrong.keys() - parts for wrong in mistakes.values()):
            raise ValueError(f"`within` needs each of {list(parts)}; mistakes may use no others.")
        self._variant["within"] = as_numbers(within)
        self._variant["mistakes"] = {why: self._changed(wrong) for why, wrong in mistakes.items()}
        return self

    def _changed(self, wrong: Numbers) -> Numbers:
        """The parts that a mistake changes. If there is none, all stay, to show that it passes."""
        values, right, within = as_numbers(wrong), self._variant["answer"], self._variant["within"]
        changed = {
            part: value
            for part, value in values.items()
            if not math.isclose(value, right[part])
            and not (isinstance(wrong[part], _Perhaps) and abs(value - right[part]) <= within[part])
        }
        return changed or values

    def confirm(self, /, **parts: Any) -> None:
        """Fail unless a second method reaches the same answer."""
        second = as_numbers(parts)
        self._variant.setdefault("second", {}).update(second)
        for part, value in second.items():
            if not judge(self._variant, part, value).right:
                right, tolerance = self._variant["answer"][part], self._variant["within"][part]
                raise Disagreement(f"{part}: {value:g} is not within {tolerance:g} of {right:g}")
        print(f"The two methods agree on {', '.join(second)}.")

    def _repr_mimebundle_(self, **_: Any) -> tuple[Data, Data]:
        # The page and the practice notebook take their check from this output's metadata.
        return {"text/plain": f"Marking for {self._name}"}, {"variant": self._variant}


def exercise(draw: Draw) -> Solution:
    """Turn a function that draws givens into an exercise, and show its worked example."""
    return Solution(draw.__name__, {"givens": draw_givens(draw, 0)})


def draw_givens(draw: Draw, number: int) -> Data:
    """One draw of the givens, as plain data. Number 0 is the worked example."""
    drawn = draw(np.random.default_rng([zlib.crc32(draw.__name__.encode()), number]))
    return json.loads(json.dumps(drawn, default=_as_list))


def monte_carlo(sd: float, draws: int) -> float:
    """Four standard errors, which a mean of draws misses once in 16,000 tries."""
    return 4 * float(sd) / math.sqrt(draws)


def perhaps(value: float) -> float:
    """A mistake's value for a part that it may move by less than the tolerance."""
    return _Perhaps(value)


def _as_list(array: Any) -> Any:
    if not hasattr(array, "tolist"):
        raise TypeError(f"A given is a number, text, list or array, not a {type(array).__name__}.")
    return array.tolist()
