"""Toss the real Earth: runs of tosses, and the posterior after every toss of each."""

from typing import Any

import contourpy
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from numpy.typing import NDArray
from scipy import stats

from helpers import datasets, globe, plots, style
from helpers.backstage.live.figure import LiveFigure, whole

# The runs start at even steps round one loop of tosses, which is lighter than a list for each.
RUNS, RUNS_IN_A_LOOP = 8, 3
TAILS = [0.05, 0.95]
FACING = (20, -25)  # the latitude and longitude at the middle of the still


def earth(crooked: bool = False) -> LiveFigure:
    """Toss the real Earth. With `crooked`, every latitude is equally likely until switched."""
    ways = ["crooked", "fair"] if crooked else ["fair"]
    length = 2000 if crooked else 1000  # a bias of 0.04 takes many tosses to show
    size = RUNS_IN_A_LOOP * length
    loops = {way: globe.toss_earth(size, rng=1, by_area=way == "fair") for way in ways}
    ocean = datasets.earth()
    area = np.cos(np.radians(np.arange(89.5, -90, -1)))
    truth = float(np.average(ocean.mean(axis=1), weights=area))
    shapes: dict[tuple[int, int], int] = {}
    data = {
        "ways": {way: _runs(loop, length, shapes) for way, loop in loops.items()},
        "shapes": [_shape(a, b) for a, b in shapes],
        "land": _coasts(ocean),
        "truth": round(truth, 3),
    }
    shown = loops[ways[0]][: length if crooked else 100]
    description = "A globe with the tosses marked, beside the posterior for the share of water"
    return LiveFigure("earth", data, _still(shown, ocean, truth), description)


def _runs(loop: pd.DataFrame, length: int, shapes: dict[tuple[int, int], int]) -> dict[str, Any]:
    """The tosses, and for each run the interval and the curve's shape after 0, 1, 2... of them."""
    runs = []
    for start in range(0, len(loop), len(loop) // RUNS):
        water = np.r_[0, np.roll(loop.water, -start)[:length].cumsum()]
        a, b = 1 + water, 1 + np.arange(length + 1) - water
        low, high = (whole(stats.beta.ppf(tail, a, b), 1000) for tail in TAILS)
        ids = [shapes.setdefault(key, len(shapes)) for key in zip(_rung(a), _rung(b), strict=True)]
        runs.append({"start": start, "low": low, "high": high, "shape": ids})
    return {
        "latitude": whole(loop.latitude),
        "longitude": whole(loop.longitude),
        "letters": "".join(np.where(loop.water, "W", "L")),
        "runs": runs,
    }


def _rung(count: NDArray) -> list[int]:
    """Betas whose parameters are this close differ in place and width, but hardly in shape."""
    return whole(1.25 ** np.rint(np.log(count) / np.log(1.25)))


def _shape(a: int, b: int) -> dict[str, list[int]]:
    """Beta(a, b)'s density in thousandths, on a scale where its interval runs from 0 to 1."""
    first, low, high, last = stats.beta.ppf([1e-4, *TAILS, 1 - 1e-4], a, b)
    theta, width = np.linspace(first, last, 33), high - low
    return {
        "ends": whole((np.array([first, last]) - low) / width, 1000),
        "heights": whole(stats.beta.pdf(theta, a, b) * width, 1000),
    }


def _coasts(ocean: NDArray) -> list[list[list[list[int]]]]:
    """The land as GeoJSON polygons, in half degrees."""
    # A border, so that the land reaches the date line and the South Pole.
    longitude = np.r_[-180, np.arange(-179.5, 180), 180]
    latitude = np.r_[-90, np.arange(-89.5, 90), 90]
    land = np.pad(1 - ocean[::-1], 1, mode="edge")
    tracer = contourpy.contour_generator(longitude, latitude, land, fill_type="OuterOffset")
    polygons = []
    for points, offsets in zip(*tracer.filled(0.5, 2), strict=True):
        outer, *holes = np.split(np.asarray(points), np.asarray(offsets)[1:-1])
        # On a sphere, a ring runs clockwise round what it holds. Half the points are enough.
        rings = [[*ring[:0:-2], ring[0]] for ring in [outer, *holes] if len(ring) > 12]
        if len(outer) > 12:
            polygons.append([whole(ring, 2) for ring in rings])
    return polygons


def _still(tosses: pd.DataFrame, ocean: NDArray, truth: float) -> Figure:
    still = Figure(figsize=(style.WIDTH, 3.1))
    left, right = still.subplots(1, 2, width_ratios=[4, 5])
    _draw_globe(left, tosses, ocean)
    water = int(tosses.water.sum())
    left.set_title(f"{water:,} W and {len(tosses) - water:,} L", loc="center")
    posterior = stats.beta(1 + water, 1 + len(tosses) - water)
    plots.beta(right, posterior, label="posterior")
    inside = np.linspace(*posterior.ppf(TAILS))
    right.fill_between(
        inside, posterior.pdf(inside), color=style.POSTERIOR, alpha=0.25, label="90% interval"
    )
    right.axvline(truth, color=style.TRUTH, linestyle="--", linewidth=1.5, label="truth")
    plots.legend(still)
    return still


def _draw_globe(ax: Axes, tosses: pd.DataFrame, ocean: NDArray) -> None:
    def seen(latitude: NDArray, longitude: NDArray) -> NDArray:
        """Right, up and towards the viewer."""
        tilt, north, east = np.radians(FACING[0]), np.radians(latitude), longitude - FACING[1]
        right, out = np.cos(north) * [np.sin(np.radians(east)), np.cos(np.radians(east))]
        up = np.cos(tilt) * np.sin(north) - np.sin(tilt) * out
        return np.array([right, up, np.sin(tilt) * np.sin(north) + np.cos(tilt) * out])

    x, y, near = seen(*np.meshgrid(np.linspace(90, -90, 180), np.linspace(-180, 180, 360)))
    colors = LinearSegmentedColormap.from_list("earth", ["#EBD9B4", "#CFE4F0"])
    ax.pcolormesh(x, y, np.ma.masked_where(near < 0, ocean.T), cmap=colors, shading="gouraud")
    x, y, near = seen(tosses.latitude.to_numpy(), tosses.longitude.to_numpy())
    color = np.where(tosses.water, style.POSTERIOR, style.DATA)[near > 0]
    ax.scatter(x[near > 0], y[near > 0], c=color, s=16 if len(tosses) < 500 else 5, linewidths=0)
    ax.set(xlim=(-1.02, 1.02), ylim=(-1.02, 1.02), aspect="equal")
    ax.set_axis_off()
