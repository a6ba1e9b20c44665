"""An assessor's own terms and notes for each topic."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from secrets import token_hex

from assessor.model import storable
from assessor.store.database import Database
from assessor.store.queries.notes import Edition, all_edits, combined_notes, load_editions, save_editions


@dataclass(frozen=True)
class TopicNotes:
    terms: tuple[str, ...] = ()
    notes: str = ""
    version: int = 0
    """The number of edits so far, on all machines together."""


class Notes:
    def __init__(self, database: Database, assessor_id: str) -> None:
        self._database = database
        self._assessor_id = assessor_id
        self._editor_id = token_hex(6)
        """Edits are counted for each open desk under this id, so that copies can tell which has the newer notes."""

    def get(self, topic_id: str) -> TopicNotes:
        with self._database.read() as transaction:
            return _combined(load_editions(transaction, self._assessor_id).get(topic_id, []))

    def save(self, topic_id: str, *, terms: Iterable[str], notes: str, since: TopicNotes | None = None) -> TopicNotes:
        """Returns what is now stored. What another window wrote `since` an earlier reading is kept as well."""
        terms, notes = [storable(" ".join(term.split())) for term in terms if term.strip()], storable(notes)
        with self._database.write() as transaction:
            editions = load_editions(transaction, self._assessor_id).get(topic_id, [])
            stored = _combined(editions)
            if since is not None and since != stored:
                terms += [term for term in stored.terms if term not in since.terms]
                known = {*since.notes.splitlines(), *notes.splitlines()}
                theirs = [line for line in stored.notes.splitlines() if line not in known]
                notes = stored.notes if notes == since.notes else "\n".join([notes, *theirs])
            edits = all_edits(editions) + Counter([self._editor_id])
            edited = Edition(tuple(sorted(edits.items())), tuple(dict.fromkeys(terms)), notes)
            if (edited.terms, edited.notes) == (stored.terms, stored.notes):
                return stored
            save_editions(transaction, self._assessor_id, topic_id, [edited])
        return _combined([edited])


def _combined(editions: Sequence[Edition]) -> TopicNotes:
    """Joins editions that were written apart, keeping every term and every line of each."""
    terms = dict.fromkeys(term for edition in editions for term in edition.terms)
    return TopicNotes(tuple(terms), combined_notes(editions), all_edits(editions).total())
