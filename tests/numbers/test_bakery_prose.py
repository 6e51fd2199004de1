"""Each number that a chapter quotes, worked out again by a route of its own."""

import re

import numpy as np
import pytest
from brute_force import brute_force
from prose import check_quoted_numbers
from scipy import optimize, special, stats

from helpers import bakery, datasets
from helpers.bakery import Priors

YEAR = bakery.published_year()


def bakery_phrases():
    def mean_of_heaviest(k):
        return 950 - 50 * stats.powernorm(k).mean()

    def evidence(weights, mu_mean, mu_sd, scale, ks):
        each = [brute_force(weights, Priors(mu_mean, mu_sd, scale, k, k))[3] for k in ks]
        return special.logsumexp(each) - np.log(len(ks))

    def odds(log_guilty, honest_mean=1000, honest_sd=30):
        return np.exp(log_guilty - evidence(YEAR, honest_mean, honest_sd, 30, [1]))

    means, sds, innocence, _ = brute_force(YEAR, Priors())
    four, guilty = evidence(YEAR, 950, 30, 30, [4]), evidence(YEAR, 950, 30, 30, range(2, 16))
    roomy = evidence(YEAR, 950, 30, 100, range(2, 16)), evidence(YEAR, 1000, 30, 100, [1])
    assert 10 < odds(evidence(YEAR, 950, 30, 30, range(2, 6)), honest_sd=50) < 10.5
    masses = datasets.penguins()["body_mass_g"].to_numpy()
    penguin_means, _, penguin_innocence, _ = brute_force(masses, Priors(4000, 1000, 1000))
    picked, unpicked = (evidence(masses, 4000, 1000, 1000, ks) for ks in (range(2, 16), [1]))
    assert round(penguin_means[2]) == 10
    return [
        f"to about {mean_of_heaviest(4):.0f} g",
        f"to about {50 * stats.powernorm(4).std():.0f} g",
        f"$k = {optimize.brentq(lambda k: mean_of_heaviest(k) - 1000, 3, 4):.4f}$",
        f"at {YEAR.mean():.1f} g, give or take {stats.sem(YEAR):.1f} g",
        f"at {means[0]:.1f} g, with an sd of {sds[0]:.1f} g",
        f"near {means[0]:.0f} g, $\\sigma$ near {means[1]:.0f} g",
        f"innocence is {innocence:.4f}",
        f"\\approx {np.sqrt(innocence / 600):.3f}",
        f"or {1 / 14.5:.1%}. You began {13.5 / 14.5:.0%} sure",
        f"prosecutor gets {odds(four, honest_mean=950):.2f}",
        f"cuts that to {odds(four):.2f}",
        f"**{odds(guilty):.2f}**",
        f"about a {odds(guilty) / (1 + odds(guilty)):.0%} chance",
        f"the factor is {odds(guilty, honest_sd=10):.2f}",
        f"it is {odds(guilty, honest_sd=5):.2f}",
        f"our {odds(guilty):.2f} to {np.exp(roomy[0] - roomy[1]):.1f}",
        f"masses of {masses.size} Antarctic",
        f"no selection is {penguin_innocence:.5f}",
        f"Bayes factor is about {round(np.exp(picked - unpicked), -2):.0f}",
        f"observed −{-stats.kurtosis(masses):.2f}",
        f"to within about {50 / np.sqrt(2 * 365):.0f} g",
    ]


def test_quoted_numbers_are_right_and_none_is_left_unpinned():
    check_quoted_numbers("bakery", bakery_phrases(), {"0.005", "1.01"}, {"0.004", "0.35"})


def test_the_checks_pass_the_year_and_catch_the_penguins_on_kurtosis_alone():
    assert bakery.check_fit(bakery.exact_posterior(YEAR), rng=1).failures() == []
    fit = bakery.exact_posterior(datasets.penguins()["body_mass_g"], Priors(4000, 1000, 1000))
    check = bakery.check_fit(fit, rng=1)
    assert check.verdict() == "The model does not fit: it cannot reproduce the kurtosis."
    assert check.table().loc["skewness", "P(≥)"] == pytest.approx(0.3, abs=0.03)


@pytest.mark.parametrize(
    ("baker", "years", "quoted"),
    [
        ((1000, 36, 1), 1, {"below 0.5": 0.8, "below 0.05": 0.1, "over 1": 0.05, "over 10": 0.004}),
        ((950, 50, 4), 1, {"over 1": 0.6, "over 10": 0.25}),
        ((950, 50, 4), 2, {"over 10": 0.5, "skewed": 0.9}),
        ((950, 50, 4), 5, {"over 10": 0.9}),
    ],
)
def test_the_quoted_error_rates_hold_on_other_years(baker, years, quoted):
    mu, sigma, k = baker
    records = np.random.default_rng(years + k).normal(mu, sigma, (250, k, 365 * years)).max(axis=1)
    factor = np.array([bakery.bayes_factor(record) for record in records])
    convicted = {"over 1": factor > 1, "over 10": factor > 10}
    convicted["skewed"] = stats.skewtest(records, axis=1, alternative="greater").pvalue < 0.05
    if k == 1:
        innocence = np.array([bakery.exact_posterior(r).prob_k_below(1.5) for r in records])
        convicted |= {"below 0.5": innocence < 0.5, "below 0.05": innocence < 0.05}
    for rule, rate in quoted.items():
        assert stats.binomtest(convicted[rule].sum(), 250, rate).pvalue > 0.002, rule


def test_both_years_together_against_a_joint_grid():
    sigma, mu = np.linspace(28, 65, 75)[:, None], np.linspace(850, 1020, 341)
    light, full = stats.norm.logpdf(mu, 950, 30), stats.norm.logpdf(mu, 1000, 30)
    spread = stats.halfnorm.logpdf(sigma, 0, 30)
    first = light + spread - 365 * (np.log(sigma) + (50**2 + (mu - 950) ** 2) / (2 * sigma**2))
    z = (YEAR[:, None, None] - mu) / sigma
    honest, log_cdf = -(z**2 / 2 + np.log(sigma)).sum(axis=0), special.log_ndtr(z).sum(axis=0)
    each_k = [honest + 365 * np.log(k) + (k - 1) * log_cdf for k in range(2, 16)]
    guilty, total = special.logsumexp(each_k, axis=0) - np.log(14), special.logsumexp

    same_sigma = total(first, axis=1, keepdims=True)
    log_factor = total(same_sigma + light + guilty) - total(same_sigma + full + honest)
    assert 1e8 < np.exp(log_factor) < 2e8
    assert f"(natural log {log_factor:.1f})" in text_of("bakery")[1]

    cell = 0.5 * 0.5
    log_factor = total(first + guilty) - total(first) - total(full + spread + honest) - np.log(cell)
    printed = float(re.search(r"reformed baker: (\d+)", text_of("bakery")[1])[1])
    assert printed == pytest.approx(np.exp(log_factor), rel=0.05)
    assert round(printed, -2) == 100
