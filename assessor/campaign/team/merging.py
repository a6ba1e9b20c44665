"""Taking in the work in other files. The log is a set of entries, so neither order nor clocks play a part."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from assessor.campaign.state.answers import CANNOT_JUDGE, CONFLICT, GRADE, NO_ANSWER, WITHDRAWN, Entry, current_answers
from assessor.campaign.state.assessors import PERSON
from assessor.campaign.state.short_reads import in_short_reads
from assessor.campaign.state.topic_state import Setup, load_setup
from assessor.campaign.team.matching import Matching
from assessor.campaign.team.names import join_ids, settle_merged
from assessor.campaign.team.rewordings import ReturnedRewordings, returned_rewordings, take_in_rewordings
from assessor.campaign.team.uncounted import uncounted
from assessor.campaign.team.written_topics import new_topics, topic_cautions, topic_changes
from assessor.errors import InputError
from assessor.model import counted, examples, id_order, named_topics, topic_name
from assessor.stopping import stoppable
from assessor.store.database import Database, Reading, Transaction
from assessor.store.packets import Returned, damaged
from assessor.store.queries import log, team
from assessor.store.queries.documents import load_fingerprints
from assessor.store.queries.models import Prompting, load_promptings, save_prompting
from assessor.store.queries.notes import Edition, latest, load_editions, save_editions
from assessor.store.queries.settings import load_version
from assessor.store.queries.team import load_assignments
from assessor.store.queries.topic_edits import TopicEdit, load_edits, take_in_edits
from assessor.store.queries.training import TrainingAnswer, add_training_answers, load_training_answers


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
    topics: Mapping[str, int] = field(default_factory=dict)
    """New topics, by their author's name."""
    topic_edits: int = 0
    training: Mapping[str, int] = field(default_factory=dict)
    """Training answers, by assessor's name."""

    @property
    def has_warnings(self) -> bool:
        return bool(self.notes or self.conflicts)

    def __str__(self) -> str:
        if not (self.entries or self.topic_notes or self.topic_edits or self.training):
            nothing = f"Nothing was new in {'that file' if self.files == 1 else 'these files'}."
            return "\n".join([nothing, *self.notes])
        lines = [f"Merged {counted(self.files, 'file')}."]
        for name in sorted({*self.new, *self.changed, *self.withdrawn, *self.topics, *self.training}, key=str.casefold):
            counts = {
                "changed": self.changed.get(name),
                "withdrawn": self.withdrawn.get(name),
                "in training": self.training.get(name),
            }
            further = "".join(f", {count:,} {what}" for what, count in counts.items() if count)
            written = f"{counted(self.topics[name], 'new topic')}, " if name in self.topics else ""
            lines.append(f"{name}: {written}{counted(self.new.get(name, 0), 'new answer')}{further}.")
        if self.topic_notes:
            lines.append(f"Terms and notes for {counted(self.topic_notes, 'topic')}.")
        if self.conflicts:
            pairs = counted(self.conflicts, "pair")
            lines.append(f"{pairs} answered differently on two machines: both answers are kept, for adjudication.")
        return "\n".join([*lines, *self.notes])


@dataclass
class News:
    """What some files hold that a campaign or a packet lacks."""

    matching: Matching
    revision: str
    """The campaign's, when the search began. Only while it stays are these the news."""
    entries: dict[str, Entry] = field(default_factory=dict)
    topic_notes: dict[tuple[str, str], list[Edition]] = field(default_factory=dict)
    topic_edits: set[TopicEdit] = field(default_factory=set)
    promptings: dict[str, Prompting] = field(default_factory=dict)
    rewordings: list[ReturnedRewordings] = field(default_factory=list)
    training_answers: set[TrainingAnswer] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)
    senders: set[str] = field(default_factory=set)
    """The ids of those whose packets held something new."""

    @property
    def size(self) -> int:
        return len(self.entries) + len(self.topic_notes) + len(self.topic_edits) + len(self.training_answers)

    def __bool__(self) -> bool:
        return self.size > 0


def stored_entries(database: Database, files: Iterable[Returned]) -> dict[str, Entry]:
    """By id, all of the topics in which these files have entries. It takes many short reads."""
    topics = sorted({entry.topic_id for returned in files for entry in returned.entries})
    return {entry.id: entry for part in in_short_reads(database, topics, log.entries_of_topics) for entry in part}


def without_stored(returned: Returned, stored: Mapping[str, Entry]) -> Returned:
    return replace(returned, entries=[entry for entry in returned.entries if stored.get(entry.id) != entry])


def find_news(reading: Reading, files: Iterable[Returned]) -> News:
    """Raises an error that names the first file that cannot be merged. Each file has a `reading` of its own."""
    with reading() as transaction:
        revision, setup = load_version(transaction).revision, load_setup(transaction)
        matching, promptings = Matching(setup, team.load_joined(transaction)), load_promptings(transaction)
        known_edits, trained = set(load_edits(transaction)), load_training_answers(transaction)
    news, here, authors, met = News(matching, revision), matching.id_here, dict(setup.authors), set[str]()

    def add(transaction: Transaction, returned: Returned) -> None:
        people, before = returned.assessors, news.size
        edits = [edit for edit in returned.topic_edits if here(edit.assessor_id) in people]
        if any(here(authors.setdefault(edit.topic_id, edit.assessor_id)) != here(edit.assessor_id) for edit in edits):
            raise damaged(returned.file)
        news.topic_edits |= set(edits) - known_edits
        news.training_answers |= {each for each in returned.training_answers if each.assessor_id in people} - trained
        entries = [entry for entry in returned.entries if entry.assessor_id in people]
        known = log.entries_by_id(transaction, [entry.id for entry in entries])
        known |= {entry.id: news.entries[entry.id] for entry in entries if entry.id in news.entries}
        if any(matching.entry_here(known.get(entry.id, entry)) != entry for entry in entries):
            raise damaged(returned.file)
        fresh = [entry for entry in entries if entry.id not in known]
        news.notes += [*_changes_meanwhile(transaction, setup, returned, fresh), *_left_behind(setup, returned)]
        news.entries |= {entry.id: entry for entry in fresh}
        for who, assessor in people.items():
            is_new = who in matching.new and who not in met
            prompting = returned.promptings.get(who)
            if is_new and prompting:
                news.promptings[who] = prompting
            elif not _asked_alike(news.promptings.get(who) or promptings.get(who), prompting):
                cause = f'"{assessor.name}" is another model there, or has another prompt.'
                raise InputError(returned.file, cause, "Export those grades, and import them under another name.")
            stored = load_editions(transaction, who)
            for topic, theirs in returned.notes[who].items():
                ours = news.topic_notes.get((who, topic)) or stored.get(topic, [])
                if (merged := latest([*ours, *theirs])) != ours:
                    news.topic_notes[who, topic] = merged
        met.update(people)
        if news.size > before:
            news.rewordings.append(returned_rewordings(setup, returned, {edit.topic_id for edit in edits}))
            news.senders.update(people if returned.identity.packet_for else ())

    for returned in stoppable(map(matching.take, files)):
        with reading() as transaction:
            add(transaction, returned)
    return news


@dataclass(frozen=True)
class Taken:
    """What a merge wrote."""

    news: News
    setup: Setup
    entries: list[Entry]
    settled: list[Entry]
    """With all the other entries of their pairs."""
    added: set[str]
    """The ids of `entries`, and of those that settled a conflict."""
    edits_before: list[TopicEdit]
    edits: set[TopicEdit]
    remarks: list[str]


def take_in(transaction: Transaction, news: News) -> Taken:
    for assessor in news.matching.new.values():
        team.save_assessor(transaction, assessor)
    for who, into in news.matching.joins.items():
        join_ids(transaction, who, into)
    for who, prompting in news.promptings.items():
        save_prompting(transaction, who, prompting)
    for (who, topic), editions in news.topic_notes.items():
        # They may have written in this file since the news were found.
        save_editions(transaction, who, topic, latest([*load_editions(transaction, who).get(topic, ()), *editions]))
    entries = list(map(news.matching.entry_here, news.entries.values()))
    known_edits, known_setup = load_edits(transaction), load_setup(transaction)
    take_in_edits(transaction, news.topic_edits)
    take_in_rewordings(transaction, known_setup, news.rewordings)
    add_training_answers(transaction, news.training_answers)
    edits = set(load_edits(transaction)).difference(known_edits)
    authors = {entry.assessor_id for entry in entries}
    log.append(transaction, entries)
    settling = settle_merged(transaction, authors | set(map(news.matching.id_here, news.matching.joins)))
    settling = [each for each in settling if each.assessor_id in authors]
    settled = [entry for each in settling for entry in log.entries_of_pair(transaction, each.pair)]
    setup, added = load_setup(transaction), {each.id for each in (*entries, *settling)}
    remarks = [*topic_changes(known_edits, edits, setup), *topic_cautions(transaction, known_setup, setup)]
    return Taken(news, setup, entries, settled, added, known_edits, edits, remarks)


def summarize(taken: Taken, stored: Mapping[str, Entry], files: int) -> MergeSummary:
    """From the `stored_entries` of before the write, so that it reads nothing."""
    news, setup, counts = taken.news, taken.setup, defaultdict[str, Counter[str]](Counter)
    pairs = {entry.pair for entry in taken.entries}
    earlier = (news.matching.entry_here(entry) for entry in stored.values() if entry.pair in pairs)
    entries = {entry.id: entry for entry in (*earlier, *taken.entries, *taken.settled)}.values()
    before = current_answers(entry for entry in entries if entry.id not in taken.added)
    after, merged = current_answers(entries), []
    for key, answer in after.items():
        was, name = before.get(key, NO_ANSWER), setup.assessors[key[2]].name
        if was[:2] != answer[:2]:
            counts["new" if was.kind == WITHDRAWN else WITHDRAWN if answer.kind == WITHDRAWN else "changed"][name] += 1
            counts[answer.kind][name] += answer.kind in (CONFLICT, CANNOT_JUDGE)
            if answer.kind != WITHDRAWN:
                merged.append(key)
    remarks = [*taken.remarks, *uncounted(setup, after, merged), *news.matching.notes, *news.notes]
    if stale := sum(setup.wordings.is_stale(after[key]) for key in merged):
        remarks.append(f"Stale, because the meaning has changed since they were given: {counted(stale, 'answer')}.")
    if unable := counts[CANNOT_JUDGE].total():
        remarks.append(f'"Cannot judge" is the answer to {counted(unable, "pair")}.')
    new, changed, withdrawn = (dict(+counts[what]) for what in ("new", "changed", WITHDRAWN))
    conflicts = counts[CONFLICT].total()
    return MergeSummary(
        files,
        new,
        changed,
        withdrawn,
        conflicts,
        len(taken.entries),
        len(news.topic_notes),
        remarks,
        new_topics(taken.edits_before, taken.edits, setup),
        len(taken.edits),
        Counter(setup.assessors[news.matching.id_here(each.assessor_id)].name for each in news.training_answers),
    )


def _asked_alike(ours: Prompting | None, theirs: Prompting | None) -> bool:
    return not ours.difference(theirs) if ours and theirs else ours is theirs


def _changes_meanwhile(
    transaction: Transaction, setup: Setup, returned: Returned, entries: Collection[Entry]
) -> list[str]:
    """Notes on what changed here while the file was out. Raises if the scale lacks a grade of the file."""
    answers = [entry for entry in entries if entry.answer != WITHDRAWN]
    if not answers:
        return []
    return [
        *_scale(setup, returned, answers),
        *_texts(transaction, setup, returned, answers),
        *_moved(transaction, setup, answers),
    ]


def _scale(setup: Setup, returned: Returned, answers: Collection[Entry]) -> Iterator[str]:
    ours, theirs = ({each.value: each.label for each in s.scale.grades} for s in (setup.settings, returned.settings))
    used = sorted({entry.grade for entry in answers if entry.grade is not None})
    if missing := [str(grade) for grade in used if grade not in ours]:
        cause = f"It has answers with grade {examples(missing)}, which this scale lacks."
        raise InputError(returned.file, cause, "The organizer can add the grade to the campaign's scale again.")
    for grade in used:
        if (label := theirs.get(grade)) != ours[grade]:
            yield f'Grade {grade} was called "{label}" in {returned.file.name}, and is "{ours[grade]}" here.'


def _texts(transaction: Transaction, setup: Setup, returned: Returned, answers: Collection[Entry]) -> Iterator[str]:
    pairs = {entry.pair for entry in answers}
    here = load_fingerprints(transaction, {document for _, document in pairs})
    # What an author changed in that file comes in with it, and is told as an edit.
    edited = {edit.topic_id for edit in set(returned.topic_edits).difference(load_edits(transaction))}
    topics = {key for key, topic in returned.topics.items() if setup.topics.get(key, topic) != topic} - edited
    documents = {key for key, fingerprint in returned.fingerprints.items() if here.get(key, fingerprint) != fingerprint}
    of_topics = [topic for topic, _ in pairs if topic in topics]
    of_documents = [document for _, document in pairs if document in documents]
    ids = sorted(set(of_documents), key=id_order)
    shown = "text or picture" if setup.settings.picture_field else "text"
    for what, concerned in (
        (f"text of {named_topics(of_topics, setup.topic_names)}", of_topics),
        (f"{shown} of document{'s' * (len(ids) > 1)} {examples(ids, 10)}", of_documents),
    ):
        if concerned:
            yield (
                f"The {what} was different in {returned.file.name}. "
                f"That concerns {counted(len(concerned), 'answer')}, which may no longer fit."
            )
    if returned.settings.guidelines != setup.settings.guidelines:
        yield f"The guidelines were different in {returned.file.name}."


def _moved(transaction: Transaction, setup: Setup, answers: Collection[Entry]) -> Iterator[str]:
    people = setup.counting(PERSON)
    graded = {(each.assessor_id, each.pair) for each in answers if each.answer == GRADE and each.assessor_id in people}
    moved = load_assignments(transaction, {topic for _, (topic, _) in graded}, only_moved=True)
    assigned = {each[:2]: each for each in moved}
    late = Counter(
        (setup.assessors[who].name, setup.assessors[roles.primary_id].name)
        for who, pair in graded
        if (roles := assigned.get(pair)) and who in roles.former_ids.split()
    )
    for (name, successor), count in sorted(late.items()):
        yield (
            f"{name} has graded {counted(count, 'pair')} that went to {successor} meanwhile. "
            f"Assign again, so that {successor} is spared those that are left."
        )


def _left_behind(setup: Setup, returned: Returned) -> Iterator[str]:
    """A copy's own topics stay in it, since another copy may have given the same ids to other topics."""
    if returned.identity.packet_for or setup.identity.packet_for:
        return
    if topics := returned.topics.keys() - setup.topics.keys() - {edit.topic_id for edit in returned.topic_edits}:
        names = {key: topic_name(returned.topics[key]) for key in topics}
        yield (
            f"Only {returned.file.name} has {named_topics(topics, names)}. A merge takes no topics, runs or rounds "
            "that an organizer added to a copy: export them there, and import them here."
        )
