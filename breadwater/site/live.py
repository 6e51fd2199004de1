"""Put the live figures on a page."""

import json
from typing import Any

import vl_convert
from bs4 import BeautifulSoup


def live_assets() -> dict[str, bytes]:
    """The files that live figures need in _static/."""
    return {"vega.js": _vega()}


def attach_charts(html: BeautifulSoup, charts: dict[str, Any]) -> None:
    """Put each chart's specification beside its picture, where _static/sliders.js looks for it."""
    for tag, specification in charts.items():
        for plate in html.select(f".tag_{tag} .plate", limit=1):
            script = html.new_tag("script", attrs={"type": "application/json", "class": "chart"})
            # Escaped, so that no text in the chart can end the script element.
            script.string = json.dumps(specification, separators=(",", ":")).replace("<", "\\u003c")
            plate.insert_after(script)


def _vega() -> bytes:
    """Vega, Vega-Lite and Vega-Embed in one script."""
    bundle = vl_convert.javascript_bundle()  # type: ignore[call-arg]
    # In a function of its own, because its top-level names clash with Sphinx's.
    return f"(() => {{\n{bundle}\n}})();".encode()
