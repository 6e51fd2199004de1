"""Fill in the templates, and put numbers into words."""

from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup, escape

from breadwater.exercises.key import Key

_FOLDER = Path(__file__).with_name("templates")
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_FOLDER),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":")}


@cache
def asset(name: str) -> Markup:
    return Markup((_FOLDER / name).read_text(encoding="utf-8"))


def number(value: float | None) -> str:
    return "" if value is None else f"{value:z.6g}"


def givens(values: dict[str, Any]) -> str:
    return ", ".join(f"{name} = {_given(value)}" for name, value in values.items())


def _given(value: Any, most: int = 8) -> str:
    """A given as it is quoted. Of a long array, that is the start."""
    if not isinstance(value, list):
        return str(value) if len(str(value)) <= 60 else f"{value[:60]}…"
    rest = f", … ({len(value)} in all)" if len(value) > most else ""
    return f"[{', '.join(_given(item, 3) for item in value[:most])}{rest}]"


def table(header: list[str], rows: list[list[str]]) -> Markup:
    lines = ["".join(f"<th>{escape(cell)}</th>" for cell in header)]
    lines += ["".join(f"<td>{escape(cell)}</td>" for cell in row) for row in rows]
    return Markup(f"<table><tr>{'</tr><tr>'.join(lines)}</tr></table>")


def page(template: str, key: Key, **values: object) -> bytes:
    html = _TEMPLATES.get_template(template).render(key=key, name=key.name, **values)
    return html.encode(errors="replace")


_TEMPLATES.globals["asset"] = asset
_TEMPLATES.filters |= {"number": number, "givens": givens}
