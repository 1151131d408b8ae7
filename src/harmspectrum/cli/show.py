"""`harmspectrum show`."""

from pathlib import Path

import click

from harmspectrum.cli.options import FILE, LIST
from harmspectrum.errors import counted


@click.command()
@click.argument("file", type=FILE)
@click.option(
    "--rows", type=click.IntRange(0), default=5, metavar="N", help="Rows to print.  [default: 5]"
)
@click.option("--columns", metavar="A,B", help="Print the rows of these columns only.", **LIST)
@click.option(
    "--csv",
    "out",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="OUT",
    help="Also write the whole table as CSV that is safe to open in a spreadsheet.",
)
def show(file: Path, rows: int, columns: list[str], out: Path | None) -> None:
    """Print a Parquet table's columns, first rows and provenance.

    \b
    show results/starter/ratings.parquet --csv ratings_copy.csv
    """
    # Imported here, so that --help and a mistyped option answer at once.
    from harmspectrum.provenance.spreadsheet import export
    from harmspectrum.provenance.table import describe_table
    from harmspectrum.provenance.terminal import page

    lines = describe_table(file, rows, columns)
    if out:
        written, altered = export(file, out)
        lines += ["", f"Wrote {out}: {counted(written, 'row')}."]
        if altered:
            lines += [f"An apostrophe keeps {counted(altered, 'cell')} from running as a formula."]
    click.echo(page(lines))
