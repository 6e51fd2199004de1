"""The export, taken through the real nbgrader."""

import shutil
import subprocess
import sys

import pytest
from classroom import cell_with, load, rows, save

pytest.importorskip("nbgrader")
pytestmark = pytest.mark.slow


def test_the_solved_copy_earns_every_automatic_mark_and_the_blank_one_none(week1, tmp_path):
    root = shutil.copytree(week1 / "instructor" / "nbgrader", tmp_path / "course")

    def nbgrader(*arguments):
        subprocess.run([sys.executable, "-m", "nbgrader", *arguments], cwd=root, check=True)

    nbgrader("generate_assignment", "week1")
    released = root / "release" / "week1" / "week1.ipynb"
    text = released.read_text(encoding="utf-8")
    assert [s for s in ("_right", "average_weight", "the counts") if s in text] == []

    solved, wrong = (load(root / "source" / "week1" / "week1.ipynb") for _ in range(2))
    cell_with(solved, "student_id =").source = 'workbook.sign("007")'
    cell_with(wrong, "average_weight").source = "loaves.answer(mean=np.median(loaves.weights))"
    for student, notebook in {"solved": solved, "wrong": wrong, "blank": load(released)}.items():
        save(notebook, root / "submitted" / student / "week1" / "week1.ipynb")
    nbgrader("autograde", "week1")
    nbgrader("export")
    scores = {
        row["student_id"]: (row["score"], row["max_score"]) for row in rows(root / "grades.csv")
    }
    assert scores == {"solved": ("4.0", "7.0"), "wrong": ("2.0", "7.0"), "blank": ("0.0", "7.0")}
