"""The globe toss: a Beta prior, a binomial likelihood, and checks on the two."""

import re
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import optimize, stats

from helpers import checks, datasets
from helpers.backstage.seeds import Seed

MAX_CHARACTERS = 10_000_000

Tosses = str | ArrayLike
Beta = Any  # a frozen scipy.stats.beta, whose class SciPy keeps private


def parse_tosses(text: str) -> NDArray[np.bool_]:
    """Turn text such as "WLW" or "w, l, w" into an array, True for water."""
    if not isinstance(text, str):
        raise TypeError(f'Tosses must be text such as "WLW", not {type(text).__name__}.')
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"The tosses are longer than the limit of {MAX_CHARACTERS:,} characters.")
    if unknown := re.search(r"[^WLwl,;\s]", text):
        toss = len(parse_tosses(text[: unknown.start()])) + 1
        raise ValueError(
            f"Unknown letter {unknown.group()!r} at position {unknown.start() + 1} "
            f"(toss {toss}). Write W for water and L for land."
        )
    letters = np.frombuffer(text.upper().encode(), dtype="S1")
    return letters[(letters == b"W") | (letters == b"L")] == b"W"


def as_tosses(tosses: Tosses) -> NDArray[np.bool_]:
    """Accept text, booleans, or zeros and ones."""
    if isinstance(tosses, str):
        return parse_tosses(tosses)
    values = np.asarray(tosses)
    if values.ndim == 0:
        raise ValueError(f"Expected a sequence of tosses, not the single value {tosses!r}.")
    if values.dtype != bool and (bad := np.flatnonzero(~np.isin(values, [0, 1]))).size:
        raise ValueError(
            f"Toss {bad[0] + 1} is {values.flat[bad[0]]}. Give True or 1 for water and "
            'False or 0 for land, or one string such as "WLW".'
        )
    return values.astype(bool, copy=False)


def count(tosses: Tosses) -> tuple[int, int]:
    """The numbers of water and of land in one sequence."""
    tosses = as_tosses(tosses)
    if tosses.ndim != 1:
        raise ValueError(f"Expected one sequence of tosses, not an array of shape {tosses.shape}.")
    water = int(tosses.sum())
    return water, tosses.size - water


def _require_positive(**values: float) -> None:
    for name, value in values.items():
        if not 0 < value < np.inf:
            raise ValueError(f"The prior's {name} must be positive and finite, not {value}.")


def update(tosses: Tosses, a: float = 1, b: float = 1) -> Beta:
    """The posterior after `tosses`, from a Beta(a, b) prior."""
    _require_positive(a=a, b=b)
    water, land = count(tosses)
    return stats.beta(a + water, b + land)


def shortest_interval(posterior: Beta, mass: float) -> tuple[float, float]:
    """The shortest interval that holds `mass` of the posterior."""
    if not 0 < mass < 1:
        raise ValueError(f"mass must lie between 0 and 1, not {mass}.")

    def width(left_tail: float) -> float:
        return posterior.ppf(left_tail + mass) - posterior.ppf(left_tail)

    inside = optimize.minimize_scalar(width, bounds=(0, 1 - mass), options={"xatol": 1e-10}).x
    left_tail = min(inside, 0, 1 - mass, key=width)  # the density may peak at an end
    return float(posterior.ppf(left_tail)), float(posterior.ppf(left_tail + mass))


def simulate(theta: ArrayLike, n: int, rng: Seed) -> NDArray[np.bool_]:
    """A sequence of n independent tosses for each value of theta."""
    theta = np.asarray(theta)
    if not np.all((theta >= 0) & (theta <= 1)):
        raise ValueError("theta must lie between 0 and 1.")
    return np.random.default_rng(rng).random((*theta.shape, n)) < theta[..., np.newaxis]


def count_switches(tosses: Tosses) -> NDArray[np.int_]:
    """How often a toss differs from the one before, along the last axis."""
    tosses = as_tosses(tosses)
    return np.count_nonzero(tosses[..., 1:] != tosses[..., :-1], axis=-1)


def longest_run(tosses: Tosses) -> NDArray[np.int_]:
    """The most waters in a row, along the last axis."""
    tosses = as_tosses(tosses)
    position = np.arange(1, tosses.shape[-1] + 1, dtype=np.int32)
    latest_land = np.maximum.accumulate(position * ~tosses, axis=-1)
    return (position - latest_land).max(axis=-1, initial=0)


def check_fit(tosses: Tosses, a: float = 1, b: float = 1, *, rng: Seed = None) -> checks.Check:
    """Posterior predictive checks of the longest run of water and the number of switches."""
    tosses, rng = as_tosses(tosses), np.random.default_rng(rng)
    thetas = update(tosses, a, b).rvs(checks.replications_for(tosses.size), random_state=rng)
    statistics = {"longest run": longest_run, "switches": count_switches}
    return checks.predictive_check(
        tosses, lambda theta: simulate(theta, tosses.size, rng), thetas, statistics
    )


def toss_earth(n: int, rng: Seed, *, by_area: bool = True) -> pd.DataFrame:
    """The `latitude`, `longitude` and `water` of n random points on the real Earth.

    With `by_area=False` every latitude is equally likely, which favours the poles.
    """
    across, up, within_cell = np.random.default_rng(rng).random((n, 3)).T
    longitude = 360 * across - 180
    latitude = np.degrees(np.arcsin(2 * up - 1)) if by_area else 180 * up - 90
    row = np.minimum(90 - latitude, 179).astype(int)
    water = within_cell < datasets.earth()[row, (longitude + 180).astype(int)]
    return pd.DataFrame({"latitude": latitude, "longitude": longitude, "water": water})
