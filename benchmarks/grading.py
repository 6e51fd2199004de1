"""Time `assign` and `grade`, beside nbgrader on the same exercises. Start-up is included.

`grade` gets a Canvas zip and gradebook, and writes every report and upload.
"""

import base64
import contextlib
import csv
import io
import json
import random
import tempfile
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

from benchmarks.measure import Row, run
from breadwater.exercises import source
from breadwater.exercises.cells import pack
from breadwater.exercises.key import Key, find_key, read_key
from breadwater.site.browser import chromium
from helpers.backstage.handed_in import WRITTEN_MARKER
from helpers.backstage.variants import Data
from helpers.backstage.workbook import Workbook

SIZES = (30, 300, 3000)
HOMEWORK_LENGTH = 6
NAME = "homework"
TO_MARK = "three_boxes,germination,two_labs"  # Each has a written question.


def rows() -> list[Row]:
    """A homework of the first few checked exercises. nbgrader is run at the first size only."""
    exercises = [e for _, _, found in source.select([], []) for e in found if e.checked]
    slugs = [exercise.slug for exercise in exercises[:HOMEWORK_LENGTH]]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        made = run(folder, "breadwater", "assign", NAME, "--nbgrader", "--only", ",".join(slugs))
        found = [
            Row("assign", f"{len(slugs)} exercises, any class size", made.seconds, made.peak_mb)
        ]
        key = read_key(find_key(folder / NAME))
        baseline = _nbgrader(folder / NAME / "instructor" / "nbgrader", key, SIZES[0])
        found.append(baseline)
        for size in SIZES:
            write_class(folder, key, size)
            for timed in (_grade(folder, key, size), _grade_strangers(folder, key, size)):
                comparison = f"{1000 * timed.seconds / size:.1f} ms each"
                if size == SIZES[0]:
                    comparison += f"; {baseline.seconds / timed.seconds:.0f} times nbgrader's speed"
                found.append(timed._replace(comparison=comparison))
    return [*found, *marking_page(SIZES[1:])]


def marking_page(sizes: tuple[int, ...]) -> Iterator[Row]:
    """From opening the page to seeing its first answer. The memory is its scripts' heap."""
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        folder = Path(scratch)
        run(folder, "breadwater", "assign", NAME, "--only", TO_MARK)
        for size in sizes:
            write_class(folder, read_key(find_key(folder / NAME)), size, plots=True)
            run(folder, "breadwater", "grade", NAME, "submissions.zip")
            page, tab = folder / "grades_report" / "written.html", browser.new_page()
            started = time.perf_counter()
            tab.goto(page.as_uri(), wait_until="commit")
            tab.locator("#answer", has_text="So says").wait_for()
            first = time.perf_counter() - started
            tab.wait_for_load_state()
            whole = time.perf_counter() - started
            note = f"{page.stat().st_size / 1e6:.0f} MB, all read in {whole:.1f} s"
            heap = tab.context.new_cdp_session(tab).send("Runtime.getHeapUsage")["usedSize"] / 1e6
            tab.close()
            yield Row("marking page, first answer", f"{size:,} submissions", first, heap, note)


def write_class(folder: Path, key: Key, size: int, plots: bool = False) -> None:
    """The submissions, with full marks for their words; their roster; and one of strangers."""
    solved = (folder / NAME / "instructor" / f"{NAME}_solved.ipynb").read_bytes()
    accounts = dict(enumerate(_students(size), 1000))
    with zipfile.ZipFile(folder / "submissions.zip", "w", zipfile.ZIP_DEFLATED, True, 1) as archive:
        for account, student in accounts.items():
            name = f"student_{account}_{account}0_{NAME}.ipynb"
            archive.writestr(name, _solved_by(student, solved, key, plots))
    header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", f"{NAME} (1)"]
    for file, prefix in (("roster.csv", ""), ("strangers.csv", "9")):
        people = (
            [f"Student {a}", f"{prefix}{a}", f"{prefix * 3}{s}", "", "A", ""]
            for a, s in accounts.items()
        )
        _write_csv(folder / file, [header, *people])
    marks = [
        [student, question.written_column, str(question.written_points), "Well argued."]
        for student in accounts.values()
        for question in key.questions
        if question.written_points
    ]
    _write_csv(folder / "marks.csv", [["student", "exercise", "points", "comment"], *marks])


def _write_csv(path: Path, lines: list[list[str]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(lines)


def _run_grade(folder: Path, what: str, roster: str, size: int) -> Row:
    options = ["--roster", f"{roster}.csv", "--marks", "marks.csv", "--out", f"{roster}{size}.csv"]
    measured = run(folder, "breadwater", "grade", NAME, "submissions.zip", *options)
    return Row(what, f"{size:,} submissions", measured.seconds, measured.peak_mb)


def _grade(folder: Path, key: Key, size: int) -> Row:
    timed = _run_grade(folder, "grade, with uploads", "roster", size)
    upload = folder / f"roster{size}_report" / "upload"
    _require(upload / "grades.csv", f"{NAME} (1)", sum(key.columns.values()), size)
    with zipfile.ZipFile(upload / "feedback.zip") as feedback:
        if len(feedback.namelist()) != size:
            raise RuntimeError(f"{upload} lacks feedback for some of the {size} students.")
    return timed


def _grade_strangers(folder: Path, key: Key, size: int) -> Row:
    timed = _run_grade(folder, "grade, roster matches nobody", "strangers", size)
    _require(folder / f"strangers{size}.csv", "total", sum(key.columns.values()), size)
    return timed


def _solved_by(student: str, solved: bytes, key: Key, plots: bool) -> str:
    """The solved copy as this student would hand it in, without starting a kernel for each."""
    answers = {q.slug: key.variant(q, student)["answer"] for q in key.questions}
    workbook = Workbook(pack({"assignment": key.assignment, "exercises": {}, "written": []}))
    notebook = json.loads(solved.replace(b'\\"instructor\\"', f'\\"{student}\\"'.encode()))
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown" and WRITTEN_MARKER.match("".join(cell["source"])):
            cell["source"] = f"{''.join(cell['source'])} So says {student}."  # No two are alike.
        elif plots and cell["cell_type"] == "code" and ".answer(" in "".join(cell["source"]):
            cell["outputs"].append(_plot(f"{student} {cell['source']}"))
    for output in (output for cell in notebook["cells"] for output in cell.get("outputs", [])):
        for number, line in enumerate(output.get("text", [])):
            if line.startswith("Recorded") and (slug := json.loads(line[8:]).get("exercise")):
                with contextlib.redirect_stdout(io.StringIO()) as printed:
                    workbook.record(exercise=slug, answer=answers[slug], student=student)
                output["text"][number] = printed.getvalue()
    return json.dumps(notebook, indent=1)


def _plot(seed: str) -> Data:
    """Noise that weighs 22 kB, as a plot does, and that no other student has."""
    png = io.BytesIO()
    Image.frombytes("L", (200, 110), random.Random(seed).randbytes(22_000)).save(png, "PNG")
    data = {"image/png": base64.b64encode(png.getvalue()).decode()}
    return {"output_type": "display_data", "data": data, "metadata": {}}


def _nbgrader(root: Path, key: Key, size: int) -> Row:
    run(root, "nbgrader", "generate_assignment", NAME)
    solved = (root / "source" / NAME / f"{NAME}.ipynb").read_text(encoding="utf-8")
    for student in _students(size):
        path = root / "submitted" / student / NAME / f"{NAME}.ipynb"
        path.parent.mkdir(parents=True)
        signed = solved.replace('student_id = \\"', f'student_id = \\"{student}')
        path.write_text(signed, encoding="utf-8")
    measured = run(root, "nbgrader", "autograde", NAME)
    run(root, "nbgrader", "export")
    _require(root / "grades.csv", "score", sum(q.auto_points for q in key.questions), size)
    return Row("nbgrader autograde", f"{size} submissions", measured.seconds, measured.peak_mb)


def _students(size: int) -> list[str]:
    return [f"s{number:05}" for number in range(size)]


def _require(grades: Path, column: str, points: int, size: int) -> None:
    """A fast grader that gets the marks wrong has not been timed."""
    with grades.open(encoding="utf-8-sig", newline="") as file:
        totals = [round(float(row[column]), 2) for row in csv.DictReader(file) if row[column]]
    if totals != [points] * size:
        raise RuntimeError(f"{grades} does not give all {size} students {points} points.")
