"""Each number that lessons 1 to 4 quote, worked out again by a route of its own."""

import json
import re
from itertools import groupby, pairwise, product
from math import comb

import numpy as np
import pytest
from prose import CHAPTERS, check_quoted_numbers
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


MEAN = expect(lambda t: t)
VARIANCE = expect(lambda t: (t - MEAN) ** 2)


def counting_phrases():
    orders = sum(sum(tosses) == 6 for tosses in product([0, 1], repeat=9))
    chance = {t: orders * t**6 * (1 - t) ** 3 for t in [0.1, 0.3, 0.5, 0.7, 0.9]}
    seals = {t: round(1000 * p) for t, p in chance.items()}
    friend = 0.6 * chance[0.5] / (0.5 * chance[0.5] + 0.1 * sum(chance.values()))
    assert round(friend, 2) == 0.75  # "about three quarters"
    return [
        f"${orders} \\times 0.7^6 \\times 0.3^3 = {chance[0.7]:.3f}$",
        *(f"| {t} | 1,000 | {count} |" for t, count in seals.items()),
        f"{seals[0.7]}/{sum(seals.values())}, or {chance[0.7] / sum(chance.values()):.3f}",
        f"$0.6 \\times {chance[0.5]:.3f}$",
        f"The probability is {below(0.5):.3f}",
        f"is about {density(2 / 3):.1f}",
        f"width 0.01 around 2/3 has a probability of about {below(0.672) - below(0.662):.1%}",
        f"mean {MEAN:.3f} and standard deviation (sd) {VARIANCE**0.5:.3f}",
        f"peaks near {6 / 17:.2f}",
    ]


def deciding_phrases():
    tail = optimize.brentq(lambda p: density(quantile(p)) - density(quantile(p + 0.8)), 0.01, 0.19)
    assert round((1 - below(0.5)) / below(0.5)) == 5  # "five times as probable"
    return [
        f"is water is {below(0.5):.3f}",
        f"is below {quantile(0.8):.3f}",
        f"standard error is about {np.sqrt(below(0.5) * (1 - below(0.5)) / 10_000):.3f}",
        f"from {quantile(0.1):.3f} to {quantile(0.9):.3f}",
        f"from {quantile(tail):.3f} to {quantile(tail + 0.8):.3f}",
        f"the median {quantile(0.5):.3f} and the MAP {6 / 9:.3f}",
        f"$0.2^2 = {0.2**2:.2f}$",
        f"the posterior's variance, {VARIANCE:.3f}",
        f"that {MEAN:.0%} of the Earth",
        f"interval {quantile(0.1):.0%} to {quantile(0.9):.0%}",
    ]


def predicting_phrases():
    counts = np.arange(10)
    chances = np.array([expect(lambda t, w=w: stats.binom.pmf(w, 9, t)) for w in counts])
    wet = datasets.seattle()["rain_mm"] > 0
    rain = stats.beta(wet.sum() + 1, (~wet).sum() + 1)
    switches = 5 * round(1460 * rain.expect(lambda t: 2 * t * (1 - t)) / 5)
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
        f"about {switches - 40} to {switches + 40} switches",
        f"switched {sum(a != b for a, b in pairwise(wet))} times",
        f"oceans cover {area @ ocean:.3f}",
        f"water with probability {ocean.mean():.3f}",
    ]


def walking_phrases():
    peak, h = 6 / 9, 1e-4
    curvature = -np.diff(np.log(density(peak + np.array([-h, 0, h]))), 2).item() / h**2
    return [
        f"| {100**5 / 1e6 / 3600:.0f} hours |",
        f"| {100**10 / 1e6 / 3600 / 24 / 365 / 1e6:.0f} million years |",
        f"mean {peak:.3f} and sd {curvature**-0.5:.3f}",
        f"about {round(density(0.5) / density(0.7), 1):.0%} as high",
    ]


def test_quoted_numbers_are_right_and_none_is_left_unpinned():
    phrases = counting_phrases() + deciding_phrases() + predicting_phrases() + walking_phrases()
    check_quoted_numbers("globe", phrases, {"1.00", "1.01"}, {"0.01", "0.004", "0.04"})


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


def run_cells(seed, *markers):
    """Run the chapter's own cells that hold these markers, with another seed."""
    cells = json.loads((CHAPTERS / "globe.ipynb").read_bytes())["cells"]
    sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    names = {"np": np, "stats": stats, "datasets": datasets}
    for marker in markers:
        (source,) = [source for source in sources if marker in source]
        exec(re.sub(r"default_rng\(\d+\)", f"default_rng({seed})", source), names)
    return names


@pytest.mark.parametrize("seed", range(10))
def test_lesson_2_holds_on_other_seeds(seed):
    names = run_cells(seed, "a seed makes", "other_planet =", "losses =")
    wetter = np.mean(names["difference"] > 0)
    assert wetter > 0.95
    assert wetter == pytest.approx(expect(stats.beta(3, 8).cdf), abs=0.007)
    best = {loss: names["guesses"][risk.argmin()] for loss, risk in names["risks"].items()}
    assert best["squared"] == pytest.approx(MEAN, abs=0.007)
    assert best["absolute"] == pytest.approx(quantile(0.5), abs=0.007)
    assert best["all or nothing"] == pytest.approx(6 / 9, abs=0.04)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(10))
def test_lesson_3_holds_on_other_seeds(seed):
    names = run_cells(seed, "# possible Earths", "luck =", "def switches", "wet = ")
    assert names["expected"].var() == pytest.approx(81 * VARIANCE, abs=0.08)
    assert names["luck"].var() == pytest.approx(9 * expect(lambda t: t * (1 - t)), abs=0.1)
    assert [names["low"], names["high"]] == pytest.approx([675, 755], abs=4)
    assert names["replicated"].min() > 600
    seal = names["replicated_switches"](names["seal"])
    assert np.mean(seal >= 6) == pytest.approx(0.0977, abs=0.012)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(10))
def test_lesson_4s_three_runs_hold_on_other_seeds(seed):
    import arviz as az

    runs = run_cells(seed, "curvature =", "def metropolis", "runs = {}")["runs"]
    slow, stuck, good = runs.values()
    moved = [np.mean(np.diff(run) != 0) for run in [slow, stuck, good]]
    assert moved == pytest.approx([0.99, 0.01, 0.5], abs=0.03)
    assert min(az.rhat(slow), az.rhat(stuck)) > 1.01 > az.rhat(good)
    assert max(az.ess(slow), az.ess(stuck)) < 120
    assert az.ess(good) > 1000
    assert [good.mean(), good.std()] == pytest.approx([MEAN, VARIANCE**0.5], abs=0.015)
