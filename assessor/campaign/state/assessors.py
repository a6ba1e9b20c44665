"""Assessors by name."""

from collections.abc import Collection, Mapping
from hashlib import blake2b
from itertools import count

from assessor.errors import AssessorError
from assessor.model import counted, examples
from assessor.store.database import Transaction
from assessor.store.queries import team
from assessor.store.queries.settings import Identity
from assessor.store.queries.team import ADJUDICATOR, BASE, MODEL, PERSON, Assessor, folded_name

__all__ = ["ADJUDICATION", "BASE", "MODEL", "PERSON", "Assessor", "folded_name"]

ADJUDICATION = Assessor("adjudication", "adjudication", ADJUDICATOR)
"""Adjudications are this assessor's entries, whichever organizer makes them."""

_KIND_NAMES = {PERSON: "a person", MODEL: "a model", BASE: "base qrels"}


def assessor_id(identity: Identity, name: str, earlier: int = 0) -> str:
    """Random, as the campaign's id is; yet copies that meet a name separately agree on who it is.

    An assessor keeps their id under a new name, so `earlier` counts those who began under this one.
    """
    text = folded_name(name) + (f"\0{earlier}" if earlier else "")
    return blake2b(text.encode(), key=identity.id.encode(), digest_size=16).hexdigest()


def assessor_named(assessors: Mapping[str, Assessor], name: str) -> Assessor | None:
    folded = folded_name(name)
    return next(
        (each for each in assessors.values() if folded_name(each.name) == folded and each != ADJUDICATION), None
    )


def find_assessor(identity: Identity, assessors: Mapping[str, Assessor], name: str) -> Assessor:
    if found := assessor_named(assessors, name):
        return found
    if renamed := assessors.get(assessor_id(identity, name)):
        raise AssessorError(f'There is no assessor named "{name}" any more. They are now called {renamed.name}.')
    names = examples((each.name for each in assessors.values() if each.kind != ADJUDICATOR), 30)
    raise AssessorError(
        f'There is no assessor named "{name}". ' + (f"There are: {names}." if names else "There are none yet.")
    )


def ensure_assessor(transaction: Transaction, identity: Identity, name: str, kind: str = PERSON) -> Assessor:
    """The assessor of this name, created on first use."""
    assessors = team.load_assessors(transaction)
    assessor = named_assessor(identity, assessors, name, kind, team.load_joined(transaction))
    if assessor.id not in assessors:
        team.save_assessor(transaction, assessor)
    return assessor


def named_assessor(
    identity: Identity, assessors: Mapping[str, Assessor], name: str, kind: str, joined: Collection[str] = ()
) -> Assessor:
    """The one among these who has the name, or else a new one, who is not stored. Give `joined` to store them."""
    assessor = assessor_named(assessors, name)
    if assessor is None:
        name = checked_name(name)
        ids = (assessor_id(identity, name, earlier) for earlier in count())
        assessor = Assessor(next(each for each in ids if each not in assessors and each not in joined), name, kind)
    if assessor.kind != kind:
        raise AssessorError(
            f'"{assessor.name}" stands for {_KIND_NAMES[assessor.kind]} in this campaign, '
            f"not {_KIND_NAMES[kind]}. Choose another name."
        )
    return assessor


def checked_name(name: str) -> str:
    tidy = " ".join(name.split())
    if not tidy or not tidy.isprintable() or tidy.casefold() == ADJUDICATION.name:
        raise AssessorError(f"{name!r} cannot be an assessor's name. Choose another.")
    return tidy


def filling_words(filled: int, grades: int, model: Assessor) -> str:
    """What must be said wherever a model's grades fill the holes in people's."""
    return f"{filled:,} of {counted(grades, 'grade')} {'is' if filled == 1 else 'are'} model-labelled ({model.name})"
