"""The notebook that students get, and the same notebook solved."""

from collections.abc import Callable

from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell, new_markdown_cell

from breadwater.exercises import cells
from breadwater.exercises.key import Question
from breadwater.exercises.source import Cells, Exercise, exercises_in, is_givens, shown

SOLVER_ID = "instructor"
Answering = Callable[[Exercise, Question], Cells]

TYPE_YOUR_ID = """\
Run the cells in order, and type your student ID where it is asked for. It sets your numbers,
   so your answers will differ from your neighbour's."""
INSTRUCTIONS = f"""\
1. **Save your own copy** before you start. On Colab: File > Save a copy in Drive.
2. {TYPE_YOUR_ID}
3. Give numbers to each exercise's `.answer(...)`. It prints a line that starts with `Recorded`,
   and that line is what is graded. You may answer again: the latest counts.
4. Write explanations in the text cells marked **Written answer**, below the marker.
5. When you have finished, save, **run all** the cells and read the list at the end. On Colab:
   Runtime > Run all.
6. Save again, **download** the notebook with its outputs (File > Download), and hand in the
   `.ipynb` file."""


def blank(exercise: Exercise, question: Question) -> Cells:
    stub = [cells.answer_stub(exercise.slug, question.parts)] if exercise.checked else []
    return [*stub, *cells.written(exercise)]


def solved(exercise: Exercise, question: Question) -> Cells:
    return [*exercise.working, *cells.written(exercise, question.model_answer)]


def _question(exercise: Exercise) -> Cells:
    """The class shares the notebook, so a statement with numbers in it has to be an output."""
    statement = shown(exercise.statement)
    if not exercise.checked:
        return statement
    note = "# Run this cell to see the question, with your numbers."
    code = [cell for cell in statement if cell.cell_type == "code" and not is_givens(cell)]
    opening = new_code_cell(f"{note}\n{cells.open_call(exercise.slug)}")
    return [statement[0], opening, *code]


def _bare(cell: NotebookNode) -> NotebookNode:
    """An author's cell without its metadata, in which Colab keeps their name and account."""
    return from_dict({**cell, "metadata": {}})


def handout(
    assignment: str,
    contents: list[NotebookNode | Exercise],
    questions: list[Question],
    hints: int,
    answering: Answering,
    student: str = "",
    instructions: str = INSTRUCTIONS,
) -> NotebookNode:
    """Shared code and exercises in order, each with the cells that `answering` gives it."""
    exercises = exercises_in(contents)
    by_slug = {question.slug: question for question in questions}
    givens_only = {
        q.slug: {
            "parts": q.parts,
            "statement": q.statement,
            "variants": [{"givens": variant["givens"]} for variant in q.variants],
        }
        for q in questions
        if q.parts
    }
    laid_out = [
        new_markdown_cell(
            f"# {assignment.rpartition('-')[0]}\n\n"
            f"Exercises: {len(exercises)} · points: {sum(e.points for e in exercises)} · "
            f"about {sum(e.minutes for e in exercises)} minutes\n\n{instructions}"
        ),
        cells.workbook(assignment, givens_only, exercises),
        new_code_cell(
            f"# Assignment {assignment}. Type your ID between the quotes.\n"
            f'student_id = "{student}"\nworkbook.sign(student_id)'
        ),
    ]
    for item in contents:
        if isinstance(item, Exercise):
            laid_out += [*map(_bare, _question(item)), *answering(item, by_slug[item.slug])]
            laid_out += cells.hints(item, hints)
        else:
            laid_out.append(_bare(item))
    return cells.notebook(cells.without_author_imports(laid_out) + cells.closing(), {})
