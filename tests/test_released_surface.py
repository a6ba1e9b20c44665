import inspect
from pathlib import Path

from typer.main import get_command

import assessor
from assessor.cli.main import app

PARTS = (
    *("topics", "documents", "pictures", "runs", "engines", "pool", "qrels", "results", "release"),
    *("team", "packets", "accounts", "training", "models", "agreement", "adjudication", "judgments"),
)


def command_lines(command, name):
    yield name
    for parameter in command.params:
        yield from (f"{name} {flag}" for flag in parameter.opts if flag.startswith("-"))
    for word, inner in getattr(command, "commands", {}).items():
        yield from command_lines(inner, f"{name} {word}")


def python_lines(value, name):
    """Each member, and each of its arguments with its place or as a keyword."""
    for member in (each for each in dir(value) if not each.startswith("_")):
        yield f"{name}.{member}"
        if callable(found := getattr(value, member)) and found is not assessor.AssessorError:
            for place, each in enumerate(inspect.signature(found).parameters.values(), 1):
                if each.kind == each.VAR_KEYWORD:
                    # No caller can tell its place, which a new keyword pushes back.
                    yield from (f"{name}.{member}({earlier}: {each.name})" for earlier in range(1, place))
                yield (
                    f"{name}.{member}({each.name}=)"
                    if each.kind == each.KEYWORD_ONLY
                    else f"{name}.{member}({place}: {each.name})"
                )


def surface(campaign):
    yield from command_lines(get_command(app), "assessor")
    owners = {"assessor": assessor, "campaign": campaign, "desk": campaign.desk("ana")}
    owners |= {f"campaign.{part}": getattr(campaign, part) for part in PARTS}
    owners |= {"plan": campaign.pool.plan(), "soundness": campaign.soundness()}
    owners |= {"desk.own_topics": owners["desk"].own_topics, "agreement.models()": campaign.agreement.models()}
    owners |= {"models.plan()": campaign.models.plan("model", function=lambda question: 1)}
    for name, value in owners.items():
        yield from python_lines(value, name)


def test_all_that_was_released_is_still_there(small):
    desk = small.desk("ana")
    desk.grade(1)
    released = (Path(__file__).parent / "fixtures" / "surface.txt").read_text(encoding="utf-8").splitlines()
    assert released
    assert sorted(set(released).difference(surface(small))) == []
