"""What has been reworded since an assessor last went by it."""

from collections.abc import Sequence
from dataclasses import dataclass

from assessor.campaign.state.answers import WITHDRAWN, Entry
from assessor.campaign.state.rewording import FILE, document_texts, guidelines_texts, shown_names, topic_texts
from assessor.campaign.state.topic_state import Setup
from assessor.campaign.state.wordings import DOCUMENT, THE_GUIDELINES, TOPIC, Subject, named_wordings
from assessor.model import Document
from assessor.store.database import Database
from assessor.store.queries import log
from assessor.store.queries.rewordings import Texts, load_old_texts
from assessor.text.differences import Piece, differences


@dataclass(frozen=True)
class Change:
    subject: Subject
    meaning_changed: bool
    fields: tuple[tuple[str, tuple[Piece, ...]], ...]
    """Those that differ, by name."""

    @property
    def heading(self) -> str:
        kind = self.subject[0]
        what, verb = ("guidelines", "have") if self.subject == THE_GUIDELINES else (kind, "has")
        if self.meaning_changed:
            return f"The meaning of the {what} has changed"
        return f"The {what} {verb} been reworded"


class Changes:
    """A change to the topic or the guidelines stays on offer for as long as the desk stays in the topic."""

    def __init__(self, database: Database, assessor_id: str) -> None:
        self._database, self._assessor_id = database, assessor_id
        self._topic_id: str | None = None
        self._familiar: dict[Subject, str] = {}
        self._found: dict[tuple[Subject, str, int], Change | None] = {}

    def at(self, setup: Setup, topic_id: str, document: Document | None, history: Sequence[Entry]) -> list[Change]:
        """`history` has the assessor's entries for the document that is up."""
        wordings = setup.wordings
        if topic_id != self._topic_id:
            self._familiar = self._last_gone_by(setup, topic_id) if wordings else {}
            self._topic_id, self._found = topic_id, {}
        if not wordings:
            return []
        since = {each: self._familiar.get(each, "") for each in ((TOPIC, topic_id), THE_GUIDELINES)}
        if earlier := next((each for each in reversed(history) if each.answer != WITHDRAWN), None):
            changed = wordings.changed_since(earlier.pair, earlier.wording)
            named = named_wordings(earlier.pair, earlier.wording)
            since |= {subject: name for subject, name in named.items() if subject[0] in changed}
        changes = []
        for subject, name in since.items():
            if (key := (subject, name, len(wordings.rewordings))) not in self._found:
                self._found[key] = self._change(setup, subject, name, document)
            changes.append(self._found[key])
        return [each for each in changes if each]

    def _last_gone_by(self, setup: Setup, topic_id: str) -> dict[Subject, str]:
        """What they have never judged by is new to them in any case, so its present wording stands in."""
        pair, familiar = (topic_id, ""), {}
        with self._database.read() as transaction:
            for subject, within in (((TOPIC, topic_id), topic_id), (THE_GUIDELINES, None)):
                if subject in setup.wordings.histories:
                    last = log.last_wording(transaction, self._assessor_id, within)
                    familiar[subject] = named_wordings(pair, setup.wordings.of(pair) if last is None else last)[subject]
        return familiar

    def _change(self, setup: Setup, subject: Subject, wording: str, document: Document | None) -> Change | None:
        history = setup.wordings.histories.get(subject)
        rewordings = history.since(wording) if history else []
        if history is None or all(each.assessor_id == self._assessor_id for each in rewordings):
            return None
        with self._database.read() as transaction:
            kept = load_old_texts(transaction, [each.id for each in rewordings])
        if subject[0] == DOCUMENT:
            # Its old text is kept only where the meaning changed.
            rewordings = [each for each in rewordings if each.meaning_changed] or rewordings
        old, new = kept[rewordings[0].id], _present_texts(setup, subject, document)
        fields = tuple(
            ("file", (Piece("kept", "It was replaced."),))
            if name == FILE
            else (name, tuple(differences(old.get(name, ""), new.get(name, ""))))
            for name in shown_names(subject[0], setup.settings)
            if old.get(name, "").split() != new.get(name, "").split() and (name != FILE or name in new)
        )
        meaning_changed = not history.means_the_same(wording)
        return Change(subject, meaning_changed, fields) if fields or meaning_changed else None


def _present_texts(setup: Setup, subject: Subject, document: Document | None) -> Texts:
    if subject[0] == TOPIC:
        return topic_texts(setup.topics[subject[1]], setup.settings)
    if subject[0] == DOCUMENT and document:
        return document_texts(document, setup.settings)
    return guidelines_texts(setup.settings)
