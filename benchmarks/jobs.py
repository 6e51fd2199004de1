"""Work to time in a new process: `python -m benchmarks.jobs JOB ARGUMENT...` prints JSON.

Each job imports what it needs, because importing is part of what a cold start measures.
"""

import json
import multiprocessing
import sys
import time
import timeit
from collections.abc import Callable
from importlib import import_module, metadata
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

SAMPLERS = {"published": "benchmarks.published", "ours": "helpers.bakery"}


def loaves(n: int) -> NDArray:
    """Data that neither the book nor its tests use."""
    return np.random.default_rng([2718, n]).normal(950, 50, (4, n)).max(axis=0)


def typical_seconds(work: Callable[[], Any], repeat: int) -> float:
    return float(np.median(timeit.repeat(work, number=1, repeat=repeat)))


def stack() -> dict[str, str]:
    return {"name": f"PyMC {metadata.version('pymc')}"}


def _fit(which: str, n: str, draws: int, seed: int) -> dict[str, float]:
    import arviz as az

    sample, weights = import_module(SAMPLERS[which]).sample_posterior, loaves(int(n))
    started = time.perf_counter()
    idata = sample(weights, draws=draws, chains=4, seed=seed)
    seconds = time.perf_counter() - started
    sizes = az.ess(idata, var_names=["mu", "sigma", "k"])
    return {
        "seconds": seconds,
        "ess": min(float(sizes[name]) for name in ["mu", "sigma", "k"]),
        "divergences": int(idata.sample_stats["diverging"].sum()),
    }


def cold_fit(which: str, n: str, draws: str, workers: str) -> dict[str, float]:
    multiprocessing.set_start_method(workers)
    return _fit(which, n, int(draws), seed=1)


def warm_fits(which: str, n: str, draws: str, seeds: str) -> dict[str, list[float]]:
    _fit(which, n, 100, seed=0)
    fits = [_fit(which, n, int(draws), seed) for seed in range(1, 1 + int(seeds))]
    return {measure: [fit[measure] for fit in fits] for measure in fits[0]}


def default_fit(n: str) -> dict[str, float]:
    from benchmarks.published import sample_posterior

    sample_posterior(loaves(int(n)), seed=0, draws=10, tune=10)
    return {"seconds": typical_seconds(lambda: sample_posterior(loaves(int(n)), seed=1), 1)}


def exact(n: str) -> dict[str, float]:
    from helpers.bakery import exact_posterior

    weights = loaves(int(n))
    return {
        "seconds": typical_seconds(lambda: exact_posterior(weights), 31),
        "summary": typical_seconds(lambda: exact_posterior(weights).summary(), 31),
    }


def read(n: str) -> dict[str, float]:
    from helpers.bakery import read_weights

    path = Path("weights.csv")
    rows = "".join(f"2026-01-01;{weight:.1f}\n" for weight in loaves(int(n)))
    path.write_text("date;weight\n" + rows.replace(".", ","), encoding="utf-8")
    return {"seconds": typical_seconds(lambda: read_weights(path), 3)}


def inspection(n: str) -> dict[str, float]:
    from helpers.bakery import inspect_weights

    return {"seconds": typical_seconds(lambda: str(inspect_weights(loaves(int(n)), 1000)), 1)}


def tosses(n: str) -> dict[str, float]:
    from helpers import globe

    text = " ".join(np.random.default_rng(2718).choice(["W", "L"], int(n), p=[0.7, 0.3]))
    return {
        "seconds": typical_seconds(lambda: globe.check_fit(text, rng=1), 1),
        "update": typical_seconds(lambda: globe.update(globe.parse_tosses(text)), 5),
    }


def notebook(path: str) -> dict[str, float]:
    import nbclient
    import nbformat

    nbclient.execute(nbformat.read(path, as_version=4))
    return {}


if __name__ == "__main__":
    print("\n" + json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
