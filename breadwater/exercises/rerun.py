"""Run an exercise's cells again for each variant. This module works inside the kernel."""

import contextlib
import io
import time

from IPython.core.inputtransformer2 import TransformerManager

from helpers.backstage.judging import judge
from helpers.backstage.solution import Solution, draw_givens
from helpers.backstage.variants import Data

ATTEMPTS_PER_VARIANT = 4


def variants(namespace: Data, slug: str, solving: str, confirming: str, size: int) -> Data:
    """Draw `size` variants, passing over any on which a named mistake would get full marks."""
    solve, confirm = (
        compile(TransformerManager().transform_cell(code), slug, "exec")
        for code in (solving, confirming)
    )
    kept: list[Data] = []
    second: list[Data] = []
    masked: dict[str, int] = {}
    started = time.perf_counter()
    for number in range(1, ATTEMPTS_PER_VARIANT * size + 1):
        scope = {
            **namespace,
            "exercise": lambda f, n=number: Solution(slug, {"givens": draw_givens(f, n)}),
        }
        try:
            with contextlib.redirect_stdout(io.StringIO()):
                exec(solve, scope)
                solution = scope[slug]
                if unseen := _masked_mistakes(solution._variant):
                    masked.update({why: masked.get(why, 0) + 1 for why in unseen})
                    continue
                # A disagreement is measured from the values that confirm() leaves behind.
                with contextlib.suppress(AssertionError):
                    exec(confirm, scope)
        except Exception as error:
            error.add_note(f"This happened in variant {number} of exercise {slug}.")
            raise
        kept.append(solution._variant)
        second.append(solution._variant.pop("second", {}))
        if len(kept) == size:
            break
    seconds = time.perf_counter() - started
    return {"variants": kept, "second": second, "masked": masked, "seconds": seconds}


def _masked_mistakes(variant: Data) -> list[str]:
    return [
        why
        for why, wrong in variant["mistakes"].items()
        if all(judge(variant, part, value)[0] for part, value in wrong.items())
    ]
