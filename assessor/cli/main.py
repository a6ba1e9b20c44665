"""The `assessor` command. Its modules import what is slow inside each command, so that every command starts fast."""

import atexit
import copy
import gc
import io
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from assessor.cli import (
    campaigns,
    imports,
    judgments,
    models,
    paper,
    pictures,
    pooling,
    scoring,
    searching,
    soundness,
    storage,
    team,
    training,
    windows,
)
from assessor.cli.console import tell
from assessor.cli.passwords import hiding_passwords
from assessor.cli.repeats import RefusingRepeats
from assessor.errors import AssessorError, Damaged

# Plain help and tracebacks: Rich would read users' brackets as markup, and print local variables such as passwords.
app = typer.Typer(cls=RefusingRepeats, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
app.add_typer(windows.commands)
app.add_typer(campaigns.commands)
app.add_typer(imports.commands, name="import")
app.add_typer(pictures.commands)
app.add_typer(searching.commands)
app.add_typer(scoring.commands)
app.add_typer(pooling.commands)
app.add_typer(team.commands)
app.add_typer(judgments.commands)
app.add_typer(training.commands)
app.add_typer(models.commands)
app.add_typer(storage.commands)
app.add_typer(paper.commands)
app.add_typer(soundness.commands)


@app.callback(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
def start(
    context: typer.Context, version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False
) -> None:
    """Build an information-retrieval test collection. With no command, open the window."""
    if version:
        from importlib import metadata

        print(f"Assessor {metadata.version('assessor')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        windows.show_window()


def main(arguments: Sequence[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected results must be the same bytes on every system.
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    if arguments is None:
        # Looking for cycles among rows that all stay, and once more on leaving, slows every command.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
    given = sys.argv[1:] if arguments is None else arguments
    with hiding_passwords(given):
        try:
            _with_only(given[0] if given else "")(arguments, prog_name="assessor")
        except AssessorError as error:
            tell(f"assessor: {error}", *(storage.way_out(error) if isinstance(error, Damaged) else ()))
            sys.exit(1)


def _with_only(command: str) -> typer.Typer:
    """Typer would build the options of all commands to run one, which slows every start."""
    for group in app.registered_groups:
        own = group.typer_instance.registered_commands if group.typer_instance else []
        names = {each.name or each.callback.__name__ for each in own if each.callback}
        if command == group.name or (command in names and not isinstance(group.name, str)):
            narrowed = copy.copy(app)
            narrowed.registered_groups = [group]
            return narrowed
    return app
