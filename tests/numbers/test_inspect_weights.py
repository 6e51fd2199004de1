import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats

from helpers import bakery, datasets
from helpers.bakery import inspection

YEAR = bakery.published_year()


def test_the_factor_against_a_plain_grid_over_the_mean_and_sd():
    weights = bakery.simulate(950, 150, 4, 40, rng=3)
    mean = weights.mean() + weights.std() * np.linspace(-1.2, 1.2, 61)[:, None, None]
    sd = weights.std() * np.linspace(0.5, 2.2, 61)[:, None]

    def log_evidence(log_densities):
        return special.logsumexp(log_densities.sum(axis=-1))

    chosen = []
    for k in range(2, 16):
        z = np.linspace(-6, 7, 2001)
        mass = special.softmax(stats.norm.logpdf(z) + (k - 1) * stats.norm.logcdf(z))
        sigma = sd / np.sqrt(mass @ z**2 - (mass @ z) ** 2)
        z = (weights - mean) / sigma + mass @ z
        chosen.append(
            log_evidence(np.log(k / sigma) + stats.norm.logpdf(z) + (k - 1) * stats.norm.logcdf(z))
        )
    typical = stats.gmean(weights)
    lognormal = stats.lognorm(sd / typical, scale=typical * np.exp(mean / typical - 1))
    innocent = [
        log_evidence(family.logpdf(weights)) for family in (stats.norm(mean, sd), lognormal)
    ]
    expected = np.exp(special.logsumexp(chosen) - special.logsumexp(innocent)) * 2 / 14
    assert bakery.inspect_weights(weights, 1000).bayes_factor == pytest.approx(expected, rel=0.005)


@settings(max_examples=5)
@given(st.floats(-4, 4), st.floats(0.5, 2))
def test_neither_the_unit_nor_the_label_moves_the_factor(log_unit, label):
    grams = bakery.inspect_weights(YEAR, 1000)
    other = bakery.inspect_weights(YEAR * 10**log_unit, 1000 * label * 10**log_unit)
    assert other.bayes_factor == pytest.approx(grams.bayes_factor, rel=1e-4)


def convictions(draw, runs):
    rng = np.random.default_rng(5)
    return np.mean([bakery.inspect_weights(draw(rng), 1).bayes_factor > 10 for _ in range(runs)])


# A lognormal whose sd is about 9% of its mean leans as the heaviest of four does.
@pytest.mark.slow
@pytest.mark.parametrize("n", [30, 3650])
@pytest.mark.parametrize(
    ("family", "variation"), [("normal", 0.3), ("lognormal", 0.09), ("lognormal", 0.3)]
)
def test_the_innocent_are_seldom_convicted(n, family, variation):
    assert convictions(lambda rng: getattr(rng, family)(1, variation, n), 60) <= 0.05


@pytest.mark.slow
def test_the_cheat_is_caught_after_ten_years():
    assert convictions(lambda rng: bakery.simulate(0.95, 0.05, 4, 3650, rng), 100) >= 0.75


@pytest.mark.parametrize(
    ("label", "answer"), [(1010, "Yes."), (1000, "Not clearly."), (990, "No."), (1, "The label")]
)
def test_the_mean_is_a_question_of_its_own(label, answer):
    found = bakery.inspect_weights(YEAR[:200], label)
    assert found.prob_short == pytest.approx(
        stats.ttest_1samp(YEAR[:200], label, alternative="greater").pvalue
    )
    assert str(found).splitlines()[1].strip().startswith(answer)
    assert ("different units" in " ".join(str(found).split())) == (label == 1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("weights", "verdict"),
    [
        (YEAR, "undecided"),
        (bakery.simulate(950, 50, 4, 3650, rng=1), "chosen"),
        (np.random.default_rng(1).normal(950, 50, 1000), "not chosen"),
        (datasets.penguins()["body_mass_g"], None),
    ],
)
def test_the_verdict_is_withheld_only_when_nothing_fits(weights, verdict):
    found = bakery.inspect_weights(weights, 1000)
    assert found.verdict == verdict
    assert f"{found.bayes_factor:.3g}" in str(found)
    assert "not rule out" in str(found)


@pytest.mark.parametrize("outlier", [950, 1110, 1170, 1200, 2500])
def test_a_glance_at_the_fit_agrees_with_the_whole_check(outlier):
    weights = np.r_[np.random.default_rng(2).normal(950, 50, 60), outlier]
    posterior = bakery.exact_posterior(weights, inspection.wide_priors(weights, 1, 1))
    assert inspection.fits(posterior) == (not bakery.check_fit(posterior, rng=0).failures())
