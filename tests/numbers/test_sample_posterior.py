import multiprocessing
import os

import arviz as az
import numpy as np
import pymc as pm
import pytensor
import pytest
from reference_years import YEARS
from scipy import signal

from helpers import bakery, mcmc

pytestmark = pytest.mark.slow

NAMES = ["mu", "sigma", "k"]
YEAR = bakery.published_year()


def assert_within_monte_carlo_error(idata, means, sds, names=NAMES):
    table = az.summary(idata, var_names=names, round_to="none")
    assert np.all(np.abs(table["mean"] - means) < 4.5 * table["mcse_mean"])
    assert np.all(np.abs(table["sd"] - sds) < 4.5 * table["mcse_sd"])
    assert mcmc.divergences(idata) == 0


@pytest.mark.parametrize("name", YEARS)
def test_reference_years(name):
    weights, means, sds, _ = YEARS[name]
    idata = bakery.sample_posterior(weights, seed=1)
    assert set(idata.posterior.data_vars) == set(NAMES)
    assert idata.posterior["k"].shape == (4, 1000)
    assert_within_monte_carlo_error(idata, means, sds)
    # The ridge is straight: the plain model gets about 500 effective draws, at 15 steps each.
    assert mcmc.summary(idata, NAMES)["ess_bulk"].min() > 2000
    assert idata.sample_stats["n_steps"].mean() < 6


@pytest.mark.parametrize(
    ("weights", "priors"),
    [
        (YEAR[:5], bakery.Priors()),
        (YEAR / 1000, bakery.Priors(0.98, 0.02, 0.05, 1, 6)),
        (YEAR, bakery.HONEST),
    ],
)
def test_other_priors_match_the_exact_posterior(weights, priors):
    names = NAMES[:2] if priors.k_is_fixed else NAMES
    exact = bakery.exact_posterior(weights, priors).summary().loc[names]
    idata = bakery.sample_posterior(weights, priors, seed=2)
    assert_within_monte_carlo_error(idata, exact["mean"], exact["sd"], names)


def test_a_short_run_says_so_and_its_seed_repeats_it():
    def short_run(weights, seed):
        with pytest.warns(mcmc.ConvergenceWarning, match="not converged.*effective draws"):
            return bakery.sample_posterior(weights, draws=20, chains=2, seed=seed).posterior["k"]

    first = short_run(YEAR, 1)
    assert not np.array_equal(first, short_run(YEAR, 2))
    short_run(YEAR[:50], 1)  # the sampler is reused, and must remember nothing
    assert np.array_equal(first, short_run(YEAR, 1))


def test_no_call_leaves_a_trace_in_the_next():
    def run():
        return bakery.sample_posterior(YEAR, bakery.Priors(mu_sd=20), seed=1).posterior["mu"]

    before, flags = run(), (pytensor.config.mode, pytensor.config.cxx, dict(os.environ))
    with pytest.warns(mcmc.ConvergenceWarning, match="single chain"):
        bakery.sample_posterior(YEAR[:30], chains=1)
    assert np.array_equal(run(), before)
    assert flags == (pytensor.config.mode, pytensor.config.cxx, dict(os.environ))


def test_a_system_that_cannot_fork_gets_the_same_draws(monkeypatch):
    forked = bakery.sample_posterior(YEAR, seed=1).posterior["mu"]
    monkeypatch.setattr(multiprocessing, "get_start_method", lambda: "spawn")
    assert np.array_equal(bakery.sample_posterior(YEAR, seed=1).posterior["mu"], forked)


@pytest.mark.parametrize(
    ("shift", "stickiness", "diverged", "advice"),
    [
        (0, 0, True, "4000 draws diverged.*More draws will not help.*non-centre"),
        (40, 0, False, "R-hat for mu is 1.[1-9].*chains disagree"),
        (0, 0.9, False, "mu has [0-9]+ effective draws.*Take more draws"),
    ],
)
def test_the_advice_fits_the_cause(shift, stickiness, diverged, advice):
    idata = bakery.sample_posterior(YEAR, seed=1)
    mu = idata.posterior["mu"].values
    mu[:] = signal.lfilter([1], [1, -stickiness], mu - mu.mean())
    mu[0] += shift
    idata.sample_stats["diverging"] = idata.sample_stats["diverging"] | diverged
    with pytest.warns(mcmc.ConvergenceWarning, match=advice):
        mcmc.warn_unless_converged(idata, NAMES)


@pytest.mark.filterwarnings("ignore::helpers.mcmc.ConvergenceWarning")
def test_sample_takes_any_model_that_pymc_takes_and_its_result_can_be_saved(tmp_path):
    with pm.Model() as model:
        whole = pm.DiscreteUniform("whole", 1, 8)
        pm.Poisson("count", whole, observed=[3, 5])
        top = pm.Uniform("top", 0.9, 3)
        pm.Uniform("x", 0, top, observed=[0.2, 0.9, 0.5, 0.7])
    idata = mcmc.sample(model, chains=2, seed=1)
    k = np.arange(1, 9)
    means = [
        np.average(k, weights=k**8 * np.exp(-2 * k)),
        1.5 * (0.9**-2 - 3**-2) / (0.9**-3 - 3**-3),
    ]
    table = mcmc.summary(idata, ["whole", "top"])
    assert np.all(np.abs(table["mean"] - means) < 4.5 * table["mcse_mean"])

    idata.to_netcdf(tmp_path / "fit.nc")
    assert az.from_netcdf(tmp_path / "fit.nc").posterior["top"].equals(idata.posterior["top"])


@pytest.mark.parametrize("bad", [{"draws": 0}, {"draws": 100.5}, {"chains": 0}])
def test_impossible_run_lengths_are_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        bakery.sample_posterior(YEAR, **bad)
