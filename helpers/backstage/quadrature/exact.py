"""The posterior with no sampler: a sum over a grid, with k integrated out."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.interpolate import CubicSpline

from helpers.backstage.inputs import check_weights
from helpers.backstage.quadrature.grid import Grid, Joint, lay_grid
from helpers.backstage.seeds import Seed
from helpers.bakery.priors import PUBLISHED, Priors

NAMES = ("mu", "sigma", "k")
MAX_HALVINGS = 7
NEGLIGIBLE = 1e-13  # cells with less probability than this are dropped


class _Cells:
    """The cells of a grid that carry any probability, as flat arrays."""

    def __init__(self, joint: Joint, grid: Grid) -> None:
        mu, sigma, mu_step = np.broadcast_arrays(grid.mu, grid.sigma, grid.mu_step)
        log_factor, k = joint.split(mu, sigma)
        k_values, k_probability, log_k_mean = k.quadrature()
        log_mass = log_factor + log_k_mean + np.log(mu_step * sigma * grid.log_sigma_step)
        mass = np.exp(log_mass - log_mass.max())
        self.log_evidence = float(log_mass.max() + np.log(mass.sum()))

        keep = mass > NEGLIGIBLE * mass.sum()
        self.probability = mass[keep] / mass[keep].sum()
        self.mu, self.sigma, self.mu_step = mu[keep], sigma[keep], mu_step[keep]
        self.k, self.log_k_mean = replace(k, rate=k.rate[keep]), log_k_mean[keep]
        self.k_values, self.k_probability = k_values[keep], k_probability[keep]


class ExactPosterior:
    """The posterior of mu, sigma and k. `log_evidence` is the log of p(weights | priors)."""

    def __init__(self, weights: ArrayLike, priors: Priors) -> None:
        self.weights, self.priors = check_weights(weights, priors), priors
        self._joint = Joint(self.weights, priors)
        self._grid = lay_grid(self._joint)
        self._cells = _Cells(self._joint, self._grid)
        self.log_evidence = self._cells.log_evidence

    def mean(self, name: str) -> float:
        values, probability = self._values(name)
        return float(np.sum(values * probability))

    def sd(self, name: str) -> float:
        values, probability = self._values(name)
        return float(np.sqrt(np.sum((values - self.mean(name)) ** 2 * probability)))

    def interval(self, name: str, mass: float = 0.9) -> tuple[float, float]:
        """The central interval that holds `mass` of the posterior."""
        if not 0 < mass < 1:
            raise ValueError(f"mass must lie between 0 and 1, not {mass}.")
        x, cdf = self._cdf_table(name)
        low, high = np.interp([(1 - mass) / 2, (1 + mass) / 2], cdf, x)
        return float(low), float(high)

    def summary(self) -> pd.DataFrame:
        """The mean, sd and central 90% interval of each parameter."""
        rows = [(self.mean(name), self.sd(name), *self.interval(name)) for name in NAMES]
        return pd.DataFrame(rows, index=list(NAMES), columns=["mean", "sd", "5%", "95%"])

    def cdf(self, name: str, x: float) -> float:
        """The probability that a parameter is below x."""
        return self.prob_k_below(x) if name == "k" else float(np.interp(x, *self._cdf_table(name)))

    def prob_k_below(self, value: float) -> float:
        cells, low, high = self._cells, self.priors.k_min, self.priors.k_max
        if np.isnan(value):
            raise ValueError("The value to compare k with is NaN.")
        if value <= low or value >= high:
            return float(value > low)
        log_mean_below = replace(cells.k, high=value).quadrature()[2]
        share = np.exp(log_mean_below - cells.log_k_mean) * (value - low) / (high - low)
        return float(min(cells.probability @ share, 1))

    def density(self, name: str, x: ArrayLike) -> NDArray:
        """The marginal posterior density of a parameter at each x."""
        low, high = self._support(name)
        if low == high:
            raise ValueError(f"{name} is fixed at {low:g}, so it has no density.")
        x = np.asarray(x, dtype=float)
        inside, result = (low <= x) & (x <= high), np.zeros(x.shape)
        marginal = getattr(self, f"_density_of_{name}")
        batches = np.array_split(x[inside], inside.sum() // 256 + 1)  # to bound the memory
        result[inside] = np.concatenate([marginal(batch) for batch in batches])
        return result

    def draws(self, size: int, rng: Seed = None) -> pd.DataFrame:
        """Independent draws of `mu`, `sigma` and `k`."""
        rng = np.random.default_rng(rng)
        grid = lay_grid(self._joint, fineness=3)  # so that the density is level across a cell
        cells = _Cells(self._joint, grid)
        cell = rng.choice(cells.probability.size, size, p=cells.probability)
        across, up = rng.uniform(-0.5, 0.5, (2, size))
        mu = cells.mu[cell] + across * cells.mu_step[cell]
        sigma = cells.sigma[cell] * np.exp(up * grid.log_sigma_step)
        k = self._joint.split(mu, sigma)[1].draws(rng)
        return pd.DataFrame({"mu": mu, "sigma": sigma, "k": k})

    def _values(self, name: str) -> tuple[NDArray, NDArray]:
        cells = self._cells
        if name not in NAMES:
            raise ValueError(f"Unknown parameter {name!r}: choose from {', '.join(NAMES)}.")
        if name != "k":
            return getattr(cells, name), cells.probability
        if self.priors.k_is_fixed:
            return np.array([self.priors.k_min]), np.ones(1)
        return cells.k_values, cells.k_probability * cells.probability[:, np.newaxis]

    def _support(self, name: str) -> tuple[float, float]:
        values = np.array(self._cells.k.window()) if name == "k" else self._values(name)[0]
        return values.min(), values.max()

    def _cdf_table(self, name: str) -> tuple[NDArray, NDArray]:
        low, high = self._support(name)
        if low == high:
            return np.array([low, high]), np.array([0, 1])
        if name == "mu":  # crowd the points near the mean, as the tails can be long
            mean, scale = self.mean(name), self.sd(name) / 4
            start, stop = np.arcsinh((np.array([low, high]) - mean) / scale)
            x = (mean + scale * np.sinh(np.linspace(start, stop, 41))).clip(low, high)
        else:
            x = np.geomspace(low, high, 49)
        # A narrow peak can hide between the points. Halve the steps until all the mass is found.
        heights = self.density(name, x)
        for _ in range(MAX_HALVINGS):
            middles = (x[:-1] + x[1:]) / 2
            between = np.arange(1, x.size)
            heights = np.insert(heights, between, self.density(name, middles))
            x = np.insert(x, between, middles)
            integral = CubicSpline(x, heights).antiderivative()
            if abs(integral(high) - 1) < 2e-5:
                break
        fine = np.interp(np.linspace(0, x.size - 1, 8192), np.arange(x.size), x)
        cdf = np.maximum.accumulate(integral(fine))
        return fine, cdf / cdf[-1]

    def _density_of_mu(self, x: NDArray) -> NDArray:
        grid = self._grid
        row, column = np.nonzero((grid.mu[:, :1] <= x) & (x <= grid.mu[:, -1:]))
        sigma = grid.sigma[row, 0]
        log_factor, k = self._joint.split(x[column], sigma)
        joint = np.exp(log_factor + k.quadrature()[2] - self.log_evidence)
        return np.bincount(column, joint * sigma * grid.log_sigma_step, minlength=x.size)

    def _density_of_sigma(self, x: NDArray) -> NDArray:
        sigma, row = np.unique(self._cells.sigma, return_inverse=True)
        heights = np.bincount(row, self._cells.probability) / (sigma * self._grid.log_sigma_step)
        return np.exp(CubicSpline(np.log(sigma), np.log(heights))(np.log(x)))

    def _density_of_k(self, x: NDArray) -> NDArray:
        cells = self._cells
        conditional = np.exp(cells.k.log_kernel(x) - cells.log_k_mean[:, np.newaxis])
        return cells.probability @ conditional / (self.priors.k_max - self.priors.k_min)


def exact_posterior(weights: ArrayLike, priors: Priors = PUBLISHED) -> ExactPosterior:
    """The posterior of the heaviest-of-k model, by numerical integration."""
    return ExactPosterior(weights, priors)
