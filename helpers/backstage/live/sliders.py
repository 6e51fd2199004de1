"""Figures with sliders. Every curve is computed here, so the page needs no Python."""

import base64
import io
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Any

import altair as alt
import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from scipy import stats

from helpers import CHART_TYPE, bakery, globe, plots, style

# In a notebook the picture stays until Altair's scripts have drawn, which offline is for good.
LIVE = """<style>
.slider-figure:has(canvas, svg) > img {{display: none}}
.slider-figure .vega-embed {{width: 95%}}
</style><div class="slider-figure"><img src="data:image/png;base64,{png}" alt="{alt}">{chart}</div>
"""


@dataclass(frozen=True)
class Slider:
    label: str
    values: NDArray  # evenly spaced
    start: float


@dataclass(frozen=True)
class SliderFigure:
    """`frame` takes a value for each slider, and returns a title and a curve for each colour."""

    sliders: list[Slider]
    frame: Callable[..., tuple[str, list[NDArray]]]
    colors: dict[str, str]
    x: NDArray  # evenly spaced
    x_label: str
    y_label: str
    y_max: float
    mark_lowest: bool = False

    def chart(self) -> alt.LayerChart:
        """Store every frame in an Altair chart, and let the sliders pick one."""
        curves: dict[tuple, int] = {}  # many frames share a curve, which is stored once
        frames = []
        for setting in product(*(slider.values.tolist() for slider in self.sliders)):
            title, heights = self.frame(*setting)
            thousandths = [
                tuple(np.rint(y / self.y_max * 1000).astype(int).tolist()) for y in heights
            ]
            ids = [curves.setdefault(curve, len(curves)) for curve in thousandths]
            lowest = [int(y.argmin()) if self.mark_lowest else -1 for y in heights]
            frames.append({"at": setting, "title": title, "id": ids, "lowest": lowest})

        knobs = [
            alt.param(
                name=f"slider{i}",
                value=slider.start,
                bind=alt.binding_range(
                    min=slider.values[0].item(),
                    max=slider.values[-1].item(),
                    step=round((slider.values[1] - slider.values[0]).item(), 6),
                    name=slider.label + " ",
                ),
            )
            for i, slider in enumerate(self.sliders)
        ]
        chosen = " && ".join(f"abs(datum.at[{i}] - slider{i}) < 1e-6" for i in range(len(knobs)))
        frame = alt.Chart({"values": frames}).transform_filter(chosen)
        stored = alt.InlineData([{"id": i, "height": curve} for curve, i in curves.items()])
        names = list(self.colors)
        lines = (
            frame.transform_calculate(curve=repr(names), x=f"sequence({self.x.size})")
            .transform_flatten(["id", "curve", "lowest"])
            .transform_lookup("id", alt.LookupData(stored, "id", ["height"]))
            .transform_flatten(["x", "height"], ["step", "level"])
            .transform_calculate(
                position=f"{self.x[0]} + datum.step * {self.x[1] - self.x[0]}",
                value=f"datum.level * {self.y_max / 1000}",
            )
            .mark_line(strokeWidth=2.5, clip=True, interpolate="monotone", aria=False)
            .encode(
                alt.X("position:Q", title=self.x_label).scale(nice=False, zero=False),
                alt.Y("value:Q", title=self.y_label).scale(domain=[0, self.y_max]),
                alt.Color("curve:N", title=None).scale(
                    domain=names, range=list(self.colors.values())
                ),
            )
        )
        dots = lines.transform_filter("datum.step == datum.lowest").mark_circle(
            size=90, opacity=1, aria=False
        )
        title = frame.mark_text(align="left", fontSize=14, dy=-12, color=style.INK).encode(
            x=alt.value(0), y=alt.value(0), text="title:N"
        )
        return (
            alt.layer(lines, dots, title, width="container", height=240, background="white")
            .add_params(*knobs)
            .configure_axis(grid=False, labelFontSize=12, titleFontSize=13, tickCount=5)
            .configure_legend(orient="bottom", labelFontSize=13, labelLimit=200)
            .configure_view(stroke=None)
        )

    def picture(self) -> Figure:
        """The sliders' starting frame, for print."""
        title, heights = self.frame(*(slider.start for slider in self.sliders))
        fig = Figure()
        ax = fig.subplots()
        for (name, color), y in zip(self.colors.items(), heights, strict=True):
            ax.plot(self.x, y, color=color, label=name)
            if self.mark_lowest:
                ax.plot(self.x[y.argmin()], y.min(), "o", color=color)
        ax.set(title=title, xlabel=self.x_label, ylabel=self.y_label, ylim=(0, self.y_max))
        plots.legend(fig)
        return fig

    def __repr__(self) -> str:
        return "<Figure>"

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        png = io.BytesIO()
        self.picture().savefig(png, format="png")
        spec = self.chart().to_dict(validate=False)
        render: Any = alt.renderers.get()  # Colab and Jupyter each have their own
        html = LIVE.format(
            png=base64.b64encode(png.getvalue()).decode(),
            alt=f"{self.y_label} against {self.x_label}",
            chart=render(spec).get("text/html", ""),
        )
        return {"image/png": png.getvalue(), "text/html": html, CHART_TYPE: spec}


def toss_by_toss(tosses: globe.Tosses) -> SliderFigure:
    """The posterior after each toss, under a prior that the reader sets."""
    tosses, theta = globe.as_tosses(tosses), np.linspace(0, 1, 61)

    def frame(seen: int, a: int, b: int) -> tuple[str, list[NDArray]]:
        posterior = globe.update(tosses[:seen], a, b)
        title = "Posterior: Beta({}, {})".format(*posterior.args)
        return title, [stats.beta.pdf(theta, a, b), posterior.pdf(theta)]

    sliders = [
        Slider("tosses seen", np.arange(tosses.size + 1), tosses.size),
        Slider("prior a", np.arange(1, 11), 1),
        Slider("prior b", np.arange(1, 11), 9),
    ]
    colors = {"prior": style.PRIOR, "posterior": style.POSTERIOR}
    return SliderFigure(sliders, frame, colors, theta, plots.THETA_LABEL, "density", 10)


def tilted_loss(posterior: globe.Beta) -> SliderFigure:
    """Expected loss when guessing low costs `tilt` a unit, and guessing high 1 - tilt."""
    guess = np.linspace(0, 1, 101)
    a, b = posterior.args
    # The expected overshoot, E[max(guess - theta, 0)], and likewise the undershoot.
    over = guess * posterior.cdf(guess) - posterior.mean() * stats.beta.cdf(guess, a + 1, b)
    under = over + posterior.mean() - guess

    def frame(tilt: float) -> tuple[str, list[NDArray]]:
        title = f"Best guess: {posterior.ppf(tilt):.3f}"
        return title, [0.5 * (under + over), tilt * under + (1 - tilt) * over]

    sliders = [Slider("cost of guessing low", np.arange(1, 20) / 20, 0.8)]
    colors = {"even costs": style.INK, "tilted costs": style.OTHER}
    return SliderFigure(
        sliders, frame, colors, guess, "guess", "expected loss", 0.3, mark_lowest=True
    )


def heaviest_of_k(mu: float, sigma: float) -> SliderFigure:
    """The loaves handed over as k grows, against the normal of equal mean and sd."""
    x = np.linspace(mu - 3 * sigma, mu + 4.5 * sigma, 121)

    def frame(k: int) -> tuple[str, list[NDArray]]:
        mean, sd, skewness = bakery.moments(mu, sigma, k)
        title = f"k = {k}: {mean:.0f} ± {sd:.0f} g, skewness {skewness:z.2f}"
        return title, [stats.norm.pdf(x, mean, sd), bakery.density(x, mu, sigma, k)]

    sliders = [Slider("loaves lifted, k", np.arange(1, 21), 4)]
    colors = {"matching normal": style.INK, "heaviest of k": style.DATA}
    return SliderFigure(sliders, frame, colors, x, plots.WEIGHT_LABEL, "density", 0.8 / sigma)
