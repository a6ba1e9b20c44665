"""The arguments and options that several commands share."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from assessor.formats.options import ReadOptions, parse_grade_map, parse_prefix

CampaignArgument = Annotated[str, Argument(metavar="CAMPAIGN", help="A campaign file, or a PostgreSQL URL.")]
Output = Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Write to this file.")]
Replace = Annotated[bool, Option("--replace", help="Replace what is there under the same name or id.")]
GradesOf = Annotated[
    str | None, Option("--assessor", metavar="NAME", help="Use only this assessor's or model's grades.")
]
FillFrom = Annotated[
    str | None, Option("--fill-from", metavar="NAME", help="Where there is no grade, take this model's.")
]

Command = Callable[..., None]

PAIR_READING = ("topic_column", "document_column", "replace_prefix")
RUN_READING = ("score_column", "rank_column", "run_column", "keep_higher", "skip_broken")
PASSAGE_READING = ("split", "parent_field", "parent_pattern", "position_field")
GRADE_READING = ("grade_column", "assessor_column", "grade_map", "highest_grade", "skip_off_scale", "round_grades")


def _text(flag: str, help_text: str, metavar: str = "NAME") -> object:
    return Annotated[str | None, Option(flag, metavar=metavar, help=help_text)]


def _switch(flag: str, help_text: str) -> object:
    return Annotated[bool, Option(flag, help=help_text)]


_READING: dict[str, tuple[object, object]] = {
    "format": (_text("--input-format", "The file's format, where its content does not tell."), None),
    "encoding": (_text("--encoding", "The file's encoding, if not UTF-8: cp1252, utf-16, ..."), None),
    "id_column": (_text("--id-column", "The column or field with the id."), None),
    "title_column": (_text("--title-column", "The column or field with the title."), None),
    "text_columns": (
        Annotated[list[str] | None, Option("--text-column", metavar="NAME", help="One with the text; repeatable.")],
        None,
    ),
    "topic_column": (_text("--topic-column", "The column with the topic's id or text."), None),
    "document_column": (_text("--document-column", "The column with the document id."), None),
    "score_column": (_text("--score-column", "The column with the score."), None),
    "rank_column": (_text("--rank-column", "The column with the position."), None),
    "grade_column": (_text("--grade-column", "The column with the grade."), None),
    "rater_columns": (
        Annotated[list[str] | None, Option("--rater-column", metavar="NAME", help="One rater's grades; repeatable.")],
        None,
    ),
    "round_grades": (_text("--round-grades", "Round ratings such as 2.5: nearest, down or up.", "HOW"), None),
    "run_column": (_text("--run-column", "The column that names each row's run."), None),
    "assessor_column": (_text("--assessor-column", "The column that says who gave each grade."), None),
    "replace_prefix": (_text("--replace-prefix", "Change how topic ids start; =NEW adds a prefix.", "OLD=NEW"), None),
    "grade_map": (_text("--map-grades", 'Renumber grades, or number labels: "1=4,Exact=2".', "OLD=NEW,..."), None),
    "number_by_position": (_switch("--number-by-position", "Number the topics 1, 2, 3 in file order."), False),
    "merge_repeats": (_switch("--merge-repeats", "Make one topic of the rows that have the same query."), False),
    "split": (
        Annotated[int | None, Option("--split", metavar="WORDS", min=2, help="Split into passages of up to so many.")],
        None,
    ),
    "parent_field": (_text("--parent-field", "The field in which a passage names its parent."), None),
    "parent_pattern": (_text("--parent-pattern", "What follows the parent's id in a passage's: #", "PATTERN"), None),
    "position_field": (_text("--position-field", "The field that numbers a parent's passages."), None),
    "keep_higher": (_switch("--keep-higher", "Where a run has a document twice, keep the higher."), False),
    "skip_broken": (_switch("--skip-broken", "Skip broken records or files, and say which."), False),
    "highest_grade": (_switch("--highest-grade", "Where a pair has several grades, take the highest."), False),
    "skip_off_scale": (_switch("--skip-off-scale", "Skip and count grades that are outside the scale."), False),
}


def reading(*names: str) -> Callable[[Command], Command]:
    """Give a command flags for these fields of `ReadOptions`, which it receives together as `options`."""
    flags = {f"read_{name}": name for name in ("format", "encoding", *names)}

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_options(**arguments: Any) -> None:
            given = {name: value for flag, name in flags.items() if (value := arguments.pop(flag))}
            command(**arguments, options=_read_options(given))

        own = [each for each in inspect.signature(command).parameters.values() if each.name != "options"]
        added = [
            inspect.Parameter(
                flag, inspect.Parameter.KEYWORD_ONLY, annotation=_READING[name][0], default=_READING[name][1]
            )
            for flag, name in flags.items()
        ]
        vars(with_options)["__signature__"] = inspect.Signature([*own, *added])
        with_options.__annotations__ = {each.name: each.annotation for each in (*own, *added)}
        return with_options

    return decorate


def _read_options(given: dict[str, Any]) -> ReadOptions:
    parsers: dict[str, Callable[[Any], Any]] = {"replace_prefix": parse_prefix, "grade_map": parse_grade_map}
    return ReadOptions.from_dict(
        {name: parsers[name](value) if name in parsers else value for name, value in given.items()}
    )
