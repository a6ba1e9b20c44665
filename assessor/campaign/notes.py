"""An assessor's own terms and notes for each topic."""

from collections.abc import Iterable

from assessor.campaign.recording import storable
from assessor.store.database import Database
from assessor.store.desk import TopicNotes, load_notes, save_notes

__all__ = ["Notes", "TopicNotes"]


class Notes:
    def __init__(self, database: Database, assessor_id: str) -> None:
        self._database = database
        self._assessor_id = assessor_id

    def get(self, topic_id: str) -> TopicNotes:
        with self._database.read() as transaction:
            return load_notes(transaction, self._assessor_id).get(topic_id, TopicNotes())

    def save(self, topic_id: str, *, terms: Iterable[str], notes: str, since: TopicNotes | None = None) -> TopicNotes:
        """Returns what is now stored. What another window wrote `since` an earlier reading is kept as well."""
        terms, notes = [storable(" ".join(term.split())) for term in terms if term.strip()], storable(notes)
        with self._database.write() as transaction:
            stored = load_notes(transaction, self._assessor_id).get(topic_id, TopicNotes())
            if since is not None and since != stored:
                terms += [term for term in stored.terms if term not in since.terms]
                known = {*since.notes.splitlines(), *notes.splitlines()}
                theirs = [line for line in stored.notes.splitlines() if line not in known]
                notes = stored.notes if notes == since.notes else "\n".join([notes, *theirs])
            edited = TopicNotes(tuple(dict.fromkeys(terms)), notes, stored.version + 1)
            if (edited.terms, edited.notes) == (stored.terms, stored.notes):
                return stored
            save_notes(transaction, self._assessor_id, topic_id, edited)
        return edited
