"""The book's real data. Origins and terms are in data/README.md."""

from importlib.resources import files

import numpy as np
import pandas as pd
from numpy.typing import NDArray

DATA = files("helpers") / "data"


def earth() -> NDArray:
    """The share of ocean in each 1° cell of a 180 by 360 map, north at the top."""
    rows = (DATA / "earth.txt").read_text(encoding="utf-8").split()
    return np.array([list(row) for row in rows]).astype(int) / 9


def seattle() -> pd.DataFrame:
    """The `date` and `rain_mm` of every day in Seattle from 2012 to 2015."""
    with (DATA / "seattle.csv").open("rb") as file:
        return pd.read_csv(file, parse_dates=["date"])


def penguins() -> pd.DataFrame:
    """The `species` and `body_mass_g` of 342 Antarctic penguins."""
    with (DATA / "penguins.csv").open("rb") as file:
        return pd.read_csv(file)


def adelies() -> pd.DataFrame:
    """The `visit` (an island in one year) and `body_mass_g` of 73 female Adélie penguins."""
    with (DATA / "adelies.csv").open("rb") as file:
        return pd.read_csv(file)
