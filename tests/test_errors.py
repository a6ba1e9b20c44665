import ast
import re
from pathlib import Path

import assessor
from assessor.errors import InputError, Message, Option


def test_an_error_keeps_its_options_as_data_and_reads_as_on_the_command_line():
    error = InputError("a.csv", "It is odd.", "Use " + Message(Option("format", "csv"), "."), line=3)
    further = error.with_remedy(Message("Or ", Option("skip_broken"), "."))
    assert str(further) == "a.csv, line 3: It is odd. Use --input-format csv. Or --skip-broken."
    assert further.message.options == [Option("format", "csv"), Option("skip_broken")]
    assert further.__notes__[0] == "In Python, --input-format is format=."


def test_a_flag_in_the_users_own_text_is_not_reworded():
    error = InputError("my --encoding notes.txt", "It is odd.", Message("Give ", Option("encoding"), "."))
    assert (
        error.message.worded(lambda option: option.name.upper()) == "my --encoding notes.txt: It is odd. Give ENCODING."
    )


def test_only_the_front_ends_spell_out_flags():
    package = Path(assessor.__file__).parent
    spelt = [
        f"{file.relative_to(package)}:{node.lineno}"
        for file in package.rglob("*.py")
        if file.relative_to(package).parts[0] not in ("cli", "gui")
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        # A whole command, in backticks, means the same in every front end.
        if isinstance(node, ast.Constant) and re.search(r"(^| )--[a-z]", re.sub("`.*?`", "", str(node.value)))
    ]
    assert spelt == []
