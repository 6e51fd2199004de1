"""Reading a solution notebook, checking it, and the public views of it."""

import json
import re

import nbformat
import pytest
from classroom import (
    EXAMPLE,
    TINY,
    cell_with,
    invoke,
    load,
    printed,
    run,
    save,
    solution_notebook,
)

from breadwater import cli
from breadwater.book.execute import execute
from breadwater.errors import UserError
from breadwater.exercises import audit, source, views
from breadwater.exercises.pool import Pool

SOLUTION_TEXT = ["stats.beta(1 +", "Each sprout adds", "pulls the mean", "0.46667", "commutes"]


@pytest.fixture(scope="module")
def executed(tiny):
    return execute(load(tiny))


def test_the_facts_are_read(tiny):
    [(_, shared, exercises)] = source.select([tiny], [])
    assert len(shared) == 1
    assert [(e.slug, e.level, e.minutes, e.points, e.written_points) for e in exercises] == [
        ("germination", "warm-up", 10, 3, 1),
        ("loaves", "practice", 5, 2, 0),
        ("order", "challenge", 5, 2, 2),
    ]
    assert [cell.source[:14] for cell in exercises[1].working] == ["average_weight"]
    assert '```python\nprint("slow exploration")' in exercises[1].worked_solution


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("· warm-up ·", "· easy ·", "looks like an exercise"),
        ("· warm-up ·", "· Warm-up ·", "in lower case"),
        ("## Will the seeds", "Will the seeds", "looks like an exercise"),
        ("### Solution\n\nEach", "### Solutoin\n\nEach", "unexpected heading '### Solutoin'"),
        ("### Solution\n\nEach", "Each", "needs a '### Solution'"),
        ("### Model answer\n\nThe flat", "The flat", "needs a '### Model answer'"),
        (
            "### Hint 2\n\nThe",
            "```\n```python\n1\n```\n```markdown\n### Hint 2\n\nThe",
            "text only",
        ),
        ("### Hint 2\n\nThe", "#### Hint 2\n\nThe", "write '### Hint 2' in place of '#### Hint 2'"),
        ("def germination", "def seeds", "def germination"),
        ("germination.answer(", "print(", "must call germination.answer"),
        ("Explain (1 point)", "Explain", "how many of its points are written"),
        ("loaves", "germination", "Two exercises are called germination"),
        ("loaves", "total", "that name is taken"),
    ],
)
def test_a_slip_in_the_format_is_named_rather_than_handed_out(old, new, message, tmp_path):
    path = save(solution_notebook(TINY.replace(old, new)), tmp_path / "slip.ipynb")
    with pytest.raises(UserError, match=message):
        source.select([path], [])


def test_a_pasted_picture_reaches_the_student():
    notebook = solution_notebook(TINY.replace("an old jar", "![a jar](attachment:my%20jar.png)"))
    cell_with(notebook, "a jar").attachments = {"my jar.png": {"image/png": "AAAA\n"}}
    germination = source.read(notebook)[1]
    assert "![a jar](data:image/png;base64,AAAA)" in germination.question


def test_a_chapter_is_not_an_exercise_notebook():
    assert views.is_exercise_notebook(solution_notebook())
    chapter = solution_notebook("```markdown\n## Priors\n\n### Solution\n\nText.\n```")
    assert not views.is_exercise_notebook(chapter)


@pytest.mark.parametrize("view", [views.page, views.practice])
@pytest.mark.parametrize("solutions", [True, False])
@pytest.mark.slow
def test_solutions_appear_only_when_asked_for(executed, view, solutions):
    notebook = view(executed, solutions)
    nbformat.validate(notebook)
    text = json.dumps(notebook)
    assert [phrase in text for phrase in SOLUTION_TEXT] == [solutions] * len(SOLUTION_TEXT)
    assert "secret_oven" not in text and ".mark(" not in text
    assert ("slow exploration" in text) == solutions and "Runs once" not in text
    assert (
        text.count("<details")
        == text.count("</details>")
        == 6 + 3 * solutions + 2 * (view is views.page)
    )


@pytest.mark.slow
def test_untouched_practice_runs_and_lists_what_is_unanswered(executed):
    output = printed(run(views.practice(executed, solutions=True)))
    assert "0 of 2 exercises right.\n  germination: unanswered (mean, chance)\n" in output


@pytest.mark.slow
def test_parts_keep_their_order_when_the_notebook_is_saved(executed):
    saved = nbformat.reads(nbformat.writes(executed), as_version=4)
    stub = cell_with(views.practice(saved, solutions=False), "germination.answer(").source
    assert stub.index("mean=") < stub.index("chance=")


@pytest.mark.slow
def test_students_see_the_authors_imports_only_if_their_code_needs_them(executed, course):
    for notebook in (course.blank, views.page(executed, True), views.practice(executed, True)):
        assert "monte_carlo" not in cell_with(notebook, "from scipy import stats").source
    needing = solution_notebook(TINY.replace("failed = ", "monte_carlo(1, 4)\nfailed = "))
    assert "monte_carlo" in cell_with(views.page(needing, True), "from scipy import stats").source


@pytest.mark.slow
def test_practice_passes_the_right_answer_and_names_the_mistake(executed):
    notebook = views.practice(executed, solutions=False)
    cell_with(
        notebook, "germination.answer("
    ).source = "germination.answer(mean=7/15, chance=0.308)"
    output = printed(run(notebook))
    assert "mean = 0.466667: Right.\nchance = 0.308: That is the lower tail" in output


@pytest.mark.slow
def test_practice_reads_as_prose_and_runs_a_pasted_second_method(executed):
    notebook = views.practice(executed, solutions=True)
    assert "A seed bank sows 13 seeds from an old jar, and 6 of" in json.dumps(notebook)
    published = re.findall(r"```python\n(.*?)```", cell_with(notebook, "Each sprout").source, re.S)
    cell_with(notebook, "# Work here").source = "".join(published)
    assert printed(run(notebook)).count("Right.") == 4


@pytest.mark.slow
def test_check_passes_sound_exercises_and_fails_each_unsound_one(tmp_path):
    def spoiled(name, old, new):
        return (
            EXAMPLE[EXAMPLE.index("```markdown") :].replace(old, new).replace("germination", name)
        )

    text = TINY + spoiled(
        "same", "    sown = rng", "    rng = np.random.default_rng(3)\n    sown = rng"
    )
    text += spoiled("tight", "monte_carlo(0.5, 100_000)", "0.001")
    text += spoiled("claims", "theta = ", "assert germination.sown < 30\ntheta = ")
    result = invoke(cli.check, "--from", save(solution_notebook(text), tmp_path / "x.ipynb"))
    assert "Fix these exercises: same, tight, claims." in result.output
    assert "whole answer passes 100.0%" in result.output
    assert "FIX: chance: the second method misses" in result.output
    assert "fails here: assert claims.sown < 30" in result.output


def test_a_mistake_that_passes_on_the_worked_example_is_a_fault():
    variant = {"answer": {"a": 1, "b": 2}, "within": {"a": 0.1, "b": 0.1}}
    example = variant | {"mistakes": {"Off.": {"a": 5, "b": 2.05}}}
    sound = variant | {"mistakes": {"Off.": {"a": 5, "b": 3}}}
    pool = Pool(example, [sound], second=[], masked={}, failures={}, seconds=0)
    faults = "\n".join(audit.faults(source.read(solution_notebook())[1], pool))
    assert "on the worked example this mistake passes" in faults
