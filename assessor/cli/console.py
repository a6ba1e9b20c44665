"""Results on standard output or in a file; notes and progress on standard error."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from assessor.errors import InputError, StorageError
from assessor.model import Progress, no_progress

if TYPE_CHECKING:
    from assessor.campaign.campaign import Campaign

Result = TypeVar("Result")


def open_campaign(location: str) -> "Campaign":
    import logging

    from assessor.campaign.campaign import Campaign

    # What a campaign logs, such as judgments that it took back, goes to standard error as it is.
    if logging.lastResort:
        logging.getLogger("assessor").addHandler(logging.lastResort)
    return Campaign.open(location)


def tell(*notes: object) -> None:
    for note in notes:
        print(note, file=sys.stderr)


def emit(lines: Iterable[str], output: Path | None = None) -> None:
    """Write results, whose lines carry their own ends."""
    if output is None:
        try:
            sys.stdout.writelines(lines)
            sys.stdout.flush()
        except BrokenPipeError:
            raise  # As after `| head`. Typer then leaves quietly.
        except OSError as error:
            with suppress(OSError):
                sys.stdout.close()  # Or Python would try again on leaving.
            raise StorageError(f"The output could not be written: {error.strerror}.") from error
    else:
        from assessor.formats.io.output import write_text

        write_text(output, lines)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on a terminal, and nothing elsewhere."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    from rich.console import Console
    from rich.progress import BarColumn, TaskProgressColumn, TextColumn
    from rich.progress import Progress as Bar

    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn())
    with Bar(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=1)
        yield lambda step, share: bar.update(task, description=step, completed=share or 0)


def with_progress_bar(act: Callable[..., Result]) -> Callable[..., Result]:
    """Each call has a bar of its own, so that a question can be asked between two."""

    def call(**arguments: object) -> Result:
        with progress_bar() as progress:
            return act(**arguments, progress=progress)

    return call


def read_text(file: Path, holding: str) -> str:
    try:
        return file.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(file, f"It cannot be read: {error.strerror}.", f"Name a file that holds {holding}.") from None
    except UnicodeError:
        raise InputError(file, "It is not UTF-8 text.", "Save it as UTF-8.") from None


def table_format(asked: str | None, output: Path | None) -> str:
    from assessor.reports.tables import format_of

    return asked or (format_of(output, "table") if output else "table")
