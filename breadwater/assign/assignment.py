"""Make an assignment's folder from solution notebooks."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

import click
from nbformat import NotebookNode

from breadwater.assign import handout, nbgrader_source
from breadwater.book import code_cells, find_book, notebook_bytes
from breadwater.book.execute import execute
from breadwater.errors import UserError
from breadwater.exercises import source
from breadwater.exercises.key import KEY_FILE, Key, Question, digest, read_key, without_pictures
from breadwater.exercises.pool import NEIGHBOUR_LIMIT, Pool, draw_pools
from breadwater.exercises.records import read_records
from breadwater.exercises.scoring import check_answers
from breadwater.exercises.source import Exercise
from breadwater.folder import check_folder, write_folder
from breadwater.standalone import standalone
from breadwater.standalone.repository import find_repository


def assign(
    out: Path,
    notebooks: Sequence[Path] = (),
    only: Sequence[str] = (),
    name: str | None = None,
    hints: int = 1,
    nbgrader: bool = False,
) -> Key:
    name = re.sub(r"[^\w-]+", "_", name or out.resolve().name)
    student_file, key_file = f"student/{name}.ipynb", f"instructor/{KEY_FILE}"
    solved_file = f"instructor/{name}_solved.ipynb"
    check_folder(out, dict.fromkeys([student_file, key_file, solved_file]), "assign")

    contents: list[NotebookNode | Exercise] = []
    questions = []
    for notebook_name, shared, exercises in source.select(notebooks, only):
        pools = draw_pools(shared, exercises, notebook_name)
        contents += [*shared, *exercises]
        questions += [_question(exercise, pools.get(exercise.slug)) for exercise in exercises]

    # The code names the data that students get, so another set of data cannot pass for this one.
    data = [(q.slug, q.parts, [variant["givens"] for variant in q.variants]) for q in questions]
    code = f"{name}-{digest(json.dumps(data))}"
    earlier = read_key(out / key_file) if (out / key_file).exists() else Key(code, [], [])
    if earlier.assignment != code:
        raise UserError(
            f"{out} holds a different assignment, whose key you may still need. "
            "Nothing was written. Choose another folder, or delete this one."
        )

    book = find_book()
    repository = find_repository(book)

    def version(answering: handout.Answering, *details: str) -> NotebookNode:
        notebook = handout.handout(code, contents, questions, hints, answering, *details)
        return standalone(notebook, book, repository.site_url if repository else None)

    blank = version(handout.blank)
    texts = [cell.source for cell in blank.cells]
    # Students may hold the earlier notebook, whose text must not be taken for theirs.
    key = Key(code, questions, sorted({*map(digest, texts), *earlier.handed_out}))
    solved = execute(version(handout.solved, handout.SOLVER_ID), "the solved copy")
    files = {
        student_file: notebook_bytes(blank),
        solved_file: notebook_bytes(solved),
        key_file: key.to_bytes(),
    }
    _require_full_marks(key, solved)
    if nbgrader:
        exported = version(nbgrader_source.answering, "", nbgrader_source.INSTRUCTIONS)
        files[f"instructor/nbgrader/source/{name}/{name}.ipynb"] = notebook_bytes(exported)
    write_folder(out, files, "assign")
    return key


def _question(exercise: Exercise, pool: Pool | None) -> Question:
    if pool and (rate := pool.neighbour_rate()) >= NEIGHBOUR_LIMIT:
        warning = f"on {exercise.slug}, a neighbour's answer passes {rate:.0%} of the time."
        click.echo(f"Warning: {warning}", err=True)
    return Question(
        slug=exercise.slug,
        title=exercise.title,
        auto_points=exercise.points - exercise.written_points,
        written_points=exercise.written_points,
        prompt=without_pictures(exercise.text("Explain")),
        model_answer=without_pictures(exercise.text("Model answer")),
        parts=pool.parts if pool else [],
        variants=pool.variants if pool else [],
        statement=exercise.question,
        solution=exercise.worked_solution,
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
