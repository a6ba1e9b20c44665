"""Changing a campaign's settings without losing anything."""

from collections.abc import Sequence
from dataclasses import replace

from assessor.errors import AssessorError
from assessor.model import examples
from assessor.store.database import Transaction
from assessor.store.queries import documents, log, topics
from assessor.store.queries.settings import Settings, load_settings, save_settings

SLOWEST_PACE = 3600


def check_settings(settings: Settings) -> None:
    from assessor.text.analysis import LANGUAGES, MATCHINGS

    if settings.language not in LANGUAGES:
        raise AssessorError(f'"{settings.language}" is not a known language. Use one of {", ".join(LANGUAGES)}.')
    if settings.matching not in MATCHINGS:
        raise AssessorError(f'Terms cannot be matched by "{settings.matching}". Use one of {", ".join(MATCHINGS)}.')
    if not settings.shown_fields:
        raise AssessorError("Assessors must be shown at least one field.")
    if settings.picture_field in ("title", "text"):
        raise AssessorError(f"The {settings.picture_field} cannot be the picture. Choose one of the other fields.")
    _check_share(settings.base_sample)
    check_rate(settings.overlap, settings.pace)


def check_rate(overlap: float, pace: float) -> None:
    _check_share(overlap)
    if not (pace == 0 or 0.1 <= pace <= SLOWEST_PACE):
        raise AssessorError(
            f"The pace is the seconds for a judgment: 0.1 to {SLOWEST_PACE:,}, or 0 for the team's own."
        )


def _check_share(share: float) -> None:
    if not 0 <= share <= 1:
        raise AssessorError("A share lies between 0 and 1: write 0.1 for 10%.")


def change_settings(transaction: Transaction, settings: Settings) -> None:
    if settings.picture_field in settings.shown_fields:
        # Then its address is not searched, sent to a model or packed.
        words = tuple(name for name in settings.shown_fields if name != settings.picture_field)
        settings = replace(settings, shown_fields=words or ("title", "text"))
    settings = replace(settings, official_measures=_measure_names(settings.official_measures))
    check_settings(settings)
    before = load_settings(transaction)
    removed = set(before.scale.values).difference(settings.scale.values)
    if removed and (used := sorted(removed & log.used_grades(transaction))):
        raise AssessorError(
            f"Grade {examples(map(str, used))} has been used, so it cannot be removed or renumbered. "
            "Its label can change, and the scale can gain grades."
        )
    fields_change = (settings.shown_fields, settings.picture_field) != (before.shown_fields, before.picture_field)
    if fields_change:
        known = ["title", "text", *documents.field_names(transaction)]
        if unknown := [name for name in (*settings.shown_fields, settings.picture_field) if name and name not in known]:
            raise AssessorError(f"No document has the field {examples(unknown)}. There are: {examples(known, 50)}.")
    if added := [name for name in settings.shown_topic_fields if name not in before.shown_topic_fields]:
        known = topics.field_names(transaction)
        if unknown := [name for name in added if name not in known]:
            others = f"Their other fields are {examples(known, 30)}." if known else "They have no other fields."
            raise AssessorError(
                f"No topic has the field {examples(unknown)}. "
                f"The title, description and narrative are always shown. {others}"
            )
    save_settings(transaction, settings)
    if fields_change:
        documents.follow_fields(transaction, settings.shown_fields)


def _measure_names(texts: Sequence[str] | None) -> tuple[str, ...]:
    """The measures that these names and lists stand for, checked. Blank text stands for none."""
    if not "".join(texts or ()).strip(" ,"):
        return ()
    from assessor.scoring.measures import parse_measures

    return tuple(each.name for each in parse_measures(texts))
