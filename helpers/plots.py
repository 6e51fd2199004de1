"""The kinds of figure that both chapters draw."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike, NDArray

from helpers import style
from helpers.checks import Check
from helpers.globe import Beta

THETA_LABEL = "share of water, θ"
WEIGHT_LABEL = "weight (g)"


def beta(ax: Axes, distribution: Beta, color: str = style.POSTERIOR, **line: Any) -> None:
    """The density of a distribution of theta, however narrow it is."""
    bulk = np.linspace(distribution.ppf(1e-5), distribution.isf(1e-5), 200)
    theta = np.union1d(np.linspace(0, 1, 301), bulk)
    ax.plot(theta, distribution.pdf(theta), color=color, **line)
    ax.set(xlim=(0, 1), xlabel=THETA_LABEL, ylabel="density")
    ax.set_ylim(bottom=0, auto=None)


def legend(fig: Figure, columns: int = 3) -> None:
    """One legend for the whole figure, above the data and never on it."""
    entries: dict[str, Any] = {}
    for ax in fig.axes:
        handles, labels = ax.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
    where: Any = "outside upper center"  # missing from older matplotlib's type hints
    fig.legend(entries.values(), entries, loc=where, ncols=columns)


def check(result: Check, *names: str) -> None:
    """A panel for each statistic: its replicated values, and the observed one."""
    names = names or tuple(result.observed.index)
    rows = (len(names) + 1) // 2
    size = (style.WIDTH, 0.8 + 2.1 * rows)
    fig, axes = plt.subplots(rows, min(len(names), 2), figsize=size, squeeze=False)
    for ax, name in zip(axes.flat, names, strict=False):
        values = result.replicated[name]
        is_count = values.dtype.kind == "i" and np.ptp(values) < 400
        sns.histplot(
            x=values, ax=ax, discrete=is_count, bins=30, stat="probability", linewidth=0,
            shrink=0.85 if is_count and np.ptp(values) < 40 else 1,
            color=style.POSTERIOR, label="replicated",
        )  # fmt: skip
        ax.axvline(result.observed[name], color=style.DATA, linewidth=3, label="observed")
        ax.xaxis.set_major_locator(MaxNLocator(5 if len(names) == 1 else 4, integer=is_count))
        ax.set(xlabel=name, ylabel="probability")
    legend(fig)


def ecdf_overlay(
    ax: Axes, observed: ArrayLike, replications: NDArray, color: str = style.POSTERIOR
) -> None:
    """The data's empirical CDF over that of each row of `replications`."""
    for replication in replications:
        ax.ecdf(replication, color=color, linewidth=0.6, alpha=0.35)
    ax.plot([], [], color=color, linewidth=1, label="simulated")
    ax.ecdf(observed, color=style.DATA, label="observed")
    ax.set(xlabel=WEIGHT_LABEL, ylabel="share at or below")
