"""An exercise's cells as nbgrader source: a solution region, and a hidden test for each part."""

import textwrap

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from breadwater.assign.handout import TYPE_YOUR_ID
from breadwater.exercises import cells
from breadwater.exercises.key import Question
from breadwater.exercises.source import Cells, Exercise

INSTRUCTIONS = f"""\
1. {TYPE_YOUR_ID}
2. Replace each `YOUR CODE HERE` and `YOUR ANSWER HERE`. Do not copy or delete those cells, and
   do not rename this file.
3. When you have finished, restart the kernel, run all the cells, save and submit."""


def answering(exercise: Exercise, question: Question) -> Cells:
    slug, shown = exercise.slug, []
    if exercise.checked:
        call = textwrap.indent(cells.answer_call(slug, question.parts), "# ")
        working = "\n".join(cell.source for cell in exercise.working)
        code = f"# End with:\n{call}\n### BEGIN SOLUTION\n{working}\n### END SOLUTION"
        shown.append(_graded(new_code_cell(code), slug, solution=True))
    for part in question.parts:
        expected = [[v["answer"][part], v["within"][part]] for v in question.variants]
        test = new_code_cell(
            f"# The grader checks `{part}` here.\n### BEGIN HIDDEN TESTS\n"
            f"_attempt = workbook.attempts[{slug!r}]\n"
            f"_right, _within = {expected}[_attempt.index]\n"
            f"assert abs(_attempt.given[{part!r}] - _right) <= _within\n### END HIDDEN TESTS"
        )
        points = question.auto_points / len(question.parts)
        shown.append(_graded(test, f"{slug}-part-{part}", solution=False, points=points))
    if exercise.written_points:
        answer = new_markdown_cell(question.model_answer)
        shown += cells.prompt(exercise)
        shown.append(_graded(answer, f"{slug}-written", True, exercise.written_points))
    return shown


def _graded(cell: NotebookNode, name: str, solution: bool, points: float = 0) -> NotebookNode:
    cell.metadata["nbgrader"] = {
        "schema_version": 3,
        "grade_id": name,
        "solution": solution,
        "grade": bool(points),
        "locked": not solution,
        "task": False,
        **({"points": points} if points else {}),
    }
    return cell
