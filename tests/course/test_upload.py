"""What goes back to a learning platform, held against the rules of its importer."""

import json

import nbformat
import pytest
from mock_platforms import Canvas, Moodle, Student, read_csv, write_csv, write_zip

CLASS = ONE, TWO, THREE, FOUR = [Student(number) for number in range(1, 5)]
MEDIAN = "loaves.answer(mean=np.median(loaves.weights))"


def numbers_only(course, typed, **code):
    """Four automatic points of seven, and nothing to mark."""
    return course.work(typed, "", **code)


def grade(course, platform, *options, **layout):
    export = platform.export(course.folder / "export.csv", **layout)
    return course.grade(
        "--roster", export, *options, inbox=platform.download(course.folder / "s.zip")
    )


def send_back(course, platform):
    platform.import_grades(course.report / "upload" / "grades.csv")
    platform.import_feedback(course.report / "upload" / "feedback.zip")


@pytest.fixture
def canvas():
    return Canvas(CLASS, {"Week 10": 7, "Week 1": 7})


@pytest.mark.parametrize("layout", [{}, {"separator": ";"}, {"split_names": True}])
def test_canvas_gets_finished_marks_and_loses_none(course, canvas, layout):
    canvas.hand_in(ONE, {"week1_2_3.ipynb": numbers_only(course, ONE.id), "w.pdf": "%PDF"})
    canvas.hand_in(TWO, {"w.ipynb": numbers_only(course, TWO.id, loaves=MEDIAN)}, late=True)
    canvas.hand_in(THREE, {"w.ipynb": course.work(THREE.id)})
    course.mark(f"{FOUR.id},excused")
    grades = grade(course, canvas, "--late-penalty", "10%", **layout)
    assert [row["handed in"] for row in grades.values()] == ["", "late", "", ""]

    # These were entered after the export was made.
    canvas.grades["Week 10"][ONE], canvas.grades["Week 1"][THREE] = "5", "6"
    send_back(course, canvas)
    assert canvas.grades == {
        "Week 10": {ONE: "5"},
        "Week 1": {ONE: "4", TWO: "1.3", THREE: "6", FOUR: "EX"},
    }
    assert canvas.feedback.keys() == {ONE, TWO}
    name, content = canvas.feedback[TWO]
    nbformat.validate(json.loads(content))
    assert name == "w.ipynb" and b"That is the median." in content
    assert canvas.feedback[ONE][0] == "week1_2_3.ipynb"


def test_the_account_decides_whose_a_file_is(course, canvas):
    canvas.hand_in(ONE, {"w.ipynb": numbers_only(course, ONE.login)})
    canvas.hand_in(TWO, {"w.ipynb": numbers_only(course, "70002")})
    canvas.hand_in(THREE, {"w.ipynb": numbers_only(course, "")})
    canvas.hand_in(FOUR, {"w.ipynb - Colab.pdf": "%PDF"})
    grades = grade(course, canvas)
    assert [(row["total"], row["status"], row["notes"]) for row in grades.values()] == [
        ("4", "graded", ""),
        ("4", "graded", "The ID was typed as 70002."),
        ("4", "graded", "No ID was typed."),
        ("", "not a notebook", "Ask for the .ipynb file."),
    ]


@pytest.mark.parametrize("borrowed", [ONE.id, ONE.login])
def test_a_borrowed_id_waits_and_earns_its_owner_nothing(course, canvas, borrowed):
    canvas.hand_in(TWO, {"w.ipynb": numbers_only(course, TWO.id)})
    canvas.hand_in(THREE, {"w.ipynb": numbers_only(course, borrowed)})
    grades = grade(course, canvas)
    assert (grades[ONE.id]["total"], grades[ONE.id]["status"]) == ("", "not submitted")
    assert (grades[THREE.id]["total"], grades[THREE.id]["status"]) == ("", "borrowed ID")
    assert "confirm the file" in grades[THREE.id]["notes"]
    send_back(course, canvas)
    assert canvas.grades["Week 1"] == {TWO: "4"} and list(canvas.feedback) == [TWO]

    for line, total in [(f",,,,{grades[THREE.id]['file']}", "4"), (",overall,0", "0")]:
        course.mark(THREE.id + line)
        grade(course, canvas)
        send_back(course, canvas)
        assert canvas.grades["Week 1"] == {TWO: "4", THREE: total}


def test_two_accounts_that_share_an_unknown_id_both_wait(course, canvas):
    for student in (ONE, TWO):
        canvas.hand_in(student, {"w.ipynb": numbers_only(course, "x99")})
    assert [row["status"] for row in grade(course, canvas).values()][:2] == ["borrowed ID"] * 2


def test_an_account_that_is_not_on_the_roster_earns_nobody_anything(course, canvas):
    canvas.hand_in(Student(9), {"w.ipynb": numbers_only(course, ONE.id)})
    grades = grade(course, canvas)
    assert not any(row["total"] for row in grades.values())
    assert [row["status"] for row in grades.values()][4:] == ["not on roster"]


def test_a_file_name_that_imitates_another_platform_changes_nothing(course, canvas):
    canvas.hand_in(TWO, {"x_5001_assignsubmission_file.ipynb": numbers_only(course, TWO.id)})
    assert [row["total"] for row in grade(course, canvas).values()] == ["", "4", "", ""]


def test_feedback_never_goes_through_a_classmates_file(course, canvas):
    canvas.hand_in(TWO, {"w.ipynb": numbers_only(course, ONE.id)})
    course.mark(f"{ONE.id},,,,{next(iter(canvas.current[TWO]))}")
    assert grade(course, canvas)[ONE.id]["total"] == "4"
    assert not (course.report / "upload" / "feedback.zip").exists()
    assert f"return feedback to {ONE.id}" in course.output


@pytest.mark.parametrize("titles", [["Week 10"], ["Week 1 quiz"], ["Week 1", "week1"]])
def test_an_unclear_column_is_asked_for(course, titles):
    canvas = Canvas(CLASS, dict.fromkeys(titles, 14))
    canvas.hand_in(ONE, {"w.ipynb": numbers_only(course, ONE.id)})
    grade(course, canvas)
    assert not (course.report / "upload" / "grades.csv").exists()
    assert f"Give --column one of: '{titles[0]} (31)'" in course.output
    grade(course, canvas, "--column", f"{titles[0]} (31)")
    send_back(course, canvas)
    assert canvas.grades[titles[0]] == {ONE: "8"}
    assert "scaled from 7 points to 14" in course.output
    options = ["--roster", course.folder / "export.csv", "--column", "Week 2"]
    refusal = course.attempt(*options, inbox=course.folder / "s.zip")
    assert refusal.exit_code == 1 and "no column is called 'Week 2'" in refusal.output


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodle_gets_its_worksheet_and_feedback(course, joint):
    moodle = Moodle(CLASS, 100, joint=joint)
    moodle.comments[ONE] = "- See me.\nSoon."
    moodle.hand_in(ONE, {"w.ipynb": numbers_only(course, ONE.email)})
    moodle.hand_in(TWO, {"w.ipynb": numbers_only(course, TWO.id)}, late=True)
    moodle.hand_in(THREE, {"w.ipynb": numbers_only(course, THREE.id)})
    course.mark(f"{THREE.id},bonus,5", f"{THREE.id},overall,,=1 <b>Good", f"{FOUR.id},excused")
    grades = grade(course, moodle, "--late-penalty", "0.5")
    assert grades[TWO.id]["handed in"] == "2 hours 5 mins late"
    send_back(course, moodle)
    assert moodle.grades == {ONE: "57.14", TWO: "50", THREE: "100"}
    assert moodle.comments == {ONE: "- See me.\nSoon.", TWO: "", THREE: "<p>=1 &lt;b&gt;Good</p>"}
    assert {name for name, _ in moodle.feedback.values()} == {"feedback.html"}
    assert all(student.id.encode() in page for student, (_, page) in moodle.feedback.items())
    assert len(moodle.feedback) == 3
    assert f"Excuse {FOUR.id} in Moodle yourself: in Grades, choose Single view" in course.output


@pytest.mark.parametrize(
    ("heading", "status", "total", "known"),
    [
        ("Status", "Zur Bewertung abgegeben - 2 Stunden 5 Minuten zu spät - Bewertet", "3", True),
        ("Statut", "Remis pour évaluation - En retard de 1 jour", "3", True),
        ("Status", "No submission - Assignment is overdue by: 2 days", "3", True),
        ("Status", "Submitted - Extension granted until: 8 January 2027, 9:00 AM", "4", True),
        ("Status", "Zur Bewertung abgegeben", "4", True),
        ("Status", "No submission", "4", False),  # The worksheet is older than the file.
        ("Tila", "Lähetetty - 2 tuntia myöhässä", "4", False),
    ],
)
def test_moodles_lateness_is_read_or_said_to_be_unknown(course, heading, status, total, known):
    moodle = Moodle([ONE], 7)
    moodle.hand_in(ONE, {"w.ipynb": numbers_only(course, ONE.id)})
    export = moodle.export(course.folder / "export.csv")
    text = export.read_text("utf-8").replace("Status", heading)
    export.write_text(text.replace("Submitted for grading", f'"{status}"'), "utf-8")
    inbox = moodle.download(course.folder / "s.zip")
    grades = course.grade("--roster", export, "--late-penalty", "1", inbox=inbox)
    assert grades[ONE.id]["total"] == total
    assert (f"No late penalty was taken from {ONE.id}:" not in course.output) == known


def test_a_file_from_outside_the_platform_is_not_silently_on_time(course, canvas):
    canvas.hand_in(ONE, {"w.ipynb": numbers_only(course, ONE.id)}, late=True)
    emailed = course.hand_in("w.ipynb", numbers_only(course, TWO.id))
    grade(course, canvas, emailed, "--late-penalty", "1")
    assert f"No late penalty was taken from {TWO.id}:" in course.output
    course.mark(f"{TWO.id},late")
    assert grade(course, canvas, emailed, "--late-penalty", "1")[TWO.id]["total"] == "3"
    assert "No late penalty" not in course.output


def test_a_translated_worksheet_needs_only_its_column_named(course):
    header = ["ID", "Vollständiger Name", "ID-Nummer", "E-Mail-Adresse", "Status", "Bewertung"]
    header += ["Bestwertung", "Änderbar", "Geändert (Abgabe)", "Geändert (Bewertung)", "Feedback"]
    moodle = Moodle(CLASS, 7, header, "Teilnehmer/in")
    moodle.hand_in(ONE, {"w.ipynb": numbers_only(course, ONE.id)})
    moodle.hand_in(TWO, {"w.ipynb": numbers_only(course, THREE.id)})
    assert grade(course, moodle)[TWO.id]["status"] == "borrowed ID"
    assert "'Bewertung'" in course.output
    assert grade(course, moodle, "--column", "Bewertung")[ONE.id]["name"] == ONE.name
    send_back(course, moodle)
    assert moodle.grades == {ONE: "4"}


def test_a_decision_on_a_file_lapses_when_moodle_reuses_its_name(course):
    moodle = Moodle(CLASS, 7)
    moodle.hand_in(TWO, {"w.ipynb": numbers_only(course, ONE.id)})
    file = grade(course, moodle)[TWO.id]["file"]
    [row] = [row for row in course.page_data()["rows"] if row["student"] == TWO.id]
    course.mark(f"{TWO.id},,,,{file},{row['files'][0]['version']}")
    assert grade(course, moodle)[TWO.id]["total"] == "4"
    moodle.hand_in(TWO, {"w.ipynb": numbers_only(course, THREE.id)})
    assert grade(course, moodle)[TWO.id]["status"] == "borrowed ID"


def test_moodles_gradebook_serves_too(course):
    moodle = Moodle(CLASS, 7)
    moodle.hand_in(ONE, {"w.ipynb": numbers_only(course, "")})
    identity = ["First name", "Last name", "ID number", "Email address"]
    header = [*identity, "Assignment: Week 1 (Real)", "Last downloaded from this course"]
    lines = [["Student", s.number, s.id, s.email, "-", "1799000000"] for s in CLASS]
    export = write_csv(course.folder / "export.csv", [header, *lines])
    course.grade("--roster", export, inbox=moodle.download(course.folder / "s.zip"))
    assert read_csv(course.report / "upload" / "grades.csv") == (
        header[:5],
        [["Student", "1", ONE.id, ONE.email, "4"]],
    )


def test_brightspace_counts_the_latest_attempt(course):
    worse, better = numbers_only(course, ONE.id, loaves=MEDIAN), numbers_only(course, ONE.id)
    files = {
        "41-7 - Student 1 - Jan 9, 2027 1150 AM/w.ipynb": better,
        "41-7 - Student 1 - Jan 9, 2027 105 PM/w.ipynb": worse,
        "42-7 - Student 2 - Jan 10, 2027 1201 AM/w.ipynb": numbers_only(course, TWO.id),
        "43-7 - Student 3 - Jan 9, 2027 900 AM/w.ipynb": numbers_only(course, FOUR.id),
        "index.html": "<html>",
    }
    identity = ["OrgDefinedId", "Username", "Last Name", "First Name"]
    grades = [
        f"{title} Points Grade <Numeric MaxPoints:7 Weight:5>" for title in ("Week 1", "Exam")
    ]
    lines = [[f"#{s.id}", f"#{s.login}", s.number, "Student", "", "3", "#"] for s in CLASS]
    export = write_csv(
        course.folder / "e.csv", [[*identity, *grades, "End-of-Line Indicator"], *lines]
    )
    options = ["--roster", export, "--due", "2027-01-09 23:59", "--late-penalty", "1"]
    course.grade(*options, inbox=write_zip(course.folder / "s.zip", files))
    assert read_csv(course.report / "upload" / "grades.csv") == (
        [*identity, "Week 1 Points Grade", "End-of-Line Indicator"],
        [[*lines[0][:2], "1", "Student", "2", "#"], [*lines[1][:2], "2", "Student", "3", "#"]],
    )


def test_blackboard_counts_the_latest_attempt(course):
    files = {}
    for student, day, notebook in [
        (ONE, "08", numbers_only(course, ONE.id, loaves=MEDIAN)),
        (ONE, "09", numbers_only(course, ONE.id)),
        (TWO, "08", numbers_only(course, TWO.id)),
        (TWO, "09", "%PDF"),
    ]:
        attempt = f"Week_1_{student.login}_attempt_2027-01-{day}-10-00-00"
        files[f"{attempt}.txt"] = "Receipt"
        files[f"{attempt}_w.{'pdf' if notebook == '%PDF' else 'ipynb'}"] = notebook
    identity = ["Last Name", "First Name", "Username", "Student ID"]
    column = "Week 1 [Total Pts: 7 Score] |8812"
    header = [*identity, "Availability", "Total [Total Pts: up to 7 Score] |8801", column]
    lines = [[s.number, "=Student", s.login, s.id, "Yes", "", "Needs Grading"] for s in CLASS]
    export = write_csv(course.folder / "e.xls", [header, *lines], "\t", "utf-16")
    grades = course.grade("--roster", export, inbox=write_zip(course.folder / "s.zip", files))
    assert grades[TWO.id]["status"] == "not a notebook"
    assert read_csv(course.report / "upload" / "grades.csv") == (
        ["Last Name", "First Name", "Username", "Student ID", column],
        [["1", "'=Student", ONE.login, ONE.id, "4"]],
    )
