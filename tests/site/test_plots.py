"""A plot on the site is lighter than its notebook's, and looks the same."""

import base64
import io

import numpy as np
from bs4 import BeautifulSoup
from PIL import Image
from tiny_book import REAL_BOOK
from visiting import LESSONS

from breadwater.book import code_cells, read_notebook
from breadwater.site.plots import finish_plots


def pixels(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), dtype=int)


def test_a_plot_keeps_its_colours_and_its_white_paper_in_fewer_bytes(tmp_path):
    cells = code_cells(read_notebook(REAL_BOOK.root / "chapters" / "field_guide.ipynb"))
    drawn = [output.get("data", {}).get("image/png") for cell in cells for output in cell.outputs]
    files = {f"{n}.png": base64.b64decode(png) for n, png in enumerate(filter(None, drawn))}
    html = "".join(f'<div class="cell_output"><img src="../{name}"></div>' for name in files)

    lighter = finish_plots(BeautifulSoup(html, "html.parser"), LESSONS[0], files, tmp_path)

    assert lighter.keys() == files.keys() != set()
    for name, png in files.items():
        before, after = pixels(png), pixels(lighter[name])
        assert np.abs(after - before).max() <= 16
        assert np.all(after[np.all(before == 255, axis=-1)] == 255)
        assert len(lighter[name]) < len(png) / 2
