"""Class lists, as spreadsheets and learning platforms save them."""

import pytest

from breadwater.errors import UserError
from breadwater.grade.roster import read_roster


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


def roster_of(folder, content, column=None, notices=None):
    path = folder / "roster.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_roster(path, column, {"007"}, [], [] if notices is None else notices).people)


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
        "First Name,Last Name,SID,Email\nA,A,007,a@example.org\nB,B,ab12,b@example.org\n",
        "Name,Matrikel,Email,Group\nA,007,a@example.org,007\nB,ab12,b@example.org,007\n",
        "Group A\nNom;Numéro\nA;007\nB;ab12\n",
        "A,007\nB,ab12\n",
        ",Name,ID\n0,A,007.0\n1,B,ab12\n",
        "Last Name,First Name,Student ID,Quiz\nDate,,,5 Jan\nPoints,,,4\nA,A,007,\nB,B,ab12,\n",
        "LastName,FirstName,ID,SIS User ID,SIS Login ID,Section,Quiz (1)\n"
        ",,,,,,Manual Posting (verborgen)\n    Points Possible,,,,,,4.00\n"
        "A,A,51,007,a,1,N/A\nB,B,52,ab12,b,1,N/A\nStudent,Test,99,,c0ffee,1,\n",
        "OrgDefinedId,Username,End-of-Line Indicator\n#007,#a,#\n#ab12,#b,#\n",
    ],
)
def test_rosters_in_every_usual_form_read_alike(tmp_path, content):
    assert roster_of(tmp_path, content) == ["007", "ab12"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Matrikel\n008\n", "--roster-column"),
        ("A,008\nB,009\n", "--roster-column"),
        ("ID\n007\n2.02E+11\n", "has rounded the ID"),
        ("ID\n", "lists no students"),
        (b"PK\x03\x04\x14\0\x06\0", "Save it .*as CSV"),
    ],
)
def test_a_doubtful_roster_is_explained(tmp_path, content, message):
    with pytest.raises(UserError, match=message):
        roster_of(tmp_path, content)


def test_the_column_of_ids_is_found_without_its_leading_zeros(tmp_path):
    assert roster_of(tmp_path, "Student,ID,SIS User ID\nA,51,7\nB,52,8\n") == ["007", "8"]


def test_names_from_excel_on_windows_keep_their_accents(course):
    course.hand_in("a.ipynb", course.work("007"))
    options = course.roster("")
    options[1].write_bytes("ID,Name\r\n007,Élève Zwölf\r\n".encode("cp1252"))
    assert course.grade(*options)["007"]["name"] == "Élève Zwölf"


def test_the_roster_column_can_be_named(tmp_path):
    assert roster_of(tmp_path, "ID;Matrikel\n1;008\n", "matrikel") == ["008"]


def test_a_line_with_no_id_stops_nothing_and_is_named(tmp_path):
    notices = []
    assert roster_of(tmp_path, "Name,ID\nA,007\nB,\n", notices=notices) == ["007"]
    assert "line 3, has no ID" in notices[0]
    canvas = "Student,ID,SIS User ID,SIS Login ID,Section\nA,51,007,a,1\nB,52,,bee,1\n"
    assert roster_of(tmp_path, canvas) == ["007", "bee"]


def test_any_of_a_students_ids_is_theirs(course):
    course.hand_in("a.ipynb", course.work("007"))
    course.hand_in("b.ipynb", course.work("b@example.org"))
    course.mark("a@example.org,order,2")
    grades = course.grade(*course.roster("SID,Email\n007,a@example.org\n008,b@example.org\n"))
    assert {student: row["total"] for student, row in grades.items()} == {"007": "6", "008": "4"}


def test_a_roster_that_matches_nobody_says_so(course):
    course.hand_in("a.ipynb", course.work("700112"))
    grades = course.grade(*course.roster("ID,Email,Score\n700121,a@example.org,1\n"))
    assert "No column of" in course.output
    assert grades["700112"]["notes"] == "Not on the roster. Is it 700121?"
