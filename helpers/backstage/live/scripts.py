"""What a browser is sent. Every build of the site imports this, so it imports no plotting."""

import json
from importlib.resources import files
from typing import Any

PAGE = files("helpers.backstage.live") / "page"


def page_file(name: str) -> str:
    return (PAGE / name).read_text(encoding="utf-8")


def as_script(chart: dict[str, Any]) -> str:
    """The chart as JSON, escaped so that no text in it can end a script element."""
    return json.dumps(chart, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
