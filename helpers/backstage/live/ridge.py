"""Cross the bakery's ridge: a random walk beside two runs of NUTS."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from numpy.typing import ArrayLike, NDArray
from scipy import special

from helpers import bakery, style
from helpers.backstage.live.figure import LiveFigure, effective_draws, rounded

Trace = Any  # what pm.sample returns
ESS_EVERY, TUNING_STEPS, ACCEPTANCE, HOPS = 10, 500, 0.3, 30


def ridge(weights: ArrayLike, idata: Trace, straightened: Trace) -> LiveFigure:
    """Three samplers on the posterior of `weights` under the published priors.

    Each panel replays one chain. The effective draws are those of k, in all the chains.
    """
    weights = np.asarray(weights, dtype=float)
    exact = bakery.exact_posterior(weights).draws(1000, rng=6)
    chains, draws = idata.posterior["k"].shape
    runs = {
        "random walk": random_walk(weights, exact, chains, draws),
        "NUTS": idata.posterior,
        "NUTS, straightened": straightened.posterior,
    }
    samplers = [
        {
            "name": name,
            "mu": rounded(run["mu"][0], 1),
            "k": rounded(run["k"][0], 2),
            "chains": len(run["k"]),
            "ess": effective_draws(np.asarray(run["k"]), ESS_EVERY),
        }
        for name, run in runs.items()
    ]
    data = {
        "samplers": samplers,
        "ridge": {"mu": rounded(exact.mu, 1), "k": rounded(exact.k, 2)},
        "essEvery": ESS_EVERY,
        "hops": HOPS,
    }
    description = "Three samplers on the curved ridge of k against μ, with their effective draws"
    return LiveFigure("ridge", data, _still(samplers, exact), description)


def random_walk(
    weights: NDArray, exact: pd.DataFrame, chains: int, draws: int
) -> dict[str, NDArray]:
    """Metropolis at its best: it starts on the ridge, and its steps are scaled and tuned."""
    rng, names = np.random.default_rng(6), ["mu", "sigma", "k"]
    here, step = exact[names].to_numpy()[:chains], exact[names].std().to_numpy() / 5
    height, places = log_posterior(here, weights), []
    for i in range(TUNING_STEPS + draws):
        proposal = rng.normal(here, step)
        proposed = log_posterior(proposal, weights)
        accepted = np.log(rng.random(chains)) < proposed - height
        here = np.where(accepted[:, np.newaxis], proposal, here)
        height = np.where(accepted, proposed, height)
        if i < TUNING_STEPS:
            step = step * np.exp((accepted.mean() - ACCEPTANCE) / 20)
        else:
            places.append(here)
    return dict(zip(names, np.transpose(places), strict=True))


def log_posterior(points: NDArray, weights: NDArray) -> NDArray:
    priors = bakery.Priors()
    mu, sigma, k = points.T[..., np.newaxis]
    z = (weights - mu) / sigma
    likelihood = np.log(np.abs(k / sigma)) - z**2 / 2 + (k - 1) * special.log_ndtr(z)
    prior = -(((mu - priors.mu_mean) / priors.mu_sd) ** 2 + (sigma / priors.sigma_scale) ** 2) / 2
    allowed = (sigma > 0) & (k > priors.k_min) & (k < priors.k_max)
    return np.where(allowed, prior + likelihood.sum(axis=1, keepdims=True), -np.inf).ravel()


def _still(samplers: list[dict[str, Any]], exact: pd.DataFrame) -> Figure:
    still = Figure(figsize=(style.WIDTH, 3.2))
    axes = still.subplots(1, 3, sharex=True, sharey=True)
    for ax, sampler in zip(axes, samplers, strict=True):
        ax.plot(exact.mu, exact.k, ".", color=style.PRIOR, alpha=0.2, markeredgewidth=0)
        mu, k = sampler["mu"][:HOPS], sampler["k"][:HOPS]
        ax.plot(mu, k, ".-", color=style.POSTERIOR, linewidth=0.7)
        ax.set(title=f"{sampler['name']}\nESS {sampler['ess'][-1]:,}", xlabel="μ (g)")
    axes[0].set(ylabel="loaves lifted, k")
    return still
