"""Make the notebooks' plots light enough to load with their page, and fit them to it."""

import io
from functools import partial
from pathlib import Path

from bs4 import BeautifulSoup
from PIL import Image

from breadwater.site.cache import cached
from breadwater.site.outline import Page

# With fewer pixels to the inch, a figure's labels are too small to read, so it scrolls instead.
LEGIBLE_PIXELS_PER_INCH = 52
NEARLY_FULL = 248  # of 255, for red, green or blue


def finish_plots(
    article: BeautifulSoup, page: Page, files: dict[str, bytes], cache: Path
) -> dict[str, bytes]:
    """Give each plot its size and a link to itself, and return the plots' lighter files.

    None is loaded lazily, because a browser may print a page without waiting for those.
    """
    lighter = {}
    for picture in article.select(".cell_output img[src$='.png']"):
        address = str(picture["src"])
        name = page.from_root(address)
        causes = [files[name], Path(__file__).read_bytes()]
        lighter[name] = cached(cache, causes, partial(_with_palette, files[name]))
        with Image.open(io.BytesIO(files[name])) as image:
            picture.attrs.update(width=str(image.width), height=str(image.height))
            if "dpi" in image.info:
                dpi, _ = image.info["dpi"]
                picture["style"] = f"--legible: {image.width / dpi * LEGIBLE_PIXELS_PER_INCH:.0f}px"
        picture.wrap(article.new_tag("a", attrs={"href": address, "class": "plate"}))
    return lighter


def _with_palette(png: bytes) -> bytes:
    """In 256 colours a plot looks the same, and takes less than half the bytes."""
    with Image.open(io.BytesIO(png)) as image:
        paper, dpi = Image.new("RGBA", image.size, "white"), image.info.get("dpi")
        plot = Image.alpha_composite(paper, image.convert("RGBA")).convert("RGB")
    few = plot.quantize(method=Image.Quantize.MAXCOVERAGE)
    # The paper must stay exactly white, or its edge shows against the page.
    few.putpalette([255 if level >= NEARLY_FULL else level for level in few.getpalette() or []])
    buffer = io.BytesIO()
    few.save(buffer, "png", optimize=True, dpi=dpi)
    return buffer.getvalue()
