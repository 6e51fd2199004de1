"""What a reader waits for: sampling, the exact posterior, tosses and whole notebooks."""

import json
import math
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from benchmarks.measure import Row, cold, run

WARM_DRAWS, COLD_ESS, COLD_ROUNDS = 5000, 4000, 3


def job(python: str, *arguments: object, flags: str = "") -> dict[str, Any]:
    """Run a job with empty caches. `wall` is the whole process's time."""
    with tempfile.TemporaryDirectory() as folder:
        command = ["benchmarks.jobs", *map(str, arguments)]
        done = run(Path(folder), *command, python=python, env=cold(folder, flags))
    result = next(line for line in done.output.splitlines()[::-1] if line.startswith("{"))
    return json.loads(result) | {"wall": done.seconds, "mb": done.peak_mb}


def _median(runs: Iterable[dict[str, Any]]) -> dict[str, Any]:
    return sorted(runs, key=lambda done: done["wall"])[COLD_ROUNDS // 2]


def sampling(python: str) -> Iterator[Row]:
    for n in (30, 365, 3650):
        fits = {
            who: job(python, "fit", who, n, WARM_DRAWS, "warm") for who in ("published", "ours")
        }
        rates = {who: fit["ess"] / fit["seconds"] for who, fit in fits.items()}
        for who, fit in fits.items():
            note = f"{rates[who]:,.0f} ESS/s, {fit['divergences']} divergences"
            if who == "ours":
                note += f": **{rates[who] / rates['published']:.0f}×**"
            yield Row(f"{who}, warm", f"{n:,} loaves", fit["seconds"], fit["mb"], note)
        if n == 365:
            yield from _cold_starts(python, fits)


def _cold_starts(python: str, warm: dict[str, dict[str, Any]]) -> Iterator[Row]:
    def start(who: str, flags: str = "") -> dict[str, Any]:
        draws = math.ceil(1.15 * WARM_DRAWS * COLD_ESS / warm[who]["ess"])  # with room for chance
        return job(python, "fit", who, 365, draws, "cold", flags=flags)

    # In turns, so that a slow spell of the machine falls on all three alike.
    rounds = [
        (start("published"), start("ours"), start("ours", "cxx=,")) for _ in range(COLD_ROUNDS)
    ]
    published, ours, no_compiler = map(_median, zip(*rounds, strict=True))
    for what, fit, note in [
        ("published, cold", published, ""),
        ("ours, cold", ours, f": **{ours['wall'] / published['wall']:.2f}** of the time"),
        ("ours, cold, no C++", no_compiler, f": {no_compiler['wall'] / ours['wall']:.2f} of ours"),
    ]:
        yield Row(what, "365 loaves", fit["wall"], fit["mb"], f"ESS {fit['ess']:,.0f}{note}")


def exact(python: str) -> Iterator[Row]:
    for n in (5, 365, 3650, 100_000):
        baseline = job(python, "default_fit", n)
        yield Row("published, default fit", f"{n:,} loaves", baseline["seconds"], baseline["mb"])
        ours = job(python, "exact", n)
        alone, summed_up = (baseline["seconds"] / ours[part] for part in ("seconds", "summary"))
        note = f"**{alone:,.0f}×**; "
        note += f"with `summary()` {1000 * ours['summary']:.0f} ms, {summed_up:,.0f}×"
        yield Row("`exact_posterior`", f"{n:,} loaves", ours["seconds"], ours["mb"], note)


def data(python: str) -> Iterator[Row]:
    for n in (9, 10_000, 100_000, 1_000_000):
        done = job(python, "tosses", n)
        note = f"parsing and updating: {1000 * done['update']:.1f} ms"
        yield Row("`globe.check_fit`", f"{n:,} tosses", done["seconds"], done["mb"], note)
    for n in (365, 100_000):
        done = job(python, "read", n)
        note = f"{1e6 * done['seconds'] / n:.0f} µs a row"
        yield Row("`read_weights`", f"{n:,} rows", done["seconds"], done["mb"], note)


def notebooks(python: str) -> Iterator[Row]:
    for name in ("globe", "bakery", "globe_exercises", "bakery_exercises"):
        done = _median(job(python, "notebook", name) for _ in range(COLD_ROUNDS))
        yield Row(f"{name}.ipynb", "cold", done["wall"], done["mb"])
