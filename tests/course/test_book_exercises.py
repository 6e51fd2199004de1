"""The book's own exercises, on every variant and in every form that a student meets."""

import json
from statistics import fmean

import pytest
from classroom import HERE, Course, load, printed
from nbformat.v4 import new_code_cell

from breadwater.assign import assignment
from breadwater.book.execute import execute
from breadwater.exercises import audit, cells, source, views
from breadwater.exercises.pool import draw_pools
from breadwater.standalone import standalone

NOTEBOOKS = [HERE.parents[1] / "chapters" / f"{n}_exercises.ipynb" for n in ("globe", "bakery")]


@pytest.fixture(scope="module", params=NOTEBOOKS, ids=lambda path: path.stem)
def path(request):
    return request.param


@pytest.fixture(scope="module")
def exercises(path):
    return source.select([path], [])[0][2]


@pytest.fixture(scope="module")
def pools(path):
    [(name, shared, exercises)] = source.select([path], [])
    return draw_pools(shared, exercises, name, confirm=True)


def private_lines(exercise):
    """Lines of the solution, the marking and the givens' code that the question does not share."""
    public = [cell for cell in exercise.statement if not source.is_givens(cell)]
    public += [
        c for name in ("Explain", "Hint 1", "Hint 2") for c in exercise.sections.get(name, [])
    ]
    every = [*exercise.statement, *(c for section in exercise.sections.values() for c in section)]
    shared = "\n".join(cell.source for cell in public)
    lines = {line.strip() for cell in every for line in cell.source.splitlines()}
    return {line for line in lines if len(line) > 45 and line not in shared}


def leaks(notebook, exercises):
    text = json.dumps(notebook)
    lines = {line for exercise in exercises for line in private_lines(exercise)}
    return [line for line in lines if json.dumps(line)[1:-1] in text]


def test_thirty_exercises_cover_every_level_and_most_check_themselves():
    chapters = [exercises for _, _, exercises in source.select(NOTEBOOKS, [])]
    assert [len(exercises) for exercises in chapters] == [15, 15]
    assert sum(exercise.checked for exercises in chapters for exercise in exercises) >= 24
    for exercises in chapters:
        assert {exercise.level for exercise in exercises} == {"warm-up", "practice", "challenge"}


def test_neighbours_fail_and_second_methods_pass_on_every_variant(exercises, pools):
    assert [(e.slug, f) for e in exercises for f in audit.faults(e, pools.get(e.slug))] == []


def test_copying_earns_as_little_as_the_guide_says(pools):
    rates = [[pool.neighbour_rate(part) for part in pool.parts] for pool in pools.values()]
    assert max(map(max, rates)) < 0.25
    assert fmean(map(fmean, rates)) == pytest.approx(0.05, abs=0.02)


def test_the_assignment_leaks_nothing_and_its_solved_copy_earns_every_mark(
    path, exercises, pools, tmp_path, monkeypatch
):
    monkeypatch.setattr(assignment, "draw_pools", lambda *_: pools)  # They are slow to draw twice.
    key = assignment.assign(tmp_path / "all", [path], hints=2)
    course = Course(tmp_path / "all", tmp_path)
    assert leaks(course.blank, exercises) == []
    assert leaks(course.solved, exercises) != []

    untouched = execute(course.blank)
    assert printed(untouched).count(": unanswered (") == len(pools)
    course.hand_in("untouched.ipynb", untouched)
    course.hand_in("solved.ipynb", course.solved)
    grades = course.grade()
    assert grades["untouched.ipynb"]["status"] == "missing ID"
    assert float(grades["instructor"]["total"]) == sum(q.auto_points for q in key.questions)


@pytest.mark.parametrize("view", [views.page, views.practice])
def test_a_site_without_solutions_has_none(path, exercises, view):
    assert leaks(view(load(path), solutions=False), exercises) == []


def test_practice_lists_blanks_then_passes_solutions_then_names_each_mistake(path, exercises):
    notebook = standalone(views.practice(load(path), solutions=True))
    checked = [exercise for exercise in exercises if exercise.checked]
    report = notebook.cells[-1]
    notebook.cells += [cell for exercise in checked for cell in exercise.working] + [report]
    expected = []
    for exercise in checked:
        [example] = views.example(exercise)["variants"]
        for message, wrong in example["mistakes"].items():
            notebook.cells.append(new_code_cell(f"{exercise.slug}.answer(**{wrong})"))
            expected.append(message)

    output = printed(execute(cells.notebook(notebook.cells, {})))
    assert output.count(": unanswered (") == len(checked)
    assert f"{len(checked)} of {len(checked)} exercises right." in output
    assert [message for message in expected if message not in output] == []
