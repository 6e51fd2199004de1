"""The priors of the heaviest-of-k model."""

from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from helpers.backstage.seeds import Seed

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
