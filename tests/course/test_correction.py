"""Assigning again corrects a key, of either format, and students keep their numbers."""

import shutil

import pytest
from classroom import HERE, TINY, Course, invoke, rows, save, solution_notebook

from breadwater import cli
from breadwater.exercises.key import find_key, read_key
from breadwater.folder import write_folder
from helpers.backstage.handed_in import digest

pytestmark = pytest.mark.slow

# Other draws, a wider tolerance, one more mistake, and the parts in another order.
EDITED = (
    TINY.replace("rng.integers(12, 40)", "rng.integers(50, 90)")
    .replace("within=dict(mean=0.06)", "within=dict(mean=900)")
    .replace("    mistakes={\n", '    mistakes={\n        "A coin.": dict(mean=0.001),\n')
    .replace("    mean=posterior.mean(),\n", "")
    .replace(
        "sf(germination.standard),\n", "sf(germination.standard),\n    mean=posterior.mean(),\n"
    )
)


def assign_again(out, text, *options):
    edited = save(solution_notebook(text), out.with_name("edited.ipynb"))
    return invoke(cli.assign, out, "--from", edited, *options)


def givens(key):
    return {q.slug: [variant["givens"] for variant in q.variants] for q in key.questions}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_work_on_the_first_notebook_is_graded_by_the_corrected_key(week1, tmp_path):
    out = shutil.copytree(week1, tmp_path / "renamed")
    (out / "instructor" / "marks.csv").write_text("mine", encoding="utf-8")
    course = Course(out, tmp_path)
    course.hand_in("a.ipynb", course.work("007", loaves="loaves.answer(mean=500)"))
    assert course.grade()["007"]["loaves"] == "0"

    result = assign_again(out, EDITED, "--hints", "0")
    assert "germination: named mistakes on 64 variants\n  loaves: tolerances on 64" in result.output
    assert "this mistake is within tolerance in some part, for 64 variants" in result.output
    row = course.grade()["007"]
    assert (row["germination auto"], row["loaves"]) == ("2", "2")

    before, after = read_key(find_key(week1)), read_key(find_key(out))
    assert (after.assignment, givens(after)) == (before.assignment, givens(before))
    assert after.questions[0].parts == ["mean", "chance"]
    assert set(after.handed_out) > set(before.handed_out)
    assert read_key(out / "instructor" / "key_before_correction.json") == before
    assert (out / "instructor" / "marks.csv").read_text(encoding="utf-8") == "mine"

    corrected = contents(out)
    assert b"Hint 1" not in corrected[out / "student" / "week1.ipynb"]
    assert "What changed:\n  none" in assign_again(out, EDITED).output
    changed = {path.name for path, content in contents(out).items() if content != corrected[path]}
    assert changed == {"week1_solved.ipynb", ".breadwater-assign.json"}  # Its records are timed.
    assert (out / "instructor" / "nbgrader").is_dir()


def test_a_key_of_format_1_keeps_its_numbers_its_rule_and_its_marks(tmp_path):
    stored = HERE / "fixtures" / "format_1"
    out = shutil.copytree(stored, tmp_path / "week1")
    old_code = "import numpy as np  # as it was handed out"
    student_file = save(solution_notebook(f"```python\n{old_code}\n```"), tmp_path / "old.ipynb")
    write_folder(out, {"student/week1.ipynb": student_file.read_bytes()}, "assign")
    assert assign_again(out, EDITED).exit_code == 0
    before, after = read_key(find_key(stored)), read_key(find_key(out))
    assert (after.format, after.assignment, givens(after)) == (1, before.assignment, givens(before))
    assert digest(old_code) in after.handed_out
    assert "A seed bank sows" in after.questions[0].statement

    invoke(cli.grade, out, out / "submissions", "--out", tmp_path / "grades.csv")
    totals = {row["student"]: row["total"] for row in rows(tmp_path / "grades.csv")}
    assert totals == {"007": "6.5", "ab12": "3"}  # The wider tolerance gives ab12 two more.


def test_the_books_exercises_still_solve_what_format_1_handed_out(tmp_path):
    """The stored key is the first release's for all thirty, cut to three variants of each."""
    stored = HERE / "fixtures" / "format_1_book"
    out = shutil.copytree(stored, tmp_path / "book")
    result = invoke(cli.assign, out)
    assert result.exit_code == 0, result.output
    before, after = read_key(find_key(stored)), read_key(find_key(out))
    assert (givens(after), after.columns) == (givens(before), before.columns)
    moved = [
        (old.slug, part)
        for old, new in zip(before.questions, after.questions, strict=True)
        for was, now in zip(old.variants, new.variants, strict=True)
        for part in old.parts
        if abs(was["answer"][part] - now["answer"][part]) > was["within"][part] / 10
    ]
    assert moved == []


@pytest.mark.parametrize(
    ("old", "new", "options", "message"),
    [
        ("sprouted=sprouted,", "sprouted=sprouted, jar=1,", [], "now has the givens jar, sown"),
        ("chance=", "odds=", [], "has the parts mean, odds, but students were asked for mean, ch"),
        ("failed = ", "assert germination.sown < 30\nfailed = ", [], "on stored variant"),
        ("posterior.mean()", "posterior.mean() + 0.1", [], "contradicts its Solution"),
        ("order", "any_order", [], "--only germination,loaves,order"),
        ("", "", ["--only", "loaves,order"], "holds a different assignment"),
        ("", "", ["--name", "week2"], "give --name week1"),
        (
            "### Hint 1\n\nAdd",
            "### Explain (1 point)\n\nWhy?\n\n### Model answer\n\nSo.\n\n### Hint 1\n\nAdd",
            [],
            "loaves has gained its written question",
        ),
    ],
)
def test_an_edit_that_students_could_not_follow_changes_nothing(
    old, new, options, message, week1, tmp_path
):
    out = shutil.copytree(week1, tmp_path / "week1")
    before = contents(out)
    result = assign_again(out, TINY.replace(old, new), *options)
    assert result.exit_code == 1
    assert message in result.output and "Nothing was changed" in result.output
    assert contents(out) == before
