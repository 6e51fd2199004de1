"""The book's styles and scripts, and its type, which comes from installed packages."""

import io
from functools import partial
from importlib.metadata import distribution
from pathlib import Path

from breadwater.book import Book
from breadwater.site.cache import cached

FAMILIES = ("serif", "sans")
STYLES = ("Regular", "It", "Semibold")
# Latin, Greek, punctuation, superscripts, arrows and operators.
CHARACTERS = "20-17F,391-3C9,2010-2044,2070-209F,20AC,2190-2193,2202-2265"


def static_assets(book: Book) -> dict[str, bytes]:
    assets = {
        path.relative_to(book.root).as_posix(): path.read_bytes()
        for path in (book.root / "_static").rglob("[!.]*")
        if path.is_file()
    }
    for family in FAMILIES:
        folder = installed(f"font-source-{family}-pro", f"font_source_{family}_pro/files")
        assets[f"_static/fonts/{family}-LICENSE.txt"] = (folder / "LICENSE.txt").read_bytes()
        for style in STYLES:
            path = folder / f"Source{family.title()}Pro-{style}.ttf"
            causes = [path.read_bytes(), Path(__file__).read_bytes()]
            font = cached(book.cache, causes, partial(_web_font, path))
            assets[f"_static/fonts/{family}-{style.lower()}.woff"] = font
    return assets


def installed(package: str, path: str) -> Path:
    return Path(str(distribution(package).locate_file(path)))


def _web_font(path: Path) -> bytes:
    from fontTools import subset  # Slow to import, and needed only in a first build.

    # The licence reserves the font's name for the whole font: keep only the copyright and terms.
    options = subset.Options(flavor="woff", name_IDs=[0, 13, 14], hinting=False)
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=subset.parse_unicodes(CHARACTERS))
    buffer = io.BytesIO()
    with subset.load_font(path, options) as font:
        subsetter.subset(font)
        subset.save_font(font, buffer, options)
    return buffer.getvalue()
