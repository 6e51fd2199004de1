"""NUTS on the bakery's posterior, in coordinates that straighten its ridge.

The data pin down the centre and the spread of the loaves handed over, whatever k is. So NUTS
explores three numbers that are nearly independent, each on a scale of about 1:

    u, how many standard errors the centre is from the mean of the weights;
    v, how many standard errors the log of the spread is from the log of their sd;
    w, which puts log k a share Phi(w) of the way between its bounds.
"""

from dataclasses import asdict
from functools import cache
from types import ModuleType
from typing import NamedTuple

import numpy as np
import pymc as pm
import pytensor.tensor as pt
import xarray as xr
from numpy.typing import ArrayLike
from scipy import special

from helpers import mcmc
from helpers.backstage.inputs import check_weights
from helpers.backstage.quadrature.condense import condense
from helpers.backstage.sampler import Sampler
from helpers.bakery.model import Tensor, logp
from helpers.bakery.priors import PUBLISHED, Priors

TUNING_STEPS = 300
FEW_LOAVES = 25  # below this the posterior is far from normal, and NUTS needs shorter steps


class Known(NamedTuple):
    """The numbers that set the model's scales and priors."""

    mean: Tensor
    sd: Tensor
    error_of_mean: Tensor
    error_of_log_sd: Tensor
    mu_mean: Tensor
    mu_sd: Tensor
    sigma_scale: Tensor
    k_min: Tensor
    k_max: Tensor


def parameters(
    u: Tensor, v: Tensor, w: Tensor, known: Known, math: ModuleType
) -> tuple[Tensor, Tensor, Tensor]:
    """Turn coordinates into mu, sigma and k. `math` is `pt` in the model, `special` for draws."""
    centre = known.mean + u * known.error_of_mean
    spread = known.sd * np.e ** (v * known.error_of_log_sd)
    share = math.erfc(-w / np.sqrt(2)) / 2  # Phi(w)
    k = known.k_min * (known.k_max / known.k_min) ** share
    # centre ± spread are the 16% and 84% quantiles of the loaves handed over.
    # Their quantile at p is mu + sigma * z, where Phi(z) ** k = p.
    z_low, z_high = (-np.sqrt(2) * math.erfcinv(2 * p ** (1 / k)) for p in (0.16, 0.84))
    sigma = 2 * spread / (z_high - z_low)
    mu = centre - sigma * (z_low + z_high) / 2
    return mu, sigma, k


def log_jacobian(w: Tensor, sigma: Tensor, k: Tensor) -> Tensor:
    """The log of the volume of (mu, sigma, k) that a unit of (u, v, w) covers, less a constant.

    A density in the new coordinates is the old one times this volume. k depends on w alone,
    and sigma on v and w, so the Jacobian is triangular. Its determinant is the product of

        dk/dw, which is proportional to k * exp(-w**2 / 2);
        dsigma/dv, which is proportional to sigma;
        dmu/du, which is constant.
    """
    return pt.log(k * sigma) - w**2 / 2


def straightened_model() -> pm.Model:
    """The posterior of u, v and w. Each run fills in the pm.Data, so one compiling serves all."""
    with pm.Model() as model:
        # A few loaves, each counted many times, stand in for all the weights.
        loaves = pm.Data("loaves", np.array([0.0, 2.0]))
        counts = pm.Data("counts", np.ones(2))
        # Numba compiles one array much sooner than many separate numbers.
        size = len(Known._fields)
        known = Known(*pm.Data("known", np.ones(size), shape=(size,)))
        u, v, w = pm.Flat("uvw", shape=3)

        mu, sigma, k = parameters(u, v, w, known, pt)
        log_prior_mu = -(((mu - known.mu_mean) / known.mu_sd) ** 2) / 2
        log_prior_sigma = -((sigma / known.sigma_scale) ** 2) / 2  # and k's prior is flat
        log_likelihood = pt.sum(counts * logp(loaves, mu, sigma, k))
        log_posterior = log_prior_mu + log_prior_sigma + log_likelihood
        pm.Potential("log_density", log_posterior + log_jacobian(w, sigma, k))
    return model


@cache
def _sampler() -> Sampler:
    return Sampler(straightened_model())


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
    loaves, counts = condense(weights)
    known = Known(
        mean=weights.mean(),
        sd=weights.std(),
        error_of_mean=weights.std() / np.sqrt(weights.size),
        error_of_log_sd=1 / np.sqrt(2 * weights.size),
        **asdict(priors),
    )
    data = {"loaves": loaves, "counts": counts, "known": np.array(known)}
    accept = 0.95 if weights.size < FEW_LOAVES else 0.7
    idata = _sampler().run(
        data, draws=draws, tune=TUNING_STEPS, chains=chains, target_accept=accept, seed=seed
    )

    posterior = idata.posterior
    u, v, w = np.unstack(posterior["uvw"].values, axis=-1)
    mu, sigma, k = parameters(u, v, w, known, special)
    del posterior["uvw"], posterior["uvw_dim_0"]
    for name, value in {"mu": mu, "sigma": sigma, "k": k}.items():
        posterior[name] = xr.DataArray(value, dims=["chain", "draw"])

    free = ["mu", "sigma"] if priors.k_is_fixed else ["mu", "sigma", "k"]
    mcmc.warn_unless_converged(idata, free, repair="Use exact_posterior, which needs no sampler.")
    return idata
