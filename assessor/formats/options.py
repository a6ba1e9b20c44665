"""What a user can say about how a file is to be read."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from numbers import Integral
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypeGuard, get_args

from assessor.errors import AssessorError

if TYPE_CHECKING:
    from pandas import DataFrame

Source = str | PathLike[str]
"""A file, a folder, or `irds:NAME` for a data set of ir_datasets."""

Input: TypeAlias = "Source | DataFrame | Mapping[Any, Any] | Iterable[Any]"
"""A source, or what is in memory: a data frame, `{topic: {document: value}}`, or named tuples such as ir_measures'."""

Kind = Literal["topics", "documents", "runs", "qrels", "pool", "groups", "times"]

KINDS: tuple[Kind, ...] = get_args(Kind)

ROUNDINGS = ("nearest", "down", "up")


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = None
    encoding: str | None = None
    id_column: str | None = None
    title_column: str | None = None
    text_columns: tuple[str, ...] = ()
    topic_column: str | None = None
    document_column: str | None = None
    score_column: str | None = None
    rank_column: str | None = None
    grade_column: str | None = None
    replace_prefix: tuple[str, str] | None = None
    """The old and the new start of topic ids. An empty old one adds a prefix."""
    number_by_position: bool = False
    keep_higher: bool = False
    skip_broken: bool = False
    grade_map: Mapping[Any, int] = field(default_factory=dict)
    """New grades by the old ones, which are numbers or labels."""
    assessor: str | None = None
    """Whose rows to take from a table that holds several assessors' grades."""
    run_column: str | None = None
    assessor_column: str | None = None
    highest_grade: bool = False
    """Of a pair that has several grades, as in subtopic qrels."""
    skip_off_scale: bool = False
    merge_repeats: bool = False
    """Make one topic of the rows that have the same query."""
    round_grades: str | None = None
    """One of `ROUNDINGS`, for ratings such as 2.5."""
    rater_columns: tuple[str, ...] = ()
    """Each holds one assessor's grades."""
    split: int | None = None
    """Split documents into passages of up to so many words."""
    parent_field: str | None = None
    parent_pattern: str | None = None
    """What follows the parent's id in a passage's, or a regular expression whose first group is that id."""
    position_field: str | None = None
    """It holds the number by which a parent's passages are ordered."""

    def without_passages(self) -> "ReadOptions":
        """Those that concern a file, and not what is made of its documents."""
        return replace(self, split=None, parent_field=None, parent_pattern=None, position_field=None)

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> "ReadOptions":
        """Undo `dataclasses.asdict`, also after a trip through JSON."""
        known = {option.name: values[option.name] for option in fields(cls) if option.name in values}
        known["text_columns"] = tuple(known.get("text_columns") or ())
        known["rater_columns"] = tuple(known.get("rater_columns") or ())
        known["replace_prefix"] = tuple(known.get("replace_prefix") or ()) or None
        known["grade_map"] = {_old_grade(old): int(new) for old, new in (known.get("grade_map") or {}).items()}
        return cls(**known)


def about_grades(options: ReadOptions) -> ReadOptions:
    """Where one set of options serves both runs and qrels, those that can only mean the qrels."""
    names = ("grade_column", "grade_map", "assessor", "assessor_column", "highest_grade", "skip_off_scale")
    return ReadOptions(**{name: getattr(options, name) for name in (*names, "round_grades")})


def is_path(source: object) -> TypeGuard[Source]:
    return isinstance(source, str | PathLike)


def is_list(source: object) -> TypeGuard[Iterable[Any]]:
    """Whether it is a series of items, such as paths or records. A data frame has two dimensions, and is not."""
    is_whole = isinstance(source, str | bytes | bytearray | Mapping)
    return isinstance(source, Iterable) and not is_whole and getattr(source, "ndim", 1) == 1


def lists_documents(value: object) -> TypeGuard[Collection[Any]]:
    """Whether it is a topic's documents by their ids, as in `{topic: [document, ...]}`."""
    if not (is_list(value) and isinstance(value, Collection)) or hasattr(value, "keys"):
        return False  # A series of pandas has keys, and its values may be grades.
    return all(isinstance(each, str | Integral) for each in value)


def label_of(source: object, kind: Kind, name: str | None = None) -> str:
    """What messages call an input. `name` tells a run in memory from the others."""
    if is_path(source):
        return str(source)
    form = "dict" if isinstance(source, Mapping) else "data frame" if hasattr(source, "columns") else "records"
    return f'The {form} of the run "{name}"' if name else f"The {form} of the {kind}"


def parse_grade_map(text: str) -> dict[int | str, int]:
    """Read `1=4,2=3` or `Exact=2,Partial=1`."""
    try:
        pairs = [part.rsplit("=", 1) for part in text.split(",") if part.strip()]
        grades = [(_old_grade(old), int(new)) for old, new in pairs]
    except ValueError:
        remedy = 'Write OLD=NEW with commas between: "1=4,2=3" or "Exact=2,Partial=1".'
        raise AssessorError(f'"{text}" does not map grades. {remedy}') from None
    if len(dict(grades)) < len(set(grades)):
        raise AssessorError(f'"{text}" gives one grade two new ones. Map each only once.')
    return dict(grades)


def _old_grade(given: int | str) -> int | str:
    if not (text := str(given).strip()):
        raise ValueError("No grade")
    return int(text) if text.removeprefix("-").isdecimal() else text


def parse_prefix(text: str) -> tuple[str, str]:
    """Read `OLD=NEW`."""
    old, equals, new = text.partition("=")
    if not equals:
        raise AssessorError(f'"{text}" does not replace a prefix. Write OLD=NEW, or =NEW to add one.')
    return old.strip(), new.strip()
