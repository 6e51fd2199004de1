"""The `breadwater` command. Each subcommand imports what it needs, so that help is instant."""

from pathlib import Path

import click

from breadwater.course.commands import assign, check, grade

out_argument = click.argument("out", type=click.Path(file_okay=False, path_type=Path))
repository_option = click.option(
    "--repository",
    metavar="OWNER/NAME",
    help="The GitHub repository that publishes the site, for links to it and to Colab, or 'none'. "
    "By default it comes from GitHub's environment, or else from the git remote.",
)
solutions_option = click.option(
    "--solutions/--no-solutions",
    default=True,
    show_default=True,
    help="Include the worked solutions to the exercises.",
)


@click.group(
    commands=[assign, check, grade], context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="bread-and-water")
def main() -> None:
    """Publish and teach Bread and Water, a short course on Bayesian inference.

    Inside a checkout the commands use that checkout, with your edits. Anywhere else they use the
    installed book. They never overwrite or delete a file that they did not make.
    """


@main.command()
@out_argument
@repository_option
@solutions_option
@click.option("--pdf", is_flag=True, help="Also write the book as one PDF. Needs Chromium.")
def build(out: Path, repository: str | None, solutions: bool, pdf: bool) -> None:
    """Run the notebooks and write the site to OUT.

    The first build takes a few minutes. Later ones run a notebook again only if its code,
    `helpers` or an installed package has changed.
    """
    from breadwater.book import find_book
    from breadwater.repository import find_repository
    from breadwater.site.build import build_site
    from breadwater.site.pdf import PDF_NAME

    book = find_book()
    click.echo(f"Building the book in {book.root}", err=True)
    build_site(book, out, find_repository(book, repository), solutions=solutions, pdf=pdf)
    if pdf:
        click.echo(f"The PDF is {out / PDF_NAME}")
    click.echo(f"The site is ready. Open it in a browser:\n  {out.resolve().as_uri()}/index.html")


@main.command()
@out_argument
@repository_option
@solutions_option
def notebooks(out: Path, repository: str | None, solutions: bool) -> None:
    """Write stand-alone notebooks to OUT, for Colab or any Jupyter.

    Each is one file that carries `helpers` and the data, and installs and downloads nothing.
    """
    from breadwater.book import find_book
    from breadwater.downloads import all_downloads
    from breadwater.folder import check_folder, write_folder
    from breadwater.repository import find_repository

    book = find_book()
    check_folder(out, dict.fromkeys(path.name for path in book.notebooks), "notebooks")
    downloads = all_downloads(book, find_repository(book, repository), solutions)
    write_folder(out, downloads, "notebooks")
    for name in downloads:
        click.echo(f"Wrote {out / name}")
    click.echo("To open one in Colab, choose File > Upload notebook.")
