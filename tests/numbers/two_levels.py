"""The hierarchical model's posterior with no sampler: a grid in tau and sigma, then conjugacy."""

from types import SimpleNamespace

import numpy as np
from scipy import special


def independent_draws(values, group, centre, scale, size=200_000):
    values, group = np.asarray(values, dtype=float), np.asarray(group)
    n = np.bincount(group)[:, None]
    own = np.bincount(group, values)[:, None] / n
    within = np.sum((values - own[group, 0]) ** 2)
    steps = scale * (np.arange(300) + 0.5) / 100
    tau, sigma = (axis.ravel() for axis in np.meshgrid(steps, steps))

    variance = tau**2 + sigma**2 / n  # of each group's average about mu
    mu_precision = (1 / variance).sum(axis=0) + 1 / scale**2
    mu_mean = ((own / variance).sum(axis=0) + centre / scale**2) / mu_precision
    twice_minus_log = (
        ((own - mu_mean) ** 2 / variance + np.log(variance)).sum(axis=0)
        + ((mu_mean - centre) ** 2 + tau**2 + sigma**2) / scale**2
        + np.log(mu_precision)
        + within / sigma**2
        + 2 * (values.size - n.size) * np.log(sigma)
    )

    rng = np.random.default_rng(0)
    cell = rng.choice(tau.size, size, p=special.softmax(-twice_minus_log / 2))
    mu = rng.normal(mu_mean[cell], mu_precision[cell] ** -0.5)
    kept = tau[cell] ** 2 / variance[:, cell]
    means = rng.normal(mu + kept * (own - mu), np.sqrt(kept * sigma[cell] ** 2 / n))
    return SimpleNamespace(mu=mu, tau=tau[cell], sigma=sigma[cell], means=means)
