"""Each number that lessons 1 to 4 quote, worked out again by a route of its own."""

import re
from itertools import groupby, pairwise, product
from math import comb

import numpy as np
import pytest
from prose import check_quoted_numbers, roughly, text_of
from scipy import integrate, optimize, special, stats

from helpers import checks, datasets, globe


def density(theta):
    return theta**6 * (1 - theta) ** 3 / special.beta(7, 4)


def expect(f, top=1):
    return integrate.quad(lambda theta: f(theta) * density(theta), 0, top)[0]


def below(top):
    return expect(lambda _: 1, top)


def quantile(p):
    return optimize.brentq(lambda top: below(top) - p, 0, 1)


def peak_of(curve):
    return optimize.minimize_scalar(lambda theta: -curve(theta), bounds=(0, 1)).x


MEAN = expect(lambda t: t)
VARIANCE = expect(lambda t: (t - MEAN) ** 2)


def counting_phrases():
    orders = sum(sum(tosses) == 6 for tosses in product([0, 1], repeat=9))
    chance = {t: orders * t**6 * (1 - t) ** 3 for t in [0.1, 0.3, 0.5, 0.7, 0.9]}
    seals = {t: round(1000 * p) for t, p in chance.items()}
    friend = 0.6 * chance[0.5] / (0.5 * chance[0.5] + 0.1 * sum(chance.values()))
    return [
        roughly("it gets about three quarters", 3 / 4, friend, 0.01),
        f"${orders} \\times 0.7^6 \\times 0.3^3 = {chance[0.7]:.3f}$",
        *(f"| {t} | 1,000 | {count} |" for t, count in seals.items()),
        f"{seals[0.7]}/{sum(seals.values())}, or {chance[0.7] / sum(chance.values()):.3f}",
        f"$0.6 \\times {chance[0.5]:.3f}$",
        f"The probability is {below(0.5):.3f}",
        f"is about {density(2 / 3):.1f}",
        f"width 0.01 around 2/3 has a probability of about {below(0.672) - below(0.662):.1%}",
        f"mean {MEAN:.3f} and standard deviation (sd) {VARIANCE**0.5:.3f}",
        f"peaks near {peak_of(stats.beta(1 + 6, 9 + 3).pdf):.2f}",
    ]


def deciding_phrases():
    tail = optimize.brentq(lambda p: density(quantile(p)) - density(quantile(p + 0.8)), 0.01, 0.19)
    low = below(0.5)
    error = stats.binom.std(10_000, low) / 10_000
    return [
        roughly("about five times as probable", 5, (1 - low) / low, 0.5),
        roughly("a probability of over 95%", 0.96, expect(stats.beta(3, 8).cdf), 0.01),
        f"is water is {below(0.5):.3f}",
        f"is below {quantile(0.8):.3f}",
        f"{low:.3f} \\times {1 - low:.3f} / 10{{,}}000}} \\approx {error:.3f}",
        f"from {quantile(0.1):.3f} to {quantile(0.9):.3f}",
        f"from {quantile(tail):.3f} to {quantile(tail + 0.8):.3f}",
        f"the median {quantile(0.5):.3f} and the MAP {peak_of(density):.3f}",
        f"the posterior's variance, {VARIANCE:.3f}",
        f"that {MEAN:.0%} of the Earth",
        f"interval {quantile(0.1):.0%} to {quantile(0.9):.0%}",
    ]


def predicting_phrases():
    counts = np.arange(10)
    chances = np.array([expect(lambda t, w=w: stats.binom.pmf(w, 9, t)) for w in counts])
    wet = datasets.seattle()["rain_mm"] > 0
    ocean = datasets.earth().mean(axis=1)
    area = np.diff(np.sin(np.radians(np.arange(-90, 91)))) / 2
    return [
        f"probability {stats.binom.pmf(6, 9, 0.3):.3f} on the dry planet",
        f"or about {stats.binom.pmf(6, 9, [0.3, 0.7]) @ [1 / 4, 3 / 4]:.1f}.",
        f"predictive's mean, {chances @ counts:.3f}",
        f"variance, {chances @ counts**2 - (chances @ counts) ** 2:.3f}",
        f"its variance is {9 * (6 / 9) * (3 / 9):.3f}",
        f"probability {chances[:3].sum():.3f}",
        f"the MAP gives {sum(comb(9, w) * 2**w for w in range(3)) / 3**9:.3f}",
        f"fewer than 1 in {1 / checks.ALARM:.0f}",
        f"With {wet.sum()} wet days in {wet.size:,}",
        f"switched {sum(a != b for a, b in pairwise(wet))} times",
        f"oceans cover {area @ ocean:.3f}",
        f"water with probability {ocean.mean():.3f}",
    ]


def walking_phrases():
    peak, h = peak_of(density), 1e-4
    curvature = -np.diff(np.log(density(peak + np.array([-h, 0, h]))), 2).item() / h**2
    return [
        f"| {100**5 / 1e6 / 3600:.0f} hours |",
        f"| {100**10 / 1e6 / 3600 / 24 / 365 / 1e6:.0f} million years |",
        f"mean {peak:.3f} and sd {curvature**-0.5:.3f}",
        f"about {round(density(0.5) / density(0.7), 1):.0%} as high",
    ]


def test_quoted_numbers_are_right_and_none_is_left_unpinned():
    phrases = counting_phrases() + deciding_phrases() + predicting_phrases() + walking_phrases()
    check_quoted_numbers("globe", phrases, {"1.00", "1.01", "0.04"}, {"0.01", "0.004", "0.828"})


def test_the_seals_checks_against_all_512_sequences():
    few_runs = many_switches = 0
    for tosses in product([False, True], repeat=9):
        chance = special.beta(7 + sum(tosses), 13 - sum(tosses)) / special.beta(7, 4)
        few_runs += chance * all(len(list(run)) <= 3 for water, run in groupby(tosses) if water)
        many_switches += chance * (sum(a != b for a, b in pairwise(tosses)) >= 6)
    assert (round(few_runs, 1), round(many_switches, 1)) == (0.5, 0.1)
    table = globe.check_fit("WLWWWLWLW", rng=1).table()
    assert table["observed"].tolist() == [3, 6]
    assert table.loc["longest run", "P(≤)"] == pytest.approx(few_runs, abs=0.02)
    assert table.loc["switches", "P(≥)"] == pytest.approx(many_switches, abs=0.012)


def test_seattles_range_of_switches_is_the_printed_one_and_agrees_with_its_moments():
    prose, work = text_of("globe")
    printed = re.search(r"replications have (\d+) to (\d+) switches", work)
    assert "about {} to {} switches".format(*printed.groups()) in prose

    wet = datasets.seattle()["rain_mm"] > 0
    pairs, rain = wet.size - 1, stats.beta(wet.sum() + 1, (~wet).sum() + 1)
    switch, squared = (rain.expect(lambda t, n=n: (2 * t * (1 - t)) ** n) for n in (1, 2))
    # Two switches in a row have half the chance of one. Others are independent, given theta.
    mean_square = pairs * switch + (pairs - 1) * switch + (pairs - 1) * (pairs - 2) * squared
    ends = stats.norm.interval(0.95, pairs * switch, np.sqrt(mean_square - (pairs * switch) ** 2))
    assert list(map(int, printed.groups())) == pytest.approx(ends, abs=2)
