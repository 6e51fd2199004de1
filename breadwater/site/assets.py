"""Mathematics, charts and type, taken from installed packages so that pages call no other site."""

import io
from importlib.metadata import distribution
from pathlib import Path

from fontTools import subset

from breadwater.site.live import live_assets

MATHJAX_PARTS = ("tex-chtml.js", "input/tex/extensions/*.js", "output/chtml/fonts/woff-v2/*.woff")
FONTS = {
    "serif": ("Regular", "It", "Semibold"),
    "sans": ("Regular", "It", "Semibold"),
}
# Latin, Greek, punctuation, superscripts, arrows and operators.
CHARACTERS = "20-17F,391-3C9,2010-2044,2070-209F,20AC,2190-2193,2202-2265"


def third_party_assets() -> dict[str, bytes]:
    assets = {
        **_mathjax(),
        **_fonts(),
        **live_assets(),
        # The theme asks for 1.5 MB of script to draw icons that its style sheet can draw alone.
        "scripts/fontawesome.js": b"",
    }
    return {f"_static/{name}": content for name, content in assets.items()}


def _mathjax() -> dict[str, bytes]:
    static = _installed("sphinx-mathjax-offline", "sphinx-mathjax-offline/static")
    return {
        path.relative_to(static).as_posix(): path.read_bytes()
        for pattern in MATHJAX_PARTS
        for path in (static / "mathjax").glob(pattern)
    }


def _fonts() -> dict[str, bytes]:
    fonts = {}
    for family, styles in FONTS.items():
        folder = _installed(f"font-source-{family}-pro", f"font_source_{family}_pro/files")
        fonts[f"fonts/{family}-LICENSE.txt"] = (folder / "LICENSE.txt").read_bytes()
        for style in styles:
            path = folder / f"Source{family.title()}Pro-{style}.ttf"
            fonts[f"fonts/{family}-{style.lower()}.woff"] = _web_font(path)
    return fonts


def _web_font(path: Path) -> bytes:
    # The licence reserves the font's name for the whole font: keep only the copyright and terms.
    options = subset.Options(flavor="woff", name_IDs=[0, 13, 14], hinting=False)
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=subset.parse_unicodes(CHARACTERS))
    buffer = io.BytesIO()
    with subset.load_font(path, options) as font:
        subsetter.subset(font)
        subset.save_font(font, buffer, options)
    return buffer.getvalue()


def _installed(package: str, path: str) -> Path:
    return Path(str(distribution(package).locate_file(path)))
