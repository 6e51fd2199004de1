import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from helpers import globe, plots, style
from helpers.backstage import progress

plt.switch_backend("agg")


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def test_a_narrow_beta_is_drawn_whole():
    ax = plt.subplots()[1]
    plots.beta(ax, stats.beta(70_001, 30_001))
    theta, density = ax.lines[0].get_data()
    assert np.trapezoid(density, theta) == pytest.approx(1, abs=1e-3)
    assert (ax.get_xlabel(), ax.lines[0].get_color()) == ("share of water, θ", style.POSTERIOR)


def test_counts_are_bars_at_whole_numbers_beside_the_observed_value():
    check = globe.check_fit("WLWWWLWLW", rng=1)
    plots.check(check)
    ax = plt.gcf().axes[1]
    bars = {round(bar.get_center()[0], 6): bar.get_height() for bar in ax.patches}
    assert bars == pytest.approx(
        check.replicated["switches"].value_counts(normalize=True).to_dict()
    )
    line = ax.lines[0]
    assert (ax.get_xlabel(), line.get_label(), line.get_xdata()[0]) == ("switches", "observed", 6)


def test_the_observed_ecdf_is_the_one_so_labelled():
    ax = plt.subplots()[1]
    plots.ecdf_overlay(ax, [3, 1, 2], np.array([[7, 8, 9]]))
    (observed,) = (line for line in ax.lines if line.get_label() == "observed")
    assert set(observed.get_xdata()) == {1, 2, 3}


def test_a_table_keeps_text_as_text(monkeypatch):
    shown = []
    monkeypatch.setattr(style, "display", lambda bundle, raw: shown.append(bundle))
    style.table(pd.DataFrame({"<b>": [-0.0001, 1234.5]}), 1)
    assert "&lt;b&gt;" in shown[0]["text/html"]
    assert shown[0]["text/plain"].split()[-4:] == ["0", "0.0", "1", "1,234.5"]


def test_progress_shows_in_a_notebook_and_then_clears(monkeypatch):
    shown = []

    class Notebook:
        kernel = True

        def update(self, bundle, raw):
            shown.append(bundle)

    monkeypatch.delenv("HELPERS_PROGRESS")
    monkeypatch.setattr(progress, "get_ipython", Notebook)
    monkeypatch.setattr(progress, "display", lambda *args, **options: Notebook())
    with progress.bar("Counting") as advance:
        advance(0.5)
    assert 'Counting <progress value="0.500"' in shown[0]["text/html"]
    assert shown[-1] == {"text/plain": ""}
