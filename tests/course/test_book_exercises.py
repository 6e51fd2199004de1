"""The book's own exercises, on every variant and in every form that a student meets.

No sampler runs here. nbval runs each sampled Second method on its worked example, and
`breadwater check` runs it on every variant.
"""

import ast
import builtins
import json
import re
from dataclasses import replace
from datetime import UTC, datetime
from statistics import fmean

import pytest
from classroom import HERE, Course, load, printed
from nbformat.v4 import new_code_cell
from scipy import stats

from breadwater.assign import assignment
from breadwater.book import has_tag
from breadwater.book.execute import execute
from breadwater.exercises import audit, cells, source, views
from breadwater.exercises.key import Key, Question
from breadwater.exercises.pool import draw_pools
from breadwater.exercises.scoring import check_answers
from breadwater.standalone import standalone
from helpers.backstage.records import Record

CHAPTERS = HERE.parents[1] / "chapters"
NOTEBOOKS = [CHAPTERS / f"{name}_exercises.ipynb" for name in ("globe", "bakery")]


@pytest.fixture(scope="module", params=NOTEBOOKS, ids=lambda path: path.stem)
def path(request):
    return request.param


@pytest.fixture(scope="module")
def exercises(path):
    [(_, _, exercises)] = source.select([path], [])
    return exercises


@pytest.fixture(scope="module")
def pools(path):
    [(name, shared, exercises)] = source.select([path], [])
    return draw_pools(shared, [*map(without_sampling, exercises)], name, confirm=True)


def samples(exercise):
    return any("pm.sample(" in cell.source for cell in exercise.second_method)


def without_sampling(exercise):
    if not samples(exercise):
        return exercise
    return replace(exercise, sections=exercise.sections | {"Second method": []})


def published_code(exercise):
    """What a reader can paste from the solution's fold."""
    fold = source.shown([*exercise.sections["Solution"], *exercise.second_method])
    return [cell for cell in fold if cell.cell_type == "code"]


def undefined_names(code):
    used, defined = set(), set(dir(builtins))
    for node in ast.walk(ast.parse(code)):
        match node:
            case ast.Name(id=name, ctx=ast.Load()):
                used.add(name)
            case ast.Name(id=name) | ast.FunctionDef(name=name) | ast.arg(arg=name):
                defined.add(name)
            case ast.alias():
                defined.add(node.asname or node.name)
    return used - defined


def parts_lost(variant, answer):
    question = Question("only", "", 1, 0, "", "", list(variant["answer"]), [variant])
    record = Record(datetime.now(UTC), "quiz", "12", "only", answer)
    parts = check_answers(Key("quiz", [question], []), question, [record])
    return [part.name for part in parts if not part.right]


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


def test_each_lesson_links_its_exercises_and_they_begin_with_a_homework(path, exercises):
    chapter = load(CHAPTERS / path.name.replace("_exercises", ""))
    footers = [cell.source for cell in chapter.cells if has_tag(cell, "practise")]
    lessons = [exercise.lesson for exercise in exercises]
    assert lessons == sorted(lessons)
    for lesson, footer in zip(sorted(set(lessons)), footers, strict=True):
        own = [exercise for exercise in exercises if exercise.lesson == lesson]
        linked = re.findall(r"_exercises.ipynb#([\w-]+)", footer)
        assert set(linked) == {exercise.title.lower().replace(" ", "-") for exercise in own}
        assert len(own) >= 4
        assert sum(exercise.minutes for exercise in own[:2]) <= 75


def test_models_are_written_in_plain_pymc_and_only_second_methods_sample():
    exercises = [exercise for _, _, found in source.select(NOTEBOOKS, []) for exercise in found]
    assert sum(map(samples, exercises)) >= 6
    for exercise in exercises:
        assert not any("mcmc." in cell.source for cell in exercise.code)
        if samples(exercise):
            assert exercise.confirms_any_variant
            assert not any("pm.sample" in cell.source for cell in exercise.solving)


def test_a_statement_names_every_given_and_every_part(exercises):
    for exercise in (exercise for exercise in exercises if exercise.checked):
        [example] = views.example(exercise)["variants"]
        names = [*example["givens"], *example["answer"]]
        assert len(set(names)) == len(names)
        assert [name for name in names if f"`{name}`" not in exercise.question] == []


def test_a_published_solution_uses_no_name_that_the_reader_lacks(path):
    [(_, shared, exercises)] = source.select([path], [])
    for exercise in exercises:
        given = [c for c in exercise.statement if c.cell_type == "code" and not source.is_givens(c)]
        code = "\n".join(cell.source for cell in [*shared, *given, *published_code(exercise)])
        code = re.sub(r"from helpers.exercises import .*", "", code)
        assert undefined_names(code) <= {exercise.slug}


@pytest.mark.parametrize(
    "parameters",
    [lambda up, down: (1 + up, 1 + up + down), lambda up, down: (1 + down, 1 + up)],
    ids=["all the seeds for the failures", "swapped"],
)
def test_one_slip_in_the_posterior_of_germination_costs_one_part(parameters):
    [(_, _, [exercise])] = source.select(NOTEBOOKS, ["germination"])
    [example] = views.example(exercise)["variants"]
    givens = example["givens"]
    up, down = givens["sprouted"], givens["sown"] - givens["sprouted"]
    few, many = stats.beta(*parameters(up, down)), stats.beta(*parameters(10 * up, 10 * down))
    standard = givens["standard"]
    answer = dict(mean=few.mean(), chance=few.sf(standard), chance_tenfold=many.sf(standard))
    assert len(parts_lost(example, answer)) == 1


@pytest.mark.slow
def test_neighbours_fail_and_second_methods_pass_on_every_variant(exercises, pools):
    assert [(e.slug, f) for e in exercises for f in audit.faults(e, pools.get(e.slug))] == []


@pytest.mark.slow
def test_every_named_mistake_costs_exactly_one_part_on_every_variant(pools):
    costs = {
        (slug, why, len(parts_lost(variant, variant["answer"] | wrong)))
        for slug, pool in pools.items()
        for variant in pool.variants
        for why, wrong in variant["mistakes"].items()
    }
    assert [(slug, why, lost) for slug, why, lost in costs if lost != 1] == []


@pytest.mark.slow
def test_copying_earns_as_little_as_the_guide_says(pools):
    rates = [[pool.neighbour_rate(part) for part in pool.parts] for pool in pools.values()]
    assert max(map(max, rates)) < 0.25
    assert 0.03 < fmean(map(fmean, rates)) < 0.1


@pytest.mark.slow
def test_the_assignment_leaks_nothing_and_its_solved_copy_earns_every_mark(
    path, exercises, pools, tmp_path, monkeypatch
):
    monkeypatch.setattr(assignment, "draw_pools", lambda *_: pools)  # They are slow to draw twice.
    key = assignment.assign(tmp_path / "all", [path], hints=2)
    course = Course(tmp_path / "all", tmp_path)
    assert leaks(course.blank, exercises) == []
    assert leaks(course.solved, exercises) != []

    untouched = execute(course.blank)
    assert printed(untouched).count(" not given since the last restart") == len(pools)
    course.hand_in("untouched.ipynb", untouched)
    course.hand_in("solved.ipynb", course.solved)
    grades = course.grade()
    assert grades["untouched.ipynb"]["status"] == "missing ID"
    assert float(grades["instructor"]["total"]) == sum(q.auto_points for q in key.questions)


@pytest.mark.parametrize("view", [pytest.param(views.page, marks=pytest.mark.slow), views.practice])
def test_a_site_without_solutions_has_none(path, exercises, view):
    assert leaks(view(load(path), solutions=False), exercises) == []


@pytest.mark.slow
def test_practice_lists_blanks_then_passes_both_methods_then_names_each_mistake(path, exercises):
    notebook = standalone(views.practice(load(path), solutions=True))
    checked = [without_sampling(exercise) for exercise in exercises if exercise.checked]
    report = notebook.cells[-1]
    pasted = [cell for exercise in checked for cell in published_code(exercise)]
    notebook.cells += [*pasted, report]
    expected = []
    for exercise in checked:
        [example] = views.example(exercise)["variants"]
        for message, wrong in example["mistakes"].items():
            notebook.cells.append(new_code_cell(f"{exercise.slug}.answer(**{wrong})"))
            expected.append(message)

    output = printed(execute(cells.notebook(notebook.cells, {})))
    solved, _, mistaken = output.partition(f"{len(checked)} of {len(checked)} exercises right.")
    assert solved.count(": unanswered (") == len(checked)
    assert set(re.findall(r"^\w+ = \S+: (.*)", solved, re.MULTILINE)) == {"Right."}
    assert [message for message in expected if message not in mistaken] == []
