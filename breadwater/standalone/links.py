"""Make a notebook's relative links work when it is the only file there is."""

import posixpath
import re

from nbformat import NotebookNode

from breadwater.book.lessons import heading_slug

# Code comes first in the pattern, so that what only looks like a link inside it is passed over.
CODE_OR_LINK = re.compile(
    r"(?P<ticks>`+).+?(?P=ticks)"
    r"|\[(?P<text>(?:[^\[\]]|\[[^\[\]]*\])+)\]"
    r"\((?P<page>[\w./-]+)\.(?P<kind>md|ipynb)(?P<anchor>#[^)\s]*)?\)",
    re.DOTALL,
)
HEADING = re.compile(r"^#{1,6} +(.+)$", re.MULTILINE)


def make_links_portable(notebook: NotebookNode, site_url: str | None) -> None:
    """Point links to other pages at the site or, with no site, replace them by their words."""

    def portable(match: re.Match[str]) -> str:
        if match["ticks"]:
            return match[0]
        if site_url:
            page = posixpath.normpath(f"chapters/{match['page']}")
            return f"[{match['text']}]({site_url}{page}.html{match['anchor'] or ''})"
        if match["kind"] == "ipynb":
            return f"{match['text']} (in `{posixpath.basename(match['page'])}.ipynb`)"
        return match["text"]

    prose = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
    linked = {slug for cell in prose for slug in re.findall(r"\]\(#([^)\s]+)\)", cell.source)}

    # Jupyter and Colab each name headings their own way, but both honour an explicit anchor.
    def anchored(heading: re.Match[str]) -> str:
        slug = heading_slug(heading[1])
        anchor = f'<a id="{slug}" name="{slug}"></a>\n\n' if slug in linked else ""
        return anchor + heading[0]

    for cell in prose:
        cell.source = HEADING.sub(anchored, CODE_OR_LINK.sub(portable, cell.source))
