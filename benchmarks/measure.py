"""Time a Python command in a process of its own."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import psutil

ROOT = Path(__file__).resolve().parent.parent


class Row(NamedTuple):
    what: str
    size: str
    seconds: float
    peak_mb: float
    comparison: str = ""


class Run(NamedTuple):
    seconds: float
    peak_mb: float
    output: str


def run(
    folder: Path, *command: str, python: str = sys.executable, env: Mapping[str, str] | None = None
) -> Run:
    """Run `python -m command`. The memory is that of the process and its children together."""
    # Kernels and nbgrader find their programs by name, so this Python's must come first.
    path = f"{Path(python).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "PYTHONPATH": str(ROOT), **(env or {})}
    with tempfile.TemporaryFile() as log:
        started, peak = time.perf_counter(), 0
        process = subprocess.Popen(
            [python, "-m", *command], cwd=folder, env=environment, stdout=log, stderr=log
        )
        while process.returncode is None:
            with contextlib.suppress(psutil.Error):
                peak = max(peak, _memory(psutil.Process(process.pid)))
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(0.2)
        seconds = time.perf_counter() - started
        log.seek(0)
        output = log.read().decode(errors="replace")
    if process.returncode:
        raise RuntimeError(f"{command} failed:\n{output}")
    return Run(seconds, peak / 1e6, output)


def cold(folder: str | Path, flags: str = "") -> dict[str, str]:
    """An environment whose caches are all in `folder`, and so empty the first time."""
    return {
        "PYTENSOR_FLAGS": f"{flags}base_compiledir={folder}/pytensor",
        "NUMBA_CACHE_DIR": f"{folder}/numba",
        "XDG_CACHE_HOME": f"{folder}/cache",
    }


def _memory(process: psutil.Process) -> int:
    # Linux's proportional set size counts once the pages that forked chains share.
    sizes = (member.memory_full_info() for member in [process, *process.children(recursive=True)])
    return sum(getattr(size, "pss", size.rss) for size in sizes)
