"""The priors, and the checks that weights must pass before they meet them."""

from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from helpers.backstage.seeds import Seed

MIN_LOAVES, MAX_LOAVES = 5, 1_000_000
MIN_K, MAX_K = 0.1, 1000


@dataclass(frozen=True)
class Priors:
    """mu ~ Normal(mu_mean, mu_sd), sigma ~ HalfNormal(sigma_scale), k ~ Uniform(k_min, k_max).

    The defaults are the published priors, in grams. Set k_min = k_max to fix k.
    """

    mu_mean: float = 950
    mu_sd: float = 30
    sigma_scale: float = 30
    k_min: float = 0.5
    k_max: float = 15

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if not np.isfinite(value):
                raise ValueError(f"The prior's {name} must be a finite number, not {value}.")
            if name != "mu_mean" and value <= 0:
                raise ValueError(f"The prior's {name} must be positive, not {value}.")
        if not MIN_K <= self.k_min <= self.k_max <= MAX_K:
            raise ValueError(
                f"The prior on k needs {MIN_K} ≤ k_min ≤ k_max ≤ {MAX_K}, "
                f"but k_min is {self.k_min} and k_max is {self.k_max}."
            )

    @property
    def k_is_fixed(self) -> bool:
        return self.k_min == self.k_max

    def draws(self, size: int, rng: Seed = None) -> pd.DataFrame:
        """Independent draws of `mu`, `sigma` and `k` from the priors."""
        rng = np.random.default_rng(rng)
        return pd.DataFrame(
            {
                "mu": rng.normal(self.mu_mean, self.mu_sd, size),
                "sigma": np.abs(rng.normal(0, self.sigma_scale, size)),
                "k": rng.uniform(self.k_min, self.k_max, size),
            }
        )


PUBLISHED = Priors()


def check_weights(weights: ArrayLike, priors: Priors) -> NDArray:
    """Return the weights as floats, or say why they cannot be analysed."""
    weights = np.asarray(weights, dtype=float)
    if weights.ndim != 1:
        raise ValueError(f"Expected one list of weights, not an array of shape {weights.shape}.")
    if not MIN_LOAVES <= weights.size <= MAX_LOAVES:
        raise ValueError(
            f"Too {'few' if weights.size < MIN_LOAVES else 'many'} weights: got {weights.size:,}, "
            f"and the analysis needs at least {MIN_LOAVES} and at most {MAX_LOAVES:,}."
        )
    if (bad := np.flatnonzero(~np.isfinite(weights))).size:
        raise ValueError(f"Weight {bad[0] + 1} is {weights[bad[0]]}: NaN and infinity won't do.")
    if np.ptp(weights) <= 1e-9 * np.abs(weights).max():
        raise ValueError(f"The weights are constant (all {weights[0]:g}), so sigma would be 0.")
    if conflict := _conflict(weights, priors):
        raise ValueError(
            f"The priors rule out these weights: {conflict}, but the priors put mu near "
            f"{priors.mu_mean:g} ± {priors.mu_sd:g} and sigma on a scale of "
            f"{priors.sigma_scale:g}. Are they in one unit, say grams and not kilograms? "
            "Correct the weights, or pass Priors(...) that suit them."
        )
    return weights


def _conflict(weights: NDArray, priors: Priors) -> str | None:
    """Name what would take a miracle under the priors: about six sds, or more."""
    mean, sd = weights.mean(), weights.std()
    room = 6 * priors.mu_sd
    if abs(mean - priors.mu_mean) > room + 4 * max(sd, priors.sigma_scale):
        return f"their mean is {mean:g}"
    furthest = np.abs(weights - priors.mu_mean).argmax()
    if abs(weights[furthest] - priors.mu_mean) > room + 24 * priors.sigma_scale:
        return f"weight {furthest + 1} is {weights[furthest]:g}"
    if sd > 6 * priors.sigma_scale:
        return f"their sd is {sd:g}"
    return None
