"""The instructor's guide: its code and commands work as printed, and its plans fit the book."""

import re
import shlex
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from classroom import HERE, Course, invoke, load, save, solution_notebook
from mock_platforms import Canvas, Moodle, Student
from scipy import stats

from breadwater import cli
from breadwater.book import has_tag
from breadwater.book.lessons import lessons
from breadwater.exercises import source
from helpers import bakery

CHAPTERS = HERE.parents[1] / "chapters"
GUIDE = (CHAPTERS / "instructors.md").read_text(encoding="utf-8")
NOTEBOOKS = [load(CHAPTERS / name) for name in ("globe.ipynb", "bakery.ipynb")]
LESSONS = [lesson for notebook in NOTEBOOKS for lesson in lessons(notebook)]


def section(heading):
    """The text under the heading that starts with these words, as far as the next heading."""
    outside_code = r"(?:```.*?```|.)*?"
    return re.search(rf"^#+ {heading}({outside_code})(?=^#+ |\Z)", GUIDE, re.M | re.S)[1]


def table(heading):
    lines = re.findall(r"^\|(.*)\|$", section(heading), re.M)
    header, _, *body = [[cell.strip() for cell in line.split("|")] for line in lines]
    return [dict(zip(header, row, strict=True)) for row in body]


def numbers(text):
    return [float(number) for number in re.findall(r"\d+(?:\.\d+)?", text)]


def run_commands(heading):
    results = [
        invoke(cli.main, *shlex.split(line))
        for line in re.findall(r"^ *breadwater (.+)$", section(heading), re.M)
    ]
    assert results and not any(result.exit_code for result in results), results[-1].output
    return "".join(result.output for result in results)


@pytest.fixture(scope="module")
def exercises():
    return {exercise.slug: exercise for *_, found in source.select([], []) for exercise in found}


@pytest.mark.parametrize("plan", ["Eight meetings", "Four meetings", "Two meetings"])
def test_each_homework_belongs_to_its_lessons_and_adds_up(plan, exercises):
    for row in table(plan):
        taught = numbers((row.get("lessons") or row["lesson"]).split("]")[0])
        homework = [exercises[name] for name in re.findall(r"`(\w+)`", row["homework"])]
        assert {exercise.lesson for exercise in homework} <= set(taught)
        assert sum(exercise.minutes for exercise in homework) == int(row["minutes"])
        assert sum(exercise.points for exercise in homework) == int(row["points"])


def test_each_lesson_has_its_deck_and_a_meeting_with_all_its_polls():
    for lesson, row in zip(LESSONS, table("Eight meetings"), strict=True):
        assert f"#{lesson.name})" in row["lesson"]
        assert f'href="../slides/{lesson.name}.html"' in row["slides"]
        steps = table(f"Meeting {lesson.number}:")
        assert sum(int(step["minutes"]) for step in steps) == 75
        polls = sum(step["what happens"].count("*Poll:*") for step in steps)
        assert polls == sum(has_tag(cell, "question") for cell in lesson.cells)


def test_the_classroom_code_runs_and_the_sack_sharpens_k(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.savetxt("potatoes.csv", bakery.simulate(60, 12, 3, 40, np.random.default_rng(0)), "%.0f")
    meetings, scope = GUIDE.split("## A shorter unit")[0], {}
    for cell in solution_notebook(meetings).cells:
        exec(cell.source, scope)
    assert scope["water_share"].args == (1 + 21, 1 + 9)
    prize, checked = (eval(call, scope) for call in re.findall(r"`(\w+\.\S+\))`", meetings))
    assert 0 < prize < 1
    assert "switches" in checked.index
    informed = bakery.exact_posterior(scope["potatoes"], bakery.Priors(60, 12 / 20**0.5, 20))
    assert informed.sd("k") < scope["potato_fit"].sd("k") / 2


def test_the_classroom_code_overwrites_nothing_in_the_chapters():
    def names(cells):
        return {name for cell in cells for name in re.findall(r"^(\w+) = ", cell.source, re.M)}

    ours = names(solution_notebook(GUIDE).cells)
    assert ours and not ours & names(cell for lesson in LESSONS for cell in lesson.cells)


def test_twenty_rounds_of_the_walk_draw_the_seals_posterior():
    heights = numbers(re.search(r"the heights ([^.]+?), which", section("Meeting 4"))[1])
    moves = np.zeros((len(heights), len(heights)))
    for here, step in product(range(len(heights)), (-1, 1)):
        there = here + step
        rolls = np.arange(1, heights[here] + 1)  # Higher ones are rolled again.
        if 0 <= there < len(heights):
            moves[here, there] = np.mean(rolls <= heights[there]) / 2
    moves += np.diag(1 - moves.sum(axis=1))
    crowd = np.linalg.matrix_power(moves, 20)[-1]
    density = stats.beta(7, 4).pdf(np.linspace(0.4, 0.9, 6))
    assert max(heights) <= 6
    assert crowd == pytest.approx(density / density.sum(), abs=0.02)


def test_the_league_table_has_the_gain_and_the_errors_that_it_promises():
    text = " ".join(section("Meeting 8").split())
    oven, *luck = np.array(list(product(range(1, 7), repeat=3))).T
    score = oven + sum(luck)
    errors = [np.mean((guess - oven) ** 2) for guess in (score - 7, 3.5, score / 3)]
    assert numbers(re.search("Expect about (.+?) a student", text)[1]) == pytest.approx(
        errors, abs=0.05
    )

    rng = np.random.default_rng(0)
    first, second = rng.integers(1, 7, (4000, 24)) + rng.integers(1, 7, (2, 2, 4000, 24)).sum(0)
    scolded = first.argsort(axis=1)[:, :6]
    gain = np.take_along_axis(second - first, scolded, axis=1).mean()
    assert float(re.search(r"improve by about (\S+)", text)[1]) == pytest.approx(gain, abs=0.1)


@pytest.mark.slow
def test_the_example_exercise_is_checked_and_assigned(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(solution_notebook(section("Add an exercise")), Path("quiz.ipynb"))
    assert "64 variants" in run_commands("Add an exercise")
    assert Path("quiz1/student/quiz1.ipynb").is_file()


MISCOUNTED = """
sprouted, sown, standard = germination.sprouted, germination.sown, germination.standard
germination.answer(
    mean=(1 + sprouted) / (2 + sprouted + sown),
    chance=stats.beta.sf(standard, 1 + sprouted, 1 + sown),
    chance_tenfold=stats.beta.sf(standard, 1 + 10 * sprouted, 1 + 10 * sown),
)"""


@pytest.mark.slow
def test_the_first_week_goes_as_printed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_commands("From assignment to gradebook")
    course = Course(Path("week1"), Path())
    careful, slipped, rounded = students = [Student(number) for number in (1, 2, 3)]
    solution = next(cell for cell in course.solved.cells if "\nthree_boxes.answer(" in cell.source)
    two_decimals = re.sub(r"=(\w+\[\d\]),", r"=round(\1, 2),", solution.source)
    work = {  # Blank explanations score 0, so these wait for no marker.
        careful: course.work(careful.id, ""),
        slipped: course.work(slipped.id, "", germination=MISCOUNTED),
        rounded: course.work(rounded.id, "", three_boxes=two_decimals),
    }

    def week_on(platform):
        for student, notebook in work.items():
            platform.hand_in(student, {"week1.ipynb": notebook})
        platform.download(Path("week1.zip"))
        platform.export(Path("week1.csv"))
        run_commands(f"A week on {type(platform).__name__}")
        platform.import_grades(Path("week1/grades_report/upload/grades.csv"))
        platform.import_feedback(Path("week1/grades_report/upload/feedback.zip"))
        assert platform.feedback.keys() == work.keys()
        return platform.grades

    grades = week_on(Canvas(students, {"Week 1": 14}))["Week 1"]
    assert (grades[careful], grades[slipped]) == ("10", "9")
    assert float(grades[rounded]) < 10

    copy = load(CHAPTERS / "globe_exercises.ipynb")
    marking = next(cell for cell in copy.cells if "three_boxes.mark(" in cell.source)
    marking.source = marking.source.replace("0.002", "0.005")
    save(copy, Path("globe_exercises.ipynb"))
    assert "Corrected the key" in run_commands("Worked cases")
    assert week_on(Moodle(students, 14)) == {careful: "10", slipped: "9", rounded: "10"}
