"""The one reader of a student's notebook: what the grader finds, and what the last cell says."""

import contextlib
import copy
import io
import json
import os
import sys
from types import SimpleNamespace

import pytest
from classroom import cell_with, run, save
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output, new_raw_cell

from breadwater.exercises.key import find_key, read_key
from breadwater.grade.submission import outline_of
from helpers.backstage.handed_in import WRITTEN_PLACEHOLDER, read_notebook

WORDS = "The prior pulls it towards a half."
MARKER, QUESTION, ANSWER = "Written answer: germination", "**Explain (1", "germination.answer("
BADGE = '<a href="https://example.org"><img src="https://example.org/colab-badge.svg" alt=""/></a>'


@pytest.fixture
def silent(course):
    """Right numbers, and no words."""
    return course.work("007", WRITTEN_PLACEHOLDER)


def add_after(notebook, text, *cells):
    place = next(i for i, cell in enumerate(notebook.cells) if text in cell.source) + 1
    notebook.cells[place:place] = cells
    return notebook


def written(course, notebook):
    return read_notebook(notebook, outline_of(read_key(find_key(course.assignment)))).written


def row_of(course, notebook):
    course.hand_in("a.ipynb", notebook)
    return course.grade()["007"]


@pytest.mark.parametrize("place", [ANSWER, QUESTION, MARKER, "Hint 1"])
@pytest.mark.parametrize(
    "cell",
    [
        new_markdown_cell(WORDS),
        new_raw_cell(WORDS),
        *map(new_code_cell, [f"# {WORDS}", f'print("{WORDS}")', f'"""\n{WORDS}\n"""', WORDS]),
    ],
)
def test_words_in_any_cell_of_an_exercise_belong_to_it_alone(course, silent, place, cell):
    answers = written(course, add_after(silent, place, cell))
    assert WORDS in answers["germination"].text
    assert answers["order"].blank


@pytest.mark.parametrize("place", [ANSWER, QUESTION, "Hint 1", "`germination` ·"])
def test_words_added_to_one_of_our_cells_wait_for_a_marker(course, silent, place):
    cell_with(silent, place).source += f"\n# {WORDS}"
    row = row_of(course, silent)
    assert (row["germination written"], row["order"], row["status"]) == ("", "0", "to mark")
    assert WORDS in course.page("written.html")


def test_text_code_and_more_text_are_one_answer(course):
    cells = [new_code_cell("plot(prior)"), new_markdown_cell("After the plot.")]
    notebook = add_after(course.work("007", "Before."), MARKER, *cells)
    assert [cell.source for cell in written(course, notebook)["germination"].cells] == [
        *("Before.", "plot(prior)", "After the plot.")
    ]
    row_of(course, notebook)
    assert course.page("feedback/id-007.html").count("After the plot.") == 1


@pytest.mark.parametrize("marker", ["", "**Written answer: germination**\n\n"])
def test_an_overwritten_or_copied_marker_leaves_the_text_under_its_own_question(course, marker):
    notebook = course.work("007", "First.")
    cell_with(notebook, "Written answer: order").source = f"{marker}Second."
    assert [answer.text for answer in written(course, notebook).values()] == ["First.", "Second."]


def test_answers_gathered_at_the_end_are_found(course, silent):
    both = f"**{MARKER}** First.\n\n**Written answer: order**\n\nSecond."
    marked = {"cells": [*silent.cells, new_markdown_cell(both)]}
    assert [answer.text for answer in written(course, marked).values()] == ["First.", "Second."]
    for cells in ([*silent.cells, new_code_cell("# Hm.")], [new_raw_cell("Hm."), *silent.cells]):
        answers = written(course, {"cells": cells}).values()
        assert all("Hm." in answer.text and not answer.located for answer in answers)


def test_what_is_no_answer_leaves_a_final_zero(course, silent):
    silent.cells.insert(0, new_markdown_cell(BADGE))
    add_after(silent, ANSWER, new_code_cell('summary = table["mean"]'))
    add_after(silent, MARKER, new_code_cell(""), new_markdown_cell(" "))
    add_after(silent, "loaves.answer(", new_markdown_cell("A remark on the loaves."))
    row = row_of(course, silent)
    assert (row["germination written"], row["order"], row["status"]) == ("0", "0", "graded")


@pytest.mark.parametrize(
    "cell",
    [
        new_markdown_cell("loaves.answer(mean=average)"),
        new_raw_cell("loaves.answer(mean=950)"),
        new_markdown_cell("I get 950.3 grams."),
        new_markdown_cell("Exactly a kilogram."),
        new_code_cell("print(loaves.weights.mean())"),
        new_code_cell("# loaves.answer(mean=950)"),
    ],
)
def test_a_number_that_was_worked_out_but_not_recorded_waits(course, cell):
    row = row_of(course, add_after(course.work("007", loaves=""), "loaves.answer(", cell))
    assert (row["germination auto"], row["loaves"], row["status"]) == ("2", "", "partly run")


@pytest.mark.parametrize(
    ("cell", "points"),
    [
        (new_code_cell("germination.answer(chance=0.5)"), ""),
        (new_code_cell("chance = 1 - tail"), ""),
        (new_markdown_cell("The chance is 0.64."), ""),
        (new_code_cell("1/0", outputs=[new_output("error", ename="Error", traceback=[])]), ""),
        (new_markdown_cell("I get 0.71 for the last one"), ""),
        (new_code_cell("last = 1 - tail"), ""),
        (new_markdown_cell("With more seeds, chance is less of a factor."), "0"),
    ],
)
def test_a_missing_part_is_a_zero_only_if_nothing_was_done_for_it(course, cell, points):
    notebook = course.work("007", germination="germination.answer(mean=5, chance=...)")
    assert row_of(course, add_after(notebook, ANSWER, cell))["germination auto"] == points


def test_a_number_typed_outside_every_exercise_waits_under_the_one_it_names(course):
    notebook = course.work("007", germination="", loaves="")
    notebook.cells.insert(0, new_markdown_cell("Loaves: I get 950.3"))
    row = row_of(course, notebook)
    assert (row["germination auto"], row["loaves"]) == ("0", "")


@pytest.mark.parametrize("more", ["# I get 0.71 for the last one", "print(1 - 0.29)"])
def test_a_value_beside_the_recorded_parts_waits(course, more):
    notebook = course.work("007", germination=f"{more}\ngermination.answer(mean=5, chance=...)")
    assert row_of(course, notebook)["status"] == "partly run"


@pytest.mark.parametrize("text", ["Written answer: No", "**Written answer: Not at all.**"])
def test_words_that_only_look_like_a_marker_are_the_answer(course, text):
    assert written(course, course.work("007", text))["germination"].text == text


def test_a_name_typed_at_the_top_is_hidden_from_the_marker(course, silent):
    silent.cells.insert(0, new_markdown_cell("By Learner Seven, ID 007. About 0.007."))
    course.hand_in("a.ipynb", silent)
    course.grade(*course.roster("ID,Name\n007,Learner Seven"))
    assert "<p>By [name] [name], ID [name]. About 0.007.</p>\n" in course.page_data()["texts"]


@settings(
    derandomize=True,
    max_examples=40,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.data(), st.sampled_from([new_markdown_cell, new_raw_cell, new_code_cell]))
def test_a_sentence_typed_anywhere_in_an_exercise_is_never_a_zero(course, silent, data, make):
    first, last = (
        silent.cells.index(cell_with(silent, f"`{n}`")) for n in ("germination", "loaves")
    )
    cells = list(silent.cells)
    cells.insert(data.draw(st.integers(first + 1, last)), make(WORDS))
    answers = written(course, {"cells": cells})
    assert (answers["germination"].blank, answers["order"].blank) == (False, True)


def last_cell(course, *code):
    """What the report prints in a new kernel that has run the workbook's cell and `code`."""
    scope = {}
    with contextlib.redirect_stdout(io.StringIO()):
        exec("\n".join([cell_with(course.blank, "= Workbook(").source, *code]), scope)
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        scope["workbook"].report()
    return printed.getvalue()


@pytest.fixture(params=["this notebook", "mine.ipynb as last saved"])
def opened(request, tmp_path, monkeypatch):
    """Put a notebook where Colab or Jupyter would have it, and say what that place is called."""

    def put(notebook):
        def blocking_request(request_type, request="", timeout_sec=5, parent=None):
            # A large notebook takes longer than Colab waits by default.
            return {"ipynb": json.loads(json.dumps(notebook))} if timeout_sec >= 40 else None

        if request.param == "this notebook":
            colab = SimpleNamespace(blocking_request=blocking_request)
            monkeypatch.setitem(sys.modules, "google.colab._message", colab)
        else:
            monkeypatch.setenv("JPY_SESSION_NAME", str(save(notebook, tmp_path / "mine.ipynb")))
        return request.param

    return put


def test_after_a_restart_the_last_cell_says_what_the_grader_finds(course, silent, opened):
    where = opened(add_after(silent, MARKER, new_markdown_cell(WORDS)))
    assert last_cell(course) == (
        f"2 of 2 exercises recorded.\n1 of 2 written answers in {where}.\n"
        '  order: nothing under the line "Written answer: order"\n'
    )
    row = row_of(course, silent)
    assert (row["total"], row["germination written"], row["order"]) == ("4", "", "0")


def test_the_last_cell_names_what_would_wait_or_be_lost(course, opened):
    notebook = course.work("007", WRITTEN_PLACEHOLDER, loaves="")
    cell_with(notebook, ANSWER).update(outputs=[], source=f"{ANSWER}mean=0.5)  # {WORDS}")
    cell_with(notebook, "student_id =").source = 'student_id = "008"'
    notebook.cells.remove(cell_with(notebook, "Written answer: order"))
    notebook.metadata["colab"] = {"private_outputs": True}
    opened(notebook)
    said = last_cell(course)
    for expected in [
        "More than one ID is in use: 007, 008.",
        "Omit code cell output",
        "0 of 2 exercises recorded.",
        "germination: typed but not recorded (mean, chance)",
        "loaves: unanswered (mean)",
        "germination: some words elsewhere may be your answer",
        "order: cannot find",
    ]:
        assert expected in said


def test_answers_given_since_the_last_save_count_and_ask_for_a_save(course, tmp_path, monkeypatch):
    path = save(run(copy.deepcopy(course.blank)), tmp_path / "mine.ipynb")
    os.utime(path, (0, 0))
    monkeypatch.setenv("JPY_SESSION_NAME", str(path))
    assert "Your ID is missing" in last_cell(course)
    said = last_cell(course, 'workbook.sign("007")', 'workbook.open("loaves").answer(mean=1)')
    assert said.startswith("1 of 2 exercises recorded.") and "Save the notebook" in said


def test_a_notebook_that_cannot_read_itself_claims_nothing(course, tmp_path, monkeypatch):
    monkeypatch.setenv("JPY_SESSION_NAME", str(tmp_path / "renamed.ipynb"))
    said = last_cell(course)
    assert "Code cannot see this notebook" in said and "0 of" not in said
    assert said.endswith("written answers yourself:\n  germination\n  order\n")
