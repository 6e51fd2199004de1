"""Be the jury: years of loaves from bakers whose guilt is known, with the Bayes factor of each."""

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from scipy import stats

from helpers import bakery, plots, style
from helpers.backstage.live.figure import LiveFigure, rounded

CASES, ROUND, THRESHOLDS = 100, 10, [1, 10]
HONEST_BAKER, CHEAT = (1000, 36, 1), (950, 50, 4)  # mu, sigma and k
EDGES = np.arange(840, 1181, 10)


def years() -> tuple[NDArray, NDArray]:
    """Whether each baker is guilty, as half of them are, and his 365 loaves."""
    rng = np.random.default_rng(7)
    guilty = rng.permutation(CASES) % 2 == 1
    loaves = [bakery.simulate(*CHEAT if cheat else HONEST_BAKER, 365, rng) for cheat in guilty]
    return guilty, np.array(loaves)


def jury() -> LiveFigure:
    """Vote on ten bakers, and compare your errors with those of the fair Bayes factor."""
    cases = []
    for guilty, loaves in zip(*years(), strict=True):
        factor = bakery.bayes_factor(loaves)
        normal = stats.norm.cdf(EDGES, loaves.mean(), loaves.std())
        cases.append(
            {
                "guilty": bool(guilty),
                "counts": np.histogram(loaves, EDGES)[0].tolist(),
                "normal": rounded(loaves.size * np.diff(normal), 2),
                "mean": round(loaves.mean()),
                "sd": round(loaves.std()),
                "skewness": round(float(stats.skew(loaves)), 2),
                "factor": float(f"{factor:.3g}"),
                "convicts": [factor > threshold for threshold in THRESHOLDS],
            }
        )
    data = {"cases": cases, "edges": EDGES.tolist(), "round": ROUND, "thresholds": THRESHOLDS}
    description = "A year of loaves as a histogram, under the normal curve of equal mean and sd"
    return LiveFigure("jury", data, _still(cases), description)


def _still(cases: list[dict]) -> Figure:
    honest, cheats = ([case for case in cases if case["guilty"] == it] for it in (False, True))
    shown = [honest[0], cheats[0], cheats[1], honest[1]]
    still = Figure(figsize=(style.WIDTH, 4.4))
    axes = still.subplots(2, 2, sharex=True, sharey=True)
    middles, answers = (EDGES[:-1] + EDGES[1:]) / 2, []
    for ax, letter, case in zip(axes.flat, "ABCD", shown, strict=True):
        ax.bar(middles, case["counts"], 9, color=style.DATA, linewidth=0, label="a year of loaves")
        ax.plot(middles, case["normal"], color=style.INK, linewidth=1.2, label="matching normal")
        ax.set(title=f"Baker {letter}", xlabel=plots.WEIGHT_LABEL, ylabel="loaves")
        ax.label_outer()
        truth = "guilty" if case["guilty"] else "honest"
        answers.append(f"{letter} {truth} ({case['factor']:g})")
    # Upside down, as in a puzzle book, so that the reader can vote first.
    still.supxlabel("Truth (Bayes factor): " + ", ".join(answers), fontsize=9, rotation=180)
    plots.legend(still)
    return still
