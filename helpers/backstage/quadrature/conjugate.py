"""Given mu and sigma, k has a truncated Gamma posterior: k**n * exp(-rate * k).

Incomplete gamma functions underflow when the data press against a bound on k, so we
integrate numerically, in logs, over just the stretch of k that carries any mass.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

DEPTH = 18  # ignore values of k less than exp(-DEPTH) times as likely as the best
NODES, NODE_WEIGHTS = np.polynomial.legendre.leggauss(24)


@dataclass(frozen=True)
class TruncatedGamma:
    """One distribution on [low, high] for each entry of `rate`; a point mass if low == high."""

    n: int
    rate: NDArray
    low: float
    high: float

    def log_kernel(self, k: NDArray) -> NDArray:
        """The unnormalised log density. The last axis of k runs over values for one rate."""
        return self.n * np.log(k) - self.rate[..., np.newaxis] * k

    def mode(self) -> NDArray:
        return np.clip(self.n / self.rate, self.low, self.high)[..., np.newaxis]

    def window(self) -> tuple[NDArray, NDArray]:
        """Bounds outside which the kernel is more than DEPTH below its peak."""
        mode = self.mode()
        slope = np.abs(self.n - self.rate[..., np.newaxis] * mode)
        # At mode * (1 + d) the kernel has fallen by at least slope * |d| + n * d**2 / 2
        # on the left, and slope * d + n * d**2 / (2 + 2 * d) on the right.
        left = 2 * DEPTH / (slope + np.sqrt(slope**2 + 2 * self.n * DEPTH))
        right = 2 * DEPTH / (slope - DEPTH + np.sqrt((slope + DEPTH) ** 2 + 2 * self.n * DEPTH))
        return np.maximum(mode * (1 - left), self.low), np.minimum(mode * (1 + right), self.high)

    def quadrature(self) -> tuple[NDArray, NDArray, NDArray]:
        """Values of k, their probabilities, and the log of the kernel's mean over [low, high]."""
        peak = self.log_kernel(self.mode())
        if self.low == self.high:
            return self.mode(), np.ones_like(peak), peak[..., 0]
        start, stop = np.log(self.window())
        k = np.exp(start + (stop - start) * (NODES + 1) / 2)
        mass = np.exp(self.log_kernel(k) - peak) * k * NODE_WEIGHTS * (stop - start) / 2
        total = mass.sum(axis=-1, keepdims=True)
        return k, mass / total, (peak + np.log(total / (self.high - self.low)))[..., 0]

    def draws(self, rng: np.random.Generator) -> NDArray:
        """One k for each rate, by rejection from the window."""
        (start, stop), peak = self.window(), self.log_kernel(self.mode())
        k = np.full_like(peak, np.nan)
        while np.isnan(k).any():
            proposal = rng.uniform(start, stop)
            accepted = rng.random(k.shape) < np.exp(self.log_kernel(proposal) - peak)
            k = np.where(np.isnan(k) & accepted, proposal, k)
        return k[..., 0]
