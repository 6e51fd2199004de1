import base64
import json
import re
import shutil
import zlib

import nbformat
import pytest
from classroom import (
    EXAMPLE,
    cell_with,
    invoke,
    printed,
    run,
    save,
    solution_notebook,
)
from scipy import integrate

from breadwater import cli
from breadwater.exercises.key import find_key, read_key


def test_the_student_folder_holds_one_valid_notebook(course):
    assert [path.name for path in (course.assignment / "student").iterdir()] == ["week1.ipynb"]
    nbformat.validate(course.blank)


def test_the_notebook_holds_givens_and_the_first_hint_but_no_solution(course):
    text = json.dumps(course.blank)
    assert "Add them up" in text
    hidden = ["Then divide", "secret_oven", "average_weight", "median", "commutes", "the counts"]
    assert [phrase for phrase in hidden if phrase in text] == []
    packed = re.search(r'Workbook\("(.*)"\)', cell_with(course.blank, "Workbook(").source)[1]
    exercises = json.loads(zlib.decompress(base64.b64decode(packed)))["exercises"]
    assert {name for e in exercises.values() for v in e["variants"] for name in v} == {"givens"}


def test_an_untouched_notebook_lists_everything_that_is_missing(course):
    last = run(course.blank).cells[-1].outputs[0].text
    for missing in ("Your ID is missing", "germination: unanswered", "loaves: unanswered", "order"):
        assert missing in last


def test_students_get_their_own_numbers_and_no_verdict(course):
    outputs = [printed(course.work(student)) for student in ("001", "002", "003", "004")]
    assert len({re.search(r"loaves\.weights = .*", output)[0] for output in outputs}) > 2
    assert "Right." not in outputs[0]


def test_the_key_agrees_with_quadrature_on_every_variant(week1):
    variants = read_key(find_key(week1)).questions[0].variants
    assert len(variants) == 64
    for variant in variants:
        n, k = variant["givens"]["sown"], variant["givens"]["sprouted"]
        mass, moment = (
            integrate.fixed_quad(lambda t, a, b: t**a * (1 - t) ** b, 0, 1, (k + i, n - k), 40)[0]
            for i in (0, 1)
        )
        assert variant["answer"]["mean"] == pytest.approx(moment / mass)
        assert abs(k / n - moment / mass) > variant["within"]["mean"]


def test_the_solved_copy_earns_every_automatic_point(course):
    row = course.grade(inbox=course.assignment / "instructor" / "week1_solved.ipynb")["instructor"]
    assert (row["total"], row["unmarked"], row["status"]) == ("4", "3", "to mark")


def test_assigning_again_keeps_the_code_and_the_marks(week1, tiny, tmp_path):
    out = shutil.copytree(week1, tmp_path / "week1")
    marks = out / "instructor" / "marks.csv"
    marks.write_text("mine", encoding="utf-8")
    assert invoke(cli.assign, out, "--from", tiny, "--hints", "0").exit_code == 0
    assert read_key(find_key(out)).questions == read_key(find_key(week1)).questions
    assert read_key(find_key(out)).handed_out == read_key(find_key(week1)).handed_out
    assert marks.read_text(encoding="utf-8") == "mine"
    assert b"Hint 1" not in (out / "student" / "week1.ipynb").read_bytes()


def test_another_assignment_cannot_replace_a_key(week1, tiny):
    before = find_key(week1).read_bytes()
    result = invoke(cli.assign, week1, "--from", tiny, "--only", "loaves,order")
    assert "holds a different assignment" in result.output
    assert find_key(week1).read_bytes() == before


def test_an_unknown_name_lists_the_choices(tiny, tmp_path):
    result = invoke(cli.assign, tmp_path / "out", "--from", tiny, "--only", "loafs")
    assert "no exercise loafs. Choose from: germination, loaves, order." in result.output


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("mean=posterior.mean()", "mean=posterior.median() + 0.01", "contradicts its Solution"),
        ("mean=0.002", "mean=0.5", "within tolerance of the right answer: 'That is the share"),
        ("failed = ", "assert germination.sown < 30\nfailed = ", "of exercise germination"),
    ],
)
def test_an_exercise_that_would_misgrade_is_refused(old, new, message, tmp_path):
    path = save(solution_notebook(EXAMPLE.replace(old, new)), tmp_path / "bad.ipynb")
    result = invoke(cli.assign, tmp_path / "out", "--from", path)
    assert message in result.output
    assert not (tmp_path / "out").exists()
