"""From notebooks to marks: what changes a mark, what does not, and what is reported."""

import copy
import errno
import itertools
import json
import shutil
import zipfile
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from classroom import HERE, cell_with, invoke, rows, run, save
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell

from breadwater import cli
from breadwater.exercises.key import find_key, read_key
from breadwater.grade import inbox
from breadwater.grade.submission import Status, outline_of, read_submission
from helpers.backstage.handed_in import WRITTEN_PLACEHOLDER

MEDIAN = "loaves.answer(mean=np.median(loaves.weights))"
STORED = HERE / "fixtures" / "format_1"


def scores(row):
    return [row[column] for column in ("germination auto", "loaves", "total", "status")]


def test_right_partly_right_and_untouched_work(course):
    half = "germination.answer(mean=(germination.sprouted + 1) / (germination.sown + 2), chance=2)"
    course.hand_in("a.ipynb", course.work("007"))
    course.hand_in("b.ipynb", course.work("008", germination=half, loaves=MEDIAN))
    course.hand_in("c.ipynb", course.work("009", WRITTEN_PLACEHOLDER, germination="", loaves=""))
    grades = course.grade()
    assert scores(grades["007"]) == ["2", "2", "4", "to mark"]
    assert scores(grades["008"]) == ["1", "0", "1", "to mark"]
    assert scores(grades["009"]) == ["0", "0", "0", "graded"]
    assert [grades["007"][name] for name in ("file", "order", "unmarked")] == ["a.ipynb", "", "3"]
    assert "That is the median." in course.page("feedback/id-008.html")
    assert "Hardest: loaves (33%), germination auto (50%)" in course.output


def test_a_neighbours_answer_fails(course):
    key = read_key(find_key(course.assignment))
    copied = key.variant(key.questions[1], "007")["answer"]["mean"]
    for student in ("007", "008"):
        course.hand_in(
            f"{student}.ipynb", course.work(student, loaves=f"loaves.answer(mean={copied})")
        )
    assert [row["loaves"] for row in course.grade().values()] == ["2", "0"]


def test_students_code_is_never_run(course):
    notebook = course.work("007")
    notebook.cells.append(new_code_cell(f"open({str(course.folder / 'ran')!r}, 'w')"))
    course.hand_in("a.ipynb", notebook)
    assert course.grade()["007"]["total"] == "4"
    assert not (course.folder / "ran").exists()


def test_editing_the_notebook_does_not_change_the_mark(course):
    notebook = course.work(" AB 007 ")
    notebook.cells += [copy.deepcopy(cell_with(notebook, "average_weight")), new_code_cell("1 +")]
    notebook.cells.reverse()
    for cell in notebook.cells:
        cell.source = cell.source.splitlines(keepends=True)
        del cell["metadata"], cell["id"]
    course.hand_in("late/Copy of week1 (2).ipynb.txt", {"cells": notebook.cells})
    assert scores(course.grade()["ab007"]) == ["2", "2", "4", "to mark"]
    assert course.page("feedback/id-ab007.html").count("Because of the prior.") == 2


@pytest.mark.parametrize("moved", [False, True])
def test_the_latest_answer_wins_wherever_it_is(course, moved):
    notebook = course.work("007")
    notebook.cells += [new_code_cell(MEDIAN), new_code_cell("germination.answer(mean=...)")]
    run(notebook)
    if moved:
        notebook.cells.reverse()
    course.hand_in("a.ipynb", notebook)
    assert scores(course.grade()["007"])[:2] == ["2", "0"]


def test_each_problem_is_reported_as_itself_and_the_rest_are_graded(course):
    course.hand_in("good.ipynb", course.work("1"))
    course.hand_in("no_id.ipynb", course.work(""))
    course.hand_in("blank.ipynb", course.blank)
    for name in ("first.ipynb", "second.ipynb"):
        course.hand_in(name, course.work("2", name))
    changed = course.work("3")
    cell_with(changed, "average_weight").source += '\nworkbook.sign("4")'
    changed.cells.append(new_code_cell('workbook.open("loaves").answer(mean=1)'))
    cell_with(changed, "student_id =").source = 'workbook.sign("3")'
    course.hand_in("changed.ipynb", run(changed))
    retyped = course.work("1")
    cell_with(retyped, "student_id =").source = 'student_id = "5"'
    course.hand_in("retyped.ipynb", retyped)
    text = json.dumps(course.work("6"))
    for name, content in {
        "other.ipynb": text.replace("week1-", "week2-"),
        "cut.ipynb": text[:5000],
        "empty.ipynb": "",
        "deep.ipynb": "[" * 100_000,
        "huge.ipynb": text + " " * inbox.MAX_FILE_BYTES,
        "work.pdf": "%PDF-1.7",
        "week1.ipynb - Colab.pdf": "%PDF-1.7",
        "submission_metadata.yml": "submission_1:",
        "receipt.txt": "Submitted on Monday",
        ".ipynb_checkpoints/good-checkpoint.ipynb": text,
    }.items():
        (course.inbox / name).parent.mkdir(exist_ok=True)
        (course.inbox / name).write_text(content, encoding="utf-8")

    grades = course.grade()
    assert {row["file"]: row["status"] for row in grades.values()} == {
        "good.ipynb": "to mark",
        "no_id.ipynb": "missing ID",
        "blank.ipynb": "never run",
        "first.ipynb | second.ipynb": "duplicate ID",
        "changed.ipynb": "ID changed",
        "retyped.ipynb": "ID changed",
        "other.ipynb": "wrong assignment",
        "cut.ipynb": "corrupt",
        "empty.ipynb": "corrupt",
        "deep.ipynb": "corrupt",
        "huge.ipynb": "oversized",
        "work.pdf": "not a notebook",
        "week1.ipynb - Colab.pdf": "not a notebook",
    }
    assert {student: row["total"] for student, row in grades.items() if row["total"]} == {"1": "4"}
    assert "receipt.txt" in course.output


def test_an_answer_that_was_typed_but_not_run_is_not_a_zero(course):
    notebook = course.work("007")
    cell_with(notebook, "average_weight").outputs = []
    course.hand_in("a.ipynb", notebook)
    assert scores(course.grade()["007"]) == ["2", "", "2", "partly run"]
    course.mark("007,loaves,1")
    assert scores(course.grade()["007"]) == ["2", "1", "3", "to mark"]
    course.mark("007,loaves,1", "007,order,2", "007,germination written,1")
    assert scores(course.grade()["007"]) == ["2", "1", "6", "graded"]


@pytest.mark.parametrize("last", ["chance=2", "mean=..., chance=..."])
def test_running_an_edited_cell_again_keeps_the_parts_given_before(course, last):
    first = "germination.answer(mean=(germination.sprouted + 1) / (germination.sown + 2))"
    notebook = course.work(
        "007", germination=f"{first}\nprint('WIPED')\ngermination.answer({last})"
    )
    [output] = cell_with(notebook, "WIPED").outputs
    output.text = output.text.partition("WIPED")[2]
    course.hand_in("a.ipynb", notebook)
    assert course.grade()["007"]["germination auto"] == "1"


def test_late_work_is_graded_beside_the_zip(course):
    archive = course.folder / "lms.zip"
    with zipfile.ZipFile(archive, "w") as bundle:
        bundle.writestr("week1.ipynb", json.dumps(course.work("007")))
    course.hand_in("week1.ipynb", course.work("008"))
    shutil.copy(archive, course.inbox)
    grades = course.grade(course.inbox, inbox=archive)
    assert "Unzip it" in grades.pop("lms.zip")["notes"]
    assert [(row["student"], row["file"], row["total"]) for row in grades.values()] == [
        ("007", "lms.zip/week1.ipynb", "4"),
        ("008", "inbox/week1.ipynb", "4"),
    ]


def test_a_notebook_is_graded_under_any_name_and_any_id(course):
    file = course.hand_in("week1.ipynb.json", course.work("o'neil"))
    assert scores(course.grade(inbox=file)["o'neil"]) == ["2", "2", "4", "to mark"]


def test_the_same_work_handed_in_twice_is_no_duplicate(course):
    for name in ("a.ipynb", "b.ipynb"):
        course.hand_in(name, course.work("007"))
    assert course.grade()["007"]["total"] == "4"


def test_colabs_setting_that_drops_outputs_is_named(course):
    course.hand_in("a.ipynb", {**course.blank, "metadata": {"colab": {"private_outputs": True}}})
    assert "Omit code cell output" in course.grade()["a.ipynb"]["notes"]


def test_any_file_name_is_printed_in_an_old_encoding(course):
    course.hand_in("zażółć.ipynb", course.blank)
    arguments = ["grade", course.assignment, course.inbox, "--out", course.folder / "grades.csv"]
    arguments += ["--marks", course.marks]
    result = CliRunner(charset="cp1252").invoke(cli.main, list(map(str, arguments)))
    assert result.exit_code == 0
    assert "never run: za\\u017có\\u0142\\u0107.ipynb" in result.output


def corrected_key(course):
    """A copy of the assignment whose key takes the median of the loaves for their mean."""
    folder = shutil.copytree(course.assignment, course.folder / "corrected")
    key = json.loads(find_key(folder).read_bytes())
    shutil.copy(find_key(folder), folder / "instructor" / "key_before_correction.json")
    for variant in key["questions"][1]["variants"]:
        variant["answer"] = variant["mistakes"].pop("That is the median.")
    find_key(folder).write_text(json.dumps(key))
    return folder


@pytest.mark.parametrize("graded_before", [True, False])
def test_each_mark_that_a_corrected_key_changes_is_listed(course, graded_before):
    for number in range(12):
        course.hand_in(f"{number}.ipynb", course.work(f"s{number}", loaves=MEDIAN))
    course.hand_in("mean.ipynb", course.work("mean"))
    course.hand_in("blank.ipynb", course.work("blank", loaves=""))
    if graded_before:
        course.grade()
    course.assignment = corrected_key(course)
    course.grade()
    listed = {line.strip() for line in course.output.splitlines() if ", loaves: " in line}
    assert listed == {"mean, loaves: 2 to 0", *(f"s{n}, loaves: 0 to 2" for n in range(12))}
    course.grade()
    assert "changed" not in course.output


@pytest.mark.parametrize("memory_lost", [False, True])
def test_another_assignments_gradebook_is_not_replaced(course, memory_lost):
    course.hand_in("a.ipynb", course.work("007"))
    course.grade()
    if memory_lost:
        (course.folder / ".breadwater-grades-last-run.json").unlink()
        course.grade()
        (course.folder / ".breadwater-grades-last-run.json").unlink()
    first = (course.folder / "grades.csv").read_bytes()
    course.assignment = STORED
    assert "grades of another assignment" in course.attempt().output
    assert (course.folder / "grades.csv").read_bytes() == first


def test_a_gradebook_is_safe_when_its_report_has_been_moved(course):
    course.hand_in("a.ipynb", course.work("007"))
    course.grade()
    course.report.rename(course.folder / "sent")
    ours, course.assignment = course.assignment, STORED
    assert "grades of another assignment" in course.attempt().output
    course.assignment = ours
    assert "007" in course.grade()
    course.report.rename(course.folder / "sent again")
    (course.folder / "grades.csv").unlink()
    course.assignment = STORED
    assert course.attempt().exit_code == 0


@pytest.mark.parametrize("writes", [0, 2, 5])
def test_a_full_disk_leaves_the_last_run_whole(course, monkeypatch, writes):
    def contents():
        files = [course.folder / "grades.csv", course.marks, *course.report.rglob("*.*")]
        return {path: path.read_bytes() for path in files}

    def write_until_full(path, content):
        with path.open("wb") as file:
            if next(calls) >= writes:
                file.write(content[:10])
                raise OSError(errno.ENOSPC, "No space left on device")
            file.write(content)

    course.hand_in("a.ipynb", course.work("007"))
    course.grade()
    before, calls = contents(), itertools.count()
    course.hand_in("b.ipynb", course.work("008"))
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", write_until_full)
        assert "No space left" in course.attempt().output
    assert contents() == before
    assert list(course.grade()) == ["007", "008"]


def test_students_text_stays_text_and_chooses_no_path(course):
    markup = "<script>alert(1)</script><img src=x>"
    students = ["=1+1", "@sum(a1);=2", "../../up", "..\\..\\up", markup, "\x1b[2j\ud800"]
    archive = course.folder / "lms.zip"
    with zipfile.ZipFile(archive, "w") as bundle:
        for number, student in enumerate(students):
            text = json.dumps(course.work("placeholder", markup))
            text = text.replace("'placeholder'", "None")
            text = text.replace("placeholder", json.dumps(json.dumps(student)[1:-1])[1:-1])
            bundle.writestr(f"-{number}/../../<b>.ipynb", text)
    grades = course.grade(inbox=archive)
    assert {"'=1+1", "'@sum(a1);'=2"} < set(grades)
    assert all(row["file"].startswith("'-") for row in grades.values())
    pages = list(course.report.glob("feedback/id-*"))
    assert len(pages) == len(students)
    for page in pages:
        assert not BeautifulSoup(page.read_bytes(), "html.parser").select("script, img[src=x]")


def test_a_zip_grades_like_a_folder_and_survives_bad_entries(course):
    good = course.hand_in("Participant_1_file/week1.ipynb", course.work("007"))
    from_folder = course.grade()
    archive = course.folder / "lms.zip"
    with zipfile.ZipFile(archive, "w") as bundle:
        bundle.write(good, "Participant_1_file/week1.ipynb")
        bundle.writestr("__MACOSX/._week1.ipynb", "x")
        bundle.writestr("big.ipynb", " " * (inbox.MAX_FILE_BYTES + 1), zipfile.ZIP_DEFLATED)
        bundle.writestr("bad.ipynb", "original content")
    archive.write_bytes(archive.read_bytes().replace(b"original content", b"tampered content"))
    grades = course.grade(inbox=archive)
    assert grades.pop("007") == from_folder["007"]
    assert [row["status"] for row in grades.values()] == ["corrupt", "oversized"]


def test_a_wrong_command_is_explained_and_writes_nothing(course, monkeypatch):
    course.inbox.mkdir()
    assert "no submissions" in course.attempt().output
    assert "among the submissions" in course.attempt(inbox=course.folder).output
    (course.inbox / "cut.zip").write_bytes(b"PK")
    assert "not a readable zip" in course.attempt(inbox=course.inbox / "cut.zip").output
    assert "or a percentage" in course.attempt("--late-penalty", "ten").output
    assert "--column needs" in course.attempt("--column", "Week 1").output
    assert "no instructor/key.json" in invoke(cli.grade, course.inbox, course.inbox).output
    workbook = [course.assignment, course.inbox, "--out", course.folder / "grades.xlsx"]
    assert "must end in .csv" in invoke(cli.grade, *workbook).output
    course.hand_in("a.ipynb", course.blank)
    monkeypatch.setattr(inbox, "MAX_FILES", 0)
    assert "over the limit" in course.attempt().output
    assert [path.name for path in course.folder.iterdir()] == ["inbox"]


def test_an_edited_gradebook_is_not_overwritten(course):
    course.hand_in("a.ipynb", course.work("007"))
    course.grade()
    (course.folder / "grades.csv").write_text("my edits", encoding="utf-8")
    refusal = course.attempt().output
    assert "in the way" in refusal
    assert f"a marks file in {course.folder}" in refusal
    assert (course.folder / "grades.csv").read_text(encoding="utf-8") == "my edits"


def test_a_stored_format_1_assignment_grades_as_it_always_has(tmp_path):
    """Never regenerate this fixture: it stands for assignments that are already handed out."""
    stored = shutil.copytree(STORED, tmp_path / "stored")
    invoke(cli.grade, stored, stored / "submissions", "--out", tmp_path / "grades.csv")
    columns = ["student", "germination auto", "germination written", "loaves", "order", "total"]
    assert [[row[name] for name in columns] for row in rows(tmp_path / "grades.csv")] == [
        ["007", "2", "1", "2", "1.5", "6.5"],
        ["ab12", "1", "", "0", "", "1"],
    ]


def test_format_1_marks_find_answers_that_now_take_in_more_cells(tmp_path):
    stored = shutil.copytree(STORED, tmp_path / "stored")
    notebook = json.loads((stored / "submissions" / "first.json").read_bytes())
    notebook["cells"][8:8] = [new_code_cell("plot()"), new_markdown_cell("After the plot.")]
    save(notebook, stored / "submissions" / "first.json")
    invoke(cli.grade, stored, stored / "submissions", "--out", tmp_path / "grades.csv")
    assert rows(tmp_path / "grades.csv")[0]["total"] == "6.5"


def test_format_1_code_that_was_handed_out_is_not_taken_for_work(tmp_path):
    stored = shutil.copytree(STORED, tmp_path / "stored")
    notebook = json.loads((stored / "submissions" / "second.json").read_bytes())
    notebook["cells"][11] = new_code_cell("plot(loaves.weights)  # Look first.")
    save(notebook, stored / "submissions" / "second.json")
    save(notebook, stored / "student" / "week1.ipynb")
    invoke(cli.grade, stored, stored / "submissions", "--out", tmp_path / "grades.csv")
    assert rows(tmp_path / "grades.csv")[1]["loaves"] == "0"


def test_a_key_from_a_later_release_is_refused(tmp_path):
    (tmp_path / "key.json").write_text('{"format": 3}', encoding="utf-8")
    assert "has format 3" in invoke(cli.grade, tmp_path, STORED).output


def _places(node, path=()):
    yield path
    if isinstance(node, dict | list):
        for step in node if isinstance(node, dict) else range(len(node)):
            yield from _places(node[step], (*path, step))


JUNK = st.none() | st.integers() | st.text() | st.lists(st.none() | st.text()) | st.just({"a": 1})


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.data(), JUNK)
def test_damage_anywhere_in_a_notebook_gives_a_status_and_never_a_crash(data, junk):
    notebook = node = json.loads((STORED / "submissions" / "first.json").read_bytes())
    *path, last = data.draw(st.sampled_from(list(_places(notebook))[1:]))
    for step in path:
        node = node[step]
    node[last] = junk
    key = read_key(find_key(STORED))
    found = read_submission("a.ipynb", json.dumps(notebook).encode(), key, outline_of(key))
    assert isinstance(found.status, Status) or found.student == "007"
