"""Run `pm.sample`, and say plainly whether it worked."""

import warnings
from collections.abc import Sequence
from typing import Any

import arviz as az
import numpy as np
import pandas as pd
import pymc as pm
import pytensor

Trace = Any  # what pm.sample returns: InferenceData in PyMC 5, DataTree in PyMC 6

MAX_R_HAT, MIN_ESS = 1.01, 400
HOPELESS_R_HAT = 1.1  # chains this far apart are stuck, and not merely short


class ConvergenceWarning(UserWarning):
    """The chains should not be trusted."""


def sample(model: pm.Model, *, chains: int = 4, seed: int | None = None, **options: Any) -> Trace:
    """`pm.sample` with no need for a C++ compiler, and a warning if the run went wrong."""
    with pytensor.config.change_flags(mode="NUMBA"):
        idata = pm.sample(model=model, chains=chains, random_seed=seed, **options)
    warn_unless_converged(idata, [variable.name for variable in model.free_RVs])
    return idata


def summary(idata: Trace, names: Sequence[str]) -> pd.DataFrame:
    """The columns of `az.summary` that every version of ArviZ has."""
    table = az.summary(idata, var_names=list(names), round_to="none")
    return table[["mean", "sd", "mcse_mean", "ess_bulk", "ess_tail", "r_hat"]]


def divergences(idata: Trace) -> int:
    """How many draws diverged. Only NUTS can, so a model of whole numbers has none."""
    return int(np.sum(idata.sample_stats.get("diverging", 0)))


def warn_unless_converged(
    idata: Trace,
    names: Sequence[str],
    repair: str = "Raise target_accept to 0.95, or rewrite the model: non-centre a hierarchy, "
    "or give a loose parameter a firmer prior.",
) -> None:
    """Warn of the gravest fault in a run, with the advice that fits its cause."""
    if divergent := divergences(idata):
        fault = f"{divergent} draws diverged, so part of the posterior was missed"
        advice = f"More draws will not help. {repair}"
    elif idata.posterior.sizes["chain"] == 1:
        fault, advice = "a single chain cannot be compared with another", "Run four chains."
    else:
        r_hats = _by_name(az.rhat(idata, var_names=list(names)), names, np.max)
        sizes = _by_name(az.ess(idata, var_names=list(names)), names, np.min)
        # A chain that never moves has no R-hat at all.
        r_hats, sizes = r_hats.fillna(np.inf), sizes.fillna(0)
        if r_hats.max() <= MAX_R_HAT and sizes.min() >= MIN_ESS:
            return
        fault = (
            f"R-hat for {r_hats.idxmax()} is {r_hats.max():.3f} (aim for {MAX_R_HAT} or less), and "
            f"{sizes.idxmin()} has {sizes.min():.0f} effective draws (aim for {MIN_ESS} or more)"
        )
        advice = "The chains are slow or short. Take more draws."
        if r_hats.max() > HOPELESS_R_HAT and idata.posterior.sizes["draw"] >= MIN_ESS:
            advice = (
                "The chains disagree, and more draws seldom cure that. Look in az.plot_trace for "
                "a stuck chain or a second peak, and check that the data can tell the parameters "
                "apart."
            )
    message = f"The chains have not converged: {fault}. {advice}"
    warnings.warn(message, ConvergenceWarning, stacklevel=3)


def _by_name(diagnostic: Any, names: Sequence[str], worst: Any) -> pd.Series:
    return pd.Series({name: worst(diagnostic[name].values) for name in names})
