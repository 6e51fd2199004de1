"""The code and commands in the instructor's guide work as printed."""

import re

import numpy as np
from classroom import HERE, invoke, load, save, solution_notebook

from breadwater import cli
from breadwater.exercises import source
from helpers import bakery

GUIDE = (HERE.parents[1] / "chapters" / "instructors.md").read_text(encoding="utf-8")
MEETINGS, EXAMPLE = GUIDE.split("## Add an exercise")


def test_the_classroom_code_runs_and_the_sack_sharpens_k(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.savetxt("potatoes.csv", bakery.simulate(60, 12, 3, 40, np.random.default_rng(0)), "%.0f")
    scope = {}
    for cell in solution_notebook(MEETINGS).cells:
        exec(cell.source, scope)
    assert scope["letters"].size == 30
    informed = bakery.exact_posterior(scope["potatoes"], bakery.Priors(60, 12 / 20**0.5, 20))
    assert informed.sd("k") < scope["potato_fit"].sd("k") / 2


def chapter(name):
    return "\n".join(cell.source for cell in load(HERE.parents[1] / "chapters" / name).cells)


def test_the_classroom_code_overwrites_nothing_in_the_chapters():
    def names(code):
        return set(re.findall(r"^(\w+) = ", code, re.MULTILINE))

    assert len(names(MEETINGS)) == 5
    assert not names(MEETINGS) & names(chapter("globe.ipynb") + chapter("bakery.ipynb"))


def test_the_bakery_sections_that_the_guide_names_exist():
    named = re.findall(r'(?:before|in) "([A-Z][a-z ]+)"', MEETINGS)
    assert len(named) == 3
    assert [name for name in named if f"## {name}" not in chapter("bakery.ipynb")] == []


def test_the_example_exercise_passes_the_check(tmp_path):
    quiz = save(solution_notebook(EXAMPLE), tmp_path / "quiz.ipynb")
    result = invoke(cli.check, "--from", quiz)
    assert result.exit_code == 0, result.output
    assert "64 variants" in result.output


def test_the_homework_names_real_exercises():
    homework = " ".join(text for text in MEETINGS.split("\n\n") if "omework" in text)
    named = re.findall(r"`(\w+)`", homework[homework.index("For homework") :])
    assigned = re.search(r"--only ([\w,]+)", GUIDE)[1].split(",")
    real = {exercise.slug for _, _, found in source.select([], []) for exercise in found}
    assert len(named) > 10
    assert {*named, *assigned} <= real
