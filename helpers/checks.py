"""Predictive checks: do the data look like data that the fitted model makes?"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

ALARM = 0.005  # in either tail, so at most about 1 false alarm in 100 for each statistic
BATCH_VALUES = 1_000_000  # simulated at a time, which bounds the memory


@dataclass(frozen=True)
class Check:
    """Statistics of the real data, and of many replicated data sets (a row each)."""

    observed: pd.Series
    replicated: pd.DataFrame

    def table(self) -> pd.DataFrame:
        """Each statistic, its central 95% predictive range and both tail probabilities."""
        return pd.DataFrame(
            {
                "observed": self.observed,
                "2.5%": self.replicated.quantile(0.025),
                "97.5%": self.replicated.quantile(0.975),
                "P(≤)": (self.replicated <= self.observed).mean(),
                "P(≥)": (self.replicated >= self.observed).mean(),
            }
        )

    def failures(self, alarm: float = ALARM) -> list[str]:
        """The statistics that lie far out in a tail of their replications."""
        tail = self.table()[["P(≤)", "P(≥)"]].min(axis=1)
        return list(tail.index[tail < alarm])

    def verdict(self) -> str:
        if failed := self.failures():
            return f"The model does not fit: it cannot reproduce the {' or the '.join(failed)}."
        return "These checks find no misfit."


def predictive_check(
    data: NDArray,
    replicate: Callable[[NDArray], NDArray],
    parameters: NDArray,
    statistics: Mapping[str, Callable[[NDArray], NDArray]],
) -> Check:
    """Compare `data` with one replication for each row of `parameters`."""

    def measure(data_sets: NDArray) -> pd.DataFrame:
        return pd.DataFrame({name: statistic(data_sets) for name, statistic in statistics.items()})

    size = max(1, BATCH_VALUES // (data.size + 1))
    starts = range(0, len(parameters), size)
    batches = [measure(replicate(parameters[start : start + size])) for start in starts]
    return Check(measure(data[np.newaxis]).iloc[0], pd.concat(batches, ignore_index=True))


def replications_for(n: int) -> int:
    """How many replications to make of n values: 10,000, falling to 1,000 for big data."""
    return int(np.clip(20_000_000 // (n + 1), 1_000, 10_000))
