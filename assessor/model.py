"""The plain values that every layer shares."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from hashlib import sha256
from itertools import pairwise
from typing import NamedTuple

from assessor.errors import AssessorError
from assessor.structure import PLAIN, Structure

Pair = tuple[str, str]
"""A topic id and a document id."""

Qrels = Mapping[str, Mapping[str, int]]
"""Grades by topic id, then by document id."""

Progress = Callable[[str, float | None], None]
"""Told what is being done and the share that is finished, if known. It may raise `Cancelled`."""

MAX_GRADE = 1000
"""Grades lie between -MAX_GRADE and MAX_GRADE."""

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_LONGEST_NAME = 60


def no_progress(step: str, share: float | None) -> None:
    """The `Progress` of a caller who does not watch."""


def counted(number: int, noun: str, plural: str = "") -> str:
    """`1 topic`, `2,495 pairs`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def examples(names: Iterable[str], most: int = 3) -> str:
    """`a, b, c and 12 more`."""
    listed = list(names)
    rest = f" and {len(listed) - most:,} more" if len(listed) > most else ""
    return ", ".join(listed[:most]) + rest


def storable(text: str) -> str:
    """Replace what cannot be stored: PostgreSQL refuses NUL, and UTF-8 has no half of a surrogate pair."""
    return text if text.isascii() and "\0" not in text else _UNSTORABLE.sub("\ufffd", text)


def timestamp() -> str:
    """The time in UTC, for people to read. Nothing is ever decided by it."""
    return datetime.now(UTC).isoformat(timespec="seconds")


def id_order(identifier: str) -> tuple[bool, int, str]:
    """A sort key for lists that people read: topic 9 comes before topic 10."""
    numeric = identifier.isascii() and identifier.isdigit()
    return not numeric, len(identifier) if numeric else 0, identifier


@dataclass(frozen=True)
class Topic:
    id: str
    title: str
    description: str = ""
    narrative: str = ""
    fields: Mapping[str, str] = field(default_factory=dict)

    def as_shown(self, names: Iterable[str]) -> "Topic":
        """With only these of its other fields, in this order. The rest may hold grades, or who gave them."""
        return replace(self, fields={name: self.fields[name] for name in names if name in self.fields})


def topic_name(topic: Topic) -> str:
    """What a person reads: `401 foreign minorities`, or only the title if the id was made up."""
    title = " ".join(topic.title[: 2 * _LONGEST_NAME].split())
    title = title if len(title) <= _LONGEST_NAME else title[: _LONGEST_NAME - 1] + "…"
    return title if is_made_up(topic.id) or title == topic.id else f"{topic.id} {title}"


def quoted_topic(topic_id: str, names: Mapping[str, str]) -> str:
    """For a sentence: `401 “foreign minorities”`, given each topic's `topic_name`."""
    if (name := names.get(topic_id, topic_id)) == topic_id:
        return topic_id
    title = name.removeprefix(f"{topic_id} ")
    return f"“{name}”" if title == name else f"{topic_id} “{title}”"


def named_topics(topic_ids: Iterable[str], names: Mapping[str, str], most: int = 10) -> str:
    """`topics 2 “drag”, 7 “lift”`."""
    distinct = sorted(set(topic_ids), key=id_order)
    return f"topic{'s' * (len(distinct) > 1)} {examples((quoted_topic(each, names) for each in distinct), most)}"


def listed_topics(text: str, find: Callable[[str], str | None]) -> list[str]:
    """The ids of one topic, or of a list: ids and titles with commas between, or ids with spaces. Unknown ones stay."""
    if found := find(text):
        return [found]
    if "," in text:
        return [topic for part in text.split(",") for topic in listed_topics(part.strip(), find)]
    words = text.split()
    return words if not words or any(find(word) == word for word in words) else [text]


def is_made_up(topic_id: str) -> bool:
    """Whether this is the id that a topic gets when its file has none."""
    return bool(re.fullmatch("q[0-9a-f]{12}", topic_id))


PDF = "pdf"
"""A kind of `Original`."""


def digest_of(data: bytes) -> str:
    return sha256(data).hexdigest()[:32]


@dataclass(frozen=True)
class Original:
    """A file that is shown in place of a document's text. Its bytes stay where they are until they are read."""

    kind: str
    """One word, such as `pdf` or `picture`."""
    digest: str
    read: Callable[[], bytes] = field(compare=False, repr=False)
    """Works on any thread, but not within a transaction on the campaign that it comes from."""

    @classmethod
    def of(cls, kind: str, data: bytes) -> "Original":
        return cls(kind, digest_of(data), lambda: data)


PICTURE = "picture"
"""The kind of an `Original` that is a JPEG file of our own making."""


@dataclass(frozen=True)
class Picture:
    """What a document's picture field names."""

    source: str
    """Equal for documents that name the same address or file."""
    original: Original | None = None
    """None until it has been fetched."""


class CorpusFolder(NamedTuple):
    """Where a corpus's pictures may lie."""

    path: str
    subfolder: str = ""
    """That of the file which the document was read from. A picture's path may start at either."""


class Passage(NamedTuple):
    """What makes a document a part of another."""

    parent: str
    number: int
    """Orders a parent's passages."""
    start: int | None = None
    """In the parent's text. This and `most_words` are None if the passage was made elsewhere."""
    most_words: int | None = None


@dataclass(frozen=True)
class Document:
    id: str
    title: str = ""
    text: str = ""
    fields: Mapping[str, str] = field(default_factory=dict)
    structure: Structure = PLAIN
    original: Original | None = None
    """Like the structure, it belongs to the text, and is shown and packed only if the text is."""
    picture: Picture | None = field(default=None, compare=False)
    """The store fills it in, from the campaign's picture field."""
    folder: CorpusFolder | None = field(default=None, compare=False, repr=False)
    """Known only on the way from a reader to the store."""
    passage: Passage | None = field(default=None, compare=False)
    neighbours: tuple["Document", ...] = field(default=(), compare=False, repr=False)
    """The passages around this one, in their order. Only a document that is loaded singly has them."""
    was_read_as: "Callable[[Document], bool] | None" = field(default=None, compare=False, repr=False)
    """From a reader of Markdown or HTML: whether a plain document was made of the same file, as by version 1.0."""

    def content(self, name: str) -> str:
        """The title, the text or another field, by name; empty if the document lacks it."""
        return self.title if name == "title" else self.text if name == "text" else self.fields.get(name, "")

    def only(self, shown: Collection[str]) -> "Document":
        """Without its other fields, which may well hold a score or a label."""
        fields = {name: text for name, text in self.fields.items() if name in shown}
        neighbours = tuple(each.only(shown) for each in self.neighbours)
        kept = replace(self, title=self.title * ("title" in shown), fields=fields, neighbours=neighbours)
        return kept if "text" in shown else replace(kept, text="", structure=PLAIN, original=None)


def picture_of(document: Document) -> Original | None:
    """The picture that it is, or else the one that it names, if that has been fetched."""
    if document.original and document.original.kind == PICTURE:
        return document.original
    return document.picture.original if document.picture else None


@dataclass(frozen=True)
class Grade:
    value: int
    label: str
    description: str = ""


@dataclass(frozen=True)
class Scale:
    """A campaign's grades, lowest first, and the lowest grade that counts as relevant."""

    grades: tuple[Grade, ...]
    level: int = 1

    def __post_init__(self) -> None:
        object.__setattr__(self, "grades", tuple(sorted(self.grades, key=lambda grade: grade.value)))
        if len(self.grades) < 2:
            raise AssessorError("A scale needs at least two grades.")
        for lower, higher in pairwise(self.values):
            if lower == higher:
                raise AssessorError(f"The scale has grade {lower} twice. Give each grade its own number.")
        for grade in self.grades:
            if not grade.label.strip():
                raise AssessorError(f"Grade {grade.value} has no label. Give it one.")
            if abs(grade.value) > MAX_GRADE:
                raise AssessorError(f"Grade {grade.value} is too large. Use {-MAX_GRADE} to {MAX_GRADE}.")
        if not 1 <= self.level <= self.values[-1]:
            raise AssessorError(
                f"The relevance level {self.level} does not fit the scale. "
                f"It must be at least 1 and at most the highest grade, {self.values[-1]}."
            )

    @property
    def values(self) -> tuple[int, ...]:
        return tuple(grade.value for grade in self.grades)

    def label(self, value: int) -> str:
        return next(grade.label for grade in self.grades if grade.value == value)

    @classmethod
    def parse(cls, text: str, level: int = 1) -> "Scale":
        """A preset's name, or grades spelled out as `0=No,1=Partly,2=Yes`."""
        if text in SCALE_PRESETS:
            return cls(SCALE_PRESETS[text], level)
        try:
            parts = [part.split("=", 1) for part in text.split(",")]
            grades = tuple(Grade(int(value), label.strip()) for value, label in parts)
        except ValueError:
            raise AssessorError(
                f'"{text}" is not a scale. Use {", ".join(SCALE_PRESETS)}, or spell it out: "0=No,1=Partly,2=Yes".'
            ) from None
        return cls(grades, level)


_NOT_RELEVANT = Grade(0, "Not relevant", "Gives nothing that the topic asks for.")
_MARGINAL = Grade(1, "Marginal", "Touches on what the topic asks for, but adds little.")
_RELEVANT = Grade(2, "Relevant", "Gives a useful part of what the topic asks for.")
_HIGHLY_RELEVANT = Grade(3, "Highly relevant", "Is mainly about the topic and answers it well.")

SCALE_PRESETS: Mapping[str, tuple[Grade, ...]] = {
    "binary": (_NOT_RELEVANT, Grade(1, "Relevant", "Gives at least some of what the topic asks for.")),
    "three-point": (
        _NOT_RELEVANT,
        Grade(1, _RELEVANT.label, _RELEVANT.description),
        Grade(2, _HIGHLY_RELEVANT.label, _HIGHLY_RELEVANT.description),
    ),
    "four-point": (_NOT_RELEVANT, _MARGINAL, _RELEVANT, _HIGHLY_RELEVANT),
    "five-point": (
        _NOT_RELEVANT,
        _MARGINAL,
        _RELEVANT,
        _HIGHLY_RELEVANT,
        Grade(4, "Perfect", "Answers the topic completely; nothing else is needed."),
    ),
}
