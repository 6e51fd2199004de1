"""Each number that lessons 5 to 8 quote, worked out again by a route of its own."""

import json
import re
from functools import cache

import numpy as np
import pandas as pd
import pytest
from brute_force import brute_force
from prose import CHAPTERS, check_quoted_numbers, roughly, text_of
from scipy import integrate, optimize, special, stats
from two_levels import independent_draws

from helpers import bakery, datasets
from helpers.bakery import Priors

YEAR = bakery.published_year()
HONEST_SDS, TOPS = [50, 30, 10, 5], [5, 15, 30]


def heaviest_loaf_phrases():
    def score(mu, sigma, k):  # SciPy's power normal is the lightest of k, so mirror it
        return stats.powernorm.logpdf(-YEAR, k, -mu, sigma).sum()

    def mean(k):
        return 950 - 50 * stats.powernorm(k).mean()

    assert score(1002, 36, 1) - score(950, 50, 1) > 200
    lead = score(950, 50, 4) - score(1002, 36, 1)
    low, high = stats.norm(950, 30).interval(0.95)
    return [
        f"to about {50 * stats.powernorm(4).std():.0f} g",
        f"at {YEAR.mean():.1f} g, with a standard error of {stats.sem(YEAR):.1f} g",
        f"For one loaf the probability is {stats.norm.cdf(1):.2f}",
        f"$e^{{{lead:.1f}}} \\approx {np.exp(lead):.0f}$",
        roughly("to just over 1000 g", 1001, mean(4), 1),
        roughly("Both routes give a half", 1 / 2, stats.norm.cdf(1) ** 4, 0.005),
        f"$k$ near {optimize.brentq(lambda k: mean(k) - 1000, 3, 4):.1f}",
        f"covers about {round(low, -1):.0f} to {round(high, -1):.0f} g",
        f"puts 95% below about {round(30 * stats.norm.ppf(0.975), -1):.0f} g",
        f"Only {2 * stats.norm.sf(50 / 30):.1%} of the prior",
    ]


def fit_phrases():
    means, sds, innocence, _ = brute_force(YEAR, Priors())
    masses = datasets.penguins()["body_mass_g"].to_numpy()
    penguin_means, _, penguin_innocence, _ = brute_force(masses, Priors(4000, 1000, 1000))
    most_skewed = -stats.powernorm(15).stats("s")
    partners = [
        brute_force(YEAR, Priors(970, 0.01))[0][2],
        round(brute_force(YEAR, Priors(k_min=9, k_max=9))[0][0], -1),
    ]
    return [
        roughly("the heaviest of about ten", 10, penguin_means[2], 0.5),
        roughly("$k$ between 5 and 6", 5.5, means[2], 0.5),
        f"near {means[0]:.0f} g, $\\sigma$ near {means[1]:.0f} g",
        "$k$ near {:.0f}, and $k = 9$ with a mean near {:.0f} g".format(*partners),
        f"at {means[0]:.1f} g. The posterior sd, {sds[0]:.1f} g",
        f"innocence is {innocence:.4f}",
        f"\\approx {np.sqrt(innocence / 400):.3f}",
        f"masses of {masses.size} Antarctic",
        f"no selection is {penguin_innocence:.5f}",
        f"cannot exceed {most_skewed:.3f}",
        f"observed −{-stats.kurtosis(masses):.2f}",
    ]


@cache
def log_evidence(mu_mean, mu_sd, scale, k):
    return brute_force(YEAR, Priors(mu_mean, mu_sd, scale, k, k))[3]


def one_year_factor(ks, honest_mean=1000, honest_sd=30, scale=30):
    honest = log_evidence(honest_mean, honest_sd, scale, 1)
    return np.mean([np.exp(log_evidence(950, 30, scale, k) - honest) for k in ks])


@cache
def same_loaves(k, scale=30):
    """Year two's log evidence as p(both years) / p(year one), from year one's mean and sd."""
    mu, sigma = np.meshgrid(np.linspace(925, 1010, 70), np.linspace(35, 65, 35))
    first = stats.norm.logpdf(mu, 950, 30) + stats.halfnorm.logpdf(sigma, 0, scale)
    first -= 365 * (np.log(sigma) + (50**2 + (mu - 950) ** 2) / (2 * sigma**2))
    second = stats.powernorm.logpdf(-YEAR[:, None, None], k, -mu, sigma).sum(axis=0)
    return special.logsumexp(first + second) - special.logsumexp(first)


def two_year_factor(ks, honest_sd=30, scale=30):
    honest = log_evidence(1000, honest_sd, scale, 1)
    return np.mean([np.exp(same_loaves(k, scale) - honest) for k in ks])


FACTORS = [one_year_factor, two_year_factor]


def table_of(factor, scale=30):
    charges = [range(2, top + 1) for top in TOPS]
    return np.array(
        [[factor(ks, honest_sd=sd, scale=scale) for ks in charges] for sd in HONEST_SDS]
    )


def more_dough_factor():
    def log_normal_year(sigma, mean, sd, centre):  # with mu integrated out in closed form
        spread = -364 * np.log(sigma * np.sqrt(2 * np.pi)) - 365 * sd**2 / (2 * sigma**2)
        return spread + stats.norm.logpdf(mean, centre, np.hypot(30, sigma / 365**0.5))

    sigma = np.linspace(30, 70, 400)
    first = log_normal_year(sigma, 950, 50, 950) + stats.halfnorm.logpdf(sigma, 0, 30)
    second = log_normal_year(sigma, YEAR.mean(), YEAR.std(), 1000) - np.log(365) / 2
    honest = special.logsumexp(first + second) - special.logsumexp(first)
    return np.mean([np.exp(same_loaves(k) - honest) for k in range(2, 16)])


def trial_phrases():
    fair = one_year_factor(range(2, 16))
    first, last = map(table_of, FACTORS)
    wide_first, wide_last = (table_of(factor, scale=100) for factor in FACTORS)
    assert last[-1, -1] == last.min()
    masses = datasets.penguins()["body_mass_g"].to_numpy()
    penguins = [brute_force(masses, Priors(4000, 1000, 1000, k, k))[3] for k in range(1, 16)]
    assert np.exp(np.subtract(penguins[1:], penguins[0])).mean() > 10  # They would be convicted.
    return [
        roughly("where only one did before", 1, (first > 10).sum(), 0),
        roughly("three of the twelve choices pass", 3, (wide_first > 10).sum(), 0),
        roughly("Every choice but one passes", 11, (last > 10).sum(), 0),
        roughly("that one passes too", 12, (wide_last > 10).sum(), 0),
        roughly("It roughly halves", 1 / 2, one_year_factor(range(2, 31)) / fair, 0.03),
        f"or {1 / 14.5:.1%}. You were {13.5 / 14.5:.0%} sure",
        f"{fair:.2f} times as well",
        f"a probability of {fair / (1 + fair):.0%}",
        f"only $1 \\times 75\\% = {fair / (1 + fair):.2f}$",
        f"He gets {one_year_factor([4], honest_mean=950):.2f}",
        f"cuts that to {one_year_factor([4]):.2f}",
        f"from {first.min():.1f}, which favours the baker, to {first.max():.1f}",
        f"our {fair:.2f} to {one_year_factor(range(2, 16), scale=100):.1f}",
        f"In the second it was {YEAR.std():.0f} g",
        f"about {round(more_dough_factor(), -8) / 1e6:.0f} million",
        f"Our priors give {two_year_factor(range(2, 16)):.1f}",
        f"The exception, {last.min():.1f}",
    ]


def round_of_the_town(seed):
    rng = np.random.default_rng(seed)
    true_means = rng.normal(1000, 12, size=10)
    return true_means, rng.normal(true_means[:, None], 50, size=(10, 5))


def town_draws(loaves, size=200_000):
    return independent_draws(loaves.ravel(), np.repeat(range(10), 5), 1000, 50, size)


def typical_error(estimates, truth):
    return np.sqrt(np.mean((estimates - truth) ** 2))


def round_phrases():
    true_means, loaves = round_of_the_town(1)
    averages, means = loaves.mean(axis=1), town_draws(loaves).means
    worst = averages.argmin()
    assert np.quantile(means[worst], 0.95) > 1005
    lightest = np.mean(means.argmin(axis=0) == worst)

    def kept(n):
        def posterior(m):  # of a bakery whose average is 1 g above the town's mean
            return stats.norm.pdf(m, 0, 12) * stats.norm.pdf(1, m, 50 / np.sqrt(n))

        total = integrate.quad(posterior, -99, 99)[0]
        return integrate.quad(lambda m: m * posterior(m), -99, 99)[0] / total

    return [
        f"Bakery {worst + 1} looks worst, with an average of {averages[worst]:.0f} g",
        f"the lightest is bakery {true_means.argmin() + 1}",
        roughly("7's true mean is close to the town's", 1000, true_means[worst], 7),
        roughly("about one chance in four", 1 / 4, lightest, 0.03),
        f"\\approx {50 / np.sqrt(5):.0f}$ g",
        f"(144 + 500)$, or {kept(5):.0%}",
        f"(144 + 25)$, or {kept(100):.0%}",
        f"from {typical_error(averages, true_means):.0f} g "
        f"to about {typical_error(means.mean(axis=1), true_means):.0f} g",
    ]


def adelie_phrases():
    birds = datasets.adelies()
    visit, names = pd.factorize(birds["visit"])
    draws = independent_draws(birds["body_mass_g"], visit, 4000, 500)
    assert (len(names), min(np.bincount(visit)), max(np.bincount(visit))) == (9, 5, 10)
    gaps = birds.groupby(visit)["body_mass_g"].mean() - draws.mu.mean()
    lightest = gaps.argmin()
    assert 0.3 < (draws.means[lightest] - draws.mu).mean() / gaps[lightest] < 0.45
    assert np.quantile(draws.tau, 0.05) < 10
    flocks = np.random.default_rng(0).normal(draws.means[visit, :20_000], draws.sigma[:20_000])
    as_high = stats.kurtosis(flocks) >= stats.kurtosis(birds["body_mass_g"])
    return [
        roughly("Over 95% of the replications", 0.975, as_high.mean(), 0.02),
        f"between birds is about {round(draws.sigma.mean(), -1):.0f} g",
        f"visits only about {5 * round(draws.tau.mean() / 5)} g",
        f"{names[lightest].replace(' ', ' in ')}, averaged about {round(-gaps.min(), -1):.0f} g",
    ]


@pytest.mark.slow
def test_quoted_numbers_are_right_and_none_is_left_unpinned():
    phrases = heaviest_loaf_phrases() + fit_phrases() + trial_phrases()
    phrases += round_phrases() + adelie_phrases()
    check_quoted_numbers("bakery", phrases, {"1.01"}, {"0.005", "0.75"})


@pytest.mark.slow
def test_the_printed_sensitivity_tables():
    work = text_of("bakery")[1]
    rows = np.array(re.findall(r"^\d+ g +([\d.]+) +([\d.]+) +([\d.]+)$", work, re.M), dtype=float)
    tables = [table_of(factor, scale) for factor in FACTORS for scale in (30, 100)]
    assert rows == pytest.approx(np.vstack(tables), abs=0.06, rel=0.001)


def test_the_priors_predict_the_quoted_range_of_loaves():
    rng = np.random.default_rng(0)
    mu, sigma = rng.normal(950, 30, 100_000), np.abs(rng.normal(0, 30, 100_000))
    loaves = mu - sigma * stats.powernorm.rvs(rng.uniform(0.5, 15, 100_000), random_state=rng)
    quoted = re.search(r"loaves weigh about (\d+) to (\d+) g", text_of("bakery")[0]).groups()
    assert list(map(int, quoted)) == pytest.approx(np.quantile(loaves, [0.025, 0.975]), abs=6)


@pytest.mark.slow
def test_the_checks_pass_the_year_and_catch_the_penguins_on_kurtosis_alone():
    assert bakery.check_fit(bakery.exact_posterior(YEAR), rng=2).failures() == []
    masses = datasets.penguins()["body_mass_g"]
    fit = bakery.exact_posterior(masses, Priors(4000, 1000, 1000))
    assert bakery.check_fit(fit, rng=2).failures() == ["kurtosis"]
    assert bakery.inspect_weights(masses, 4000).verdict is None


@pytest.mark.slow
def test_the_printed_error_rates_agree_with_years_made_by_lifting_real_shelves():
    work, rng = text_of("bakery")[1], np.random.default_rng(0)
    table = np.array(re.findall(r" (?:below|above|at) \S+ +([\d.]+) +([\d.]+)$", work, re.M))

    def records(mu, sigma, k, years=1):
        return rng.normal(mu, sigma, (250, k, 365 * years)).max(axis=1)

    def check(convicted, percent, out_of):
        printed = round(float(percent) * out_of / 100)
        counts = [[convicted.sum(), (~convicted).sum()], [printed, out_of - printed]]
        assert stats.fisher_exact(counts).pvalue > 0.002, percent

    for loaves, rates in zip([records(1000, 36, 1), records(950, 50, 4)], table.T, strict=True):
        innocence = np.array([bakery.exact_posterior(x).prob_k_below(1.5) for x in loaves])
        factor = np.array([bakery.bayes_factor(x) for x in loaves])
        lean = stats.skewtest(loaves, axis=1, alternative="greater").pvalue
        rules = [innocence < 0.5, innocence < 0.05, factor > 1, factor > 10, lean < 0.05]
        for convicted, rate in zip(rules, rates, strict=True):
            check(convicted, rate, 500)
    for years in (2, 5):
        factor = np.array([bakery.bayes_factor(x) for x in records(950, 50, 4, years)])
        check(factor > 10, re.search(rf"after {years} years: (\d+)%", work)[1], 200)


def test_the_error_rates_in_the_prose_are_those_in_the_table():
    prose, work = text_of("bakery")
    honest, cheat = re.search(r"Bayes factor above 10 +([\d.]+) +([\d.]+)", work).groups()
    assert roughly("honest bakers (here none,", 0, float(honest), 0) in prose
    assert f"only {cheat}% of the cheats" in prose


@pytest.mark.slow
def test_pooling_usually_gains_less_than_in_the_lessons_round():
    truths, loaves = map(np.array, zip(*map(round_of_the_town, range(100)), strict=True))
    pooled = np.array([town_draws(one_round, 2000).means.mean(axis=1) for one_round in loaves])
    ratios = np.array(
        [
            typical_error(estimates, truth) / typical_error(weighed.mean(axis=1), truth)
            for estimates, truth, weighed in zip(pooled, truths, loaves, strict=True)
        ]
    )
    assert ratios[1] < np.quantile(ratios, 0.25) < np.quantile(ratios, 0.75) < 1


@pytest.mark.slow
def test_the_lessons_own_distribution_is_heaviest_of():
    import pymc as pm

    cells = json.loads((CHAPTERS / "bakery.ipynb").read_bytes())["cells"]
    [source] = [text for cell in cells if "def logp(" in (text := "".join(cell["source"]))]
    lesson = {"pm": pm, "stats": stats}
    exec(source, lesson)

    x = np.array([-1050, 800, 950, 1100, 2950.0])  # from 40 sds below the mean to 40 above
    for k in [0.5, 1.0, 3.5, 15.0]:
        with pm.Model():
            ours = bakery.HeaviestOf("ours", 950, 50, k, shape=2000)
        written = lesson["logp"](x, *np.array([950, 50, k])).eval(mode="FAST_COMPILE")
        packaged = pm.logp(ours, np.resize(x, 2000)).eval(mode="FAST_COMPILE")
        assert written == pytest.approx(packaged[: x.size], rel=1e-7)

        simulated = lesson["random"](950, 50, k, np.random.default_rng(0), 2000)
        assert simulated == pytest.approx(bakery.simulate(950, 50, k, 2000, 0))
        drawn = pm.draw(ours, random_seed=1, mode="FAST_COMPILE")
        assert stats.ks_2samp(simulated, drawn).pvalue > 0.001
