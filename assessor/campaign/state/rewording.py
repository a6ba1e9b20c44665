"""Recording a change to what assessors are shown of a topic, a document or the guidelines."""

import json
from collections.abc import Collection, Mapping, Sequence
from secrets import token_hex
from typing import Final, NamedTuple

from assessor.campaign.state.wordings import DOCUMENT, GUIDELINES, TOPIC, Subject, load_wordings
from assessor.model import Document, Topic, digest_of
from assessor.store.database import Transaction
from assessor.store.queries.rewordings import Rewording, Texts, append_rewordings, load_old_texts
from assessor.store.queries.settings import Settings
from assessor.store.queries.topic_edits import TEXT_PARTS, parts_of

FILE: Final = ""
"""Among a document's texts, a digest of its original or of where its picture is. No field has this name."""


class Edit(NamedTuple):
    old: Texts
    new: Texts


def topic_texts(topic: Topic, settings: Settings) -> Texts:
    return _filled({**topic.as_shown(settings.shown_topic_fields).fields, **parts_of(topic)}, TOPIC, settings)


def document_texts(document: Document, settings: Settings) -> Texts:
    texts = {name: document.content(name) for name in settings.shown_fields}
    picture = document.content(settings.picture_field) if settings.picture_field else ""
    texts[FILE] = (document.original.digest if document.original else "") + (picture and digest_of(picture.encode()))
    return _filled(texts, DOCUMENT, settings)


def guidelines_texts(settings: Settings) -> Texts:
    return _filled({GUIDELINES: settings.guidelines}, GUIDELINES, settings)


def shown_names(kind: str, settings: Settings) -> Sequence[str]:
    """Of the texts that assessors may see now. An old text of a field that was hidden since must stay hidden too."""
    if kind == DOCUMENT:
        return [*settings.shown_fields, *([FILE] if "text" in settings.shown_fields or settings.picture_field else [])]
    return [*TEXT_PARTS, *settings.shown_topic_fields] if kind == TOPIC else [GUIDELINES]


def visible_edits(old: Mapping[str, Texts], new: Mapping[str, Texts]) -> dict[str, Edit]:
    """By the ids in `new`. A change to a hidden field is none."""
    return {key: Edit(old[key], texts) for key, texts in new.items() if texts != old[key]}


def record_edits(
    transaction: Transaction,
    kind: str,
    edits: Mapping[str, Edit],
    meaning_changed: bool,
    assessor_id: str | None = None,
) -> None:
    histories, rows = load_wordings(transaction).histories, []
    for key, (old, new) in edits.items():
        before = histories[kind, key].current if (kind, key) in histories else wording_of(old)
        rewording = Rewording(token_hex(16), kind, key, before, wording_of(new), meaning_changed, assessor_id)
        # A corpus that is imported anew would otherwise be stored twice.
        rows.append((rewording, old if meaning_changed or kind != DOCUMENT else {}))
    append_rewordings(transaction, rows)


def last_edit(transaction: Transaction, subject: Subject) -> Rewording | None:
    """The rewording that led to the present wording. Others may have come in since, with a merge."""
    history = load_wordings(transaction).histories.get(subject)
    edits = (
        [each for each in history.rewordings if each.old_wording != each.new_wording == history.current]
        if history
        else []
    )
    return edits[-1] if edits else None


def record_again(transaction: Transaction, rewording: Rewording, meaning_changed: bool) -> None:
    """Correct what a subject's `last_edit` says of the meaning. Of two for the same step, the later holds."""
    again = rewording._replace(id=token_hex(16), meaning_changed=meaning_changed, assessor_id=None)
    append_rewordings(transaction, [(again, load_old_texts(transaction, [rewording.id])[rewording.id])])


def wording_of(texts: Texts) -> str:
    return digest_of(json.dumps(sorted(texts.items())).encode())[:10]


def only(texts: Texts, names: Collection[str]) -> Texts:
    return {name: texts[name] for name in names if texts.get(name)}


def _filled(texts: Texts, kind: str, settings: Settings) -> Texts:
    return only(texts, shown_names(kind, settings))
