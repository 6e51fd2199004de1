"""Group the wrong answers that have no name, by what they have in common across variants."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from breadwater.exercises.key import Key, Question
from breadwater.grade.rows import Row
from helpers.backstage.variants import Data

# Of the many formulas tried, some fit a few answers by chance. One must fit this many variants,
# and this share of the part's wrong answers.
FEWEST_VARIANTS, SMALLEST_SHARE = 2, 0.1
FEWEST_VARIANTS_FOR_GIVENS = 3
NEAR = 3  # tolerances


class Wrong(NamedTuple):
    student: str
    value: float
    right: float
    within: float
    variant: Data


class Pattern(NamedTuple):
    question: Question
    part: str
    words: str
    answers: list[Wrong]
    is_formula: bool  # and not only a direction


def patterns(key: Key, rows: list[Row]) -> list[Pattern]:
    """Each wrong answer without a name is in one pattern. The commonest come first."""
    found: list[Pattern] = []
    for question in key.questions:
        by_part = defaultdict(list)
        for row in rows:
            for part in row.parts.get(question.auto_column, []):
                if part.variant and part.value is not None and not (part.right or part.mistake):
                    right, within = (part.variant[what][part.name] for what in ("answer", "within"))
                    by_part[part.name].append(
                        Wrong(row.student, part.value, right, within, part.variant)
                    )
        for name, answers in by_part.items():
            found += _grouped(question, name, answers)
    return sorted(found, key=lambda pattern: (not pattern.is_formula, -len(pattern.answers)))


def _grouped(question: Question, part: str, answers: list[Wrong]) -> Iterator[Pattern]:
    fits: dict[tuple[str, int], set[int]] = defaultdict(set)
    formulas: dict[int, list[Formula]] = {}
    for index, wrong in enumerate(answers):
        if id(wrong.variant) not in formulas:
            formulas[id(wrong.variant)] = list(_formulas(wrong.variant, part))
        fits[f"Always {wrong.value:.4g}, whatever the givens", FEWEST_VARIANTS].add(index)
        for formula in formulas[id(wrong.variant)]:
            if abs(wrong.value - formula.value) <= wrong.within * formula.stretch:
                fits[formula.words, formula.fewest].add(index)

    left = set(range(len(answers)))
    for (words, fewest), indices in sorted(fits.items(), key=lambda fit: -len(fit[1])):
        members = [answers[index] for index in sorted(indices & left)]
        variants = {id(wrong.variant) for wrong in members}
        if len(variants) >= fewest and len(members) >= SMALLEST_SHARE * len(answers):
            left -= indices
            yield Pattern(question, part, words, members, is_formula=True)

    directions = defaultdict(list)
    for wrong in (answers[index] for index in sorted(left)):
        near = abs(wrong.value - wrong.right) <= NEAR * wrong.within
        side = "Too high" if wrong.value > wrong.right else "Too low"
        directions["Just outside the tolerance" if near else side].append(wrong)
    for words, members in directions.items():
        yield Pattern(question, part, words, members, is_formula=False)


class Formula(NamedTuple):
    words: str
    value: float
    stretch: float = 1  # how much the formula magnifies an error in the right answer
    fewest: int = FEWEST_VARIANTS


def _formulas(variant: Data, part: str) -> Iterator[Formula]:
    """What a student might have computed in place of this part, the simplest first."""
    right = variant["answer"][part]
    yield Formula("1 minus the right answer", 1 - right)
    yield Formula("The right answer with the wrong sign", -right)
    for other, value in variant["answer"].items():
        if other != part:
            yield Formula(f"The right answer to {other}", value)
    for factor in (2, 10, 100, 1000):
        yield Formula(f"{factor} times the right answer", right * factor, factor)
        yield Formula(f"The right answer divided by {factor}", right / factor, 1 / factor)
    yield Formula("The right answer plus 1", right + 1)
    yield Formula("The right answer minus 1", right - 1)
    yield Formula("The square of the right answer", right * right, 2 * abs(right))
    if right > 0:
        yield Formula("The square root of the right answer", right**0.5, 0.5 / right**0.5)
        yield Formula("1 over the right answer", 1 / right, 1 / right / right)
        yield Formula("The log of the right answer", math.log(right), 1 / right)

    givens = {n: v for n, v in variant["givens"].items() if isinstance(v, int | float) and v > 0}
    of_givens = {f"The given {name}": value for name, value in givens.items()}
    for name, values in variant["givens"].items():
        if isinstance(values, list) and values and isinstance(values[0], int | float):
            of_givens[f"The mean of {name}"] = sum(values) / len(values)
            givens[f"len({name})"] = len(values)
    for name, value in givens.items():
        of_givens[f"The right answer × {name}"] = right * value
        of_givens[f"The right answer / {name}"] = right / value
        of_givens[f"The right answer × √{name}"] = right * value**0.5
        of_givens[f"The right answer / √{name}"] = right / value**0.5
    for top, bottom in permutations(givens, 2):
        a, b = givens[top], givens[bottom]
        of_givens[f"{top} / {bottom}"] = a / b
        of_givens[f"({top} + 1) / {bottom}"] = (a + 1) / b
        of_givens[f"({top} + 1) / ({bottom} + 1)"] = (a + 1) / (b + 1)
        of_givens[f"({top} + 1) / ({bottom} + 2)"] = (a + 1) / (b + 2)
        of_givens[f"{top} / ({top} + {bottom})"] = a / (a + b)
    for words, value in of_givens.items():
        yield Formula(words, value, fewest=FEWEST_VARIANTS_FOR_GIVENS)
