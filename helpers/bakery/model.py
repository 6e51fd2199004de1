"""The heaviest of k loaves, as a PyMC distribution."""

from typing import Any

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from numpy.typing import NDArray
from pymc.distributions.dist_math import check_parameters

from helpers.bakery.loaves import simulate

Tensor = Any  # a PyTensor expression, or a number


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
