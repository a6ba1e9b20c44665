"""The campaign's own row, and its scale."""

from dataclasses import asdict, dataclass, fields
from typing import Any, NamedTuple
from uuid import uuid4

from sqlalchemy import delete, func, insert, select, update

from assessor.model import Grade, Scale
from assessor.store import tables
from assessor.store.database import Transaction


@dataclass(frozen=True)
class Identity:
    """What never changes. Copies keep the id and the seed; packets the id, and the seed's part for the order."""

    id: str
    seed: int
    packet_for: str | None = None
    """The id of the assessor whose packet this is."""


@dataclass(frozen=True)
class Settings:
    name: str
    scale: Scale
    guidelines: str = ""
    language: str = "en"
    matching: str = "stems"
    shown_fields: tuple[str, ...] = ("title", "text")
    judge_duplicates_once: bool = True
    overlap: float = 0.0
    """The share of assigned pairs that also go to a second assessor."""
    base_sample: float = 0.0
    """The share of pooled pairs with a base grade that are judged again, to measure agreement."""
    shown_topic_fields: tuple[str, ...] = ()
    """Those beyond the title, description and narrative, which are always shown."""
    topic_fields_to_check: bool = False
    """Whether an upgrade chose `shown_topic_fields`, and the organizer has not confirmed them."""
    allow_search: bool = False
    """Whether assessors may search the documents, and grade what they find. Packets then carry the corpus."""
    allow_topics: bool = False
    """Whether assessors may write topics."""
    picture_field: str = ""
    """The field that holds the address or the path of a document's picture. It is none of `shown_fields`."""
    official_measures: tuple[str, ...] = ()
    """Where scores start from, if there are any. The first ranks the runs."""
    pace: float = 0.0
    """The seconds that plans allow for a judgment. With 0, they go by the team's own pace."""

    @property
    def main_measure(self) -> str:
        """Where one measure is needed and none was chosen."""
        return self.official_measures[0] if self.official_measures else "MAP"


class Version(NamedTuple):
    """Equal versions mean equal campaigns, assessors' own notes and places aside."""

    revision: str
    last_entry: int


_PLAIN_SETTINGS = [field.name for field in fields(Settings) if field.name != "scale"]
_VERSION = select(
    tables.campaign.c.revision, select(func.coalesce(func.max(tables.judgment.c.sequence), 0)).scalar_subquery()
)


def initialize(transaction: Transaction, identity: Identity, settings: Settings) -> None:
    transaction.execute(insert(tables.campaign).values(revision=uuid4().hex, **asdict(identity), **_row(settings)))
    transaction.execute(insert(tables.grade), [asdict(grade) for grade in settings.scale.grades])


def load_identity(transaction: Transaction) -> Identity:
    return Identity(*transaction.execute(select(*tables.campaign.c["id", "seed", "packet_for"])).one())


def load_version(transaction: Transaction) -> Version:
    return Version(*transaction.execute(_VERSION).one())


def load_settings(transaction: Transaction) -> Settings:
    row = transaction.execute(select(tables.campaign)).mappings().one()
    grades = tuple(Grade(*grade) for grade in transaction.execute(select(tables.grade)))
    plain: dict[str, Any] = {name: row[name] for name in _PLAIN_SETTINGS}
    plain |= {name: tuple(row[name]) for name in ("shown_fields", "shown_topic_fields")}
    plain["official_measures"] = tuple(row["official_measures"] or ())
    return Settings(scale=Scale(grades, row["level"]), **plain)


def save_settings(transaction: Transaction, settings: Settings) -> None:
    transaction.execute(update(tables.campaign).values(_row(settings)))
    value = tables.grade.c.value
    transaction.execute(delete(tables.grade).where(value.not_in(settings.scale.values)))
    for grade in settings.scale.grades:
        # Setting the value too, even to itself, would make SQLite search the whole log for it.
        words = {"label": grade.label, "description": grade.description}
        if not transaction.execute(update(tables.grade).where(value == grade.value).values(words)).rowcount:
            transaction.execute(insert(tables.grade).values(asdict(grade)))


def _row(settings: Settings) -> dict[str, object]:
    return {name: getattr(settings, name) for name in _PLAIN_SETTINGS} | {"level": settings.scale.level}
