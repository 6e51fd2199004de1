"""Settings that shorten the wait for a model to compile. None of them changes a result."""

import gc
import os
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

import pytensor


@contextmanager
def skipped() -> Iterator[None]:
    """Run PyTensor's small one-off functions in Python, which beats waiting for a compiler."""
    with warnings.catch_warnings(), pytensor.config.change_flags(mode="FAST_COMPILE", cxx=""):
        # That is advice about the C++ backend, which is not in use.
        warnings.filterwarnings("ignore", "PyTensor could not link to a BLAS")
        yield


@contextmanager
def quickly() -> Iterator[None]:
    """Have Numba compile a log density with no time wasted, and skip compiling all else."""
    with skipped(), ExitStack() as stack:
        # Without C++, PyTensor merges no more than 32 operands into one step. Numba has no
        # such limit, and it compiles a few large steps much sooner than many small ones.
        limit = "pytensor.tensor.rewriting.elemwise.elemwise_max_operands_fct"
        stack.enter_context(patch(limit, return_value=1024, create=True))
        # For small models, harder optimising costs more than it saves.
        stack.enter_context(patch.dict(os.environ, NUMBA_OPT="1"))
        if gc.isenabled():  # compiling makes millions of objects, and hardly any garbage
            gc.disable()
            stack.callback(gc.enable)
        yield
