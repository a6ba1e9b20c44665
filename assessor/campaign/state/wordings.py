"""Which wording of its topic, its document and the guidelines an entry was given under, and whether that still holds.

An entry names each by the digest that its last rewording gave it. Nothing stands for the first wording, so a campaign
in which nothing was ever reworded stores nothing, and entries from before there was such a record need no upgrade.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Final

from assessor.campaign.state.answers import CANNOT_JUDGE, GRADE, Answer, Entry
from assessor.model import Pair
from assessor.store.database import Transaction
from assessor.store.queries.rewordings import DOCUMENT, GUIDELINES, TOPIC, Rewording, Subject, load_rewordings

__all__ = ["DOCUMENT", "GUIDELINES", "TOPIC", "Subject"]

THE_GUIDELINES: Final = GUIDELINES, ""


def subjects_of(pair: Pair) -> tuple[Subject, Subject, Subject]:
    """All that a pair is judged by."""
    return (TOPIC, pair[0]), (DOCUMENT, pair[1]), THE_GUIDELINES


class History:
    """Of one subject that has been reworded."""

    def __init__(self, rewordings: Sequence[Rewording]) -> None:
        self.rewordings = rewordings
        self._first, self.current = rewordings[0].old_wording, rewordings[-1].new_wording
        meanings = {self._first: 0}
        for number, each in enumerate(rewordings, 1):
            old = meanings.setdefault(each.old_wording, 0)
            if not each.meaning_changed:
                meanings[each.new_wording] = old
            elif meanings.get(each.new_wording, old) == old:
                meanings[each.new_wording] = number
            # Otherwise it goes back to an earlier wording, and so to that one's meaning.
        self._meanings = meanings

    def known(self, wording: str) -> str:
        """One that was never in force here, as that of a copy which was edited apart, counts as the first."""
        return wording if wording in self._meanings else self._first

    def means_the_same(self, wording: str) -> bool:
        return self._meanings[self.known(wording)] == self._meanings[self.current]

    def number(self, wording: str) -> int:
        """The first wording is 1."""
        return list(self._meanings).index(self.known(wording)) + 1

    def since(self, wording: str) -> Sequence[Rewording]:
        """What has happened since this wording was last in force."""
        wording = self.known(wording)
        starts = [place for place, each in enumerate(self.rewordings) if each.old_wording == wording]
        return self.rewordings[starts[-1] :] if starts and wording != self.current else []


class Wordings:
    """False while nothing has been reworded."""

    def __init__(self, rewordings: Sequence[Rewording] = ()) -> None:
        self.rewordings = rewordings
        by_subject = defaultdict(list)
        for each in rewordings:
            by_subject[each.subject].append(each)
        self.histories = {subject: History(found) for subject, found in by_subject.items()}
        self.any_meaning_changed = any(each.meaning_changed for each in rewordings)
        """If not, no answer is stale."""

    def __bool__(self) -> bool:
        return bool(self.rewordings)

    def of(self, pair: Pair) -> str:
        """What an entry that is made now records."""
        names = (self.histories[each].current if each in self.histories else "" for each in subjects_of(pair))
        return "/".join(names).rstrip("/")

    def changed_since(self, pair: Pair, wording: str) -> list[str]:
        """Which of `TOPIC`, `DOCUMENT` and `GUIDELINES` have another meaning than they had in a recorded wording."""
        return [
            subject[0]
            for subject, name in named_wordings(pair, wording).items()
            if subject in self.histories and not self.histories[subject].means_the_same(name)
        ]

    def why_stale(self, answer: Answer) -> list[str]:
        """As `changed_since`. Only a grade or *cannot judge* can be stale."""
        given = [entry for entry in answer.entries if entry.answer in (GRADE, CANNOT_JUDGE)]
        if not (given and self.any_meaning_changed):
            return []
        # Of several entries, from several machines, one under the present meaning is enough.
        return min((self.changed_since(entry.pair, entry.wording) for entry in given), key=len)

    def is_stale(self, answer: Answer) -> bool:
        return self.any_meaning_changed and bool(self.why_stale(answer))

    def described(self, entry: Entry) -> str:
        """`topic 2, guidelines 3`: the numbers of the wordings that it was given under, where not the first."""
        if not entry.wording:
            return ""
        named = named_wordings(entry.pair, entry.wording).items()
        numbers = {each[0]: self.histories[each].number(name) for each, name in named if each in self.histories}
        return ", ".join(f"{kind} {number}" for kind, number in numbers.items() if number > 1)


def named_wordings(pair: Pair, wording: str) -> dict[Subject, str]:
    """From what an entry records."""
    return dict(zip(subjects_of(pair), [*wording.split("/"), "", ""], strict=False))


def load_wordings(transaction: Transaction) -> Wordings:
    return Wordings(load_rewordings(transaction))
