"""Simulation-based calibration of bakery.sample_posterior. It is too slow for the test suite.

    python tools/calibrate_sampler.py [FITS]

Exits with an error if the ranks of the true values are not uniform.
"""

import sys

import numpy as np
import pandas as pd
from scipy import stats

from helpers import bakery, mcmc

SIZES = (30, 365, 3650)
ALARM = 0.001  # for each of nine tests, so about one false alarm in a hundred runs


def calibrate(n: int, fits: int) -> pd.Series:
    """The p-value of a test that each parameter's ranks are uniform, and the divergences."""
    rng, ranks, divergences = np.random.default_rng(n), [], 0
    for seed, truth in enumerate(bakery.Priors().draws(fits, rng).to_dict("records")):
        idata = bakery.sample_posterior(bakery.simulate(**truth, n=n, rng=rng), seed=seed)
        ranks.append([float((idata.posterior[name] < truth[name]).mean()) for name in truth])
        divergences += mcmc.divergences(idata)
    p_values = stats.kstest(ranks, "uniform").pvalue
    return pd.Series([*p_values, divergences], index=["mu", "sigma", "k", "divergences"])


def main() -> None:
    fits = int(sys.argv[1]) if len(sys.argv) > 1 else 300
    table = pd.DataFrame({f"{n} loaves": calibrate(n, fits) for n in SIZES}).T
    print(table.round(3))
    if (table[["mu", "sigma", "k"]] < ALARM).any(axis=None):
        sys.exit("The ranks are not uniform.")


if __name__ == "__main__":
    main()
