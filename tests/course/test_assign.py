import base64
import json
import re
import zlib

import nbformat
import numpy as np
import pytest
from classroom import (
    EXAMPLE,
    HERE,
    TINY,
    cell_with,
    invoke,
    load,
    printed,
    run,
    save,
    solution_notebook,
)
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell
from scipy import integrate, stats

from breadwater import cli
from breadwater.book.execute import execute
from breadwater.exercises.key import find_key, read_key

pytestmark = pytest.mark.slow


def unpacked(notebook):
    packed = re.search(r'Workbook\("(.*)"\)', cell_with(notebook, "Workbook(").source)[1]
    return json.loads(zlib.decompress(base64.b64decode(packed)))


def assign(notebook, folder):
    return invoke(cli.assign, folder / "out", "--from", save(notebook, folder / "mine.ipynb"))


def test_the_student_folder_holds_one_valid_notebook(course):
    assert [path.name for path in (course.assignment / "student").iterdir()] == ["week1.ipynb"]
    nbformat.validate(course.blank)


def test_the_notebook_holds_givens_and_the_first_hint_but_no_solution(course):
    text = json.dumps(course.blank)
    assert "Add them up" in text
    hidden = ["Then divide", "secret_oven", "average_weight", "median", "commutes", "the counts"]
    assert [phrase for phrase in hidden if phrase in text] == []
    exercises = unpacked(course.blank)["exercises"]
    assert {name for e in exercises.values() for v in e["variants"] for name in v} == {"givens"}


def test_an_untouched_notebook_lists_everything_that_is_missing(course):
    last = run(course.blank).cells[-1].outputs[0].text
    for missing in ("Your ID is missing", "germination: mean, chance", "loaves: mean", "order"):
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


def test_an_unknown_name_lists_the_choices(tiny, tmp_path):
    result = invoke(cli.assign, tmp_path / "out", "--from", tiny, "--only", "loafs")
    assert "no exercise loafs. Choose from: germination, loaves, order." in result.output


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        ({"posterior.mean()": "posterior.mean() + 0.01"}, "contradicts its Solution"),
        (
            {"posterior.mean()": "posterior.mean() + 0.01", "theta = ": "# Runs once\ntheta = "},
            "contradicts its Solution",
        ),
        ({"0.7 * 0.7 * 0.3": "0.7 * 0.7"}, "order: its Second method contradicts"),
        ({"@exercise": "one = 1\n@exercise", "beta(1 +": "beta(one +"}, "solved copy did not run"),
        ({"mean=average_weight": "mean=rng.normal(0, 99)", "loaves.confirm": "dict"},
         "match its key"),
        ({"mean=0.002": "mean=0.5"}, "within tolerance of the right answer: 'That is the share"),
        ({"failed = ": "assert germination.sown < 30\nfailed = "}, "assert germination.sown < 30"),
    ],
)  # fmt: skip
def test_an_exercise_that_would_misgrade_is_refused(edits, message, tmp_path):
    text = TINY
    for old, new in edits.items():
        text = text.replace(old, new)
    assert message in assign(solution_notebook(text), tmp_path).output
    assert not (tmp_path / "out").exists()


def test_the_opening_cell_shows_the_statement_with_the_students_numbers(course):
    notebook = course.work("007")
    key = read_key(find_key(course.assignment))
    sown = key.variant(key.questions[0], "007")["givens"]["sown"]
    assert "seed bank" not in json.dumps(course.blank)
    shown = cell_with(execute(notebook), 'open("germination")').outputs[0]
    assert shown.data["text/markdown"].startswith(f"A seed bank sows {sown} seeds")


def test_nothing_private_is_handed_out_and_the_author_is_told_what_is(tmp_path):
    notebook = solution_notebook(EXAMPLE.replace("an old jar", "a jar <!-- SECRET\n\n## x -->"))
    notebook.cells[0].metadata.executionInfo = {"user": "SECRET"}
    hidden = {"tags": ["remove-cell"]}
    notebook.cells[2:2] = [
        new_raw_cell("SECRET"),
        new_markdown_cell("SECRET", metadata=hidden),
        new_code_cell("SECRET = 1", metadata=hidden),
    ]
    notebook.cells.insert(0, new_markdown_cell("# SECRET title"))
    hint = cell_with(notebook, "### Hint 1")
    hint.source = hint.source.replace("### Hint 1", "")
    notebook.cells += [
        new_markdown_cell("### Hint 1\n\nThe last section.\n\n# For markers\n\nSECRET"),
        new_code_cell("def right_answer():\n    return 'SECRET'"),
    ]
    output = assign(notebook, tmp_path).output
    student = load(tmp_path / "out" / "student" / "out.ipynb")
    assert "The last section." in json.dumps(student)
    assert "SECRET" not in json.dumps([student, unpacked(student)])
    given, left_out = output.split("Left out:")
    assert "code above the first exercise: import numpy as np" in given
    assert "# For markers" in left_out and "def right_answer():" in left_out


def test_no_mistake_passes_in_any_part_that_it_changes(tmp_path):
    slip = """"Off.": dict(mean=0.001, chance=posterior.sf(germination.standard) + 0.00024 * sown),
        "Slight.": dict(mean=2, chance=perhaps(posterior.sf(germination.standard) + 1e-4)),
        "Same.": dict(mean=3, chance=posterior.sf(germination.standard)),"""
    text = EXAMPLE.replace("mistakes={", "mistakes={" + slip.replace("sown", "germination.sown"))
    assign(solution_notebook(text.replace("exercise, m", "exercise, perhaps, m")), tmp_path)
    for variant in read_key(find_key(tmp_path / "out")).questions[0].variants:
        assert variant["givens"]["sown"] > 26
        assert [[*variant["mistakes"][why]] for why in ("Slight.", "Same.")] == [["mean"]] * 2


def test_assign_runs_the_second_method_once_and_check_on_every_variant(tmp_path):
    log = tmp_path / "log"
    counting = f"with open({str(log)!r}, 'a') as log:\n    log.write('x')\ntheta = "
    assert assign(solution_notebook(EXAMPLE.replace("theta = ", counting)), tmp_path).exit_code == 0
    assert log.read_text() == "x"
    assert invoke(cli.check, "--from", tmp_path / "mine.ipynb").exit_code == 0
    assert len(log.read_text()) == 1 + 64


def test_the_manuals_sampled_exercise_is_assigned_with_a_key_that_quadrature_confirms(tmp_path):
    text = (HERE.parents[1] / "docs" / "sampled-exercises.md").read_text(encoding="utf-8")
    result = assign(solution_notebook(text), tmp_path)
    assert result.exit_code == 0, result.output
    for variant in read_key(find_key(tmp_path / "out")).questions[0].variants[:8]:
        counts, rates = variant["givens"]["counts"], np.linspace(0.001, 30, 3000)
        weights = stats.expon.pdf(rates, scale=5) * stats.poisson.pmf(np.c_[counts], rates).prod(0)
        assert variant["answer"]["mean"] == pytest.approx(np.average(rates, weights=weights))
