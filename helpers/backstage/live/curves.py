"""Curves that follow sliders. Every setting's curves are computed here, and looked up there."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from scipy import stats

from helpers import bakery, globe, plots, style
from helpers.backstage.live.figure import COLORS, LiveFigure, rounded, whole

LEVELS = 1000  # a height is sent as so many parts of the axis


@dataclass(frozen=True)
class Slider:
    label: str
    values: list[float]
    start: float


class Frame(NamedTuple):
    title: str
    curves: list[NDArray]


def _figure(
    sliders: list[Slider],
    frame: Callable[..., Frame],
    colors: dict[str, str],
    x: NDArray,
    x_label: str,
    y_label: str,
    lowest_below: float | None = None,
) -> LiveFigure:
    """`frame` takes a value for each slider, and gives a curve for each name in `colors`.

    The axis holds every curve whole, unless only their lowest points matter: then those are
    marked, and it ends at `lowest_below`.
    """
    frames = [frame(*setting) for setting in product(*(slider.values for slider in sliders))]
    top = lowest_below or 1.04 * max(curve.max() for each in frames for curve in each.curves)
    ids: dict[tuple, int] = {}  # many frames share a curve, which is sent once
    listed = [
        {
            "title": title,
            "curves": [ids.setdefault(tuple(whole(y, LEVELS / top)), len(ids)) for y in curves],
            "lowest": [int(y.argmin()) for y in curves if lowest_below],
        }
        for title, curves in frames
    ]
    data = {
        "sliders": [asdict(slider) for slider in sliders],
        "frames": listed,
        "heights": [list(heights) for heights in ids],
        "lines": [{"name": name, "color": color} for name, color in colors.items()],
        "x": rounded(x, 6),
        "top": float(top),
        "levels": LEVELS,
        "xLabel": x_label,
        "yLabel": y_label,
    }

    title, curves = frame(*(slider.start for slider in sliders))
    still = Figure()
    ax = still.subplots()
    for (name, color), y in zip(colors.items(), curves, strict=True):
        (line,) = ax.plot(x, y, color=COLORS.get(color, style.INK), label=name)
        if lowest_below:
            ax.plot(x[y.argmin()], y.min(), "o", color=line.get_color())
    ax.set(title=title, xlabel=x_label, ylabel=y_label, ylim=(0, lowest_below))
    plots.legend(still)
    return LiveFigure("curves", data, still, f"{' and '.join(colors)}: {y_label} against {x_label}")


def toss_by_toss(tosses: globe.Tosses) -> LiveFigure:
    """The posterior after each toss, under a prior that the reader sets."""
    tosses, theta = globe.as_tosses(tosses), np.linspace(0, 1, 81)
    density = cache(lambda a, b: stats.beta.pdf(theta, a, b))

    def frame(seen: int, a: int, b: int) -> Frame:
        water = int(tosses[:seen].sum())
        after = (a + water, b + seen - water)
        return Frame("Posterior: Beta({}, {})".format(*after), [density(a, b), density(*after)])

    sliders = [
        Slider("tosses seen", list(range(tosses.size + 1)), tosses.size),
        Slider("prior a", list(range(1, 11)), 1),
        Slider("prior b", list(range(1, 11)), 9),
    ]
    colors = {"prior": "prior", "posterior": "posterior"}
    return _figure(sliders, frame, colors, theta, plots.THETA_LABEL, "density")


def tilted_loss(posterior: globe.Beta) -> LiveFigure:
    """Expected loss when guessing low costs `tilt` a unit, and guessing high 1 - tilt."""
    guess = np.linspace(0, 1, 101)
    a, b = posterior.args
    # The expected overshoot, E[max(guess - theta, 0)], and likewise the undershoot.
    over = guess * posterior.cdf(guess) - posterior.mean() * stats.beta.cdf(guess, a + 1, b)
    under = over + posterior.mean() - guess

    def frame(tilt: float) -> Frame:
        title = f"Best guess: {posterior.ppf(tilt):.3f}"
        return Frame(title, [0.5 * (under + over), tilt * under + (1 - tilt) * over])

    sliders = [Slider("cost of guessing low", [step / 20 for step in range(1, 20)], 0.8)]
    colors = {"even costs": "ink", "tilted costs": "other"}
    return _figure(sliders, frame, colors, guess, "guess", "risk", lowest_below=0.3)


def heaviest_of_k(mu: float, sigma: float) -> LiveFigure:
    """The loaves handed over as k grows, against the normal of equal mean and sd."""
    x = np.linspace(mu - 3 * sigma, mu + 4.5 * sigma, 121)

    def frame(k: int) -> Frame:
        mean, sd, skewness = bakery.moments(mu, sigma, k)
        title = f"k = {k}: {mean:.0f} ± {sd:.0f} g, skewness {skewness:z.2f}"
        return Frame(title, [stats.norm.pdf(x, mean, sd), bakery.density(x, mu, sigma, k)])

    sliders = [Slider("loaves lifted, k", list(range(1, 21)), 4)]
    colors = {"matching normal": "ink", "heaviest of k": "data"}
    return _figure(sliders, frame, colors, x, plots.WEIGHT_LABEL, "density")
