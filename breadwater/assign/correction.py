"""Assigning again corrects the key. Students keep what they were given, or nothing changes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from breadwater.book import find_book
from breadwater.errors import UserError
from breadwater.exercises.key import Key, Question
from breadwater.exercises.pool import Pool, solve_again
from breadwater.exercises.source import Cells, Exercise

SCORED_BY = {"answer": "answers", "within": "tolerances", "mistakes": "named mistakes"}


def chosen_again(earlier: Key, notebooks: Sequence[Path], only: Sequence[str]) -> Sequence[str]:
    """The names to assign. The book may have gained exercises since, which nobody asked for."""
    from_the_book = {path.resolve() for path in notebooks} <= {*find_book().notebooks}
    return only or ([question.slug for question in earlier.questions] if from_the_book else [])


def hints_in(handed_out: Cells) -> int:
    """How many hints were handed out before."""
    text = "".join(cell.source for cell in handed_out)
    return max((n for n in (1, 2) if f"<summary>Hint {n}</summary>" in text), default=0)


def require_same_exercises(earlier: Key, name: str, exercises: list[Exercise]) -> None:
    had = {question.slug: question for question in earlier.questions}
    if name != earlier.name or {exercise.slug for exercise in exercises} != had.keys():
        raise UserError(
            f"That folder holds a different assignment. To correct it, give --name {earlier.name} "
            f"--only {','.join(had)}."
        )
    for exercise in exercises:
        question = had[exercise.slug]
        for kind, before, now in (
            ("numbers to give", bool(question.parts), exercise.checked),
            ("written question", bool(question.written_points), bool(exercise.written_points)),
        ):
            if before != now:
                change = "gained" if now else "lost"
                raise UserError(f"Exercise {exercise.slug} has {change} its {kind}.")


def solved_again(
    earlier: Key, shared: Cells, exercises: list[Exercise], notebook_name: str
) -> dict[str, Pool]:
    stored = {question.slug: question.variants for question in earlier.questions}
    pools = solve_again(shared, exercises, notebook_name, stored)
    for question in earlier.questions:
        if (pool := pools.get(question.slug)) and {*pool.parts} != {*question.parts}:
            raise UserError(
                f"Exercise {question.slug} now has the parts {', '.join(pool.parts)}, "
                f"but students were asked for {', '.join(question.parts)}."
            )
    return pools


def corrected(earlier: Key, questions: list[Question]) -> Key:
    """The earlier key with these questions, in its order. Its code and its scoring rule stay."""
    new = {question.slug: question for question in questions}
    in_order = [replace(new[old.slug], parts=old.parts) for old in earlier.questions]
    return replace(earlier, questions=in_order)


def changes(earlier: Key, key: Key) -> Iterator[str]:
    """Whatever could change a mark, for each exercise that has any."""
    for old, new in zip(earlier.questions, key.questions, strict=True):
        found = []
        for field, words in SCORED_BY.items():
            pairs = zip(old.variants, new.variants, strict=True)
            if count := sum(_rounded(was[field]) != _rounded(now[field]) for was, now in pairs):
                found.append(f"{words} on {count} variants")
        if (old.auto_points, old.written_points) != (new.auto_points, new.written_points):
            found.append(
                f"points, now {new.auto_points} automatic and {new.written_points} written"
            )
        if old.prompt != new.prompt:
            found.append("the wording of its written question")
        if found:
            yield f"{new.slug}: {'; '.join(found)}"


def _rounded(values: dict | float) -> object:
    """Without the last digits, which differ between machines."""
    if isinstance(values, dict):
        return {name: _rounded(value) for name, value in values.items()}
    return f"{values:.9g}"
