"""From the log to what each assessor says now.

An *entry* is one row of the log. An assessor's *answer* for a pair, their judgment, is the entries that nothing
replaces: usually one.
"""

from collections.abc import Collection, Iterable
from typing import Final, NamedTuple

from assessor.store.queries.log import CANNOT_JUDGE, GRADE, LATER, WITHDRAWN, Entry

__all__ = ["CANNOT_JUDGE", "CONFLICT", "GRADE", "LATER", "NO_ANSWER", "WITHDRAWN", "Answer", "Entry"]

CONFLICT: Final = "conflict"


class Answer(NamedTuple):
    kind: str
    grade: int | None
    entries: tuple[Entry, ...]

    @property
    def is_open(self) -> bool:
        """Whether the pair belongs in the assessor's queue."""
        return self.kind in (WITHDRAWN, LATER)

    @property
    def note(self) -> str:
        return _joined(entry.note for entry in self.entries)

    @property
    def evidence(self) -> str:
        return _joined(entry.evidence for entry in self.entries)


NO_ANSWER = Answer(WITHDRAWN, None, ())


def current_answer(entries: Collection[Entry]) -> Answer:
    """From one assessor's entries for one pair. Their order does not matter."""
    if len(entries) > 1:
        replaced = {replaced_id for entry in entries for replaced_id in entry.replaces}
        entries = sorted(entry for entry in entries if entry.id not in replaced)
        if len({(entry.answer, entry.grade) for entry in entries}) > 1:
            return Answer(CONFLICT, None, tuple(entries))
    current = tuple(entries)
    return Answer(current[0].answer, current[0].grade, current) if current else NO_ANSWER


def current_answers(entries: Iterable[Entry]) -> dict[tuple[str, str, str], Answer]:
    """By topic, document and assessor id, in the order of each one's last entry."""
    histories: dict[tuple[str, str, str], list[Entry]] = {}
    for entry in entries:
        key = entry.topic_id, entry.document_id, entry.assessor_id
        histories[key] = history = histories.pop(key, [])
        history.append(entry)
    return {key: current_answer(history) for key, history in histories.items()}


def _joined(texts: Iterable[str]) -> str:
    return "\n".join(dict.fromkeys(text for text in texts if text))
