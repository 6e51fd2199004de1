"""helpers.exercises, as a student's notebook uses it."""

from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from breadwater.exercises.cells import pack
from helpers.backstage.judging import judge
from helpers.backstage.variants import pick
from helpers.exercises import Workbook, exercise, monte_carlo

VARIANT = {
    "givens": {"tosses": [1, 0, 1]},
    "answer": {"mean": 0.6, "sd": 0.2},
    "within": {"mean": 0.01, "sd": 0.01},
    "mistakes": {"The MAP.": {"mean": 0.667}, "Near the MAP.": {"mean": 0.675}},
}


def workbook(assignment="", written=()):
    exercises = {"seal": {"parts": ["mean", "sd"], "variants": [VARIANT]}}
    return Workbook(pack({"assignment": assignment, "exercises": exercises, "written": written}))


@pytest.mark.parametrize(
    ("value", "verdict"),
    [
        (0.609, (True, "Right.")),
        (0.611, (False, "That is not right yet.")),
        (0.668, (False, "The MAP.")),
        (0.674, (False, "Near the MAP.")),
    ],
)
def test_the_nearest_mistake_is_named(value, verdict):
    assert judge(VARIANT, "mean", value) == verdict


@pytest.mark.parametrize("value", [0.6, np.float32(0.6), np.array([0.6]), Fraction(3, 5)])
def test_any_kind_of_number_is_an_answer(value, capsys):
    workbook().open("seal").answer(mean=value, sd=...)
    assert capsys.readouterr().out.endswith("mean = 0.6: Right.\nNot answered yet: sd.\n")


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"mean": [1, 2]}, "mean must be one number"),
        ({"mean": "most"}, "mean must be one number"),
        ({"mean": np.nan}, "finite"),
        ({"men": 1}, "asks for mean, sd, not men"),
    ],
)
def test_what_is_not_an_answer_is_explained(parts, message):
    with pytest.raises(ValueError, match=message):
        workbook().open("seal").answer(**parts)


def test_the_report_follows_the_latest_answer(capsys):
    practice = workbook()
    seal = practice.open("seal")
    seal.answer(mean=0.667, sd=0.2)
    practice.report()
    assert capsys.readouterr().out.endswith("seal: not right yet (mean)\n")
    seal.answer(mean=0.6)
    practice.report()
    assert capsys.readouterr().out.endswith("1 of 1 exercises right.\n")


def test_the_report_notices_a_change_of_id(capsys):
    homework = workbook("week1")
    homework.sign("a1")
    homework.open("seal").answer(mean=1, sd=1)
    homework.sign("a2")
    homework.report()
    assert "More than one ID is in use: a1, a2" in capsys.readouterr().out


@pytest.mark.parametrize(("first", "then", "warned"), [("a", "a", 0), ("a", "b", 1), ("", "", 1)])
def test_an_answer_to_numbers_that_are_not_yours_says_so(first, then, warned, capsys):
    homework = workbook("week1")
    homework.sign(first)
    seal = homework.open("seal")
    homework.sign(then)
    seal.answer(mean=1)
    assert capsys.readouterr().out.count("These are not your numbers") == warned


def test_unnamed_values_and_unknown_givens_are_met_with_the_names():
    seal = workbook().open("seal")
    with pytest.raises(TypeError, match=r"seal.answer\(mean=..., sd=...\)"):
        seal.answer(0.6, 0.2)
    with pytest.raises(AttributeError, match="seal gives tosses, not toses"):
        _ = seal.toses


@pytest.mark.parametrize("run_all", [False, True])
@pytest.mark.parametrize(("then", "told"), [("b2", True), (" A1", False)])
def test_signing_with_another_id_says_that_the_numbers_changed(run_all, then, told, capsys):
    homework = workbook("week1")
    homework.sign("a1")
    homework.open("seal").answer(mean=1)
    capsys.readouterr()
    (workbook("week1") if run_all else homework).sign(then)
    assert ("your numbers have changed" in capsys.readouterr().out) == told


def test_a_second_method_in_an_assignment_records_nothing(capsys):
    workbook("week1").open("seal").confirm(mean=0.6)
    assert capsys.readouterr().out.endswith("Use seal.answer(...).\n")


def test_one_bad_part_does_not_lose_the_others(capsys):
    with pytest.raises(ValueError, match="mean must be a finite"):
        workbook("week1").open("seal").answer(mean=np.nan, sd=0.2)
    assert '"answer": {"sd": 0.2}' in capsys.readouterr().out


def test_spoiling_the_givens_lasts_only_until_they_are_opened_again():
    practice = workbook()
    practice.open("seal").tosses[:] = 0
    assert practice.open("seal").tosses.tolist() == [1, 0, 1]


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.text("abcxyz0123", min_size=1), st.sampled_from([" ", "\t", "\u00a0"]))
def test_case_and_spaces_do_not_change_the_variant(student, space):
    typed = space + space.join(student.upper()) + space
    assert pick("week1", "seal", typed, 64) == pick("week1", "seal", student, 64)


def test_consecutive_ids_spread_evenly_and_independently_over_variants():
    pairs = Counter((pick("w", "a", str(i), 8), pick("w", "b", str(i), 8)) for i in range(6400))
    assert len(pairs) == 64
    assert stats.chisquare(list(pairs.values())).pvalue > 0.001


def test_the_monte_carlo_tolerance_fails_a_right_simulation_less_than_once_in_1000():
    counts = stats.binom(10_000, 0.17)
    reach = 10_000 * monte_carlo(np.sqrt(0.17 * 0.83), 10_000)
    assert 1 / 20_000 < counts.cdf(1700 - reach) + counts.sf(1700 + reach) < 1 / 10_000


def test_an_author_is_stopped_by_a_missing_tolerance_or_a_disagreement():
    solution = exercise(lambda rng: {"n": 3})
    solution.answer(mean=1, sd=2)
    with pytest.raises(ValueError, match="needs each of"):
        solution.mark({"mean": 0.1}, {})
    solution.mark({"mean": 0.1, "sd": 0.1}, {})
    with pytest.raises(AssertionError, match=r"sd: 2\.2 is not within"):
        solution.confirm(mean=1, sd=2.2)
    with pytest.raises(ValueError, match="cannot be called 'answer'"):
        exercise(lambda rng: {"answer": 3})
    with pytest.raises(TypeError, match="list or array, not a set"):
        exercise(lambda rng: {"sizes": {1, 2}})
