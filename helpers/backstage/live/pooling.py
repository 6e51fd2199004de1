"""The inspector's round: each bakery's estimate and the error of all, at every pooling."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from numpy.typing import ArrayLike, NDArray

from helpers import plots, style
from helpers.backstage.live.figure import LiveFigure, rounded

SHARES = np.linspace(0, 1, 51)


def pooling(loaves: ArrayLike, true_means: ArrayLike) -> LiveFigure:
    """Move each bakery's mean a share of the way to the mean of all the loaves."""
    loaves, truth = np.asarray(loaves, dtype=float), np.asarray(true_means, dtype=float)
    if loaves.ndim != 2 or truth.shape != loaves.shape[:1]:
        raise ValueError(
            "Expected a row of loaves and one true mean for each bakery, "
            f"not shapes {loaves.shape} and {truth.shape}."
        )
    own = loaves.mean(axis=1)
    estimates = own + SHARES[:, np.newaxis] * (own.mean() - own)
    errors = np.sqrt(np.mean((estimates - truth) ** 2, axis=1))
    data = {
        "shares": rounded(100 * SHARES, 0),
        "estimates": rounded(estimates, 1),
        "errors": rounded(errors, 3),
        "lightest": int(own.argmin()),
        "truth": rounded(truth, 1),
    }
    description = "Each bakery's estimate beside its true mean, and the error at each pooling"
    return LiveFigure("pooling", data, _still(estimates, errors, truth), description)


def _still(estimates: NDArray, errors: NDArray, truth: NDArray) -> Figure:
    half, bakeries = SHARES.size // 2, np.arange(1, truth.size + 1)
    own, pooled = estimates[0], estimates[half]
    still = Figure(figsize=(style.WIDTH, 3.8))
    left, right = still.subplots(1, 2, width_ratios=[3, 2])
    left.axvline(own.mean(), color=style.PRIOR, linewidth=1)
    left.hlines(bakeries, own, pooled, color=style.PRIOR, linewidth=1)
    left.plot(own, bakeries, "o", color=style.DATA, markerfacecolor="white", label="own mean")
    left.plot(pooled, bakeries, "o", color=style.POSTERIOR, label="50% pooled")
    left.plot(truth, bakeries, "|", color=style.TRUTH, markersize=11, mew=2, label="truth")
    left.set(
        xlabel="mean weight (g)", ylabel="bakery", yticks=bakeries, ylim=(truth.size + 0.6, 0.4)
    )
    right.plot(SHARES, errors, color=style.INK)
    right.plot(SHARES[half], errors[half], "o", color=style.POSTERIOR)
    right.set(xlabel="pooling", ylabel="typical error (g)", ylim=(0, None))
    right.xaxis.set_major_formatter(PercentFormatter(1))
    plots.legend(still)
    return still
