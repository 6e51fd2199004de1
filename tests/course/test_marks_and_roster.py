"""The two files that an instructor brings, as spreadsheets and learning platforms save them."""

import pytest
from classroom import rows, save
from hypothesis import given, settings
from hypothesis import strategies as st

from breadwater.errors import UserError
from breadwater.grade import names
from breadwater.grade.roster import read_roster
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
    assert "is for other text" in resubmitted["notes"]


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
    assert "line 7: there is no file gone.ipynb" in course.output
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
    assert "line 4: a letter cannot be read" in course.attempt().output
    course.marks.write_bytes(text.encode("utf-8-sig"))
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
        (["007,order,1", "007,order,2"], "lines 2 and 3"),
        (["1,,,,a.ipynb", "2,,,,a.ipynb"], "already given to 1"),
        (['007,order,1,"Unclosed', "007,loaves,1"], "marks.csv"),
    ],
)
def test_a_doubtful_mark_stops_the_run_and_says_where(course, lines, message):
    course.hand_in("a.ipynb", course.work("007"))
    course.mark(*lines)
    assert message in course.attempt().output
    assert not (course.folder / "grades.csv").exists()


def test_a_roster_shows_who_is_missing_and_who_is_unknown(course):
    course.hand_in("a.ipynb", course.work("007"))
    course.hand_in("b.ipynb", course.work("8"))
    grades = course.grade(*course.roster("Name,Student ID\nA,007\nB,008\n"))
    assert [(r["student"], r["name"], r["total"], r["status"]) for r in grades.values()] == [
        ("007", "A", "4", "to mark"),
        ("008", "B", "", "not submitted"),
        ("8", "", "4", "not on roster"),
    ]
    assert "Is it 008?" in grades["8"]["notes"]


def test_a_roster_that_lost_its_zeros_in_a_spreadsheet_still_matches(course):
    course.hand_in("a.ipynb", course.work("007"))
    course.hand_in("b.ipynb", course.work("912@example.org"))
    grades = course.grade(*course.roster("Name,Student ID\nA,7\nB,912\n"))
    assert list(grades) == ["007", "912", "912@example.org"]
    assert (grades["007"]["name"], grades["007"]["status"]) == ("A", "to mark")
    assert "its 7 is taken to be 007" in course.output
    assert "Is it 912?" in grades["912@example.org"]["notes"]
    assert course.output.index("  not on roster") < course.output.index("  not submitted")


def roster_of(folder, content, column=None):
    path = folder / "roster.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_roster(path, column, {"007"}))


@pytest.mark.parametrize(
    "content",
    [
        "007\nAB12\n",
        "\ufeffid\r\n007\r\n\r\n ab 12 \r\n007\r\n",
        "Statistics 2, spring\n\nName;Student ID\nA;007\nB;AB12\n;\n",
        "Student,ID,SIS User ID,Section\n    Points Possible,,,\n"
        '"A, A",51,007,1\n"B, B",52,ab12,1\n"Student, Test",53,,1\n',
        "First name,Last name,ID number,Email address\nA,A,007,a@example.org\nB,B,ab12,\n",
        '"Last Name"\t"Username"\t"Student ID"\n"Å"\t"a"\t"007"\n"B"\t"b"\t"ab12"'.encode("cp1252"),
        "Name\tStudent ID\r\nÅ\t007\r\nB\tab12\r\n".encode("utf-16"),
        "OrgDefinedId,Username,End-of-Line Indicator\n#007,#a,#\n#ab12,#b,#\n",
    ],
)
def test_rosters_in_every_usual_form_read_alike(tmp_path, content):
    assert roster_of(tmp_path, content) == ["007", "ab12"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Matrikel\n007\n", "--roster-column"),
        ("A,007\nB,008\n", "--roster-column"),
        ("ID,Username\n1,a\n", "could be 'ID' or 'Username'"),
        ("Name,ID\nA,007\nB,\n", "line 3, has no ID"),
        ("ID\n007\n2.02E+11\n", "has rounded the ID"),
        ("ID\n", "lists no students"),
        (b"PK\x03\x04\x14\0\x06\0", "Save it as CSV UTF-8"),
    ],
)
def test_a_doubtful_roster_is_explained(tmp_path, content, message):
    with pytest.raises(UserError, match=message):
        roster_of(tmp_path, content)


def test_the_column_of_ids_is_found_without_its_leading_zeros(tmp_path):
    assert roster_of(tmp_path, "Student,ID,SIS User ID\nA,51,7\nB,52,8\n") == ["7", "8"]


def test_the_roster_column_can_be_named(tmp_path):
    assert roster_of(tmp_path, "ID;Matrikel\n1;008\n", "matrikel") == ["008"]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.text('=+-@",a0é', min_size=1), min_size=2, max_size=2))
def test_text_written_to_csv_is_never_a_formula_and_reads_back(tmp_path_factory, texts):
    path = tmp_path_factory.getbasetemp() / "round_trip.csv"
    path.write_bytes(csv_bytes([["student", "file"], texts]))
    assert not any(cell.startswith(tuple("=+-@")) for cell in rows(path)[0].values())
    assert read_table(path, {"student", "file"}.__contains__).rows == [(2, texts)]
