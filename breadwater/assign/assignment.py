"""Make an assignment's folder from solution notebooks."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import click
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from breadwater.assign import correction, handout, nbgrader_source
from breadwater.assign.disclosure import disclosure
from breadwater.book import code_cells, find_book, notebook_bytes, read_notebook
from breadwater.book.execute import execute
from breadwater.errors import UserError
from breadwater.exercises import source
from breadwater.exercises.key import EARLIER_KEY_FILE, KEY_FILE, Key, Question, read_key
from breadwater.exercises.pool import NEIGHBOUR_LIMIT, Pool, draw_pools
from breadwater.exercises.rerun import masked_mistakes
from breadwater.exercises.scoring import check_answers
from breadwater.exercises.source import Exercise
from breadwater.folder import check_folder, write_folder
from breadwater.standalone import standalone
from breadwater.standalone.links import make_links_portable
from breadwater.standalone.repository import find_repository
from helpers.backstage.handed_in import digest
from helpers.backstage.records import read_records

KEY_PATH = f"instructor/{KEY_FILE}"
EARLIER_KEY_PATH = f"instructor/{EARLIER_KEY_FILE}"


def assign(
    out: Path,
    notebooks: Sequence[Path] = (),
    only: Sequence[str] = (),
    name: str | None = None,
    hints: int | None = None,
    nbgrader: bool = False,
) -> Key:
    """Write a new assignment to `out`, or correct the one that is there."""
    earlier = read_key(out / KEY_PATH) if (out / KEY_PATH).exists() else None
    name = re.sub(r"[^\w-]+", "_", name or (earlier.name if earlier else out.resolve().name))
    student_file, solved_file = f"student/{name}.ipynb", f"instructor/{name}_solved.ipynb"
    nbgrader_file = f"instructor/nbgrader/source/{name}/{name}.ipynb"
    check_folder(out, dict.fromkeys([student_file, solved_file]), "assign")
    earlier_cells = read_notebook(out / student_file).cells if (out / student_file).exists() else []
    if hints is None:
        hints = correction.hints_in(earlier_cells) if earlier_cells else 1

    book = find_book()
    repository = find_repository(book)
    site_url = repository.site_url if repository else None
    try:
        key, contents = _worked_out(name, notebooks, only, hints, earlier, site_url)

        def version(answering: handout.Answering, *details: str) -> NotebookNode:
            made = handout.handout(
                key.assignment, contents, key.questions, hints, answering, *details
            )
            return standalone(made, book, site_url)

        solved = execute(version(handout.solved, handout.SOLVER_ID), "the solved copy")
        _require_full_marks(key, solved)
    except UserError as error:
        if not earlier:
            raise
        raise UserError(
            f"{error.message}\nNothing was changed: {out} keeps its key, and students their "
            "numbers. A new assignment needs another folder."
        ) from error

    blank = version(handout.blank)
    # Students may hold an earlier notebook, whose cells must not be taken for theirs.
    ours = {digest(cell.source) for cell in [*earlier_cells, *blank.cells]}
    key = replace(key, handed_out=sorted(ours.union(key.handed_out)))
    files = {
        student_file: notebook_bytes(blank),
        solved_file: notebook_bytes(solved),
        KEY_PATH: key.to_bytes(),
    }
    if nbgrader or (out / nbgrader_file).exists():
        exported = version(nbgrader_source.answering, "", nbgrader_source.INSTRUCTIONS)
        files[nbgrader_file] = notebook_bytes(exported)
    if earlier and earlier != key:
        files[EARLIER_KEY_PATH] = (out / KEY_PATH).read_bytes()
    elif (out / EARLIER_KEY_PATH).is_file():
        files[EARLIER_KEY_PATH] = (out / EARLIER_KEY_PATH).read_bytes()
    write_folder(out, files, "assign", replacing=[KEY_PATH])
    if earlier:
        click.echo("Corrected the key. Every student keeps their numbers. What changed:")
        for line in [*correction.changes(earlier, key)] or ["none"]:
            click.echo(f"  {line}")
    return key


def _worked_out(
    name: str,
    notebooks: Sequence[Path],
    only: Sequence[str],
    hints: int,
    earlier: Key | None,
    site_url: str | None,
) -> tuple[Key, list[NotebookNode | Exercise]]:
    """The key, and the shared code and exercises that the notebooks are made from."""
    if earlier:
        only = correction.chosen_again(earlier, notebooks, only)
    selected = source.select(notebooks, only)
    chosen = [exercise for _, _, exercises in selected for exercise in exercises]
    if earlier:
        correction.require_same_exercises(earlier, name, chosen)
    for notebook_name, items in source.read_all(notebooks):
        for line in disclosure(notebook_name, items, [e.slug for e in chosen], hints):
            click.echo(line)

    contents: list[NotebookNode | Exercise] = []
    pools: dict[str, Pool] = {}
    solve = partial(correction.solved_again, earlier) if earlier else draw_pools
    for notebook_name, shared, exercises in selected:
        pools |= solve(shared, exercises, notebook_name)
        contents += [*source.shown(shared), *exercises]
    for slug, pool in pools.items():
        for weakness in _weaknesses(pool):
            click.echo(f"Warning: on {slug}, {weakness}", err=True)

    questions = [_question(exercise, pools.get(exercise.slug), site_url) for exercise in chosen]
    if earlier:
        return correction.corrected(earlier, questions), contents
    # The code names the data that students get, so another set of data cannot pass for this one.
    data = [(q.slug, q.parts, [variant["givens"] for variant in q.variants]) for q in questions]
    return Key(f"{name}-{digest(json.dumps(data))}", questions, []), contents


def _weaknesses(pool: Pool) -> Iterator[str]:
    if (rate := pool.neighbour_rate()) >= NEIGHBOUR_LIMIT:
        yield f"a neighbour's answer passes {rate:.0%} of the time."
    # Only stored variants can have these, because a new draw that has one is passed over.
    passing = Counter(why for variant in pool.variants for why in masked_mistakes(variant))
    for why, count in passing.items():
        yield f"this mistake is within tolerance in some part, for {count} variants: {why}"


def _question(exercise: Exercise, pool: Pool | None, site_url: str | None) -> Question:
    def portable(text: str) -> str:
        notebook = new_notebook(cells=[new_markdown_cell(text)])
        make_links_portable(notebook, site_url)
        return notebook.cells[0].source

    return Question(
        slug=exercise.slug,
        title=exercise.title,
        auto_points=exercise.points - exercise.written_points,
        written_points=exercise.written_points,
        prompt=portable(exercise.text("Explain")),
        model_answer=portable(exercise.text("Model answer")),
        parts=pool.parts if pool else [],
        variants=pool.variants if pool else [],
        statement=portable(exercise.question),
        solution=portable(exercise.worked_solution),
    )


def _require_full_marks(key: Key, solved: NotebookNode) -> None:
    outputs = [output for cell in code_cells(solved) for output in cell.outputs]
    records = read_records(output.get("text", "") for output in outputs)
    for question in key.questions:
        if not all(part.right for part in check_answers(key, question, records)):
            raise UserError(
                f"Exercise {question.slug}: its solution, run as a student would run it, does not "
                "match its key. It may depend on random draws, or on the @exercise cell's code."
            )
