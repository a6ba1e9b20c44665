"""Taking in the work in other files. The log is a set of entries, so neither order nor clocks play a part."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from assessor.campaign.answers import CANNOT_JUDGE, CONFLICT, NO_ANSWER, WITHDRAWN, Entry, current_answers
from assessor.campaign.assessors import ADJUDICATION, Assessor, assessor_id
from assessor.campaign.drift import drift
from assessor.campaign.topic_state import Setup, load_setup
from assessor.errors import InputError
from assessor.model import counted, examples
from assessor.store import log, team
from assessor.store.database import Transaction
from assessor.store.notes import Edition, latest, load_editions, save_editions
from assessor.store.packets import Returned, damaged


@dataclass(frozen=True)
class MergeSummary:
    files: int
    new: Mapping[str, int]
    """Answers by assessor's name, as are `changed` and `withdrawn`."""
    changed: Mapping[str, int]
    withdrawn: Mapping[str, int]
    conflicts: int
    entries: int
    """Added to the log, those that were already replaced included."""
    topic_notes: int
    notes: Sequence[str] = ()

    def __str__(self) -> str:
        if not self.entries and not self.topic_notes:
            return f"Nothing was new in {'that file' if self.files == 1 else 'these files'}."
        lines = [f"Merged {counted(self.files, 'file')}."]
        for name in sorted({*self.new, *self.changed, *self.withdrawn}, key=str.casefold):
            counts = {"changed": self.changed.get(name), "withdrawn": self.withdrawn.get(name)}
            further = "".join(f", {count:,} {what}" for what, count in counts.items() if count)
            lines.append(f"{name}: {counted(self.new.get(name, 0), 'new answer')}{further}.")
        if self.topic_notes:
            lines.append(f"Terms and notes for {counted(self.topic_notes, 'topic')}.")
        if self.conflicts:
            pairs = counted(self.conflicts, "pair")
            lines.append(f"{pairs} answered differently on two machines: both answers are kept, for adjudication.")
        return "\n".join([*lines, *self.notes])


@dataclass
class News:
    """What some files hold that a campaign or a packet lacks."""

    assessors: dict[str, Assessor] = field(default_factory=dict)
    entries: dict[str, Entry] = field(default_factory=dict)
    topic_notes: dict[tuple[str, str], list[Edition]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.entries or self.topic_notes)


def find_news(transaction: Transaction, files: Iterable[Returned]) -> News:
    """Raises an error that names the first file that cannot be merged."""
    setup, news = load_setup(transaction), News()
    for returned in files:
        people = _assessors(setup, returned)
        entries = [entry for entry in returned.entries if entry.assessor_id in people]
        known = log.entries_by_id(transaction, [entry.id for entry in entries]) | news.entries
        if any(known.get(entry.id, entry) != entry for entry in entries):
            raise damaged(returned.file)
        fresh = [entry for entry in entries if entry.id not in known]
        news.notes += drift(transaction, setup, returned, fresh)
        news.entries |= {entry.id: entry for entry in fresh}
        for who, assessor in people.items():
            here = setup.assessors.get(who) or news.assessors.setdefault(who, replace(assessor, set_aside=False))
            if here.kind != assessor.kind:
                cause = f'"{assessor.name}" is a {assessor.kind} assessor there, but a {here.kind} assessor here.'
                raise InputError(returned.file, cause, "Export those grades, and import them under another name.")
            stored = load_editions(transaction, who)
            for topic, theirs in returned.notes[who].items():
                ours = news.topic_notes.get((who, topic)) or stored.get(topic, [])
                if (merged := latest([*ours, *theirs])) != ours:
                    news.topic_notes[who, topic] = merged
    return news


def take_in(transaction: Transaction, news: News, files: int) -> MergeSummary:
    for assessor in news.assessors.values():
        team.save_assessor(transaction, assessor)
    for (who, topic), editions in news.topic_notes.items():
        save_editions(transaction, who, topic, editions)
    assessors, entries = team.load_assessors(transaction), news.entries.values()
    authors = {entry.assessor_id for entry in entries}
    earlier = [entry for who in authors for entry in log.entries_of_assessor(transaction, who)]
    log.append(transaction, entries)
    before, counts = current_answers(earlier), defaultdict[str, Counter[str]](Counter)
    for key, answer in current_answers([*earlier, *entries]).items():
        was, name = before.get(key, NO_ANSWER), assessors[key[2]].name
        if was[:2] != answer[:2]:
            counts["new" if was.kind == WITHDRAWN else WITHDRAWN if answer.kind == WITHDRAWN else "changed"][name] += 1
            counts[answer.kind][name] += answer.kind in (CONFLICT, CANNOT_JUDGE)
    remarks = list(news.notes)
    if unable := counts[CANNOT_JUDGE].total():
        remarks.append(f'"Cannot judge" is the answer to {counted(unable, "pair")}.')
    if aside := sorted(assessors[who].name for who in authors if assessors[who].set_aside):
        remarks.append(f"The answers of {examples(aside)}, who is set aside, do not count until restored.")
    new, changed, withdrawn = (dict(+counts[what]) for what in ("new", "changed", WITHDRAWN))
    conflicts = counts[CONFLICT].total()
    return MergeSummary(files, new, changed, withdrawn, conflicts, len(entries), len(news.topic_notes), remarks)


def _assessors(setup: Setup, returned: Returned) -> Mapping[str, Assessor]:
    """Those whose work is to be taken: in a packet, only its owner."""
    identity, owner, theirs = setup.identity, setup.identity.packet_for, returned.identity.packet_for
    if returned.identity.id != identity.id:
        cause = f'It belongs to another campaign, "{returned.settings.name}".'
        raise InputError(returned.file, cause, "Merge it into the one that it came from.")
    people = returned.assessors
    if any(each != ADJUDICATION and assessor_id(identity, each.name) != who for who, each in people.items()):
        raise damaged(returned.file)
    if theirs is not None and people.keys() != {theirs}:
        raise damaged(returned.file)
    if owner and theirs not in (None, owner):
        cause = f"It is the packet of {people[theirs].name}, and this one is for {setup.assessors[owner].name}."
        raise InputError(returned.file, cause, "Only the organizer can merge the two, into the campaign.")
    return {who: each for who, each in people.items() if owner in (None, who)}
