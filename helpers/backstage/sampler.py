"""NUTS for a model that is compiled once, by Numba, and then run on any data."""

import multiprocessing
import os
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib.util import find_spec
from itertools import count
from typing import Any

import numpy as np
import pymc as pm
import pytensor
from numpy.typing import NDArray

from helpers.backstage import progress
from helpers.mcmc import Trace

# As in pm.sample, PyMC 6 hands NUTS to nutpie when it is installed.
USE_NUTPIE = int(pm.__version__.split(".")[0]) >= 6 and find_spec("nutpie") is not None


@contextmanager
def uncompiled() -> Iterator[None]:
    """Run PyTensor's small one-off functions in Python, which beats waiting for a compiler."""
    # Hiding the C++ compiler saves probing it, but PyTensor then fuses fewer steps for Numba.
    # That is a gain with nutpie, and a loss without.
    cxx = "" if USE_NUTPIE else pytensor.config.cxx
    with warnings.catch_warnings(), pytensor.config.change_flags(mode="FAST_COMPILE", cxx=cxx):
        # Both are remarks on the C++ backend, which is not in use.
        warnings.filterwarnings("ignore", "PyTensor could not link to a BLAS|Loop fusion failed")
        yield


class Sampler:
    """Only the compiled density is kept between runs, so that none can affect the next."""

    def __init__(self, model: pm.Model) -> None:
        self.model = model
        with progress.bar("Compiling the model"), uncompiled():
            if USE_NUTPIE:
                import nutpie

                self.compiled = nutpie.compile_pymc_model(model)
            else:
                self.centre = model.initial_point()
                # As for its own NUTS, PyMC need not check the type of every point.
                self.compiled = model.logp_dlogp_function(
                    ravel_inputs=True, initial_point=self.centre, mode="NUMBA", trust_input=True
                )
                self.compiled.set_extra_values({})
                # Numba compiles on first use. Let that be here, and not in every chain.
                self.compiled(np.concatenate([*self.centre.values()], axis=None))

    def run(
        self,
        data: Mapping[str, NDArray],
        *,
        draws: int,
        tune: int,
        chains: int,
        target_accept: float,
        seed: int | None,
    ) -> Trace:
        """Sample, with `data` as the values of the model's pm.Data variables."""
        for name, value, least in [("draws", draws, 8), ("chains", chains, 1)]:
            if not isinstance(value, int | np.integer) or value < least:
                raise ValueError(f"{name} must be a whole number of {least} or more, not {value}.")
        run = self._run_nutpie if USE_NUTPIE else self._run_pymc
        with progress.bar("Sampling") as advance, uncompiled():
            return run(
                data,
                np.random.default_rng(seed),
                lambda steps: advance(steps / (chains * (tune + draws))),
                target_accept,
                draws=draws,
                tune=tune,
                chains=chains,
            )

    def _run_nutpie(
        self,
        data: Mapping[str, NDArray],
        rng: np.random.Generator,
        report: Callable[[int], None],
        target_accept: float,
        **lengths: Any,
    ) -> Trace:
        import nutpie

        return nutpie.sample(
            self.compiled.with_data(**data),
            **lengths,
            seed=int(rng.integers(2**31)),
            target_accept=target_accept,
            save_warmup=False,
            progress_bar=False,
            progress_callback=lambda chains: report(sum(c.finished_draws for c in chains)),
        )

    def _run_pymc(
        self,
        data: Mapping[str, NDArray],
        rng: np.random.Generator,
        report: Callable[[int], None],
        target_accept: float,
        **lengths: Any,
    ) -> Trace:
        pm.set_data(data, model=self.model)
        centre, steps = self.centre, count(1)
        starts = [  # scattered, so that agreement between the chains means something
            {name: value + rng.uniform(-1, 1, value.shape) for name, value in centre.items()}
            for _ in range(lengths["chains"])
        ]
        step = pm.NUTS(
            model=self.model,
            logp_dlogp_func=self.compiled,
            initial_point=centre,
            target_accept=target_accept,
        )
        # A worker that is not forked imports and compiles afresh, which takes longer than a chain.
        forks = multiprocessing.get_start_method() == "fork"
        # A wild early step can overflow. NUTS rejects it, and after tuning counts a divergence.
        with np.errstate(over="ignore", invalid="ignore"):
            return pm.sample(
                **lengths,
                cores=min(lengths["chains"], os.cpu_count() or 1) if forks else 1,
                model=self.model,
                step=step,
                initvals=starts,
                random_seed=rng,
                progressbar=False,
                compute_convergence_checks=False,
                callback=lambda **_: report(next(steps)),
            )
