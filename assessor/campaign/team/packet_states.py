"""Whether each person's latest packet still holds what they need. The campaign keeps a digest of each thing in it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING
from zlib import crc32

from assessor.campaign.state.assessors import PERSON, Assessor
from assessor.campaign.state.context import Context
from assessor.campaign.state.frames import frame
from assessor.campaign.state.short_reads import not_collecting
from assessor.campaign.state.topic_state import Setup
from assessor.campaign.state.training import training_of
from assessor.campaign.team.packet_contents import Contents, Material, Share, load_material, shares_of
from assessor.campaign.team.progress import dropouts, total_tallies
from assessor.campaign.team.tallies import load_tallies
from assessor.model import Progress, counted
from assessor.store.queries import packets as stored
from assessor.store.queries.desk import ids_with_a_place
from assessor.store.queries.topic_edits import TopicEdit, load_edits
from assessor.store.queries.training import load_training_answers
from assessor.text.display import local_time

if TYPE_CHECKING:
    from pandas import DataFrame

_CALLED = {
    "topics": "topics' wording",
    "own_topics": "topics' wording",
    "documents": "text or pictures",
    "corpus": "documents to search",
    "sent_back": "answers sent back",
}
"""Any other part is called by its name."""


@dataclass(frozen=True)
class PacketState:
    assessor: str
    written: str | None
    came_back: str | None
    """When a packet of theirs last brought something new."""
    changes: tuple[str, ...]
    """In what a new packet would differ, as far as it bears on their work."""
    left: int
    has_work: bool
    has_dropped_out: bool
    judges_here: bool

    @property
    def is_needed(self) -> bool:
        """Whether they should be sent a packet now."""
        if self.has_dropped_out or not self.has_work:
            return False
        return bool(self.changes) if self.written else bool(self.came_back) or not self.judges_here

    @property
    def state(self) -> str:
        if self.has_dropped_out:
            return "dropped out"
        if self.written:
            return "out of date" if self.changes else "up to date"
        if self.came_back:
            return "not known"
        return "judges here" if self.judges_here else "none yet"

    def __str__(self) -> str:
        why = f" ({', '.join(self.changes)})" if self.changes and not self.has_dropped_out else ""
        state = {"none yet": "no packet yet", "not known": "the packet is from an earlier version"}.get(self.state)
        return f"{self.assessor}: {counted(self.left, 'pair')} left; {state or self.state}{why}"


def packet_table(states: Iterable[PacketState]) -> "DataFrame":
    return frame(
        ("assessor", "packet", "needs_one", "left", "written", "came_back", "changed"),
        ((s.assessor, s.state, s.is_needed, s.left, s.written, s.came_back, ", ".join(s.changes)) for s in states),
    )


def digests_of(contents: Contents) -> stored.Digests:
    share = contents.share
    parts = _parts(contents.material, share, contents.edits) | {"pairs": share.pairs, "left": share.left}
    return {name: sorted(_digests(items)) for name, items in parts.items()}


class PacketStates:
    """Reading the documents takes the time, so a comparison is kept for as long as both its sides stay the same."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._compared: dict[str, tuple[object, tuple[str, ...]]] = {}

    def forget(self, who: str) -> None:
        self._compared.pop(who, None)

    def load(self, progress: Progress) -> list[PacketState]:
        """Of the people who count, and who have a packet or could be given one."""
        snapshot, database = self._context.snapshots.current(), self._context.database
        setup, totals = snapshot.setup, total_tallies(snapshot, load_tallies(database, snapshot))
        with database.read() as transaction:
            times, here = stored.load_times(transaction), ids_with_a_place(transaction)
            trained = {(each.assessor_id, each.pair) for each in load_training_answers(transaction)}
        people = [each for who, each in setup.assessors.items() if who in setup.counting(PERSON)]
        shares = shares_of(snapshot, [each.id for each in people if each.id in times and times[each.id].written_at])
        gone, states = dropouts(snapshot, totals), []
        for number, person in enumerate(people):
            progress("Comparing the packets", number / len(people))
            who, tally = person.id, totals[person.id]
            written, returned = times.get(who, (None, None))
            to_train = [e for e in training_of(who, setup, snapshot.states) if (who, e.pair) not in trained]
            # Training alone is work only for a newcomer who is to have their pairs afterwards.
            has_work = bool(
                tally.left or setup.settings.allow_topics or (to_train and not tally.pairs and not tally.grades)
            )
            if who in shares:
                share = replace(shares[who], training=to_train)
                sides = snapshot.version.revision, written, share
                if who not in self._compared or self._compared[who][0] != sides:
                    self._compared[who] = sides, self._changes(setup, person, share, has_work)
            if who in times or tally.pairs or has_work:
                changes = self._compared[who][1] if who in shares else ()
                when = written and local_time(written), returned and local_time(returned)
                states.append(PacketState(person.name, *when, changes, tally.left, has_work, who in gone, who in here))
        return states

    def _changes(self, setup: Setup, person: Assessor, share: Share, has_work: bool) -> tuple[str, ...]:
        with not_collecting(), self._context.database.read() as transaction:
            held = {name: set(found) for name, found in stored.load_digests(transaction, person.id).items()}
            # A new pair brings its topic and its text, which are not changes of their own.
            kept = [pair for pair in share.left if _digest(pair) in held["pairs"]]
            material, edits = load_material(transaction, setup, person, kept), load_edits(transaction, person.id)
        changes = [f"{counted(len(share.left) - len(kept), 'new pair')}"] if len(kept) < len(share.left) else []
        if taken := held["left"] - _digests(share.pairs + share.answered):
            changes.append(f"{counted(len(taken), 'pair')} taken away")
        for name, items in _parts(material, share, edits).items() if has_work else ():
            if not _digests(items) <= held.get(name, set()):
                changes.append(_CALLED.get(name, name.replace("_", " ")))
        return tuple(dict.fromkeys(changes))


def _parts(material: Material, share: Share, edits: Iterable[TopicEdit]) -> dict[str, Iterable[object]]:
    chosen = material.settings
    parts = {each.name: _items(getattr(material, each.name)) for each in fields(material)}
    return parts | {
        "settings": [replace(chosen, name="", guidelines="", topic_fields_to_check=False)],
        "guidelines": [chosen.guidelines],
        "own_topics": [edit for edit in edits if edit.by_organizer],
        "sent_back": share.sent_back,
        "training": share.training,
    }


def _items(part: object) -> Iterable[object]:
    if isinstance(part, Mapping):
        return part.items()
    return part if isinstance(part, list | set | frozenset) else [part] if part else []


def _digests(items: Iterable[object]) -> set[int]:
    return set(map(_digest, items))


def _digest(item: object) -> int:
    return crc32(repr(item).encode())
