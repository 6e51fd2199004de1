"""Three weeks of a class of 120, by commands and the marking page alone.

Every mark that reaches the platform is held against a tally of what each student was told to do.
"""

import contextlib
import os
import shlex
from pathlib import Path

import pytest
from classroom import TINY, Course, invoke, save, solution_notebook
from mock_platforms import Canvas, Moodle, Student

from breadwater import cli
from breadwater.errors import UserError
from breadwater.site.browser import chromium

pytestmark = pytest.mark.slow

CLASS = [Student(number) for number in range(1, 121)]
LATE, BORROWER, LENDER, EXCUSED, ABSENT = (Student(number) for number in (7, 13, 12, 119, 120))

POSTERIOR = "b = stats.beta(1 + germination.sprouted, 1 + germination.sown - germination.sprouted)"
GERMINATION = [
    (f"{POSTERIOR}\ngermination.answer(mean=b.mean(), chance=b.sf(germination.standard))", 2),
    (f"{POSTERIOR}\ngermination.answer(mean=b.mean(), chance=b.cdf(germination.standard))", 1),
    ("", 0),
]
ERROR_IN_LOAVES = [0, 0, 0, 50, 7]
SHARE_FOR_WORDS = {"The prior adds counts.": 1, "It is smoothed.": 0.5, "By luck.": 0, "": 0}


def plan(student):
    """The student's code for germination with its points, their error in loaves, their words."""
    number = student.number
    return *GERMINATION[number % 3], ERROR_IN_LOAVES[number % 5], [*SHARE_FOR_WORDS][number % 4]


def tally(student, exercises, error_in_key=0):
    _, germination, error, words = plan(student)
    points = {
        "germination": germination + SHARE_FOR_WORDS[words],
        "loaves": 2 * (error == error_in_key),
        "order": 2 * SHARE_FOR_WORDS[words],
    }
    return sum(points[exercise] for exercise in exercises)


def command(line):
    result = invoke(cli.main, *shlex.split(line)[1:])
    assert result.exit_code == 0, result.output
    return result.output


def collect(platform, week, borrowed=False):
    course = Course(Path(week), Path())
    for student in set(CLASS) - {EXCUSED, ABSENT}:
        germination, _, error, words = plan(student)
        loaves = f"loaves.answer(mean=sum(loaves.weights) / 140 + {error})"
        typed = LENDER.id if borrowed and student == BORROWER else student.id
        notebook = course.work(typed, words, germination=germination, loaves=loaves)
        platform.hand_in(student, {f"{week}.ipynb": notebook}, late=student == LATE)
    platform.download(Path(week, "submissions.zip"))
    platform.export(Path(week, "export.csv"))


def grade(week):
    return command(
        f"breadwater grade {week} {week}/submissions.zip --roster {week}/export.csv "
        f"--out {week}/grades.csv --late-penalty 10%"
    )


def upload(platform, week):
    platform.import_grades(Path(week, "grades_report/upload/grades.csv"))
    platform.import_feedback(Path(week, "grades_report/upload/feedback.zip"))


@contextlib.contextmanager
def marking(week, marker):
    """The marking page in a new browser. What it saves is put beside the key."""
    with contextlib.ExitStack() as stack:
        try:
            page = stack.enter_context(chromium()).new_page()
        except UserError as error:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(error.message)
        page.goto(Path(week, "grades_report/written.html").resolve().as_uri())
        yield page
        with page.expect_download() as saved:
            page.keyboard.press("Control+s")
        name = saved.value.suggested_filename.replace(".csv", f" ({marker}).csv")
        saved.value.save_as(Path(week, "instructor", name))


def mark(page, tab, worth, shares=SHARE_FOR_WORDS):
    page.locator("#tabs button", has_text=tab).click()
    for _ in range(3):  # Identical answers are marked together.
        answer = page.inner_text("#answer")
        [words] = [words for words in shares if words and words in answer]
        page.keyboard.type(f"{worth * shares[words]:g}\n")


def look_up(page, student):
    page.locator("#tabs button", has_text="Students").click()
    page.keyboard.type(f"/{student.id}\n")


def numbers(grades):
    return {student: grade if grade == "EX" else float(grade) for student, grade in grades.items()}


def expected(exercises, worth, error_in_key=0):
    marks = {student: tally(student, exercises, error_in_key) for student in CLASS[:-2]}
    return marks | {LATE: marks[LATE] - worth / 10}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(solution_notebook(), Path("mine.ipynb"))


def test_two_weeks_on_canvas(folder):
    canvas = Canvas(CLASS, {"Week 1": 7, "Week 2": 5})
    command("breadwater assign week1 --from mine.ipynb")
    collect(canvas, "week1", borrowed=True)
    assert "1 borrowed ID" in grade("week1")
    with marking("week1", "first") as page:
        mark(page, "germination written", 1)
        look_up(page, EXCUSED)
        page.get_by_label("Excused").check()
        look_up(page, BORROWER)
        page.get_by_label("Mark in place of the sum").fill("0")
    with marking("week1", "second") as page:
        mark(page, "order", 2)
        mark(page, "germination written", 1, SHARE_FOR_WORDS | {"By luck.": 1})

    # Those on whom the markers disagree are left out until someone settles it.
    assert "The marks disagree" in grade("week1")
    upload(canvas, "week1")
    week1 = expected(["germination", "loaves", "order"], 7) | {BORROWER: 0, EXCUSED: "EX"}
    agreed = {student: week1[student] for student in week1 if "By luck." not in plan(student)}
    assert numbers(canvas.grades["Week 1"]) == pytest.approx(agreed)
    with marking("week1", "instructor") as page:
        page.locator("#tabs button", has_text="germination written").click()
        assert "By luck." in page.inner_text("#answer")
        page.keyboard.type("0\n")
    grade("week1")
    upload(canvas, "week1")
    assert numbers(canvas.grades["Week 1"]) == pytest.approx(week1)
    assert canvas.feedback.keys() == set(CLASS[:-2])
    assert all(s.id.encode() in content for s, (_, content) in canvas.feedback.items())

    wrong = TINY.replace("weights.mean()", "weights.mean() + 50").replace("/ 140", "/ 140 + 50")
    save(solution_notebook(wrong), Path("mine.ipynb"))
    command("breadwater assign week2 --from mine.ipynb --only germination,loaves")
    collect(canvas, "week2")
    grade("week2")
    with marking("week2", "first") as page:
        mark(page, "germination written", 1)
    grade("week2")
    upload(canvas, "week2")
    before = expected(["germination", "loaves"], 5, error_in_key=50)
    assert numbers(canvas.grades["Week 2"]) == pytest.approx(before)

    save(solution_notebook(), Path("mine.ipynb"))
    command("breadwater assign week2 --from mine.ipynb --only germination,loaves")
    listed = [
        line.split(",")[0].strip() for line in grade("week2").splitlines() if "loaves:" in line
    ]
    upload(canvas, "week2")
    after = expected(["germination", "loaves"], 5)
    assert numbers(canvas.grades["Week 2"]) == pytest.approx(after)
    assert listed == [student.id for student in after if after[student] != before[student]]
    assert numbers(canvas.grades["Week 1"]) == pytest.approx(week1)


def test_a_week_on_moodle(folder):
    moodle = Moodle(CLASS, 100)
    command("breadwater assign week3 --from mine.ipynb --only germination,order")
    collect(moodle, "week3", borrowed=True)
    grade("week3")
    with marking("week3", "instructor") as page:
        look_up(page, BORROWER)
        page.get_by_role("button", name="Confirm").click()
        page.get_by_label("Bonus").fill("0.5")
        page.get_by_label("Comment to the student").fill("Use your own ID.")
    grade("week3")
    for marker, tab, worth in [("first", "germination written", 1), ("second", "order", 2)]:
        with marking("week3", marker) as page:
            mark(page, tab, worth)
    grade("week3")
    upload(moodle, "week3")

    marks = expected(["germination", "order"], 5)
    marks[BORROWER] += 0.5
    assert numbers(moodle.grades) == pytest.approx({s: 20 * marks[s] for s in marks})
    assert moodle.comments[BORROWER] == "<p>Use your own ID.</p>"
    assert moodle.feedback.keys() == marks.keys()
    assert all(s.id.encode() in content for s, (_, content) in moodle.feedback.items())
