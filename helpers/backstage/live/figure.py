"""What every live figure is: a still, and the numbers from which a browser draws the rest."""

import base64
import html
import io
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike, NDArray

from helpers import CHART_TYPE, style
from helpers.backstage.live.scripts import as_script, page_file

COLORS = {
    "prior": style.PRIOR,
    "posterior": style.POSTERIOR,
    "data": style.DATA,
    "truth": style.TRUTH,
    "other": style.OTHER,
}


@dataclass(frozen=True, repr=False)
class LiveFigure:
    kind: str  # page/KIND.js draws it
    data: dict[str, Any]
    still: Figure
    description: str

    @property
    def chart(self) -> dict[str, Any]:
        """All that a page needs to know, ready for JSON."""
        return {"kind": self.kind, "description": self.description, "colors": COLORS, **self.data}

    def png(self) -> bytes:
        buffer = io.BytesIO()
        self.still.savefig(buffer, format="png")
        return buffer.getvalue()

    def __repr__(self) -> str:
        return "<Figure>"

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        png = self.png()
        return {"image/png": png, "text/html": self._for_a_notebook(png), CHART_TYPE: self.chart}

    def _for_a_notebook(self, png: bytes) -> str:
        return page_file("notebook.html").format(
            png=base64.b64encode(png).decode(),
            description=html.escape(self.description),
            chart=as_script(self.chart),
            styles=page_file("figure.css"),
            scripts="".join(page_file(f"{name}.js") for name in ["parts", self.kind, "notebook"]),
        )


def whole(values: ArrayLike, per_unit: float = 1) -> list:
    """Values as whole numbers of 1 / per_unit, which are light to send."""
    return np.rint(np.multiply(values, per_unit)).astype(int).tolist()


def rounded(values: ArrayLike, decimals: int) -> list:
    return np.round(np.asarray(values, dtype=float), decimals).tolist()


def effective_draws(chains: NDArray, every: int) -> list[int]:
    """The bulk ESS of chains × draws, after each `every` draws and after the last."""
    import arviz as az  # slow to import, and most lessons never need it

    ends = [*range(every, chains.shape[1], every), chains.shape[1]]
    # ArviZ counts every draw of a chain that has never moved, but it has seen one value.
    return [round(float(az.ess(chains[:, :end]))) if np.ptp(chains[:, :end]) else 1 for end in ends]
