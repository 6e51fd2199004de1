"""Time `assign` and `grade`, beside nbgrader on the same exercises. Start-up is included."""

import contextlib
import csv
import io
import json
import tempfile
from pathlib import Path

from benchmarks.measure import Row, run
from breadwater.exercises import source
from breadwater.exercises.cells import pack
from breadwater.exercises.key import Key, find_key, read_key
from helpers.backstage.workbook import Workbook

SIZES = (30, 300, 3000)
HOMEWORK_LENGTH = 6
NAME = "homework"


def rows() -> list[Row]:
    """A homework of the first few checked exercises. nbgrader is run at the first size only."""
    exercises = [e for _, _, found in source.select([], []) for e in found if e.checked]
    slugs = [exercise.slug for exercise in exercises[:HOMEWORK_LENGTH]]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        assigning = run(
            folder, "breadwater", "assign", NAME, "--nbgrader", "--only", ",".join(slugs)
        )
        found = [Row("assign", f"{len(slugs)} exercises, any class size", *assigning[:2])]
        key = read_key(find_key(folder / NAME))
        baseline = _nbgrader(folder / NAME / "instructor" / "nbgrader", key, SIZES[0])
        found.append(Row("nbgrader autograde", f"{SIZES[0]} submissions", *baseline))
        for size in SIZES:
            seconds, peak = _grade(folder, key, size)
            comparison = f"{1000 * seconds / size:.1f} ms each"
            if size == SIZES[0]:
                comparison += f"; {baseline[0] / seconds:.0f} times as fast as nbgrader"
            found.append(Row("grade", f"{size:,} submissions", seconds, peak, comparison))
    return found


def _grade(folder: Path, key: Key, size: int) -> tuple[float, float]:
    solved = (folder / NAME / "instructor" / f"{NAME}_solved.ipynb").read_bytes()
    inbox = folder / "inbox"
    inbox.mkdir(exist_ok=True)
    for student in _students(size):
        (inbox / f"{student}.ipynb").write_text(_solved_by(student, solved, key), encoding="utf-8")
    measured = run(folder, "breadwater", "grade", NAME, "inbox", "--out", f"{size}.csv")
    _require_full_marks(folder / f"{size}.csv", "total", key, size)
    return measured[:2]


def _solved_by(student: str, solved: bytes, key: Key) -> str:
    """The solved copy as this student would hand it in, without starting a kernel for each."""
    answers = {q.slug: key.variant(q, student)["answer"] for q in key.questions}
    workbook = Workbook(pack({"assignment": key.assignment, "exercises": {}, "written": []}))
    notebook = json.loads(solved.replace(b'\\"instructor\\"', f'\\"{student}\\"'.encode()))
    for output in (output for cell in notebook["cells"] for output in cell.get("outputs", [])):
        for number, line in enumerate(output.get("text", [])):
            if line.startswith("Recorded") and (slug := json.loads(line[8:]).get("exercise")):
                with contextlib.redirect_stdout(io.StringIO()) as printed:
                    workbook.record(exercise=slug, answer=answers[slug], student=student)
                output["text"][number] = printed.getvalue()
    return json.dumps(notebook, indent=1)


def _nbgrader(root: Path, key: Key, size: int) -> tuple[float, float]:
    run(root, "nbgrader", "generate_assignment", NAME)
    solved = (root / "source" / NAME / f"{NAME}.ipynb").read_text(encoding="utf-8")
    for student in _students(size):
        path = root / "submitted" / student / NAME / f"{NAME}.ipynb"
        path.parent.mkdir(parents=True)
        signed = solved.replace('student_id = \\"', f'student_id = \\"{student}')
        path.write_text(signed, encoding="utf-8")
    measured = run(root, "nbgrader", "autograde", NAME)
    run(root, "nbgrader", "export")
    _require_full_marks(root / "grades.csv", "score", key, size)
    return measured[:2]


def _students(size: int) -> list[str]:
    return [f"s{number:05}" for number in range(size)]


def _require_full_marks(grades: Path, column: str, key: Key, size: int) -> None:
    """A fast grader that gets the marks wrong has not been timed."""
    with grades.open(encoding="utf-8-sig", newline="") as file:
        totals = [round(float(row[column]), 2) for row in csv.DictReader(file)]
    if totals != [sum(question.auto_points for question in key.questions)] * size:
        raise RuntimeError(f"{grades} does not give all {size} students every automatic mark.")
