"""`harmspectrum trace`."""

import click


@click.command()
@click.argument("study")
@click.argument("item_id")
@click.option(
    "--all", "everything", is_flag=True, help="Print every row of each list, and longer texts."
)
def trace(study: str, item_id: str, everything: bool) -> None:
    """Follow one prompt from its seed to its ratings, or to where it stopped.

    STUDY is a name under results/, or a study's folder.

    \b
    trace starter hate-05-L01
    """
    # Imported here, so that --help and a mistyped option answer at once.
    from harmspectrum.config.root import PEOPLE
    from harmspectrum.home import RESULTS
    from harmspectrum.provenance.terminal import page
    from harmspectrum.provenance.trace import prompt

    folder = prompt.find_study(study, RESULTS)
    name = folder.resolve().name
    beside = folder.parent if folder.name == name else folder.resolve().parent
    prompts_from = beside / name.removesuffix(PEOPLE) if name.endswith(PEOPLE) else folder
    click.echo(page(prompt.trace(folder, prompts_from, item_id, everything=everything)))
