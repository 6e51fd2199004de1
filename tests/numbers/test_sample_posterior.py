import arviz as az
import numpy as np
import pymc as pm
import pytest
from reference_years import YEARS

from helpers import bakery, mcmc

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


def test_a_seed_repeats_a_run_in_a_newly_compiled_sampler():
    with pm.Model() as model:
        pm.Normal("x")
    first, second = (mcmc.Sampler(model).run(20, 20, 2, seed=1, data={}) for _ in range(2))
    assert np.array_equal(first.posterior["x"], second.posterior["x"])


def test_chains_that_disagree_or_diverge_are_reported():
    idata = bakery.sample_posterior(YEAR, draws=2000, seed=1)
    idata.posterior["mu"].values[0] += 40
    idata.sample_stats["diverging"] = idata.sample_stats["diverging"] | True
    with pytest.warns(mcmc.ConvergenceWarning, match="8000 draws diverged; R-hat for mu"):
        mcmc.warn_unless_converged(idata, NAMES)


@pytest.mark.parametrize("bad", [{"draws": 0}, {"draws": 100.5}, {"chains": 0}])
def test_impossible_run_lengths_are_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        bakery.sample_posterior(YEAR, **bad)
