"""The commands as an instructor uses them, on a tiny book."""

import base64
import io
import re
import zipfile

import pytest
from click.testing import CliRunner
from nbformat.v4 import new_code_cell, new_markdown_cell
from PIL import Image
from pypdf import PdfReader
from tiny_book import CHAPTER, SOLUTION_WORDS, write_notebook

from breadwater.book import code_cells, read_notebook
from breadwater.book.execute import execute_cached
from breadwater.cli import figures, refresh
from helpers import CHART_TYPE

pytestmark = pytest.mark.slow


def edit(path, old, new):
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def readable_text(path):
    if path.suffix == ".pdf":
        return " ".join(page.extract_text() for page in PdfReader(path).pages)
    text = path.read_text(encoding="utf-8", errors="ignore")
    for packed in re.findall(r'_unpack_helpers\(\\"(.+?)\\"', text):
        archive = zipfile.ZipFile(io.BytesIO(base64.b64decode(packed)))
        text += " ".join(archive.read(name).decode() for name in archive.namelist())
    return text


def files_with_solutions(folder):
    texts = {path.name: readable_text(path) for path in folder.rglob("*") if path.is_file()}
    return {name for name, text in texts.items() if any(word in text for word in SOLUTION_WORDS)}


def test_a_change_of_prose_runs_nothing_and_a_change_of_helpers_runs_again(
    tiny, tmp_path, breadwater
):
    runs, out = tmp_path / "runs", tmp_path / "site"
    chapter = tiny.root / "chapters/crumbs.ipynb"
    tally = new_code_cell(f"with open({str(runs)!r}, 'a') as runs: runs.write('x')")
    write_notebook(chapter, [*CHAPTER, tally])

    def build():
        assert breadwater("build", out).exit_code == 0
        return runs.read_text(), readable_text(out / "chapters/lesson-2-weigh.html")

    count, page = build()
    assert count == "x"
    assert "Upload notebook" in page
    assert "github" not in page

    edit(chapter, "Say", "Suppose")
    count, page = build()
    assert (count, "Suppose" in page, "crumbs: 7" in page) == ("x", True, True)

    edit(tiny.helpers / "__init__.py", "7", "8")
    count, page = build()
    assert (count, "crumbs: 8" in page) == ("xx", True)


def test_a_change_of_code_runs_again(tiny):
    notebook = read_notebook(tiny.root / "chapters/crumbs.ipynb")
    execute_cached(notebook)
    code_cells(notebook)[-1].source = "print('new')"
    assert code_cells(execute_cached(notebook))[-1].outputs[0].text == "new\n"


def test_without_solutions_none_is_left_in_any_file(tiny, tmp_path, breadwater, needs_chromium):
    out = tmp_path / "site"
    breadwater("build", out, "--pdf")
    everywhere = {"practice.html", "practice.ipynb", "practice.ipynb.js", "bread-and-water.pdf"}
    assert files_with_solutions(out) == everywhere
    assert breadwater("build", out, "--pdf", "--no-solutions").exit_code == 0
    assert files_with_solutions(out) == set()
    assert "Or multiply" in readable_text(out / "bread-and-water.pdf")


def test_notebooks_writes_one_file_each_and_keeps_a_readers_work(tiny, tmp_path, breadwater):
    out = tmp_path / "handout"
    breadwater("notebooks", out, "--repository", "owner/course")
    assert sorted(path.name for path in out.glob("*.ipynb")) == ["crumbs.ipynb", "practice.ipynb"]
    assert "owner.github.io/course/chapters/glossary.html" in readable_text(out / "crumbs.ipynb")
    assert files_with_solutions(out) == {"practice.ipynb"}
    breadwater("notebooks", out, "--no-solutions")
    assert files_with_solutions(out) == set()

    edit(out / "crumbs.ipynb", "has mass", "my notes")
    assert "crumbs.ipynb is in the way" in breadwater("notebooks", out).output
    assert "my notes" in readable_text(out / "crumbs.ipynb")


def test_somebody_elses_site_is_refused_before_anything_runs(tiny, tmp_path, breadwater):
    (tmp_path / "index.html").write_text("mine")
    result = breadwater("build", tmp_path)
    assert (result.exit_code, "index.html is in the way" in result.output) == (1, True)
    assert (tmp_path / "index.html").read_text() == "mine"
    assert not tiny.cache.exists()


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        (new_code_cell("1 / 0"), "crumbs.ipynb did not run to the end(.|\n)*ZeroDivisionError"),
        (new_markdown_cell("[a](glossary.md#no-such-term)"), "weigh.*no-such-term"),
        (new_markdown_cell(r"$\crumb$"), r"crumbs.ipynb has a faulty formula.*\\crumb"),
    ],
    ids=["failing cell", "broken link", "unknown macro"],
)
def test_a_fault_in_a_chapter_stops_the_build(tiny, tmp_path, breadwater, cell, cause):
    write_notebook(tiny.root / "chapters/crumbs.ipynb", [*CHAPTER, cell])
    result = breadwater("build", tmp_path / "site")
    assert result.exit_code == 1
    assert re.search(cause, result.output)
    assert not (tmp_path / "site").exists()


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("_toc.yml", "root: nowhere", "there is no nowhere.ipynb or nowhere.md"),
        ("_toc.yml", "root: [", "not valid YAML"),
        ("_config.yml", "title: [", "_config.yml is not valid YAML"),
        ("chapters/crumbs.ipynb", "<<<<<<< HEAD", "cannot be read as a notebook"),
    ],
)
def test_a_damaged_source_is_named(tiny, tmp_path, breadwater, name, text, cause):
    (tiny.root / name).write_text(text)
    assert cause in breadwater("build", tmp_path / "site").output


def test_refresh_saves_the_same_bytes_each_time_and_only_the_picture_of_a_chart(tiny):
    path = tiny.root / "chapters/crumbs.ipynb"
    bundle = {"image/png": "AAAA", "text/html": "<p>live</p>", CHART_TYPE: {"mark": "line"}}
    write_notebook(path, [*CHAPTER, new_code_cell(f"display({bundle!r}, raw=True)")])
    CliRunner().invoke(refresh, ["crumbs"])
    first = path.read_bytes()
    assert CliRunner().invoke(refresh, ["chapters/crumbs.ipynb"]).exit_code == 0
    assert path.read_bytes() == first
    assert read_notebook(path).cells[-1].outputs[0].data == {"image/png": "AAAA"}


def test_figures_are_exported_by_name_at_print_resolution(tiny):
    draw = (
        "import os, matplotlib.pyplot as plt\n"
        "plt.figure(dpi=int(os.environ['HELPERS_FIGURE_DPI'])).add_subplot()\nplt.show()"
    )
    cell = new_code_cell(draw, metadata={"figure": "empty-axes"})
    write_notebook(tiny.root / "chapters/crumbs.ipynb", [*CHAPTER, cell])
    CliRunner().invoke(figures)
    with Image.open(tiny.root / "figures/empty-axes.png") as picture:
        assert picture.info["dpi"][0] == pytest.approx(300, abs=0.1)
