"""A small solution notebook, and students who work through assignments made from it."""

import contextlib
import copy
import csv
import io
import json
import re
from pathlib import Path

import nbformat
from bs4 import BeautifulSoup
from click.testing import CliRunner
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from breadwater import cli
from breadwater.book import code_cells, has_tag
from helpers.backstage.handed_in import WRITTEN_PLACEHOLDER

HERE = Path(__file__).parent
# The manual's own example, and two more exercises in the same notation.
EXAMPLE = (HERE.parents[1] / "docs" / "exercises.md").read_text(encoding="utf-8")
TINY = EXAMPLE + (HERE / "fixtures" / "more_exercises.md").read_text(encoding="utf-8")


def solution_notebook(text=TINY):
    make = {"python": new_code_cell, "markdown": new_markdown_cell}
    blocks = re.findall(r"```(python|markdown)\n(.*?)\n```", text, re.DOTALL)
    return new_notebook(cells=[make[kind](source) for kind, source in blocks])


def save(notebook, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook), encoding="utf-8")
    return path


def load(path):
    return nbformat.read(path, as_version=4)


def cell_with(notebook, text):
    return next(cell for cell in notebook.cells if text in cell.source)


def run(notebook):
    """Run all cells in this process, which is much quicker than starting a kernel."""
    shown = []
    scope = {"display": lambda data, raw: shown.append(new_output("display_data", data))}
    for cell in code_cells(notebook):
        if not has_tag(cell, "setup"):
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                exec(cell.source, scope)
            cell.outputs = [new_output("stream", text=printed.getvalue()), *shown]
            shown.clear()
    return notebook


def printed(notebook):
    return "".join(out.get("text", "") for cell in code_cells(notebook) for out in cell.outputs)


class Course:
    """An assignment, with an inbox to hand work in to."""

    def __init__(self, assignment, folder):
        self.assignment, self.folder = assignment, folder
        self.inbox, self.marks = folder / "inbox", folder / "marks.csv"
        self.report = folder / "grades_report"
        self.blank = load(next(assignment.glob("student/*.ipynb")))
        self.solved = load(next(assignment.glob("instructor/*_solved.ipynb")))

    def work(self, student, written="Because of the prior.", **code):
        """A student's notebook: right answers, except where `code` replaces an answer cell."""
        notebook = copy.deepcopy(self.blank)
        for cell in notebook.cells:
            cell.source = cell.source.replace('student_id = ""', f"student_id = {student!r}")
            cell.source = cell.source.replace(WRITTEN_PLACEHOLDER, written)
            if cell.source.startswith("# Work here"):
                slug = re.search(r"(\w+)\.answer\(", cell.source)[1]
                right = cell_with(self.solved, f"\n{slug}.answer(").source
                cell.source = code.get(slug, right) or cell.source
        return run(notebook)

    def hand_in(self, name, notebook):
        return save(notebook, self.inbox / name)

    def attempt(self, *options, inbox=None):
        paths = [self.assignment, inbox or self.inbox, "--out", self.folder / "grades.csv"]
        return invoke(cli.grade, *paths, "--marks", self.marks, *options)

    def grade(self, *options, inbox=None):
        """The gradebook's rows, by student or else by file."""
        result = self.attempt(*options, inbox=inbox)
        assert result.exit_code == 0, result.output
        self.output = result.output
        return {row["student"] or row["file"]: row for row in rows(self.folder / "grades.csv")}

    def mark(self, *lines):
        header = "student,exercise,points,comment,file,version"
        self.marks.write_text("\n".join([header, *lines]), encoding="utf-8")

    def roster(self, text):
        """The options that grade against this roster."""
        path = self.folder / "roster.csv"
        path.write_text(text, encoding="utf-8")
        return "--roster", path

    def page_data(self):
        """What the marking page knows."""
        page = BeautifulSoup(self.page("written.html"), "html.parser")
        return json.loads(page.select_one("#data").string)

    def page(self, name):
        return (self.report / name).read_text(encoding="utf-8")


def invoke(command, *arguments):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
