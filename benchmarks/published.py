"""The baseline: the bakery model as Think Bayes fits it, with pm.sample's defaults."""

from typing import Any

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from numpy.typing import NDArray


def _logp(x: Any, mu: Any, sigma: Any, k: Any) -> Any:
    z = (x - mu) / sigma
    log_cdf = pt.log(pt.erfc(-z / np.sqrt(2)) / 2)
    return pt.log(k / sigma) - (z**2 + np.log(2 * np.pi)) / 2 + (k - 1) * log_cdf


def sample_posterior(weights: NDArray, *, seed: int, **options: Any) -> Any:
    with pm.Model():
        mu, sigma = pm.Normal("mu", 950, 30), pm.HalfNormal("sigma", 30)
        k = pm.Uniform("k", 0.5, 15)
        pm.CustomDist("weight", mu, sigma, k, logp=_logp, observed=weights)
        # Left to itself, PyMC would use only one of two cores.
        return pm.sample(random_seed=seed, cores=2, progressbar=False, **options)
