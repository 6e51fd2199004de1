"""Turn Markdown, TeX and notebook outputs into HTML that can run nothing and fetch nothing."""

import hashlib
import re
from collections.abc import Sequence
from functools import cache
from html import escape
from typing import Any

import nh3
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

MAX_TEXT_LENGTH = 20_000
MAX_PARSING = 200_000  # Each column of a table, and each $$, can cost a pass over all the lines.
MAX_FORMULA_COMMANDS = 200  # The converter recurses, and overflows its stack at a few thousand.

_TEXT_TAGS = (
    "b blockquote br code del details div em h1 h2 h3 h4 h5 h6 hr i img li ol p pre s small span "
    "strong sub summary sup table tbody td tfoot th thead tr u ul"
)
_MATH_TAGS = (
    "math menclose mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow "
    "mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover"
)
_MATH_ATTRIBUTES = (
    "accent accentunder display displaystyle form largeop linethickness lspace mathvariant maxsize "
    "minsize movablelimits notation rspace scriptlevel stretchy style symmetric width"
)
_CLEANER = nh3.Cleaner(
    tags={*_TEXT_TAGS.split(), *_MATH_TAGS.split()},
    attributes={
        **{tag: set(_MATH_ATTRIBUTES.split()) for tag in _MATH_TAGS.split()},
        **{tag: {"colspan", "rowspan"} for tag in ("td", "th")},
        "img": {"src", "alt"},
        "ol": {"start"},
    },
    url_schemes={"picture"},
    url_relative="deny",
    filter_style_properties={"justify-items", "padding-left", "padding-right", "text-align"},
)
_CONVERTER = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)

_KNOWN_TAG = re.compile(rf"</?({_TEXT_TAGS.replace(' ', '|')})(\s+[\w-]+=[^>]*)?\s*/?>", re.I)
_PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")
_DATA_URI = re.compile(r"data:image/[\w+]+;base64,[\w+/=]+", re.ASCII)
_ATTACHMENT = re.compile(r"attachment:([^)\"'\n]{1,200}?)(?=[)\"']| +[\"'])")
_PICTURE_NAME = re.compile(r'(?<=src=")picture:([0-9a-f]{16})(?=")')
_RECORD = re.compile(r'Recorded \{".*\n?')  # It holds the student's ID.
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*[a-zA-Z]")
_DEFINITION = re.compile(r"\\([a-z]?def|let|[a-z]*command|Declare[A-Za-z]*)(?![A-Za-z])")


def joined(text: Any) -> str:
    """A notebook's text, which is a string or a list of lines. A damaged one may hold anything."""
    return "".join(map(str, text)) if isinstance(text, list) else str(text)


def with_attachments(text: str, attachments: dict[str, Any]) -> str:
    """Markdown that carries its pictures in itself, as Colab writes it."""
    unused = dict(attachments)  # One picture shown a thousand times must not cost a thousandfold.

    def embed(match: re.Match[str]) -> str:
        return _data_uri(unused.pop(match[1].replace("%20", " "), None)) or match[0]

    return _ATTACHMENT.sub(embed, text)


def _data_uri(bundle: Any) -> str:
    for kind in _PICTURE_TYPES:
        if isinstance(bundle, dict) and kind in bundle:
            uri = f"data:{kind};base64," + joined(bundle[kind]).replace("\n", "")
            return uri if _DATA_URI.fullmatch(uri) else ""
    return ""


class Renderer:
    """Renders each distinct text once. Its HTML names pictures, which are kept once each."""

    def __init__(self) -> None:
        self.pictures: dict[str, str] = {}
        self._html: dict[str, Markup] = {}

    def markdown(self, text: str) -> Markup:
        if text not in self._html:
            short = _cut(_DATA_URI.sub(lambda match: self._keep(match[0]), text))
            too_costly = short.count("\n") * (short.count("|") + short.count("$$")) > MAX_PARSING
            self._html[text] = (
                preformatted(short) if too_costly else _clean(_parser().render(short))
            )
        return self._html[text]

    def output(self, output: Any) -> Markup:
        """One output of a code cell, in the richest form that needs no script."""
        if not isinstance(output, dict):
            return Markup()
        if "ename" in output:
            return preformatted(f"{output['ename']}: {output.get('evalue', '')}", "error")
        data = output.get("data")
        if not isinstance(data, dict):
            return preformatted(_RECORD.sub("", joined(output.get("text", ""))))
        if uri := _data_uri(data):
            return Markup('<img src="{}" alt="A plot">').format(self._keep(uri))
        table = joined(data.get("text/html", ""))
        if "<table" in table and len(table) <= MAX_TEXT_LENGTH:
            return _clean(table)
        for kind in ("text/markdown", "text/latex"):
            if kind in data:
                return self.markdown(joined(data[kind]))
        return preformatted(joined(data.get("text/plain", "[Open the notebook for this output.]")))

    def pictures_in(self, html: str) -> dict[str, str]:
        names = _PICTURE_NAME.findall(html)
        return {name: self.pictures[name] for name in names if name in self.pictures}

    def with_pictures(self, html: Markup) -> Markup:
        """The HTML with each picture in the place where it is first named."""
        unused = self.pictures_in(html)
        return Markup(_PICTURE_NAME.sub(lambda match: unused.pop(match[1], ""), html))

    def _keep(self, uri: str) -> str:
        name = hashlib.sha256(uri.encode()).hexdigest()[:16]
        self.pictures[name] = uri
        return f"picture:{name}"


def preformatted(text: str, kind: str = "printed") -> Markup:
    text = _TERMINAL_COLOUR.sub("", _cut(text)).strip("\n")
    return Markup(f'<pre class="{kind}">{escape(text, quote=False)}</pre>' if text.strip() else "")


def _cut(text: str) -> str:
    if len(text) <= MAX_TEXT_LENGTH:
        return text
    return text[:MAX_TEXT_LENGTH] + "\n[Cut short: open the notebook for the rest.]"


def _clean(html: str) -> Markup:
    # JSON can hold half of a surrogate pair, which UTF-8 cannot.
    return Markup(_CLEANER.clean(html.encode(errors="replace").decode()))


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("html_block")
    parser.use(amsmath_plugin, renderer=lambda tex: _formula(tex, display=True))
    parser.use(
        dollarmath_plugin,
        allow_labels=False,
        double_inline=True,
        renderer=lambda tex, options: _formula(tex, display=options["display_mode"]),
    )
    parser.add_render_rule("html_inline", _tag)
    parser.add_render_rule("image", _image)
    parser.add_render_rule("link_close", _address)
    return parser


def _formula(tex: str, display: bool) -> str:
    """MathML, or the formula as it was typed if it cannot be converted."""
    if tex.count("\\") + tex.count("{") <= MAX_FORMULA_COMMANDS and not _DEFINITION.search(tex):
        # To TeX, "95%" starts a comment, which would hide the rest from the marker.
        source = re.sub(r"(?<!\\)%", r"\\%", tex).replace(r"\mbox", r"\text")
        try:
            return _CONVERTER.convert_with_local_state(source, displaystyle=display)
        except (LatexError, UnicodeError):
            pass
    return f"<code>{escape(tex)}</code>"


def _tag(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    """Show what only looks like a tag, such as the middle of "a<b and c>d"."""
    tag = tokens[index].content
    elsewhere = tag.lower().startswith("<img") and "picture:" not in tag
    return tag if _KNOWN_TAG.fullmatch(tag) and not elsewhere else escape(tag)


def _image(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    address, words = escape(str(tokens[index].attrs["src"])[:200]), escape(tokens[index].content)
    if address.startswith("picture:"):
        return f'<img src="{address}" alt="{words or "A picture"}">'
    return f"<em>[A picture that is not in the notebook: {words} {address}]</em>"


def _address(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    """A link is not followed, so an address on the web is spelled out after its words."""
    opening = next(i for i in range(index, -1, -1) if tokens[i].type == "link_open")
    address = str(tokens[opening].attrs["href"])[:200]
    spelled_out = "://" in address and tokens[opening].markup != "autolink"
    return "</a>" + (f" ({escape(address)})" if spelled_out else "")
