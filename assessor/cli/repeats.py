"""An option that takes one value is refused if it is given two, where Typer would take the last in silence."""

from copy import copy
from typing import Any

from typer.core import TyperGroup, TyperOption

from assessor.errors import AssessorError


class RefusingRepeats(TyperGroup):
    """The group of all commands."""

    def resolve_command(self, ctx: Any, args: list[str]) -> tuple[str | None, Any, list[str]]:
        found = super().resolve_command(ctx, args)
        _, command, arguments = found
        while isinstance(command, TyperGroup) and arguments:
            command, arguments = command.get_command(ctx, arguments[0]), arguments[1:]
        if command is not None and not isinstance(command, TyperGroup):
            _refuse_repeats(command, arguments)
        return found


def _refuse_repeats(command: Any, arguments: list[str]) -> None:
    """Parses the arguments as if every option were repeatable. Any other fault is left to the real parsing."""
    repeatable = copy(command)
    repeatable.params = [copy(each) for each in command.params if isinstance(each, TyperOption)]
    single = [option for option in repeatable.params if not (option.multiple or option.is_flag or option.count)]
    for option in single:
        option.multiple = True
    context = command.context_class(repeatable, resilient_parsing=True, ignore_unknown_options=True)
    values, _, _ = repeatable.make_parser(context).parse_args(list(arguments))
    for option in single:
        if len(given := list(dict.fromkeys(values.get(option.name) or ()))) > 1:
            raise AssessorError(
                f'{option.opts[0]} takes one value, but was given "{given[0]}" and "{given[1]}". Give it only once.'
            )
