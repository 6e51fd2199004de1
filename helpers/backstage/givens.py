"""What an exercise is to its author and its student alike: givens out, numbers back."""

import math
from typing import Any

import numpy as np

from helpers.backstage.variants import Data, Numbers

LONGEST_PRINTED = 300


class Givens:
    """An exercise's givens are its attributes, and lists among them are arrays."""

    def __init__(self, name: str, givens: Data) -> None:
        self._name, self._givens = name, givens
        for given, value in givens.items():
            if hasattr(self, given):
                raise ValueError(f"A given cannot be called {given!r}: choose another name.")
            setattr(self, given, np.array(value) if isinstance(value, list) else value)
            shown = repr(value)
            if isinstance(value, list | str) and len(shown) > LONGEST_PRINTED:
                size = " rows of ".join(map(str, np.shape(value) or [len(value)]))
                shown = f"{shown[:50].rsplit(',', 1)[0]} ... ({size} in all)"
            print(f"{name}.{given} = {shown}")

    def __getattr__(self, missing: str) -> Any:
        if missing.startswith("_"):
            raise AttributeError(missing)
        raise AttributeError(f"{self._name} gives {', '.join(self._givens)}, not {missing}.")


def as_numbers(parts: Data) -> Numbers:
    """The parts that have been filled in, each as one finite float."""
    numbers = {}
    for part, value in parts.items():
        if value is ... or value is None:
            continue
        try:
            numbers[part] = float(np.asarray(value).item())
        except (TypeError, ValueError):
            raise ValueError(f"{part} must be one number, not {value!r:.60}") from None
        if not math.isfinite(numbers[part]):
            raise ValueError(f"{part} must be a finite number, not {numbers[part]}")
    return numbers
