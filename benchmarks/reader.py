"""What a reader waits for: the exact posterior, tosses and files of weights."""

import json
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from benchmarks.measure import Row, cold, run


def job(python: str, *arguments: object, flags: str = "") -> dict[str, Any]:
    """Run a job with empty caches. `wall` is the whole process's time."""
    with tempfile.TemporaryDirectory() as folder:
        command = ["benchmarks.jobs", *map(str, arguments)]
        done = run(Path(folder), *command, python=python, env=cold(folder, flags))
    result = next(line for line in done.output.splitlines()[::-1] if line.startswith("{"))
    return json.loads(result) | {"wall": done.seconds, "mb": done.peak_mb}


def median_run(runs: Iterable[dict[str, Any]]) -> dict[str, Any]:
    in_order = sorted(runs, key=lambda done: done["wall"])
    return in_order[len(in_order) // 2]


def exact(python: str) -> Iterator[Row]:
    for n in (5, 365, 3650):
        baseline = job(python, "default_fit", n)
        yield Row("published, default fit", f"{n:,} loaves", baseline["seconds"], baseline["mb"])
        ours = job(python, "exact", n)
        alone, summed_up = (baseline["seconds"] / ours[part] for part in ("seconds", "summary"))
        note = f"**{alone:,.0f}×**; "
        note += f"with `summary()` {1000 * ours['summary']:.0f} ms, {summed_up:,.0f}×"
        yield Row("`exact_posterior`", f"{n:,} loaves", ours["seconds"], ours["mb"], note)


def data(python: str) -> Iterator[Row]:
    for n in (9, 10_000, 100_000):
        done = job(python, "tosses", n)
        note = f"parsing and updating: {1000 * done['update']:.1f} ms"
        yield Row("`globe.check_fit`", f"{n:,} tosses", done["seconds"], done["mb"], note)
    for n in (365, 100_000):
        done = job(python, "read", n)
        note = f"{1e6 * done['seconds'] / n:.0f} µs a row"
        yield Row("`read_weights`", f"{n:,} rows", done["seconds"], done["mb"], note)
        done = job(python, "inspection", n)
        yield Row("`inspect_weights`, printed", f"{n:,} loaves", done["seconds"], done["mb"])
