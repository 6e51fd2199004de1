"""Watch Metropolis walk: one recorded walk for each step size."""

from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from scipy import special, stats

from helpers import plots, style
from helpers.backstage.live.figure import LiveFigure, effective_draws, rounded, whole

STEP_SIZES = [0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 1, 2, 5]
FIRST_SIZE, START, STEPS, BINS, ESS_EVERY = 0.3, 0.2, 2000, 25, 100


class Walks(NamedTuple):
    """Each array is step sizes × steps. `places` has one more column, for the start."""

    proposals: NDArray
    chances: NDArray
    accepted: NDArray
    places: NDArray


def metropolis(water: int, land: int) -> LiveFigure:
    """Metropolis on the globe's posterior under a flat prior, at a step size the reader sets."""
    if min(water, land) < 0:
        raise ValueError(f"Counts cannot be negative, but water is {water} and land is {land}.")
    walks, theta = _walk(water, land), np.linspace(0, 1, 201)
    density = stats.beta.pdf(theta, water + 1, land + 1)
    data = {
        "density": rounded(density, 3),
        "start": whole(START, 1000),
        "bins": BINS,
        "essEvery": ESS_EVERY,
        "first": STEP_SIZES.index(FIRST_SIZE),
        "walks": [
            {
                "size": size,
                "proposals": whole(proposals, 1000),
                "chances": whole(np.where(chances < 1, chances.clip(max=0.99), 1), 100),
                "accepted": "".join(np.where(accepted, "y", "n")),
                "ess": effective_draws(places[np.newaxis, 1:], ESS_EVERY),
            }
            for size, proposals, chances, accepted, places in zip(STEP_SIZES, *walks, strict=True)
        ],
    }
    description = "A Metropolis walk: its trace, and its histogram under the exact posterior"
    return LiveFigure("metropolis", data, _still(walks, theta, density), description)


def _walk(water: int, land: int) -> Walks:
    def log_height(theta: NDArray) -> NDArray:
        inside = special.xlogy(water, theta) + special.xlog1py(land, -theta)
        return np.where((theta > 0) & (theta < 1), inside, -np.inf)

    rng, here = np.random.default_rng(4), np.full(len(STEP_SIZES), START)
    steps = []
    for _ in range(STEPS):
        proposal = rng.normal(here, STEP_SIZES)
        chance = np.exp(np.minimum(log_height(proposal) - log_height(here), 0))
        accepted = rng.random(here.size) < chance
        here = np.where(accepted, proposal, here)
        steps.append((proposal, chance, accepted, here))
    proposals, chances, moves, places = np.moveaxis(np.array(steps), 0, -1)
    return Walks(proposals, chances, moves.astype(bool), np.insert(places, 0, START, axis=1))


def _still(walks: Walks, theta: NDArray, density: NDArray) -> Figure:
    row, shown = STEP_SIZES.index(FIRST_SIZE), 60
    places, rejected = walks.places[row], np.flatnonzero(~walks.accepted[row, :shown])
    still = Figure()
    trace, pile = still.subplots(1, 2, sharey=True, width_ratios=[5, 2])
    trace.plot(places[: shown + 1], ".-", color=style.POSTERIOR, linewidth=1, label="the walk")
    trace.plot(
        rejected + 1, walks.proposals[row, rejected], "x", color=style.TRUTH, label="rejected"
    )
    trace.set(title=f"The first {shown} steps", xlabel="step", ylabel=plots.THETA_LABEL)
    pile.hist(
        places[1:], BINS, range=(0, 1), density=True, orientation="horizontal",
        color=style.POSTERIOR, alpha=0.5,
    )  # fmt: skip
    pile.plot(density, theta, color=style.INK, linewidth=1.5, label="exact posterior")
    pile.set(title=f"All {STEPS:,}", xlabel="density", ylim=(0, 1))
    plots.legend(still)
    return still
