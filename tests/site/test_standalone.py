import re
from importlib import metadata

import nbformat
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from tiny_book import CHAPTER, REAL_BOOK, tagged

from breadwater.book import code_cells, has_tag, notebook_bytes, read_notebook
from breadwater.book.execute import execute
from breadwater.errors import UserError
from breadwater.standalone import setup_cell, standalone
from breadwater.standalone.links import rewrite_links

SITE = "https://owner.github.io/course/"


@pytest.mark.slow
def test_it_carries_its_own_helpers_twice_over_and_leaves_the_readers_files_alone(tiny):
    packed = standalone(new_notebook(cells=CHAPTER), tiny)
    (tiny.helpers / "__init__.py").write_text("CRUMBS = 0\n")
    setup = code_cells(packed)[0].source
    sources = [
        "import pathlib; pathlib.Path('helpers.py').write_text('CRUMBS = -1'); import helpers",
        setup,
        "import helpers; helpers.CRUMBS += 1",
        setup,
        "import helpers; print(helpers.CRUMBS, pathlib.Path('helpers.py').read_text())",
    ]
    ran = execute(new_notebook(cells=[new_code_cell(source) for source in sources]), book=tiny)
    assert ran.cells[-1].outputs[0].text == "8 CRUMBS = -1\n"


def test_the_first_code_cell_is_folded_and_the_file_is_valid_and_reproducible(tiny):
    notebook = new_notebook(cells=CHAPTER)
    packed = standalone(notebook, tiny)
    nbformat.validate(packed)
    assert [has_tag(cell, "setup") for cell in code_cells(packed)] == [True, False, False]
    assert packed.cells[1].metadata.cellView == "form"
    assert packed.cells[1].metadata.jupyter.source_hidden
    assert notebook_bytes(packed) == notebook_bytes(standalone(notebook, tiny))


@pytest.mark.parametrize(
    ("pymc", "arviz", "named"),
    [
        ("5.28.5", "0.22.0", []),
        ("6.5.1", "1.3.0", []),
        ("5.27.0", "0.22.0", ["PyMC 5.27.0"]),
        ("7.0.0", "1.3.0", ["PyMC 7.0.0"]),
        ("50.1", "2.0", ["PyMC 50.1", "ArviZ 2.0"]),
    ],
)
def test_an_untested_major_version_is_named_with_the_way_back(
    monkeypatch, capsys, pymc, arviz, named
):
    monkeypatch.setattr(metadata, "version", {"PyMC": pymc, "ArviZ": arviz}.get)
    setup_cell._check_versions()
    said = capsys.readouterr().out
    assert re.findall(r"This is (.+?);", said) == named
    assert said.count("%pip install") == len(named)


def test_the_way_back_leads_to_the_versions_that_are_tested_for_colab(tiny):
    pins = re.findall(r'"(\w+==[\d.]+)"', standalone(new_notebook(), tiny).cells[0].source)
    colab = (REAL_BOOK.root / "requirements-colab.txt").read_text(encoding="utf-8").split()
    assert len(pins) == 2
    assert set(pins) <= set(colab)


@pytest.mark.parametrize(
    ("source", "with_site", "without"),
    [
        ("[a\nb](glossary.md#c)", f"[a\nb]({SITE}chapters/glossary.html#c)", "a\nb"),
        ("[a](bakery.ipynb)", f"[a]({SITE}chapters/bakery.html)", "a (in `bakery.ipynb`)"),
        (
            "[a](crumbs.ipynb#whats-a-gram)",
            f"[a]({SITE}chapters/lesson-2-weigh.html#whats-a-gram)",
            "a (in `crumbs.ipynb`)",
        ),
        (
            "[a](crumbs.ipynb#lesson-1-sweep)",
            f"[a]({SITE}chapters/lesson-1-sweep.html)",
            "a (in `crumbs.ipynb`)",
        ),
        (
            "[a](crumbs.ipynb#credits)",
            f"[a]({SITE}chapters/crumbs.html#credits)",
            "a (in `crumbs.ipynb`)",
        ),
        ("[`a`](../index.md)", f"[`a`]({SITE}index.html)", "`a`"),
        ("[a](https://example.org/b.md)", None, None),
        ("`[a](b.md)`", None, None),
        ("![a](data:image/png;base64,AAAA)", None, None),
    ],
)
def test_links_work_away_from_the_site(tiny, source, with_site, without):
    notebook = new_notebook(cells=[new_markdown_cell(source)])
    assert standalone(notebook, tiny, SITE).cells[-1].source == (with_site or source)
    assert standalone(notebook, tiny).cells[-1].source == (without or source)


def test_hidden_code_is_folded_for_colab_and_jupyter_and_removed_cells_are_gone(tiny):
    cells = [
        tagged(new_code_cell("assert True"), "remove-cell"),
        tagged(new_code_cell("draw()"), "hide-input"),
        tagged(new_code_cell("%%time\ndraw()"), "hide-input"),
        new_code_cell("model()"),
    ]
    _, drawing, timed, model = standalone(new_notebook(cells=cells), tiny).cells
    assert re.fullmatch(r"# @title .+\ndraw\(\)", drawing.source)
    assert (drawing.metadata.cellView, drawing.metadata.jupyter.source_hidden) == ("form", True)
    assert timed.source == "%%time\ndraw()"
    assert (model.source, model.metadata) == ("model()", {})


@given(st.text("[]()#`a.md \n"))
def test_rewriting_each_link_as_itself_changes_nothing(markdown):
    assume("#)" not in markdown)
    assert rewrite_links(markdown, lambda link: link) == markdown


def test_a_link_within_the_notebook_gets_an_anchor(tiny):
    notebook = new_notebook(cells=[new_markdown_cell("[a](#whats-next)\n\n## What's next?")])
    assert 'name="whats-next"></a>\n\n## What' in standalone(notebook, tiny).cells[-1].source


@pytest.mark.slow
@pytest.mark.parametrize("path", REAL_BOOK.notebooks, ids=lambda path: path.name)
def test_a_source_notebook_without_helpers_says_which_file_to_open(path):
    first = code_cells(read_notebook(path))[0]
    assert has_tag(first, "setup")
    hide_helpers = new_code_cell(
        "import os, sys\nsys.path[:] = [p for p in sys.path if not os.path.isdir(p + '/helpers')]"
    )
    try:
        said = str(execute(new_notebook(cells=[hide_helpers, first])).cells[1].outputs)
    except UserError as error:
        said = error.message.rsplit("Error", 1)[-1]
    assert path.name in said
