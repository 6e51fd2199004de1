"""A progress bar for live notebooks that leaves nothing behind."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape

from IPython import get_ipython
from IPython.display import display


@contextmanager
def bar(label: str) -> Iterator[Callable[[float], None]]:
    """Show a bar, and yield a function that takes the fraction done."""
    in_notebook = hasattr(get_ipython(), "kernel")
    if not in_notebook or os.environ.get("HELPERS_PROGRESS") == "off":
        yield lambda fraction: None
        return

    last_drawn = 0.0

    def markup(value: str = "") -> dict[str, str]:
        return {"text/html": f"<label>{escape(label)} <progress {value}></progress></label>"}

    def advance(fraction: float) -> None:
        nonlocal last_drawn
        if time.monotonic() - last_drawn > 0.2:
            last_drawn = time.monotonic()
            handle.update(markup(f'value="{fraction:.3f}"'), raw=True)

    handle = display(markup(), raw=True, display_id=True)
    try:
        yield advance
    finally:
        handle.update({"text/plain": ""}, raw=True)
