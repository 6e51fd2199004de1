"""`sample_posterior` beside the published model: warm, cold, and on other systems' terms."""

import math
from collections.abc import Iterator
from statistics import median
from typing import Any

from benchmarks.measure import Row
from benchmarks.reader import job, median_run

WARM_DRAWS, COLD_ESS = 5000, 4000
SAMPLERS = ("published", "ours")


def rows(python: str, rounds: int) -> Iterator[Row]:
    for n in (30, 365):
        fits = {who: job(python, "warm_fits", who, n, WARM_DRAWS, rounds) for who in SAMPLERS}
        for who, fit in fits.items():
            note = f"{_rate(fit):,.0f} ESS/s, {sum(fit['divergences'])} divergences"
            if who == "ours":
                note += f": **{_rate(fit) / _rate(fits['published']):.0f}×**"
            yield Row(f"{who}, warm", f"{n:,} loaves", median(fit["seconds"]), fit["mb"], note)
    yield from _cold_starts(python, rounds, fits)


def _rate(fits: dict[str, Any]) -> float:
    return median(ess / seconds for ess, seconds in zip(fits["ess"], fits["seconds"], strict=True))


def _cold_starts(python: str, rounds: int, warm: dict[str, dict[str, Any]]) -> Iterator[Row]:
    def start(who: str, workers: str = "fork", flags: str = "") -> dict[str, Any]:
        # Each gets the draws that it needs, with room for chance.
        draws = math.ceil(1.15 * WARM_DRAWS * COLD_ESS / median(warm[who]["ess"]))
        return job(python, "cold_fit", who, 365, draws, workers, flags=flags)

    # In turns, so that a slow spell of the machine falls on all alike.
    turns = [
        (start("published"), start("ours"), start("ours", "spawn", "cxx=,")) for _ in range(rounds)
    ]
    published, ours, elsewhere = map(median_run, zip(*turns, strict=True))
    for what, fit, note in [
        ("published, cold", published, ""),
        ("ours, cold", ours, f": **{ours['wall'] / published['wall']:.2f}** of the time"),
        (
            "ours, cold, no fork or C++",
            elsewhere,
            f": {elsewhere['wall'] / ours['wall']:.2f} of ours",
        ),
    ]:
        yield Row(what, "365 loaves", fit["wall"], fit["mb"], f"ESS {fit['ess']:,.0f}{note}")
