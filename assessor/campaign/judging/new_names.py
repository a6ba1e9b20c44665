"""A name that is new at the desk of an assigned campaign, and so is probably a slip."""

import unicodedata
from dataclasses import dataclass
from difflib import SequenceMatcher

from assessor.campaign.state.assessors import PERSON, assessor_id, assessor_named, folded_name
from assessor.campaign.state.context import Context
from assessor.store.queries.team import load_joined

_ALIKE = 0.6
"""Of two names, as `difflib` measures it. This is its own default for a close match."""


@dataclass(frozen=True)
class NewName:
    name: str
    likely: str | None
    """The name that was probably meant."""

    def __str__(self) -> str:
        meant = f" Did you mean {self.likely}?" if self.likely else ""
        return (
            f"Nobody in this campaign is called {self.name}.{meant}\n\n"
            "The topics are assigned by name, so a new assessor begins with none."
        )


def doubt_name(context: Context, name: str) -> NewName | None:
    if context.identity.packet_for or context.account_for:
        return None
    setup = context.setup()
    if not setup.owners or assessor_named(setup.assessors, name):
        return None
    first_bearer = assessor_id(setup.identity, name)
    with context.database.read() as transaction:
        first_bearer = load_joined(transaction).get(first_bearer, first_bearer)
    people = {who: each.name for who, each in setup.assessors.items() if who in setup.counting(PERSON)}
    closest = max(people.values(), key=lambda each: _likeness(name, each), default=None)
    similar = closest if closest and _likeness(name, closest)[0] >= _ALIKE else None
    return NewName(" ".join(name.split()), people.get(first_bearer) or similar)


def _likeness(typed: str, name: str) -> tuple[float, float]:
    """The best among the whole names and their words, so that "Ana" finds "Ana Lima"; then that of the whole names."""
    ours, theirs = _plain(typed), _plain(name)
    compared = [(ours, theirs), *((ours, word) for word in theirs.split()), *((word, theirs) for word in ours.split())]
    ratios = [SequenceMatcher(None, *each).ratio() for each in compared]
    return max(ratios), ratios[0]


def _plain(name: str) -> str:
    """Without accents or commas, and with its words in order."""
    letters = (each for each in unicodedata.normalize("NFD", folded_name(name)) if not unicodedata.combining(each))
    return " ".join(sorted("".join(letters).replace(",", " ").split()))
