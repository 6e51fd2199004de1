"""Run NUTS on a PyMC model, and say plainly whether it worked."""

import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from importlib.util import find_spec
from itertools import count
from typing import Any

import arviz as az
import numpy as np
import pandas as pd
import pymc as pm
from numpy.typing import NDArray

from helpers.backstage import compiling, progress

Trace = Any  # what pm.sample returns: InferenceData in PyMC 5, DataTree in PyMC 6

# As in pm.sample, PyMC 6 hands NUTS to nutpie when it is installed.
USE_NUTPIE = int(pm.__version__.split(".")[0]) >= 6 and find_spec("nutpie") is not None
MAX_R_HAT, MIN_ESS = 1.01, 400


class ConvergenceWarning(UserWarning):
    """The chains should not be trusted."""


class Sampler:
    """NUTS for one model: compiled once, by Numba, and then run on any data."""

    def __init__(self, model: pm.Model, target_accept: float = 0.8) -> None:
        self.model, self.target_accept = model, target_accept
        with progress.bar("Compiling the model"), compiling.quickly():
            if USE_NUTPIE:
                import nutpie

                self.compiled = nutpie.compile_pymc_model(model)
            else:
                self.step = pm.NUTS(
                    model=model, target_accept=target_accept, compile_kwargs={"mode": "NUMBA"}
                )
                self.step.step(model.initial_point())  # compile here, not in every chain
                self.step.reset_tuning()  # that step was unseeded, and must leave no trace

    def run(
        self, draws: int, tune: int, chains: int, seed: int | None, data: Mapping[str, NDArray]
    ) -> Trace:
        """Sample, with `data` as the values of the model's pm.Data variables."""
        for name, value, least in [("draws", draws, 8), ("tune", tune, 1), ("chains", chains, 1)]:
            if not isinstance(value, int | np.integer) or value < least:
                raise ValueError(f"{name} must be a whole number of {least} or more, not {value}.")
        cores = min(chains, os.cpu_count() or 1)
        options = {"draws": draws, "tune": tune, "chains": chains, "cores": cores}
        run = self._run_nutpie if USE_NUTPIE else self._run_pymc
        with progress.bar("Sampling") as advance, compiling.skipped():
            total = chains * (tune + draws)
            return run(options, np.random.default_rng(seed), data, lambda n: advance(n / total))

    def _run_nutpie(
        self, options: dict, rng: np.random.Generator, data: Mapping, report: Callable
    ) -> Trace:
        import nutpie

        return nutpie.sample(
            self.compiled.with_data(**data),
            **options,
            seed=int(rng.integers(2**31)),
            target_accept=self.target_accept,
            save_warmup=False,
            progress_bar=False,
            progress_callback=lambda chains: report(sum(c.finished_draws for c in chains)),
        )

    def _run_pymc(
        self, options: dict, rng: np.random.Generator, data: Mapping, report: Callable
    ) -> Trace:
        pm.set_data(data, model=self.model)
        centre, done = self.model.initial_point(), count(1)
        starts = [  # scattered, so that agreement between the chains means something
            {name: value + rng.uniform(-1, 1, value.shape) for name, value in centre.items()}
            for _ in range(options["chains"])
        ]
        # A wild early step can overflow. NUTS rejects it, and after tuning counts a divergence.
        with np.errstate(over="ignore", invalid="ignore"):
            return pm.sample(
                **options,
                model=self.model,
                step=self.step,
                initvals=starts,
                random_seed=rng,
                quiet=True,
                compute_convergence_checks=False,
                callback=lambda **_: report(next(done)),
            )


def sample(
    model: pm.Model,
    *,
    draws: int = 1000,
    tune: int = 1000,
    chains: int = 4,
    seed: int | None = None,
    target_accept: float = 0.8,
) -> Trace:
    """Like pm.sample for a continuous model, but it needs no C++ compiler and logs nothing."""
    idata = Sampler(model, target_accept).run(draws, tune, chains, seed, data={})
    warn_unless_converged(idata, [variable.name for variable in model.free_RVs])
    return idata


def summary(idata: Trace, names: Sequence[str]) -> pd.DataFrame:
    """Estimates and diagnostics, with the same columns in every version of ArviZ."""
    table = az.summary(idata, var_names=list(names), round_to="none")
    return table[["mean", "sd", "mcse_mean", "ess_bulk", "ess_tail", "r_hat"]]


def divergences(idata: Trace) -> int:
    return int(idata.sample_stats["diverging"].sum())


def warn_unless_converged(idata: Trace, names: Sequence[str]) -> None:
    problems = []
    if divergent := divergences(idata):
        problems.append(f"{divergent} draws diverged")
    if idata.posterior.sizes["chain"] == 1:
        problems.append("a single chain cannot be compared with another")
    else:
        r_hats, sizes = az.rhat(idata, var_names=list(names)), az.ess(idata, var_names=list(names))
        for name in names:
            if not (r_hat := np.max(r_hats[name].values)) <= MAX_R_HAT:
                problems.append(f"R-hat for {name} is {r_hat:.3f}, above {MAX_R_HAT}")
            if not (ess := np.min(sizes[name].values)) >= MIN_ESS:
                problems.append(f"{name} has {ess:.0f} effective draws, under {MIN_ESS}")
    if problems:
        warnings.warn(
            f"The chains have not converged, so do not rely on them: {'; '.join(problems)}. "
            "Try more draws or chains, or a model that is easier to sample.",
            ConvergenceWarning,
            stacklevel=3,
        )
