import re
from pathlib import Path

import pytest
from typer.main import get_command

from assessor.cli.main import app

DOCS = Path(__file__).parents[2] / "docs"


def commands(group, name="assessor"):
    for word, command in group.commands.items():
        yield from commands(command, f"{name} {word}") if hasattr(command, "commands") else [f"{name} {word}"]


@pytest.mark.parametrize("command", list(commands(get_command(app))))
def test_every_command_has_an_example_and_is_in_the_manual(cli, command):
    assert command in " ".join(cli(*command.split()[1:], "--help").out.partition("Example")[2].split())
    assert re.search(f"`{command}[ `]", (DOCS / "commands.md").read_text(encoding="utf-8"))
