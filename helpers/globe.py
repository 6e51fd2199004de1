"""The globe toss: a Beta prior, a binomial likelihood, and checks on the two."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import optimize, stats

from helpers import checks, datasets
from helpers.backstage.reading.tosses import Tosses, as_tosses, one_sequence
from helpers.backstage.reading.tosses import parse_tosses as parse_tosses
from helpers.backstage.seeds import Seed

Beta = Any  # a frozen scipy.stats.beta, whose class SciPy keeps private


def count(tosses: Tosses) -> tuple[int, int]:
    """The numbers of water and of land in one sequence."""
    tosses = one_sequence(tosses)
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
    tosses, rng = one_sequence(tosses), np.random.default_rng(rng)
    if tosses.size < 2:
        raise ValueError("There is nothing to check: runs and switches need two tosses or more.")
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
