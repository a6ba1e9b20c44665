"""Assessors by name."""

import unicodedata
from collections.abc import Mapping
from hashlib import blake2b

from assessor.errors import AssessorError
from assessor.model import counted
from assessor.store.database import Transaction
from assessor.store.queries import team
from assessor.store.queries.settings import Identity
from assessor.store.queries.team import ADJUDICATOR, BASE, MODEL, PERSON, Assessor

__all__ = ["ADJUDICATION", "BASE", "MODEL", "PERSON", "Assessor"]

ADJUDICATION = Assessor("adjudication", "adjudication", ADJUDICATOR)
"""Adjudications are this assessor's entries, whichever organizer makes them."""

_KIND_NAMES = {PERSON: "a person", MODEL: "a model", BASE: "base qrels"}


def assessor_id(identity: Identity, name: str) -> str:
    """Random, as the campaign's id is; yet copies that meet a name separately agree on who it is."""
    return blake2b(folded_name(name).encode(), key=identity.id.encode(), digest_size=16).hexdigest()


def folded_name(name: str) -> str:
    """The same for all the spellings that mean one assessor."""
    return unicodedata.normalize("NFC", _tidy(name).casefold())


def find_assessor(identity: Identity, assessors: Mapping[str, Assessor], name: str) -> Assessor:
    if found := assessors.get(assessor_id(identity, name)):
        return found
    names = ", ".join(each.name for each in assessors.values() if each.kind != ADJUDICATOR)
    raise AssessorError(
        f'There is no assessor named "{name}". ' + (f"There are: {names}." if names else "There are none yet.")
    )


def ensure_assessor(transaction: Transaction, identity: Identity, name: str, kind: str = PERSON) -> Assessor:
    """The assessor of this name, created on first use."""
    assessors = team.load_assessors(transaction)
    assessor = named_assessor(identity, assessors, name, kind)
    if assessor.id not in assessors:
        team.save_assessor(transaction, assessor)
    return assessor


def named_assessor(identity: Identity, assessors: Mapping[str, Assessor], name: str, kind: str) -> Assessor:
    """The one among these who has the name, or else a new one, who is not stored."""
    assessor = assessors.get(assessor_id(identity, name))
    if assessor is None:
        if not _tidy(name) or not _tidy(name).isprintable() or _tidy(name).casefold() == ADJUDICATION.name:
            raise AssessorError(f"{name!r} cannot be an assessor's name. Choose another.")
        assessor = Assessor(assessor_id(identity, name), _tidy(name), kind)
    if assessor.kind != kind:
        raise AssessorError(
            f'"{assessor.name}" stands for {_KIND_NAMES[assessor.kind]} in this campaign, '
            f"not {_KIND_NAMES[kind]}. Choose another name."
        )
    return assessor


def filling_words(filled: int, grades: int, model: Assessor) -> str:
    """What must be said wherever a model's grades fill the holes in people's."""
    return f"{filled:,} of {counted(grades, 'grade')} {'is' if filled == 1 else 'are'} model-labelled ({model.name})"


def _tidy(name: str) -> str:
    return " ".join(name.split())
