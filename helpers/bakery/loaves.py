"""The heaviest of k normal loaves: simulation, density, quantiles and moments."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special, stats

from helpers.backstage.seeds import Seed


def _checked(mu: ArrayLike, sigma: ArrayLike, k: ArrayLike) -> list[NDArray]:
    values = [np.asarray(value, dtype=float) for value in (mu, sigma, k)]
    for name, value in zip(["mu", "sigma", "k"], values, strict=True):
        if not np.isfinite(value).all():
            raise ValueError(f"{name} must be a finite number, not NaN or infinite.")
        if name != "mu" and (value <= 0).any():
            raise ValueError(f"{name} must be positive, not {value.min():g}.")
    return values


def quantile(p: ArrayLike, mu: ArrayLike, sigma: ArrayLike, k: ArrayLike) -> NDArray:
    """Solve Phi((x - mu) / sigma) ** k = p for the weight x."""
    mu, sigma, k = _checked(mu, sigma, k)
    return mu + sigma * special.ndtri_exp(np.log(p) / k)


def simulate(
    mu: ArrayLike, sigma: ArrayLike, k: ArrayLike, n: int | tuple[int, ...], rng: Seed
) -> NDArray:
    """The weights of n loaves, each the heaviest of k."""
    p = np.random.default_rng(rng).random(n)
    return quantile(p, mu, sigma, k)


def density(x: ArrayLike, mu: ArrayLike, sigma: ArrayLike, k: ArrayLike) -> NDArray:
    """The density of the heaviest of k loaves at the weight x."""
    mu, sigma, k = _checked(mu, sigma, k)
    # SciPy's power normal is the lightest of k, so mirror it.
    return np.exp(stats.powernorm.logpdf(np.negative(x), k, -mu, sigma))


def moments(mu: float, sigma: float, k: float) -> tuple[float, float, float]:
    """The mean, sd and skewness of the heaviest of k, by Gauss-Hermite quadrature."""
    z, mass = special.roots_hermitenorm(24)
    x, mass = quantile(special.ndtr(z), mu, sigma, k), mass / mass.sum()
    x, mass = x[np.isfinite(x)], mass[np.isfinite(x)]  # Phi of the last node rounds to 1
    mean = mass @ x
    sd = np.sqrt(mass @ (x - mean) ** 2)
    return float(mean), float(sd), float(mass @ ((x - mean) / sd) ** 3)


def published_year() -> NDArray:
    """The 365 weights analysed in Think Bayes: mu = 950 g, sigma = 50 g and k = 4."""
    legacy = np.random.RandomState(0)
    legacy.standard_normal(10_000)  # the published notebook had used these already
    return legacy.normal(950, 50, size=(4, 365)).max(axis=0)
