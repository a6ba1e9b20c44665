import pytest
from typer.core import TyperOption
from typer.main import get_command

from assessor.cli.main import app
from tests.building import write, write_run


def single_valued(group, words=()):
    for word, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from single_valued(command, (*words, word))
        elif options := [p for p in command.params if isinstance(p, TyperOption) and not (p.multiple or p.is_flag)]:
            yield (*words, word), options[-1].opts


@pytest.mark.parametrize(("words", "flags"), list(single_valued(get_command(app))), ids=" ".join)
def test_every_command_refuses_two_values_for_an_option_that_takes_one(cli, words, flags):
    printed = cli(*words, f"{flags[0]}=1", "x", flags[-1], "2")
    assert printed.code == 1
    assert f'{flags[0]} takes one value, but was given "1" and "2"' in printed.err


def test_the_same_value_twice_and_repeatable_options_are_fine(cli, tmp_path):
    files = write(tmp_path / "qrels", "1 0 a 1\n"), write_run(tmp_path / "one", {"1": ["a"]})
    printed = cli("score", *files, "-l", "1", "-l1", "-m", "MAP", "-m", "P@2", "-q", "-q", "--format", "csv")
    assert printed.out.splitlines()[-2:] == ["one,all,MAP,1.0", "one,all,P@2,0.5"]
