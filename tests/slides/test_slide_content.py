"""From cells to slides, and what the real book's slides say."""

import base64
import io
import re

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image

from breadwater.book import PACKAGE, Book, has_tag
from breadwater.book.lessons import lessons
from breadwater.errors import UserError
from breadwater.site.maths import typesetter
from breadwater.site.outline import Page, read_sources
from breadwater.slides.content import lesson_slides
from breadwater.slides.decks import deck_files

OPENING = "## Lesson 1: Sweep\n\n*About 5 minutes*\n\n> **Why sweep?**"
LESSONS = [
    each for source in read_sources(Book(PACKAGE.parent)).values() for each in lessons(source)
]
each_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)


def prose(source, *tags, **slide):
    return new_markdown_cell(source, metadata={"tags": list(tags), "slide": slide})


def code(source, *outputs, **slide):
    return new_code_cell(source, outputs=list(outputs), metadata={"slide": slide})


def printed(text, name="stdout"):
    return new_output("stream", name=name, text=text)


def picture(width, height):
    buffer = io.BytesIO()
    Image.new("1", (width, height)).save(buffer, "png")
    return new_output("display_data", {"image/png": base64.b64encode(buffer.getvalue()).decode()})


def lesson_of(*cells):
    return lessons(new_notebook(cells=[prose(OPENING, "lesson"), *cells]))[0]


@pytest.fixture(scope="module")
def deck():
    with typesetter() as maths:

        def deck(*cells):
            page = Page("chapters/lesson-1-sweep", "crumbs.ipynb", "lesson", lesson_of(*cells))
            html = deck_files([page], maths)["slides/lesson-1-sweep.html"]
            return BeautifulSoup(html.decode(), "html.parser")

        yield deck


def texts(html, selector):
    return [element.get_text().strip() for element in html.select(selector)]


def test_only_marked_cells_make_slides(deck):
    cells = [
        new_markdown_cell("- unmarked"),
        new_markdown_cell("- Dust", metadata={"tags": ["recap"]}),
    ]
    html = deck(*cells)
    assert texts(html, "h1, h2") == ["Why sweep?", "Recap"]
    assert texts(html, ".body li") == ["Dust"]


def test_prose_gives_only_what_it_sets_apart_outside_folds():
    source = (
        "### Heading\n\nWords.\n\n$$\nx = 0.5.\n$$\n\n> See [this](glossary.md#crumb).\n\n"
        "<details>\n<summary>More</summary>\n\n- folded\n\n</details>\n\n| a |\n|---|\n| 1 |"
    )
    _, slide = lesson_slides(lesson_of(prose(source, title="T")))
    html = BeautifulSoup("".join(slide.blocks), "html.parser")
    assert html.get_text().split() == ["x", "=", "0.5", "See", "this.", "a", "1"]
    assert html.a is None


@pytest.mark.parametrize(
    ("wanted", "shown"),
    [
        ({}, ["if a:\n    b = 1\n    c = 2"]),
        ({"code": ["c =", "b ="]}, ["b = 1\nc = 2"]),
        ({"code": []}, []),
    ],
)
def test_code_can_be_cut_to_some_lines(deck, wanted, shown):
    html = deck(code("if a:\n    b = 1\n    c = 2", printed("3"), title="T", **wanted))
    assert texts(html, "pre.highlight") == shown
    assert texts(html, "pre.printed") == ["3"]


def test_a_table_is_shown_without_its_styles_and_a_warning_not_at_all(deck):
    table = {
        "text/html": "<style>td {}</style><table><tr><td>7</td></tr></table>",
        "text/plain": "7",
    }
    html = deck(
        code("x", printed("Oh", "stderr"), new_output("display_data", table), title="T", code=[])
    )
    assert texts(html, ".point .body > *") == ["7"]
    assert html.style is None


def test_a_figure_replaces_its_code_and_keeps_its_number(deck):
    caption = new_markdown_cell("**Figure 1.12.** Dust.")
    html = deck(
        code("a()", picture(9, 3), title="Wide"), caption, code("b()", picture(9, 9), title="Tall")
    )
    assert texts(html, ".illustrated footer") == ["Lesson 1: Sweep Figure 1.12 2"]
    assert texts(html, ".tall h2") == ["Tall"]
    assert html.pre is None


def test_each_formula_is_typeset_in_its_own_place(deck):
    html = deck(prose("- $a<b$, $c$ and $a<b$", title="On $c$.", notes="Say $d$"))
    formulas = [formula["data-text"] for formula in html.select(".point .math, .notes > p .math")]
    assert formulas == ["c", "c", "a < b", "c", "a < b", "d"]  # first in the opening's "Next:"
    assert texts(html, ".point .body li")[0].count(",") == 1


@settings(max_examples=15)
@given(
    st.lists(
        st.sampled_from(["<b>", "</pre>", "&amp;", "$x$", '<span class="math">y</span>']),
        min_size=1,
    )
)
def test_code_and_output_stay_text(deck, parts):
    text = " ".join(parts)
    assert texts(deck(code(text, printed(text), title="T")), "pre") == [text, text]


@pytest.mark.parametrize(
    ("cell", "complaint"),
    [
        (prose("- x", notes="N"), 'Slide 2 of lesson 1 needs a "title". Its cell starts: - x'),
        (prose("Only words.", title="T"), "is empty"),
        (prose("- x", title="T", note="N"), 'has the setting "note"'),
        (code("x", title="T", code="x"), "not a list of phrases"),
        (code("x", title="T", code=[1]), "not a list of phrases"),
        (code("x", title="T", code=["y ="]), 'asks for the code "y ="'),
        (new_markdown_cell("- x", metadata={"slide": True}), "needs metadata of the form"),
        (prose("- x", title=r"$\nope$"), "A slide of lesson 1 has a faulty formula"),
    ],
)
def test_faulty_metadata_is_named(deck, cell, complaint):
    with pytest.raises(UserError, match=re.escape(complaint)):
        deck(cell)


@each_lesson
def test_a_real_deck_has_every_question_and_live_figure_and_notes_throughout(lesson):
    slides = lesson_slides(lesson)
    assert (slides[0].kind, slides[-1].kind) == ("opening", "recap")
    assert sum(bool(slide.options) for slide in slides) == sum(
        has_tag(cell, "question") for cell in lesson.cells
    )
    assert all("slide" in cell.metadata for cell in lesson.cells if has_tag(cell, "slider"))
    assert [slide.title for slide in slides if not slide.notes] == []


@each_lesson
def test_a_real_slide_refers_only_to_figures_in_its_deck(lesson):
    slides = lesson_slides(lesson)
    said = " ".join(
        " ".join([slide.title, slide.text, *(option.reply for option in slide.options)])
        for slide in slides
    )
    shown = {slide.figure.number for slide in slides if slide.figure}
    assert set(re.findall(r"Figure \d+\.\d+", said)) <= shown
    assert not re.search(r"cell (above|below)|next section", said)


@each_lesson
def test_every_number_in_a_title_or_text_is_in_the_lesson(lesson):
    number = re.compile(r"\d+(?:[.,]\d+)*")
    outputs = [output for cell in lesson.cells for output in cell.get("outputs", [])]
    written = [cell.source for cell in lesson.cells]
    written += [output.get("text") or output.data.get("text/plain", "") for output in outputs]
    for slide in lesson_slides(lesson):
        said = set(number.findall(f"{slide.title} {slide.text}"))
        assert said - set(number.findall(" ".join(written))) == set(), slide.title
