"""Marks files: which work a line belongs to, how several merge, and how spreadsheets save them."""

import pytest
from classroom import cell_with, rows, save
from hypothesis import given, settings
from hypothesis import strategies as st

from breadwater.grade import names
from breadwater.grade.tables import csv_bytes, read_table


def test_marks_are_started_once_merged_every_time_and_never_rewritten(course):
    course.hand_in("a.ipynb", course.work("007"))
    course.grade()
    first, second = rows(course.marks)
    course.mark(
        f"007,{first['exercise']},0.5,Say which way.,,{first['version']}",
        f"007,{second['exercise']},2,,,{second['version']}",
    )
    mine = course.marks.read_bytes()
    course.hand_in("late.ipynb", course.work("008"))
    grades = course.grade()
    assert [(row["total"], row["status"]) for row in grades.values()] == [
        ("6.5", "graded"),
        ("4", "to mark"),
    ]
    assert course.marks.read_bytes() == mine
    assert {row["student"] for row in rows(course.report / "to_mark.csv")} == {"008"}
    assert "Say which way." in course.page("feedback/id-007.html")

    course.hand_in("a.ipynb", course.work("007", "A new answer."))
    resubmitted = course.grade()["007"]
    assert (resubmitted["total"], resubmitted["status"]) == ("4", "to mark")
    assert "is for other work" in resubmitted["notes"]


def test_corrections_settle_ids_and_resubmissions(course):
    course.hand_in("typo.ipynb", course.work("0O7"))
    course.hand_in("nobody.ipynb", course.work(""))
    course.hand_in("old.ipynb", course.work("009", loaves=""))
    course.hand_in("late/new.ipynb", course.work("009"))
    course.hand_in("junk.ipynb", {})
    course.mark(
        "007,,,,typo.ipynb",
        "008,,,,nobody.ipynb",
        "009,,,,new.ipynb",
        "ignore,,,,junk.ipynb",
        "008,loaves,1,Late.",
        "010,,,,gone.ipynb",
        "011,order,1",
    )
    assert [(row["student"], row["file"], row["total"]) for row in course.grade().values()] == [
        ("007", "typo.ipynb", "4"),
        ("008", "nobody.ipynb", "3"),
        ("009", "late/new.ipynb", "4"),
    ]
    assert "line 7: the file gone.ipynb is not among" in course.output
    assert "line 8: no submission has the ID 011" in course.output


def test_a_correction_never_moves_to_a_later_file_of_the_same_name(course):
    late = save(course.work("", loaves=""), course.folder / "late" / "week1.ipynb").parent
    course.hand_in("two  spaces.ipynb", course.work(""))
    course.mark("007,,,,week1.ipynb", "009,,,,two spaces.ipynb")
    assert list(course.grade(late)) == ["007", "009"]
    course.hand_in("week1.ipynb", course.work("008"))
    assert "could be inbox/week1.ipynb or late/week1.ipynb" in course.attempt(late).output
    course.mark("007,,,,late/week1.ipynb", "009,,,,two spaces.ipynb")
    assert [row["loaves"] for row in course.grade(late).values()] == ["0", "2", "2"]


FOLDERS = st.sampled_from(["a", "b"])


@given(st.lists(st.tuples(FOLDERS, st.lists(FOLDERS, min_size=1).map("/".join)), max_size=6))
def test_the_name_shown_for_a_file_fits_no_other(files):
    shown = names.distinct(files)
    fitting = [{name, *names.spellings(*file)} for name, file in zip(shown, files, strict=True)]
    assert all(sum(name in spellings for spellings in fitting) == 1 for name in shown)


def test_correcting_an_id_does_not_push_aside_a_resubmission(course):
    course.hand_in("typo.ipynb", course.work("070", loaves=""))
    course.mark("007,,,,typo.ipynb")
    assert course.grade()["007"]["notes"] == "The ID was typed as 070."
    course.hand_in("second.ipynb", course.work("007"))
    assert course.grade()["007"]["status"] == "duplicate ID"
    course.mark("007,,,,typo.ipynb", "007,,,,second.ipynb")
    assert course.grade()["007"]["loaves"] == "2"
    assert "run later" not in course.output
    course.hand_in("third.ipynb", course.work("007"))
    assert course.grade()["007"]["file"] == "second.ipynb"
    assert "third.ipynb was run later" in course.output


def test_a_long_id_is_shielded_from_rounding_and_comments_add_up(course):
    course.hand_in("a.ipynb", course.work("202612345678"))
    course.grade()
    student = rows(course.marks)[0]["student"]
    assert student == "'202612345678"
    course.mark(f"{student},order,1,Good.", f"{student},order,,But short.")
    assert course.grade()["202612345678"]["order"] == "1"
    assert "Good. But short." in course.page("feedback/id-202612345678.html")


@pytest.mark.parametrize(("roster", "loaves"), [("007", "1"), ("007\n070", "2")])
def test_marks_follow_a_file_to_its_corrected_id(course, roster, loaves):
    course.hand_in("a.ipynb", course.work("070"))
    course.grade()
    version = rows(course.marks)[1]["version"]
    course.mark(f"070,order,1.5,,,{version}", "070,loaves,1", "007,,,,a.ipynb")
    row = course.grade(*course.roster(f"ID\n{roster}"))["007"]
    assert (row["order"], row["loaves"]) == ("1.5", loaves)
    assert "no submission" not in course.output


def test_a_classmates_marks_stay_with_them_when_their_file_is_copied(course):
    for name in ("a.ipynb", "copy.ipynb"):
        course.hand_in(name, course.work("007"))
    course.grade()
    course.mark(f"007,order,2,,,{version(course, 'order')}", "008,,,,copy.ipynb")
    assert [row["order"] for row in course.grade().values()] == ["2", ""]


def test_a_saved_file_that_the_options_leave_out_is_named(course):
    course.hand_in("a.ipynb", course.work("007"))
    course.grade()
    saved = course.folder / f"marks-{course.page_data()['assignment']}-today.csv"
    saved.write_text("student,exercise,points\n007,order,2")
    assert course.grade()["007"]["order"] == ""
    assert f"{saved.name} was not read" in course.output


MEDIAN = "loaves.answer(mean=np.median(loaves.weights))"


def version(course, column, student="007"):
    [row] = [row for row in course.page_data()["rows"] if row["student"] == student]
    return row["versions"][column]


@pytest.mark.parametrize("choice", ["007,,,,new.ipynb", "ignore,,,,old.ipynb"])
def test_partial_credit_does_not_outlive_the_work_it_was_for(course, choice):
    course.hand_in("old.ipynb", course.work("007", loaves=MEDIAN))
    course.grade()
    old = version(course, "loaves")
    course.hand_in("new.ipynb", course.work("007"))
    course.mark(f"007,loaves,0.5,,,{old}", choice)
    row = course.grade()["007"]
    assert row["loaves"] == "2" and "is for other work in loaves" in row["notes"]

    course.mark("007,loaves,0.5", choice)
    row = course.grade()["007"]
    assert (row["loaves"], row["status"]) == ("", "unclear mark")
    course.mark("007,loaves,0.5", choice, f"007,loaves,1.5,,,{version(course, 'loaves')}")
    assert course.grade()["007"]["loaves"] == "1.5"


def test_a_line_with_no_version_waits_when_its_one_file_is_replaced(course):
    course.hand_in("a.ipynb", course.work("007", loaves=MEDIAN))
    course.mark("007,loaves,0.5", "007,order,2", "007,bonus,1")
    assert course.grade()["007"]["loaves"] == "0.5"
    course.hand_in("a.ipynb", course.work("007"))
    for _ in range(2):
        row = course.grade()["007"]
        assert (row["loaves"], row["order"], row["status"]) == ("", "2", "unclear mark")


def test_a_choice_made_on_the_page_does_not_push_aside_later_work(course):
    for name in ("a", "b"):
        course.hand_in(f"{name}.ipynb", course.work("007", name))
    course.grade()
    [row] = course.page_data()["rows"]
    course.mark(f"007,,,,b.ipynb,{row['files'][1]['version']}")
    assert course.grade()["007"]["file"] == "b.ipynb"
    course.hand_in("c.ipynb", course.work("007", "c"))
    assert course.grade()["007"]["file"] == "b.ipynb | c.ipynb"


def test_a_zero_for_handing_in_nothing_does_not_cover_late_work(course):
    course.hand_in("b.ipynb", course.work("008"))
    roster = course.roster("ID\n007\n008")
    course.grade(*roster)
    course.mark(f"007,overall,0,,,{version(course, 'overall')}")
    assert course.grade(*roster)["007"]["total"] == "0"
    course.hand_in("a.ipynb", course.work("007"))
    assert course.grade(*roster)["007"]["total"] == "4"


def test_a_mark_lapses_when_only_a_picture_changes(course):
    notebook = course.work("007", "![](attachment:a.png)")
    cell_with(notebook, "answer: order").attachments = {"a.png": {"image/png": "AAAA"}}
    course.hand_in("a.ipynb", notebook)
    course.grade()
    course.mark(f"007,order,2,,,{version(course, 'order')}")
    assert course.grade()["007"]["order"] == "2"
    cell_with(notebook, "answer: order").attachments = {"a.png": {"image/png": "BBBB"}}
    course.hand_in("a.ipynb", notebook)
    assert course.grade()["007"]["order"] == ""


def test_several_files_merge_and_a_disagreement_waits_until_a_line_replaces_it(course):
    course.hand_in("a.ipynb", course.work("007"))
    course.mark("007,germination written,1", "007,order,1")
    second = course.folder / "second.csv"
    header = "student,exercise,points,id,replaces,assignment\n"
    second.write_text(f"{header}007,loaves,1\n007,germination written,1\n007,order,2,m2")
    row = course.grade("--marks", second)["007"]
    assert (row["loaves"], row["germination written"], row["order"]) == ("1", "1", "")
    assert row["status"] == "markers disagree"
    assert "1 (marks.csv, line 3) and 2 (second.csv, line 4)" in course.output

    second.write_text(f"{second.read_text()}\n007,order,1,m3,m2")
    assert course.grade("--marks", second)["007"]["total"] == "5"
    second.write_text(f"{header}007,bonus,1,,,week2-00000000")
    assert "it is for week2-00000000" in course.attempt("--marks", second).output
    assert "no marks file" in course.attempt("--marks", course.folder / "typo.csv").output


def test_a_file_given_to_two_students_waits(course):
    course.hand_in("a.ipynb", course.work(""))
    course.mark("1,,,,a.ipynb", "2,,,,a.ipynb")
    [row] = course.grade().values()
    assert (row["student"], row["total"], row["status"]) == ("", "", "markers disagree")


@pytest.mark.parametrize(
    ("lines", "total", "status"),
    [
        (["late"], "3", "graded"),
        (["late", "penalty,0"], "4", "graded"),
        (["penalty,10%", "bonus,0.5"], "3.8", "graded"),
        (["penalty,7", "bonus,1"], "1", "graded"),
        (["overall,6", "late"], "5", "graded"),
        (["overall,,Well done."], "4", "graded"),
        (["excused"], "", "excused"),
    ],
)
def test_lines_for_a_whole_student(course, lines, total, status):
    course.hand_in("a.ipynb", course.work("007", ""))
    course.mark(*(f"007,{line}" for line in lines))
    row = course.grade("--late-penalty", "1")["007"]
    assert (row["total"], row["status"]) == (total, status)
    assert ("Well done." in course.page("feedback/id-007.html")) == ("Well" in lines[0])


def test_work_marked_wholly_by_hand_is_graded(course):
    notebook = course.work("007")
    for cell in notebook.cells:
        cell.outputs = []
    course.hand_in("a.ipynb", notebook)
    lines = [f"007,{c},1" for c in ("germination auto", "germination written", "loaves", "order")]
    course.mark(*lines[:3])
    assert course.grade()["007"]["status"] == "never run"
    course.mark(*lines)
    assert course.grade()["007"]["status"] == "graded"
    assert "could not be graded" not in course.page("feedback/id-007.html")


def test_marks_survive_a_european_spreadsheet_that_drops_zeros(course):
    course.hand_in("a.ipynb", course.work("007"))
    text = "Week 1;;;\r\n\r\nStudent;Exercise;Points;Comment\r\n7;Order;1,5;Très bien\r\n;;;\r\n"
    course.marks.write_bytes(text.encode("cp1252"))
    assert course.grade()["007"]["order"] == "1.5"
    assert "Très bien" in course.page("feedback/id-007.html")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["007,order,3"], "line 2: '3' is not a number from 0 to 2"),
        (["007,order,nan"], "not a number"),
        (["007,order,1,5"], "write it with a point"),
        (["007,order,1,Good, but short"], "quote a comment"),
        (["007,germination,1"], "one of: germination auto, germination written."),
        (["2.02612E+11,order,1"], "has rounded the ID"),
        (["007,order,,,,v0123abcd;1"], "commas as its separator"),
        ([",order,1"], "names no student"),
        (["007,penalty,200%"], "not a number from 0 to 7"),
        (['007,order,1,"Unclosed', "007,loaves,1"], "marks.csv"),
    ],
)
def test_a_doubtful_mark_stops_the_run_and_says_where(course, lines, message):
    course.hand_in("a.ipynb", course.work("007"))
    course.mark(*lines)
    assert message in course.attempt().output
    assert not (course.folder / "grades.csv").exists()


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.text('=+-@",;a0é', min_size=1), min_size=2, max_size=2))
def test_text_written_to_csv_is_never_a_formula_and_reads_back(tmp_path_factory, texts):
    path = tmp_path_factory.getbasetemp() / "round_trip.csv"
    path.write_bytes(csv_bytes([["student", "file"], texts]))
    assert not any(cell.startswith(tuple("=+-@")) for cell in rows(path)[0].values())
    assert read_table(path, {"student", "file"}.__contains__).lines == [(2, texts)]
