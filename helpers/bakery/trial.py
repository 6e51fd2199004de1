"""Put the baker on trial, and the model too."""

from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special, stats

from helpers import checks
from helpers.backstage.quadrature.exact import ExactPosterior, exact_posterior
from helpers.backstage.seeds import Seed
from helpers.bakery.loaves import simulate
from helpers.bakery.priors import Priors

HONEST = Priors(mu_mean=1000, k_min=1, k_max=1)
GUILTY = Priors(mu_mean=950, k_min=2, k_max=15)


def log_evidence_for_whole_k(weights: ArrayLike, priors: Priors) -> float:
    """The log evidence when k is equally likely to be each whole number that `priors` allow."""
    posterior = exact_posterior(weights, priors)
    if priors.k_is_fixed:
        return posterior.log_evidence
    whole = np.arange(np.ceil(priors.k_min), np.floor(priors.k_max) + 1)
    if whole.size == 0:
        raise ValueError(f"No whole number lies between k = {priors.k_min} and {priors.k_max}.")
    # Bayes' rule backwards: p(weights | k) = p(weights) * p(k | weights) / p(k).
    ratios = posterior.density("k", whole) * (priors.k_max - priors.k_min)
    if ratios.max() > 1e-4:
        return posterior.log_evidence + float(np.log(ratios.mean()))
    # Every whole k is far out in the tails, beyond the grid, so solve for each afresh.
    each = [log_evidence_for_whole_k(weights, replace(priors, k_min=k, k_max=k)) for k in whole]
    return float(special.logsumexp(each) - np.log(whole.size))


def bayes_factor(weights: ArrayLike, guilty: Priors = GUILTY, honest: Priors = HONEST) -> float:
    """How many times better guilt predicted these weights than honesty did.

    A real baker lifts whole loaves, so a range of k here means its whole numbers.
    """
    return ratio(
        log_evidence_for_whole_k(weights, guilty), log_evidence_for_whole_k(weights, honest)
    )


def ratio(log_for: float, log_against: float) -> float:
    """The ratio of two evidences, from their logs. Overwhelming evidence gives inf."""
    with np.errstate(over="ignore"):
        return float(np.exp(log_for - log_against))


def check_fit(
    posterior: ExactPosterior, *, rng: Seed = None, replications: int | None = None
) -> checks.Check:
    """Posterior predictive checks of the weights' mean, sd, skewness and kurtosis."""
    rng, n = np.random.default_rng(rng), posterior.weights.size

    def replicate(parameters: NDArray) -> NDArray:
        mu, sigma, k = parameters.T[..., np.newaxis]
        return simulate(mu, sigma, k, (len(parameters), n), rng)

    statistics = {
        "mean": partial(np.mean, axis=-1),
        "sd": partial(np.std, axis=-1),
        "skewness": partial(stats.skew, axis=-1),
        "kurtosis": partial(stats.kurtosis, axis=-1),
    }
    draws = posterior.draws(replications or checks.replications_for(n), rng).to_numpy()
    return checks.predictive_check(posterior.weights, replicate, draws, statistics)
