"""Run an exercise's cells again on other givens. This module works inside the kernel."""

import contextlib
import io
import json
import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice

from IPython.core.inputtransformer2 import TransformerManager

from breadwater.exercises import audiences
from helpers.backstage.judging import judge
from helpers.backstage.solution import Disagreement, Draw, Solution, draw_givens, exercise
from helpers.backstage.variants import Data

ATTEMPTS_PER_VARIANT = 4
DECORATOR = "_exercise"  # stands for `exercise` in the code, which may import the real one again


class ExerciseFailed(Exception):
    """Its message is all that the author needs to see."""


def confirm_example(namespace: Data, slug: str, code: str) -> None:
    """Run an exercise on its worked example, Second method included."""
    try:
        _run(code, {**namespace, DECORATOR: exercise})
    except AssertionError as error:
        raise ExerciseFailed(
            f"Exercise {slug}: its Second method contradicts its Solution on the worked example. "
            f"{_explained(error, code)}"
        ) from error
    except Exception as error:
        raise _failed(error, code, f"the worked example of exercise {slug}") from error


class Rerun:
    """One exercise, and the variants of it that have been solved so far."""

    def __init__(self, namespace: Data, slug: str, drawing: str, solving: str) -> None:
        self._namespace, self._slug, self._solving = namespace, slug, solving
        self._started = time.perf_counter()
        scope = {**namespace, DECORATOR: lambda draw: draw}
        with self._reporting(drawing, "the givens"):
            _run(drawing, scope)
            self._draw: Draw = scope[slug]
            example = draw_givens(self._draw, 0)
        self._example = self._solved(example, "the worked example")
        self._variants: list[Data] = []
        self._second: list[Data] = []
        self._masked: Counter[str] = Counter()
        self._failures: Counter[str] = Counter()

    def draw_for_assignment(self, size: int) -> None:
        self._keep_unmasked(audiences.for_assignments, size)

    def draw_for_site(self, size: int) -> None:
        self._keep_unmasked(audiences.for_the_site, size)

    def solve_again(self, stored_json: str) -> None:
        """Solve the givens of a key. None can be passed over, since students have them."""
        stored = json.loads(stored_json)
        had, needs = _outline(stored[0]), _outline(self._example["givens"])
        if had != needs:
            raise ExerciseFailed(
                f"Exercise {self._slug} now has the givens {needs}, but students were given {had}."
            )
        for number, givens in enumerate(stored, 1):
            self._variants.append(self._solved(givens, f"stored variant {number}"))

    def confirm(self, code: str, count: int) -> None:
        """Run the Second method on the next `count` variants, and note what it gives."""
        whole = f"{self._solving}\n{code}"
        for variant in self._variants[len(self._second) :][:count]:
            again = {"givens": variant["givens"]}
            with self._reporting(whole, f"variant {len(self._second) + 1}"):
                try:
                    _run(whole, self._scope(again))
                except Disagreement:
                    pass  # The audit measures it from the values.
                except AssertionError as error:
                    self._failures[_last_line(error, whole)] += 1
            self._second.append(again.get("second", {}))

    def result(self) -> str:
        """The fields of a Pool, as JSON text: a saved notebook would sort the keys of an object."""
        return json.dumps(
            {
                "example": self._example,
                "variants": self._variants,
                "second": self._second,
                "masked": self._masked,
                "failures": self._failures,
                "seconds": time.perf_counter() - self._started,
            }
        )

    def _keep_unmasked(self, draws: Callable[[Draw], Iterator[Data]], size: int) -> None:
        for number, givens in enumerate(islice(draws(self._draw), ATTEMPTS_PER_VARIANT * size), 1):
            variant = self._solved(givens, f"variant {number}")
            if masked := masked_mistakes(variant):
                self._masked.update(masked)
            else:
                self._variants.append(variant)
            if len(self._variants) == size:
                break

    def _solved(self, givens: Data, which: str) -> Data:
        variant: Data = {"givens": givens}
        with self._reporting(self._solving, which):
            _run(self._solving, self._scope(variant))
        if "mistakes" not in variant:
            raise ExerciseFailed(
                f"Exercise {self._slug}: Marking must call {self._slug}.mark(...)."
            )
        return variant

    def _scope(self, variant: Data) -> Data:
        return {**self._namespace, DECORATOR: lambda _draw: Solution(self._slug, variant)}

    @contextlib.contextmanager
    def _reporting(self, code: str, which: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            raise _failed(error, code, f"{which} of exercise {self._slug}") from error


def masked_mistakes(variant: Data) -> list[str]:
    """The named mistakes that would pass in some part that they change."""
    return [
        why
        for why, wrong in variant["mistakes"].items()
        if any(judge(variant, part, value).right for part, value in wrong.items())
    ]


def _outline(givens: Data) -> str:
    names = (name + " (an array)" * isinstance(givens[name], list) for name in sorted(givens))
    return ", ".join(names)


def _run(code: str, scope: Data) -> None:
    with contextlib.redirect_stdout(io.StringIO()):
        exec(compile(_as_python(code), "<exercise>", "exec"), scope)


@cache
def _as_python(code: str) -> str:
    """The code with IPython's magics written out."""
    return TransformerManager().transform_cell(code)


def _failed(error: Exception, code: str, where: str) -> ExerciseFailed:
    advice = (
        "\nAn exercise sees its own code and the code above the first exercise, and no other."
        if isinstance(error, NameError)
        else ""
    )
    return ExerciseFailed(f"The code failed on {where}. {_explained(error, code)}{advice}")


def _explained(error: Exception, code: str) -> str:
    return f"{type(error).__name__}: {error}\n  {_last_line(error, code)}".rstrip()


def _last_line(error: Exception, code: str) -> str:
    """The line of the exercise that was running."""
    lines = _as_python(code).splitlines()
    frames = traceback.extract_tb(error.__traceback__)
    numbers = [frame.lineno for frame in frames if frame.filename == "<exercise>" and frame.lineno]
    return lines[numbers[-1] - 1].strip() if numbers else ""
