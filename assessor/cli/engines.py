"""What `assessor run` does with `--engine` and `--again`."""

import sys
from collections.abc import Callable, Mapping
from dataclasses import replace as replaced
from getpass import getpass
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from typer import Option

from assessor.cli.console import emit, open_campaign, progress_bar, tell
from assessor.errors import AssessorError, InputError, LoginNeeded, sentences
from assessor.model import Progress

if TYPE_CHECKING:
    from assessor.campaign.collection.engines import Trial

Result = TypeVar("Result")


def _text(flag: str, metavar: str, help_text: str) -> Any:
    return Option(flag, metavar=metavar, help=help_text)


Address = Annotated[str | None, _text("--engine", "URL", "A whole search address: http://localhost:9200/shop/_search.")]
TemplateFile = Annotated[Path | None, _text("--template", "FILE", "The request, with {{query}} for a topic's title.")]
Again = Annotated[str | None, _text("--again", "RUN", "Ask the engine as for this run, under a name with the date.")]
Try = Annotated[str | None, _text("--try", "TOPIC", "Only show the engine's hits for a topic's id, or for any words.")]
HitsPath = Annotated[str | None, _text("--hits-path", "PATH", "Where a JSON service has its hits: data.results.")]
IdPath = Annotated[str | None, _text("--id-path", "PATH", "Where a hit has its id: product.sku.")]
TitleColumn = Annotated[str | None, _text("--title-column", "NAME", "The hits' field with the title.")]
TextColumns = Annotated[list[str] | None, _text("--text-column", "NAME", "One with the text; repeatable.")]
User = Annotated[str | None, _text("--user", "NAME", "For the engine; the password is ASSESSOR_ENGINE_PASSWORD.")]
KeyAs = Annotated[str | None, _text("--key-as", "NAME", "Send ASSESSOR_ENGINE_KEY as ApiKey, Bearer or this header.")]
CaFile = Annotated[str | None, _text("--ca-file", "FILE", "The certificate of the engine's private authority.")]
Timeout = Annotated[float | None, _text("--timeout", "SECONDS", "How long the engine may take for one search; 30.")]
Parallel = Annotated[int | None, _text("--parallel", "N", "How many searches at a time; 4.")]


def run_from_engine(
    campaign: str, again: str | None, tried: str | None, name: str | None, replace: bool, given: Mapping[str, Any]
) -> None:
    """`given` has fields of `Engine`, with a file's path for the template."""
    from assessor.services.engine import Engine

    settings = {**given, "template": _read(given["template"])} if "template" in given else given
    if again is None and name is None and tried is None:
        raise AssessorError("Give the run a name, with --name.")
    with open_campaign(campaign) as opened:
        engines = opened.engines
        engine = Engine(**settings) if again is None else replaced(engines.of(again), **settings)
        if tried is not None:
            _show(
                logging_in(lambda login, progress: engines.try_out(replaced(engine, **login), tried, progress=progress))
            )
            return
        named = name if name is not None else engines.next_name(again or "")
        summary = logging_in(
            lambda login, progress: engines.run(replaced(engine, **login), named, replace=replace, progress=progress)
        )
    tell(summary, *summary.notes)


def logging_in(task: Callable[[Mapping[str, Any], Progress], Result]) -> Result:
    """If the engine wants a login, ask for one on the terminal, and give the task its `user` and `secret`."""
    try:
        with progress_bar() as progress:
            return task({}, progress)
    except LoginNeeded as needed:
        if not sys.stdin.isatty():
            remedy = "Set ASSESSOR_ENGINE_USER and ASSESSOR_ENGINE_PASSWORD, or ASSESSOR_ENGINE_KEY."
            raise AssessorError(sentences(needed.message, remedy)) from None
        tell(needed)
        user = needed.user
    if not user:
        print("User (none for a key): ", end="", file=sys.stderr, flush=True)
        user = sys.stdin.readline().strip()
    secret = getpass(f"Password of {user}: " if user else "Key: ")
    with progress_bar() as progress:
        return task({"user": user, "secret": secret}, progress)


def _read(template: Path) -> str:
    try:
        return template.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(template, f"{error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(template, "It is not UTF-8.", "Save it as that.") from None


def _show(trial: "Trial") -> None:
    from assessor.reports.tables import table_text

    tell(trial.request)
    rows = [
        (rank, document, None if score != score else score, *(shorten(each, 50, placeholder="…") for each in texts))
        for rank, document, score, *texts in trial.hits.itertuples(index=False)
    ]
    emit([table_text(list(trial.hits.columns), rows, "table")] if rows else [])
    tell(trial, *trial.notes)
