"""`assessor judge`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option, Typer

from assessor.cli.console import emit, open_campaign, progress_bar, read_text, tell
from assessor.cli.options import CampaignArgument
from assessor.errors import LoginNeeded

if TYPE_CHECKING:
    from assessor.campaign.models.job import ModelJob
    from assessor.campaign.models.models import JobOptions

commands = Typer()


@commands.command()
def judge(
    campaign: CampaignArgument,
    assessor: Annotated[str, Option(metavar="NAME", help="The name that the model has in the campaign.")],
    endpoint: Annotated[
        str | None, Option(metavar="URL", help="An OpenAI-compatible address, such as http://localhost:11434/v1.")
    ] = None,
    model: Annotated[str | None, Option(metavar="NAME", help="The name that the model has at the endpoint.")] = None,
    prompt: Annotated[
        Path | None, Option(metavar="FILE", help="A prompt of your own, with {{topic}} and {{document}} in it.")
    ] = None,
    show_prompt: Annotated[bool, Option("--show-prompt", help="Print the prompt, to edit, and send nothing.")] = False,
    trial: Annotated[
        int | None, Option("--try", metavar="N", min=1, help="Print the answers to N pairs, and keep none.")
    ] = None,
    limit: Annotated[int | None, Option(metavar="N", help="Judge at most N pairs, chosen at random.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Say what would go to which host, and send nothing.")] = False,
    retry: Annotated[bool, Option("--retry", help="Also ask again where no reply had a valid grade.")] = False,
    max_characters: Annotated[int | None, Option(metavar="N", help="Cut longer documents; 8,000 by default.")] = None,
    parallel: Annotated[int, Option(metavar="N", help="Requests at a time.")] = 4,
    timeout: Annotated[float, Option(metavar="SECONDS", help="How long to wait for one reply.")] = 120,
    ca_file: Annotated[Path | None, Option(metavar="FILE", help="A private authority's certificate.")] = None,
) -> None:
    """Let a model judge the pool. Each grade is saved as it arrives, so the same command resumes a stopped job.

    A key is taken from ASSESSOR_MODEL_KEY, or asked for if the endpoint wants one. It is never stored.

    Example: assessor judge news.assessor --assessor llama --endpoint http://localhost:11434/v1 --model llama3.2
    """
    with open_campaign(campaign) as opened:
        if show_prompt:
            known = {name.casefold(): each.prompt for name, each in opened.models.promptings().items()}
            emit([known.get(assessor.casefold()) or opened.models.default_prompt(), "\n"])
            return
        options: JobOptions = {
            "endpoint": endpoint,
            "model": model,
            "prompt": read_text(prompt, "the prompt") if prompt else None,
            "limit": trial or limit,
            "retry": retry,
            "max_characters": max_characters,
            "parallel": parallel,
            "timeout": timeout,
            "ca_file": ca_file,
        }
        job = opened.models.plan(assessor, **options)
        tell(job)
        if dry_run or not job.pairs:
            return
        try:
            _carry_out(job, trial)
        except LoginNeeded as error:
            if not sys.stdin.isatty():
                raise LoginNeeded(f"{error} Put the key in the environment variable ASSESSOR_MODEL_KEY.") from None
            from getpass import getpass

            tell(error)
            options["key"] = getpass(f"Key for {job.host}: ")
            _carry_out(opened.models.plan(assessor, **options), trial)


def _carry_out(job: "ModelJob", trial: int | None) -> None:
    from assessor.reports.tables import frame_text

    if trial:
        with progress_bar() as progress:
            answers = job.trial(trial, progress=progress)
        emit([frame_text(answers[["topic", "document", "grade", "reason"]])])
        return
    try:
        with progress_bar() as progress:
            summary = job.run(progress=progress)
    except KeyboardInterrupt:
        tell("Stopped. The grades so far are saved: judge again to go on.")
        raise
    tell(summary)
    if summary.asked.refused:
        raise Exit(1)
