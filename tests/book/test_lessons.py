"""The shape that every lesson promises its reader."""

import re
import subprocess
import sys
from itertools import pairwise

import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

from breadwater.book import find_book, has_tag, read_notebook
from breadwater.book.lessons import lessons, opening_cells
from breadwater.book.questions import quick_question
from breadwater.errors import UserError

BOOK = find_book()
NOTEBOOKS = {path.stem: read_notebook(path) for path in BOOK.notebooks}
LESSONS = [(lesson, opening_cells(nb)) for nb in NOTEBOOKS.values() for lesson in lessons(nb)]
each_lesson = pytest.mark.parametrize(
    ("lesson", "opening"), LESSONS, ids=[lesson.name for lesson, _ in LESSONS]
)
# What a model may not lean on: all of helpers but its data.
OUR_TOOLS = re.compile(r"\b(?:style|plots|sliders|mcmc|globe|bakery(?!\.published_year))\.\w")


def code(cells, hidden=("hide-input", "remove-cell", "setup")):
    shown = [cell for cell in cells if not any(has_tag(cell, tag) for tag in hidden)]
    return [cell.source for cell in shown if cell.cell_type == "code"]


def prose(lesson):
    """What a reader has to read: not the folds, the quick questions or the credits."""
    skipped = ("question", "credits", "practise")
    cells = [cell for cell in lesson.cells if not any(has_tag(cell, tag) for tag in skipped)]
    text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    return re.sub(r"<details>.*?</details>|\$\$.*?\$\$|\]\(.*?\)", " ", text, flags=re.DOTALL)


def undefined_names(sources):
    command = [sys.executable, "-m", "ruff", "check", "--isolated", "--select=F821", "-"]
    result = subprocess.run(
        command, input="\n".join(sources), capture_output=True, encoding="utf-8"
    )
    assert result.stdout, result.stderr
    return re.findall(r"Undefined name `(\w+)`", result.stdout)


def test_there_are_eight_in_order():
    assert [lesson.number for lesson, _ in LESSONS] == [*range(1, 9)]


@each_lesson
def test_a_lesson_fits_one_sitting(lesson, opening):
    text = prose(lesson)
    words = [word for word in text.split() if re.search(r"\w", word)]
    lines = [line for cell in code(lesson.cells) for line in cell.splitlines() if line.strip()]
    terms = re.findall(r"(?<!> )\*\*(?!Figure)(\w[^*]*)\*\*", text)
    assert len(words) <= 1700
    assert len(lines) <= 60
    assert len(terms) <= 6, terms


@each_lesson
def test_a_lesson_asks_the_reader_and_ends_with_a_recap(lesson, opening):
    questions = [quick_question(cell) for cell in lesson.cells if has_tag(cell, "question")]
    replies = [option.reply for question in questions for option in question.options]
    assert len(questions) >= 3
    assert len(set(replies)) == len(replies)
    *_, recap, practise = (cell for cell in lesson.cells if not has_tag(cell, "credits"))
    assert has_tag(recap, "recap") and has_tag(practise, "practise")


@each_lesson
def test_a_lesson_needs_no_other_and_its_visible_code_needs_no_folded_code(lesson, opening):
    assert undefined_names(code(opening + lesson.cells, hidden=())) == []
    assert undefined_names(code(opening + lesson.cells)) == []
    assert "pymc" not in "".join(code(opening, hidden=()))


def guide_sections():
    """Each section of the field guide that has code, after the guide's opening cells."""
    cells = NOTEBOOKS["field_guide"].cells
    starts = [i for i, cell in enumerate(cells) if re.search(r"(?m)^## ", cell.source)]
    sections = [cells[start:end] for start, end in pairwise(starts)]
    return [cells[: starts[0]] + section for section in sections if code(section)]


@pytest.mark.parametrize("cells", guide_sections())
def test_a_section_of_the_field_guide_needs_no_other(cells):
    assert undefined_names(code(cells, hidden=("remove-cell",))) == []
    assert undefined_names(code(cells)) == []


@pytest.mark.parametrize("name", ["globe", "bakery", "field_guide"])
def test_the_first_visible_cell_can_be_copied_where_there_is_no_helpers(name):
    assert "helpers" not in code(NOTEBOOKS[name].cells)[0]


@pytest.mark.parametrize(
    "cells",
    [
        *(opening + lesson.cells for lesson, opening in LESSONS if lesson.number in (4, 6, 8)),
        *guide_sections(),
    ],
)
def test_a_model_can_be_copied_out_with_the_visible_cells_above_it(cells):
    sources = code(cells)
    last = max(i for i, source in enumerate(sources) if "pm." in source)
    kept = [
        source for source in sources[: last + 1] if "pm." in source or not OUR_TOOLS.search(source)
    ]
    assert not OUR_TOOLS.search(re.sub(r"(?m)^from .*", "", "\n".join(kept)))
    models = "\n".join(source for source in kept if "pm." in source)
    assert set(undefined_names(kept)) & set(re.findall(r"\w+", models)) == set()
    assert "pm.sample(" in models


def test_the_check_for_undefined_names_can_fail():
    assert undefined_names(["print(later)", "later = 1"]) == ["later"]


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_saved_outputs_hold_no_progress_bar_or_log(name):
    outputs = [output for cell in NOTEBOOKS[name].cells for output in cell.get("outputs", [])]
    assert not [output for output in outputs if output.get("name") == "stderr"]
    assert not [kind for output in outputs for kind in output.get("data", {}) if "widget" in kind]


def test_a_malformed_lesson_or_question_is_named():
    cell = new_markdown_cell("## Crumbs", metadata={"tags": ["lesson"]})
    with pytest.raises(UserError, match="This does not: ## Crumbs"):
        lessons(new_notebook(cells=[cell]))
    option = "<details>\n<summary>Rye</summary>\n\n**Yes.** It is.\n\n</details>"
    with pytest.raises(UserError, match=r"Check this one: .*Which"):
        quick_question(new_markdown_cell(f"**Quick question.** Which?\n\n{option}\n\n{option}"))
