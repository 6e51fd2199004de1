"""Put the live figures on a page: a lesson, the front page or a slide.

A *chart* is a live figure's numbers: the `helpers.CHART_TYPE` output of its cell, or
`sliders.earth().chart`. To show one:

1. put `embed(chart, still)` in the page, where `still` is the HTML of its picture;
2. write the files of `live_assets(charts, book.cache)` under _static/;
3. have the page load _static/live.js, as Jupyter Book's pages do already.

That script fetches the rest, by script elements so that it works from disk, once the figure is
near the screen. Until then, in print and without JavaScript, the reader sees the still. The figure
takes the width, font and text colour of its place, and is dark under `[data-theme="dark"]`.
"""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import vl_convert
from bs4 import BeautifulSoup

from breadwater.site.cache import cached
from helpers.backstage.live.scripts import PAGE, as_script, page_file

Chart = dict[str, Any]


def embed(chart: Chart, still: str) -> str:
    """The HTML of a live figure."""
    return f'<div class="live" data-chart="{_name(chart)}">{still}</div>'


def live_assets(charts: Iterable[Chart], cache: Path) -> dict[str, bytes]:
    """The files that these charts need, by their paths under _static/."""
    names = [path.name for path in PAGE.iterdir() if not path.name.startswith("notebook.")]
    files = {name: page_file(name).encode() for name in names}
    causes = [vl_convert.get_vega_version(), Path(__file__).read_text(encoding="utf-8")]
    files["vega.js"] = cached(cache, causes, _vega)
    for chart in charts:
        files[f"{_name(chart)}.js"] = f"document.currentScript.chart = {as_script(chart)};".encode()
    return {f"live/{name}": content for name, content in files.items()}


def attach_charts(html: BeautifulSoup, charts: dict[str, Chart]) -> None:
    """Embed each chart round the picture of the cell that has its tag."""
    for tag, chart in charts.items():
        for plate in html.select(f".tag_{tag} .plate", limit=1):
            plate.replace_with(BeautifulSoup(embed(chart, str(plate)), "html.parser"))


def _name(chart: Chart) -> str:
    return f"{chart['kind']}-{hashlib.sha256(as_script(chart).encode()).hexdigest()[:10]}"


def _vega() -> bytes:
    """Vega without Vega-Lite, from the copy inside vl-convert. Nothing is downloaded."""
    # vl-convert 1.9 offers a snippet `vega`, but it is null. Its copy goes by this address.
    address = f"https://cdn.jsdelivr.net/npm/vega@{vl_convert.get_vega_version()}/+esm"
    snippet = f'import {{ View, parse }} from "{address}"; window.vega = {{ View, parse }};'
    bundle = vl_convert.javascript_bundle(snippet)  # type: ignore[call-arg]
    # In a function of its own, so that its top-level names clash with no other script's.
    return f"(() => {{\n{bundle}\n}})();".encode()
