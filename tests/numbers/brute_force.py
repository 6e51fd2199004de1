"""The bakery posterior by three-dimensional quadrature, sharing no code or method with helpers."""

import numpy as np
from scipy import optimize, special, stats


def heaviest(seed, mu, sigma, k, n):
    return np.random.RandomState(seed).normal(mu, sigma, (k, n)).max(axis=0)


def _slice(x, counts, priors, k, points):
    """Log evidence at one k, and the first two moments of mu and sigma there."""
    mean = np.average(x, weights=counts)
    sd = np.sqrt(np.average((x - mean) ** 2, weights=counts))

    def unpack(v):
        sigma = sd * np.exp(v[1])
        return mean - v[0] * sigma, sigma

    def log_joint(v):
        mu, sigma = unpack(v)
        z = (x - np.asarray(mu)[..., None]) / np.asarray(sigma)[..., None]
        each = -(z**2) / 2 + (k - 1) * special.log_ndtr(z)
        return (
            each @ counts
            + counts.sum() * np.log(k / sigma / np.sqrt(2 * np.pi))
            - ((mu - priors.mu_mean) / priors.mu_sd) ** 2 / 2
            - (sigma / priors.sigma_scale) ** 2 / 2
            - np.log(np.pi * priors.mu_sd * priors.sigma_scale)
            + 2 * np.log(sigma)
        )

    start = [stats.norm.ppf(0.5 ** (1 / k)), 0.2 * np.log(k)]
    peak = optimize.minimize(lambda v: -log_joint(v) / counts.sum(), start, tol=1e-9).x
    h = 1e-4 * np.eye(2)
    signs = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
    hessian = [
        [sum(s * t * log_joint(peak + s * i + t * j) for s, t in signs) for j in h] for i in h
    ]
    root = np.linalg.cholesky(np.linalg.inv(-np.array(hessian) / 4e-8))
    t, step = np.linspace(-2.3, 2.3, points, retstep=True)
    offsets = np.stack(np.meshgrid(3 * np.sinh(t), 3 * np.sinh(t))).reshape(2, -1)
    v = peak[:, None] + root @ offsets
    area = np.outer(3 * np.cosh(t), 3 * np.cosh(t)).ravel() * step**2 * np.linalg.det(root)
    log_mass = log_joint(v) + np.log(area)
    mass, (mu, sigma) = special.softmax(log_mass), unpack(v)
    moments = [mass @ value for value in (mu, mu**2, sigma, sigma**2)]
    return [special.logsumexp(log_mass), *moments, k, k**2]


def brute_force(weights, priors, cut=1.5, points=25):
    """Means, sds, P(k < cut) and the log evidence. Whole grams keep it quick."""
    x, counts = np.unique(weights, return_counts=True)
    low, high = np.log([priors.k_min, priors.k_max])
    k, width = np.array([priors.k_min], dtype=float), np.ones(1)
    if low < high:
        for _ in range(
            3 if len(weights) > 1000 or priors.mu_sd < 5 else 0
        ):  # close in on the k that matter
            scan = np.linspace(low, high, 13)
            height = np.array([_slice(x, counts, priors, np.exp(t), 9)[0] for t in scan])
            live = np.flatnonzero(height > height.max() - 22)
            low, high = scan[max(live[0] - 1, 0)], scan[min(live[-1] + 1, 12)]
        edges = np.unique(np.clip([low, np.log(cut), high], low, high))
        nodes, node_weights = np.polynomial.legendre.leggauss(28)
        half = np.diff(edges)[:, None] / 2
        k = np.exp(edges[:-1, None] + half * (nodes + 1)).ravel()
        width = k * (half * node_weights).ravel() / (priors.k_max - priors.k_min)
    slices = np.array([_slice(x, counts, priors, value, points) for value in k])
    log_mass = slices[:, 0] + np.log(width)
    mass = special.softmax(log_mass)
    means, squares = (mass @ slices[:, 1:]).reshape(3, 2).T
    sds = np.sqrt(np.maximum(squares - means**2, 0))
    return means, sds, mass[k < cut].sum(), special.logsumexp(log_mass)
