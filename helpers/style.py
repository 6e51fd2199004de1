"""One look for every figure and table."""

import os

import matplotlib.pyplot as plt
import pandas as pd
import seaborn as sns
from IPython.display import display

# These stay apart under the common kinds of colour blindness.
PRIOR, POSTERIOR, DATA, TRUTH = "#7A7F87", "#0B6FA4", "#C77C0E", "#C8401E"
OTHER, INK = "#8E6BB8", "#22262B"

WIDTH = 6.4  # inches


def use() -> None:
    """Switch matplotlib to the book's style."""
    sns.set_theme(style="ticks", palette=[POSTERIOR, DATA, OTHER, INK, PRIOR], font="DejaVu Sans")
    plt.rcParams.update(
        {
            "figure.figsize": (WIDTH, 3.4),
            "figure.dpi": float(os.environ.get("HELPERS_FIGURE_DPI", 130)),
            "figure.constrained_layout.use": True,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.titlelocation": "left",
            "axes.linewidth": 0.8,
            "legend.frameon": False,
            "lines.linewidth": 2,
        }
    )


def table(frame: pd.DataFrame, decimals: int | dict[str, int] = 3) -> None:
    """Show a table with so many decimals, either throughout or column by column."""

    def text(column: pd.Series) -> pd.Series:
        if not pd.api.types.is_float_dtype(column):
            return column.astype(str)
        places = decimals if isinstance(decimals, int) else decimals.get(column.name, 3)
        return column.map(f"{{:z,.{places}f}}".format)

    cells = frame.apply(text)
    # A heading over the row labels, for those who hear the table and do not see it.
    cells = cells.rename_axis(index=None, columns=frame.index.name or "quantity")
    display({"text/html": cells.to_html(border=0), "text/plain": cells.to_string()}, raw=True)
