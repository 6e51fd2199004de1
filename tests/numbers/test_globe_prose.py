"""Each number that a chapter quotes, worked out again by a route of its own."""

from itertools import groupby, pairwise, product
from math import comb

import numpy as np
import pytest
from prose import check_quoted_numbers
from scipy import integrate, optimize, special, stats

from helpers import datasets, globe


def globe_phrases():
    def density(theta):
        return theta**6 * (1 - theta) ** 3 / special.beta(7, 4)

    def expect(f, top=1):
        return integrate.quad(lambda theta: f(theta) * density(theta), 0, top)[0]

    def quantile(p):
        return optimize.brentq(lambda top: expect(lambda _: 1, top) - p, 0, 1)

    mean = expect(lambda t: t)
    variance = expect(lambda t: (t - mean) ** 2)
    tail = optimize.brentq(lambda p: density(quantile(p)) - density(quantile(p + 0.8)), 0.01, 0.19)
    counts = np.arange(10)
    chances = np.array([expect(lambda t, w=w: stats.binom.pmf(w, 9, t)) for w in counts])
    wet = datasets.seattle()["rain_mm"] > 0
    rain = stats.beta(wet.sum() + 1, (~wet).sum() + 1)
    switches = 1460 * rain.expect(lambda t: 2 * t * (1 - t))
    ocean = datasets.earth().mean(axis=1)
    area = np.diff(np.sin(np.radians(np.arange(-90, 91)))) / 2
    return [
        f"mean {mean:.3f} and standard deviation (sd) {variance**0.5:.3f}",
        f"is water is {expect(lambda _: 1, 0.5):.3f}",
        f"is below {quantile(0.8):.3f}",
        f"here about {np.sqrt(0.172 * 0.828 / 10_000):.3f}",
        f"from {quantile(0.1):.3f} to {quantile(0.9):.3f}",
        f"from {quantile(tail):.3f} to {quantile(tail + 0.8):.3f}",
        f"the median {quantile(0.5):.3f} and the MAP {6 / 9:.3f}",
        f"the variance, {variance:.4f}",
        f"peaks near {6 / 17:.2f}",
        f"= {chances @ counts:.3f}$",
        f"variance is {chances @ counts**2 - (chances @ counts) ** 2:.3f}",
        f"plugged in it is {9 * (6 / 9) * (3 / 9):.3f}",
        f"probability {chances[:3].sum():.3f}",
        f"puts at {sum(comb(9, w) * 2**w for w in range(3)) / 3**9:.3f}",
        f"With {wet.sum()} wet days in {wet.size:,}",
        f"between about {5 * round(switches / 5) - 40} and {5 * round(switches / 5) + 40} times",
        f"wet spell, {max(len(list(run)) for is_wet, run in groupby(wet) if is_wet)} days",
        f"switched {sum(a != b for a, b in pairwise(wet))} times",
        f"mean {6 / 9:.3f} and sd {np.sqrt(6 * 3 / 9**3):.3f}",
        f"oceans cover {area @ ocean:.3f}",
        f"water with probability {ocean.mean():.3f}",
    ]


def test_quoted_numbers_are_right_and_none_is_left_unpinned():
    check_quoted_numbers("globe", globe_phrases(), {"0.005"}, {"0.004"})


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


def test_seattle_fails_its_check():
    table = globe.check_fit(datasets.seattle()["rain_mm"] > 0, rng=1).table()
    assert table.loc["switches"].tolist() == pytest.approx([408, 675, 755, 0, 1], rel=0.005)
