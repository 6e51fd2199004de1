"""What an answer is told, and what it earns under each format's rule."""

import math
import shutil
from datetime import UTC, datetime

import pytest
from classroom import HERE, invoke, rows
from hypothesis import given
from hypothesis import strategies as st

from breadwater import cli
from breadwater.exercises.key import Key, Question, find_key, read_key
from breadwater.exercises.scoring import auto_points, check_answers
from helpers.backstage.judging import NOT_RIGHT, judge
from helpers.backstage.records import Record

RIGHT = {"mean": 0.706, "chance": 0.62, "tenfold": 0.93}
MISCOUNT = {"mean": 0.45, "chance": 0.05, "tenfold": 0.001}
VARIANT = {
    "givens": {"sown": 34, "standard": 0.7, "days": [1, 2]},
    "answer": RIGHT,
    "within": dict.fromkeys(RIGHT, 0.002),
    "mistakes": {
        "No prior.": {"mean": 0.451},
        "Miscount.": MISCOUNT,
        "Lower tail.": {"chance": 0.38, "tenfold": 0.07},
    },
}
QUESTION = Question("seeds", "Seeds", 3, 0, "", "", list(RIGHT), [VARIANT])


def scored(answer, key_format=2):
    key = Key("week", [QUESTION], [], key_format)
    return check_answers(key, QUESTION, [Record(datetime.now(UTC), "week", "1", "seeds", answer)])


@pytest.mark.parametrize(
    ("answer", "earned", "in_format_1"),
    [
        (RIGHT, 3, 3),
        (MISCOUNT, 2, 0),
        (MISCOUNT | {"mean": 0.451}, 2, 0),  # nearer to another mistake, which explains less
        (MISCOUNT | {"tenfold": 0.5}, 1, 0),
        (MISCOUNT | {"mean": 0.706}, 2, 1),
        (MISCOUNT | {"mean": 0.1}, 1, 0),
        ({"mean": 0.45, "chance": 0.38, "tenfold": 0.07}, 1, 0),
        ({"tenfold": 0.001}, 0, 0),
        ({part: 100 * value for part, value in RIGHT.items()}, 0, 0),
    ],
)
def test_a_named_mistake_is_charged_once_except_in_format_1(answer, earned, in_format_1):
    assert auto_points(QUESTION, scored(answer)) == earned
    assert auto_points(QUESTION, scored(answer, 1)) == in_format_1


def test_a_part_that_follows_says_where_the_slip_was():
    first, second, _ = scored(MISCOUNT)
    assert (first.right, first.follows, first.message) == (False, False, "Miscount.")
    assert (second.right, second.follows, second.mistake) == (True, True, "Miscount.")
    assert "your slip in mean" in second.message


LIKELY = st.sampled_from([0.706, 0.62, 0.93, 0.45, 0.451, 0.05, 0.001, 0.38, 0.07, 0.5])


@given(st.dictionaries(st.sampled_from(list(RIGHT)), LIKELY))
def test_the_new_rule_takes_nothing_away_and_gives_full_marks_only_to_right_work(answer):
    new, old = scored(answer), scored(answer, 1)
    assert all(now.right for was, now in zip(old, new, strict=True) if was.right)
    assert all(part.right for part in new) == (answer == RIGHT)


@given(
    st.floats(-2000, 2000) | st.floats(0, 1),
    st.floats(0, 2),
    st.sampled_from([-1, 1]) | st.floats(-3, 3),
)
def test_a_value_passes_exactly_when_it_is_within_tolerance(right, within, tolerances_away):
    value = right + tolerances_away * within
    variant = {
        "answer": {"a": right, "b": value},
        "within": {"a": within, "b": within},
        "mistakes": {"Near.": {"a": value}},
    }
    assert judge(variant, "a", value).right == (abs(value - right) <= within)


@pytest.mark.parametrize(
    ("part", "value", "words"),
    [
        ("mean", 0.71, "more decimals"),
        ("mean", 0.7, "more decimals"),
        ("mean", 0.72, NOT_RIGHT),
        ("mean", 0.294, "opposite outcome"),
        ("mean", 70.6, "percentage"),
        ("log_factor", 493, "Give the natural logarithm"),
        ("log_factor", 6, "more decimals"),
        ("factor", math.log(41.3), "Give the number itself"),
        ("a", 12, "the value of b"),
        ("b", 3, "the value of a"),
        ("a", 1, NOT_RIGHT),
        ("a", 20, NOT_RIGHT),
    ],
)
def test_slips_that_no_author_named_are_explained(part, value, words):
    answer = {"mean": 0.706, "log_factor": 6.2, "factor": 41.3, "a": 3, "b": 12}
    within = {"mean": 0.002, "log_factor": 0.05, "factor": 0.5, "a": 0.5, "b": 0.5}
    verdict = judge({"answer": answer, "within": within, "mistakes": {}}, part, value)
    assert not verdict.right and words in verdict.message


def test_a_statement_shows_scalars_and_keeps_other_code():
    statement = "Sow `sown`, beat `standard` in `days`; find `mean`, `sown + 1`.\n```\n`sown`\n```"
    question = Question("seeds", "", 3, 0, "", "", list(RIGHT), [VARIANT], statement)
    assert question.statement_for(VARIANT) == (
        "Sow 34, beat 0.7 in `days`; find `mean`, `sown + 1`.\n```\n`sown`\n```"
    )


def test_a_stored_assignment_of_format_2_grades_as_it_did(tmp_path):
    stored = shutil.copytree(HERE / "fixtures" / "format_2", tmp_path / "stored")
    assert read_key(find_key(stored)).format == 2
    invoke(cli.grade, stored, stored / "submissions", "--out", tmp_path / "grades.csv")
    columns = ["student", "germination auto", "germination written", "loaves", "order", "total"]
    assert [[row[name] for name in columns] for row in rows(tmp_path / "grades.csv")] == [
        ["007", "2", "1", "2", "1.5", "6.5"],
        ["ab12", "1", "", "0", "", "1"],  # One miscount makes both parts of germination wrong.
    ]
