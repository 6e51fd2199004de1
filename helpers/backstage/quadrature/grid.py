"""Lay a grid over mu and sigma that follows the posterior's curved ridge.

Each row has one sigma and its own stretch of mu. Conjugacy takes care of k.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import special

from helpers.backstage.quadrature.condense import condense
from helpers.backstage.quadrature.conjugate import TruncatedGamma
from helpers.bakery.priors import Priors

DEPTH = 28  # the grid ends where the density is exp(-DEPTH) times its peak
PROBES = 12  # steps across an interval while searching
LOG_ROOT_2PI = np.log(2 * np.pi) / 2


class Joint:
    """Prior times likelihood, split into a factor free of k and a Gamma kernel in k."""

    def __init__(self, weights: NDArray, priors: Priors) -> None:
        self.priors = priors
        self.n, self.mean, self.sd = weights.size, weights.mean(), weights.std()
        self.stand_ins, self.counts = condense(weights)

    def split(self, mu: NDArray, sigma: NDArray) -> tuple[NDArray, TruncatedGamma]:
        priors = self.priors
        z = (self.stand_ins - mu[..., np.newaxis]) / sigma[..., np.newaxis]
        rate = np.maximum(-special.log_ndtr(z) @ self.counts, 1e-100)
        squares = (self.sd**2 + (self.mean - mu) ** 2) / sigma**2
        log_factor = (
            _log_normal(((mu - priors.mu_mean) / priors.mu_sd) ** 2, priors.mu_sd)
            + _log_normal((sigma / priors.sigma_scale) ** 2, priors.sigma_scale)
            + np.log(2)  # a half-normal is twice as tall as a normal
            + self.n * _log_normal(squares, sigma)
            + rate  # the exponent of Phi is k - 1, and this is the -1
        )
        return log_factor, TruncatedGamma(self.n, rate, priors.k_min, priors.k_max)

    def at_best_k(self, mu: NDArray, sigma: NDArray) -> NDArray:
        """The log density at the likeliest k: cheap, and good enough to search with."""
        log_factor, k = self.split(mu, sigma)
        return log_factor + k.log_kernel(k.mode())[..., 0]


def _log_normal(z_squared: NDArray, sd: NDArray | float) -> NDArray:
    return -z_squared / 2 - np.log(sd) - LOG_ROOT_2PI


@dataclass(frozen=True)
class Grid:
    mu: NDArray  # rows by columns
    sigma: NDArray  # rows by 1
    mu_step: NDArray  # rows by 1
    log_sigma_step: float


def lay_grid(joint: Joint, fineness: int = 1) -> Grid:
    """Find the ridge, and cover it with steps small enough to integrate over."""

    def find_mu(sigma: NDArray) -> tuple[NDArray, NDArray, NDArray]:
        return _zoom(
            lambda mu: joint.at_best_k(mu, sigma[:, np.newaxis]),
            joint.mean - 2.5 * np.maximum(sigma, joint.sd),
            joint.mean + 1.5 * np.maximum(sigma, joint.sd),
        )

    def log_row_mass(log_sigma: NDArray) -> NDArray:
        low, high, peak = find_mu(np.exp(log_sigma))
        return peak + np.log(high - low) + log_sigma

    guess = np.log(joint.sd) + np.array([-0.3, 0.7]) + np.array([-5, 5]) / np.sqrt(joint.n)
    bottom, top, _ = _zoom(log_row_mass, *guess)

    # A wide prior on k gives the ridge a steep side and a long one, so it needs more steps.
    fewest = 40 if joint.priors.k_min >= 0.5 and joint.priors.k_max <= 15 else 120
    # Given k, the data fix log sigma and the log of k's rate to about 1 / sqrt(n).
    # A bound on k cuts the ridge off that sharply, so the steps must be that small.
    rows = fineness * max(fewest, int(1.5 * (top - bottom) * np.sqrt(joint.n)))
    log_sigma, log_sigma_step = np.linspace(bottom, top, rows, retstep=True)
    sigma = np.exp(log_sigma)[:, np.newaxis]
    low, high, peak = find_mu(sigma[:, 0])
    rates = joint.split(np.stack([low, high], axis=1), sigma)[1].rate
    k_spans = np.ptp(np.log(rates), axis=1)[peak > peak.max() - DEPTH / 2]
    columns = fineness * int(np.clip(0.8 * k_spans.max() * np.sqrt(joint.n), fewest, 400))
    mu = np.linspace(low, high, columns, axis=1)
    return Grid(mu, sigma, mu[:, 1:2] - mu[:, :1], float(log_sigma_step))


def _zoom(
    log_density: Callable[[NDArray], NDArray], low: NDArray, high: NDArray
) -> tuple[NDArray, NDArray, NDArray]:
    """Widen or narrow each interval until it just holds a hump. Return it, and the peak."""
    done = np.zeros(np.shape(low), dtype=bool)
    for _ in range(100):
        values = log_density(np.linspace(low, high, PROBES + 1, axis=-1))
        peak = values.max(axis=-1)
        inside = values >= peak[..., np.newaxis] - DEPTH
        first, last = inside.argmax(axis=-1), PROBES - inside[..., ::-1].argmax(axis=-1)
        step = (high - low) / PROBES * ~done
        # While the peak lies beyond one end, only widen: a narrow interval would creep to it.
        trim = step * np.isin(values.argmax(axis=-1), [0, PROBES], invert=True)
        low = low + np.where(first == 0, -step * PROBES / 2, trim * (first - 1))
        high = high + np.where(last == PROBES, step * PROBES / 2, trim * (last + 1 - PROBES))
        done |= (first > 0) & (last < PROBES) & (last - first >= PROBES / 3)
        if done.all():
            return low, high, peak
    raise ValueError("Could not locate the posterior. Are the priors on the scale of the weights?")
