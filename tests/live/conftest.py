from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest
import xarray as xr
from scipy import signal, stats

from helpers import bakery, sliders


def sticky_run(correlation):
    """A stand-in for a sampler's run, whose true ESS is 4000 (1 - correlation) / (1 + it)."""
    noise = np.random.default_rng(1).normal(size=(4, 1000))
    z = signal.lfilter([np.sqrt(1 - correlation**2)], [1, -correlation], noise)
    dims = ["chain", "draw"]
    return SimpleNamespace(posterior=xr.Dataset({"mu": (dims, 940 - 9 * z), "k": (dims, 6 + z)}))


@pytest.fixture(scope="session")
def runs():
    return {"NUTS": sticky_run(0.6), "NUTS, straightened": sticky_run(0)}


@pytest.fixture(scope="session")
def figure(runs):
    """Each live figure by name, made once."""
    # Own means of 970, 1000 and 1030 g.
    loaves, truth = [[960, 980], [990, 1010], [1000, 1060]], [990, 1000, 1010]
    makers = {
        "tosses": lambda: sliders.toss_by_toss("WLWWWLWLW"),
        "loss": lambda: sliders.tilted_loss(stats.beta(7, 4)),
        "heaviest": lambda: sliders.heaviest_of_k(950, 50),
        "earth": sliders.earth,
        "crooked": lambda: sliders.earth(crooked=True),
        "metropolis": lambda: sliders.metropolis(6, 3),
        "ridge": lambda: sliders.ridge(bakery.published_year(), *runs.values()),
        "jury": sliders.jury,
        "pooling": lambda: sliders.pooling(loaves, truth),
    }
    return cache(lambda name: makers[name]())
