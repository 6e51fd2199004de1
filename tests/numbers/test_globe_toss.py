import subprocess
import sys
from itertools import groupby, pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, stats

from helpers import datasets, globe

sequences = st.lists(st.booleans(), max_size=40)
shapes = st.floats(1, 30)


@given(st.lists(st.tuples(st.sampled_from("WLwl"), st.text(" ,\n\r\t", max_size=3))))
def test_case_and_separators_do_not_matter(typed):
    tosses = globe.parse_tosses("".join(letter + gap for letter, gap in typed))
    assert tosses.dtype == bool
    assert tosses.tolist() == [letter in "Ww" for letter, _ in typed]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: globe.parse_tosses("W, L, X"), r"'X' at position 7 \(toss 3\)"),
        (lambda: globe.parse_tosses("W" * 10_000_001), "limit"),
        (lambda: globe.update([1, 0, np.nan]), "Toss 3 is nan"),
        (lambda: globe.update([6, 3]), "Toss 1 is 6"),
        (lambda: globe.update("W L H"), "'H' at position 5.*one pair"),
        (lambda: globe.update(pd.Series(["W", None, "L"])), "Toss 2 is (None|nan)"),
        (lambda: globe.update(["W", "what"]), "Toss 2 is what"),
        (lambda: globe.check_fit(""), "nothing to check"),
        (lambda: globe.update(np.ones((2, 2))), "one sequence"),
        (lambda: globe.update("W", a=0), "a must be positive"),
        (lambda: globe.update("W", b=np.nan), "b must be positive"),
        (lambda: globe.simulate(1.2, 9, rng=1), "theta"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_no_tosses_give_the_prior():
    assert globe.update(globe.parse_tosses(" \n"), 2, 5).args == (2, 5)


@pytest.mark.parametrize(
    ("tosses", "counted"),
    [
        ("1 0 1 1 0", "1"),
        ("H T H H T", "H"),
        ("heads\ntails\nHeads\nheads\ntails\n", "H"),
        ('\ufeff"W"\r\n"L"\r\n"W"\r\n"W"\r\n"L"\r\n', None),
        (["W", "L", "W", "W", "L"], None),
        (pd.Series(["water", "land", "water", "Water ", "land"]), None),
        (pd.DataFrame({"coin": [*"hthht"]}), "H"),
        (pd.Series([1, 0, 1, 1, 0], dtype="Int64"), None),
        (np.array([[1.0], [0], [1], [1], [0]]), None),
        (np.ma.masked_array([1, 0, 1, 1, 1, 0, 9], mask=[0, 0, 0, 0, 1, 0, 1]), None),
    ],
)
def test_tosses_however_they_are_written(tosses, counted, capsys):
    assert globe.update(tosses).args == (4, 3)
    said = capsys.readouterr().out
    assert said.startswith(f"Counting {counted} as water") if counted else not said
    assert globe.check_fit(tosses, rng=1).observed["switches"] == 3


@given(sequences, st.floats(2, 30), st.floats(2, 30))
def test_the_update_is_bayes_rule(tosses, a, b):
    theta = np.linspace(0, 1, 4001)
    joint = stats.beta.pdf(theta, a, b)
    for water in tosses:
        joint *= theta if water else 1 - theta
    expected = joint / integrate.simpson(joint, x=theta)
    assert np.allclose(globe.update(tosses, a, b).pdf(theta), expected, rtol=2e-3, atol=1e-9)


@given(sequences)
def test_runs_and_switches_along_the_last_axis(tosses):
    stacked = np.array([tosses, tosses[::-1]], dtype=bool)
    runs = [len(list(run)) for water, run in groupby(tosses) if water]
    assert globe.longest_run(stacked).tolist() == [max(runs, default=0)] * 2
    assert globe.count_switches(stacked).tolist() == [sum(a != b for a, b in pairwise(tosses))] * 2


@given(shapes, shapes, st.floats(0.1, 0.99))
def test_no_interval_beats_the_shortest(a, b, mass):
    posterior, tails = stats.beta(a, b), np.linspace(0, 1 - mass, 50)
    low, high = globe.shortest_interval(posterior, mass)
    assert posterior.cdf(high) - posterior.cdf(low) == pytest.approx(mass)
    assert high - low <= np.nanmin(posterior.ppf(tails + mass) - posterior.ppf(tails)) + 1e-8


def test_checks_catch_sticky_and_alternating_tosses():
    assert "switches" in globe.check_fit("W" * 15 + "L" * 15, rng=1).verdict()
    assert "switches" in globe.check_fit("WL" * 15, rng=1).verdict()


@pytest.mark.parametrize(("by_area", "share"), [(True, 0.711), (False, 0.668)])
def test_tossing_the_earth(by_area, share):
    assert globe.toss_earth(400_000, 1, by_area=by_area)["water"].mean() == pytest.approx(
        share, abs=0.003
    )


def test_the_map_is_the_right_way_round():
    ocean = datasets.earth()
    sahara, north_pole, south_pole, pacific = (67, 190), (0, 0), (179, 0), (90, 30)
    assert [ocean[place] for place in (sahara, north_pole, south_pole, pacific)] == [0, 1, 0, 1]


@pytest.mark.slow
def test_only_sampling_needs_pymc():
    code = "import sys; from helpers import bakery, globe, sliders; sys.exit('pymc' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
