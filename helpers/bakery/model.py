"""The bakery in PyMC: the heaviest-of-k distribution, and NUTS on a straightened posterior."""

from dataclasses import astuple
from functools import cache
from typing import Any

import numpy as np
import pymc as pm
import pytensor
import pytensor.tensor as pt
import xarray as xr
from numpy.typing import ArrayLike, NDArray
from pymc.distributions.dist_math import check_parameters

from helpers import mcmc
from helpers.backstage import compiling
from helpers.backstage.quadrature.condense import condense
from helpers.bakery.loaves import simulate
from helpers.bakery.priors import PUBLISHED, Priors, check_weights

Tensor = Any  # a PyTensor expression, or a number

TUNING_STEPS = 300
FEW_LOAVES = 25  # below this the posterior is far from normal, and NUTS needs shorter steps


def log_cdf(z: Tensor) -> Tensor:
    """log Phi(z), accurate in both tails."""
    distance = pt.switch(z < 0, -z, z) / np.sqrt(2)
    # erfcx(d) is erfc(d) * exp(d**2), which does not underflow.
    log_tail = pt.log(pt.erfcx(distance) / 2) - distance**2
    return pt.switch(z < 0, log_tail, pt.log1p(-pt.exp(log_tail)))


def logp(x: Tensor, mu: Tensor, sigma: Tensor, k: Tensor) -> Tensor:
    """The log density of the heaviest of k loaves."""
    z = (x - mu) / sigma
    log_pdf = -(z**2) / 2 - np.log(2 * np.pi) / 2
    return pt.log(k / sigma) + log_pdf + (k - 1) * log_cdf(z)


def HeaviestOf(name: str, mu: Tensor, sigma: Tensor, k: Tensor, **options: Any) -> Tensor:
    """A PyMC variable that is the heaviest of k draws from Normal(mu, sigma)."""
    parameters = [pt.as_tensor(value).astype("float64") for value in (mu, sigma, k)]
    return pm.CustomDist(name, *parameters, logp=_checked_logp, random=_random, **options)


def _checked_logp(x: Tensor, mu: Tensor, sigma: Tensor, k: Tensor) -> Tensor:
    return check_parameters(logp(x, mu, sigma, k), sigma > 0, k > 0, msg="sigma > 0, k > 0")


def _random(mu: NDArray, sigma: NDArray, k: NDArray, rng: Any, size: tuple | None) -> NDArray:
    return simulate(mu, sigma, k, np.broadcast(mu, sigma, k).shape if size is None else size, rng)


def _parameters(point: Tensor, settings: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Turn the three coordinates that NUTS explores into mu, sigma and k.

    The data pin down the centre and the spread of the loaves handed over, whatever k is.
    So we sample those two, scaled by their standard errors, and solve for mu and sigma.
    """
    mean, sd, root_n, *_, k_min, k_max = (settings[i] for i in range(8))
    centre = mean + point[0] * sd / root_n
    spread = sd * pt.exp(point[1] / (np.sqrt(2) * root_n))
    # log k lies a share Phi(point[2]) of the way between its bounds.
    k = k_min * (k_max / k_min) ** (pt.erfc(-point[2] / np.sqrt(2)) / 2)
    # centre ± spread are the 16% and 84% quantiles, mu + sigma * Phi^-1(p ** (1 / k)).
    low, high = (-np.sqrt(2) * pt.erfcinv(2 * p ** (1 / k)) for p in (0.16, 0.84))
    sigma = 2 * spread / (high - low)
    return centre - sigma * (low + high) / 2, sigma, k


def straightened_model() -> pm.Model:
    """The same posterior in other coordinates. Data and priors are set before each run."""
    with pm.Model() as model:
        stand_ins = pm.Data("stand_ins", np.array([0.0, 2.0]))
        counts = pm.Data("counts", np.ones(2))
        # The weights' mean, sd and root of n, then the five fields of Priors.
        settings = pm.Data("settings", np.ones(8), shape=(8,))[:, None]
        point = pm.Flat("point", shape=3)[:, None]  # rows of length 1 compile faster than scalars

        mu, sigma, k = _parameters(point, settings)
        mu_mean, mu_sd, sigma_scale = settings[3], settings[4], settings[5]
        log_prior = -(((mu - mu_mean) / mu_sd) ** 2 + (sigma / sigma_scale) ** 2) / 2
        log_jacobian = pt.log(sigma * k) - point[2] ** 2 / 2
        log_likelihood = (counts * logp(stand_ins, mu, sigma, k)).sum()
        pm.Potential("log_posterior", (log_prior + log_jacobian).sum() + log_likelihood)
    return model


@cache
def _sampler(target_accept: float) -> mcmc.Sampler:
    return mcmc.Sampler(straightened_model(), target_accept)


def sample_posterior(
    weights: ArrayLike,
    priors: Priors = PUBLISHED,
    *,
    draws: int = 1000,
    chains: int = 4,
    seed: int | None = None,
) -> mcmc.Trace:
    """Draw mu, sigma and k by NUTS. Warns if the chains have not converged."""
    weights = check_weights(weights, priors)
    stand_ins, counts = condense(weights)
    settings = np.array([weights.mean(), weights.std(), np.sqrt(weights.size), *astuple(priors)])
    data = {"stand_ins": stand_ins, "counts": counts, "settings": settings}
    sampler = _sampler(0.95 if weights.size < FEW_LOAVES else 0.75)
    idata = sampler.run(draws, TUNING_STEPS, chains, seed, data)

    posterior, points = idata.posterior, pt.dtensor3()
    with compiling.skipped():
        convert = pytensor.function([points], list(_parameters(points, settings)))
    values = convert(np.moveaxis(posterior["point"].values, -1, 0))
    for name, value in zip(["mu", "sigma", "k"], values, strict=True):
        posterior[name] = xr.DataArray(value, dims=["chain", "draw"])
    del posterior["point"], posterior["point_dim_0"]

    mcmc.warn_unless_converged(idata, ["mu", "sigma"] + ([] if priors.k_is_fixed else ["k"]))
    return idata
