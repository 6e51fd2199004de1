from dataclasses import replace

import numpy as np
import pytest
from brute_force import brute_force, heaviest
from hypothesis import given, settings
from hypothesis import strategies as st
from reference_years import YEARS
from scipy import integrate, special, stats

from helpers import bakery
from helpers.backstage.quadrature.condense import condense
from helpers.bakery import Priors

NAMES = ["mu", "sigma", "k"]
YEAR = bakery.published_year()
RNG = np.random.RandomState(7)

HARD_CASES = {
    "five loaves": (heaviest(1, 950, 50, 4, 5), Priors()),
    "five loaves, nearly alike": (np.array([1000, 1001, 999, 1000.5, 1002]), Priors()),
    "five loaves, vague priors": (heaviest(2, 950, 50, 4, 5), Priors(950, 2000, 2000)),
    "100,000 loaves": (heaviest(3, 950, 50, 4, 100_000).round(), Priors()),
    "100,000 at k = 1.5": (bakery.simulate(950, 50, 1.5, 100_000, 4).round(), Priors()),
    "against the upper bound": (RNG.gumbel(980, 25, 100_000).round(), Priors()),
    "far past the upper bound": ((950 + RNG.exponential(30, 100_000)).round(), Priors()),
    "against the lower bound": ((1000 - RNG.gumbel(0, 25, 100_000)).round(), Priors()),
    "a year against the lower bound": (1000 - RNG.exponential(30, 365), Priors()),
    "heavy tails": ((1000 + 15 * RNG.standard_t(3, 20_000)).round(), Priors()),
    "an outlier": (np.append(YEAR, 300), Priors()),
    "a sharp prior on mu": (YEAR, Priors(mu_sd=0.5)),
    "a wide prior on k": (YEAR, Priors(mu_sd=200, sigma_scale=200, k_min=0.1, k_max=1000)),
    "fixed k": (YEAR, Priors(k_min=4, k_max=4)),
    "few distinct weights": (YEAR.round(-2), Priors()),
}


def assert_matches(posterior, means, sds, innocence):
    summary, allowed = posterior.summary(), 0.001 * np.array(sds) + 1e-6
    assert np.all(np.abs(summary["mean"] - means) < allowed)
    assert np.all(np.abs(summary["sd"] - sds) < allowed)
    assert posterior.prob_k_below(1.5) == pytest.approx(innocence, abs=1e-4)


@pytest.mark.parametrize("name", YEARS)
def test_reference_years(name):
    weights, *reference = YEARS[name]
    posterior = bakery.exact_posterior(weights)
    assert_matches(posterior, *reference)
    assert posterior.prob_k_below(1.5) == pytest.approx(reference[-1], rel=1e-3)


@pytest.mark.slow
@pytest.mark.parametrize("name", HARD_CASES)
def test_hard_cases_against_brute_force(name):
    weights, priors = HARD_CASES[name]
    *reference, log_evidence = brute_force(weights, priors, points=81 if len(weights) < 10 else 25)
    posterior = bakery.exact_posterior(weights, priors)
    assert_matches(posterior, *reference)
    assert posterior.log_evidence == pytest.approx(log_evidence, abs=1e-3)


@pytest.mark.parametrize("case", ["five loaves", "100,000 loaves", "against the upper bound"])
def test_densities_intervals_and_draws_tell_one_story(case):
    posterior = bakery.exact_posterior(*HARD_CASES[case])
    draws = posterior.draws(20_000, rng=1)
    for name in NAMES:
        low, high = posterior.interval(name, 0.8)
        x = np.linspace(low, high, 201)
        assert integrate.simpson(posterior.density(name, x), x=x) == pytest.approx(0.8, abs=1e-4)
        assert posterior.cdf(name, low) == pytest.approx(0.1, abs=1e-4)
        assert np.mean(draws[name] < high) == pytest.approx(0.9, abs=0.01)
        assert abs(draws[name].mean() - posterior.mean(name)) < 0.03 * posterior.sd(name)


@settings(max_examples=25)
@given(
    st.integers(5, 2000), st.floats(0.5, 15), st.floats(2, 70), st.sampled_from([1e-3, 0.035, 1e3])
)
def test_the_unit_of_weight_does_not_matter(n, k, sigma, unit):
    weights = bakery.simulate(950, sigma, k, n, rng=n)
    grams = bakery.exact_posterior(weights)
    other = bakery.exact_posterior(unit * weights[::-1], Priors(950 * unit, 30 * unit, 30 * unit))
    assert other.prob_k_below(3) == pytest.approx(grams.prob_k_below(3), abs=1e-5)
    assert other.mean("mu") == pytest.approx(unit * grams.mean("mu"), rel=1e-6)
    assert other.log_evidence == pytest.approx(grams.log_evidence - n * np.log(unit), abs=1e-4)


@given(st.integers(5, 5000), st.floats(-1, 2), st.sampled_from([0, 1, 9]), st.integers(3, 30))
def test_stand_ins_keep_the_likelihood(n, shift, digits, tail):
    weights = (1000 + 30 * np.random.default_rng(n).standard_t(tail, n)).round(digits)
    stand_ins, counts = condense(weights)

    def log_cdf(x):
        return special.log_ndtr(shift + (x - weights.mean()) / weights.std())

    assert counts @ log_cdf(stand_ins) == pytest.approx(log_cdf(weights).sum(), abs=1e-3)


@settings(max_examples=30)
@given(st.integers(5, 60), st.floats(-2, 2), st.floats(1.6, 2.5), st.floats(880, 1020))
def test_the_posterior_is_found_under_sharp_and_vague_priors(n, log_mu_sd, log_scale, mu_mean):
    weights, priors = (
        bakery.simulate(950, 50, 4, n, 24),
        Priors(mu_mean, 10**log_mu_sd, 10**log_scale),
    )
    posterior = bakery.exact_posterior(weights, priors)
    # Whatever the priors, the evidence of a range of k is the mean of those of its halves.
    halves = [replace(priors, k_max=7.75), replace(priors, k_min=7.75)]
    each = [bakery.exact_posterior(weights, half).log_evidence for half in halves]
    assert posterior.log_evidence == pytest.approx(special.logsumexp(each) - np.log(2), abs=2e-3)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_an_interval_finds_a_narrow_peak_beside_a_long_tail(seed):
    humps = np.random.default_rng(seed).normal([[930], [1030]], 15, (2, 182)).ravel()
    posterior = bakery.exact_posterior(humps, Priors(950, 200, 200, 0.1, 1000))
    draws = posterior.draws(40_000, rng=1)["mu"]
    below = [np.mean(draws < end) for end in posterior.interval("mu")]
    assert below == pytest.approx([0.05, 0.95], abs=0.004)


def test_a_sharp_prior_far_from_five_loaves_all_but_fixes_mu():
    weights = bakery.simulate(950, 50, 4, 5, 24)
    sigma, k = np.meshgrid(np.arange(10.5, 300), 0.5 + 14.5 * np.arange(0.5, 300) / 300)
    z = (weights[:, None, None] - 900) / sigma
    each = np.log(k / sigma) + stats.norm.logpdf(z) + (k - 1) * stats.norm.logcdf(z)
    mass = special.softmax(each.sum(axis=0) + stats.norm.logpdf(sigma, scale=100))
    means = bakery.exact_posterior(weights, Priors(900, 0.1, 100)).summary()["mean"]
    assert means.tolist() == pytest.approx([900, np.sum(mass * sigma), np.sum(mass * k)], rel=1e-4)


def test_masked_weights_do_not_count():
    weights = np.ma.masked_less(np.r_[YEAR, 500], 800)
    assert bakery.exact_posterior(weights).prob_k_below(1.5) == pytest.approx(0.009302, abs=1e-5)


def test_a_fit_keeps_its_own_weights():
    weights = YEAR.copy()
    fit = bakery.exact_posterior(weights)
    weights /= 1000
    assert bakery.check_fit(fit, rng=1).failures() == []


def test_fixed_k_is_a_point():
    posterior = bakery.exact_posterior(YEAR, bakery.HONEST)
    assert posterior.summary().loc["k"].tolist() == [1, 0, 1, 1]
    assert (posterior.prob_k_below(1), posterior.prob_k_below(1.5)) == (0, 1)
    assert set(posterior.draws(50, rng=1)["k"]) == {1}
    with pytest.raises(ValueError, match="fixed at 1"):
        posterior.density("k", 1)


@pytest.mark.parametrize("weights", [YEAR, bakery.simulate(950, 50, 2.5, 1_000_000, rng=1).round()])
def test_whole_k_evidence_is_the_average_over_each_k(weights):
    guilty, honest = replace(bakery.GUILTY, k_max=4), replace(bakery.GUILTY, k_max=2)
    each = [
        bakery.exact_posterior(weights, replace(guilty, k_min=k, k_max=k)).log_evidence
        for k in (2, 3, 4)
    ]
    expected = special.logsumexp(each) - np.log(3) - each[0]
    assert np.log(bakery.bayes_factor(weights, guilty, honest)) == pytest.approx(expected, abs=1e-3)


@pytest.mark.slow
def test_ranks_are_uniform_for_short_records():
    rng, ranks = np.random.default_rng(3), []
    for truth in Priors().draws(200, rng).to_dict("records"):
        posterior = bakery.exact_posterior(bakery.simulate(**truth, n=8, rng=rng))
        ranks.append([posterior.cdf(name, truth[name]) for name in NAMES])
    assert stats.kstest(ranks, "uniform").pvalue.min() > 0.005


@pytest.mark.parametrize(
    "fit", ["exact_posterior", pytest.param("sample_posterior", marks=pytest.mark.slow)]
)
@pytest.mark.parametrize(
    ("weights", "cause"),
    [
        ([], "Too few"),
        (YEAR[:4], "Too few"),
        (np.ones(1_000_001), "Too many"),
        ([*YEAR[:6], np.nan], "Weight 7 is nan"),
        ([*YEAR[:6], np.inf], "Weight 7 is inf"),
        ([1000] * 10, "constant"),
        (YEAR.reshape(5, 73), "shape"),
        (YEAR / 1000, "rule out.*kilograms"),
        (YEAR * 1000, "rule out"),
        ([*YEAR, 1.002], "weight 366 is 1.002"),
        (1000 + 6 * (YEAR - 1000), "their sd"),
    ],
)
def test_bad_weights_are_named(fit, weights, cause):
    with pytest.raises(ValueError, match=cause):
        getattr(bakery, fit)(weights)


@pytest.mark.parametrize(
    "bad",
    [{"mu_sd": 0}, {"sigma_scale": -1}, {"mu_mean": np.nan}, {"k_min": 0}, {"k_min": 16}],
)
def test_impossible_priors_are_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        Priors(**bad)
