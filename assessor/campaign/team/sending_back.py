"""Returning answers to the queues of the people who gave them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from assessor.campaign.state.answers import WITHDRAWN, Answer, Entry
from assessor.campaign.state.assessors import ADJUDICATION, PERSON
from assessor.campaign.state.context import Context
from assessor.campaign.state.recording import NewEntry, sent_back
from assessor.campaign.state.snapshots import Snapshot
from assessor.campaign.state.topic_state import Setup, TopicState
from assessor.model import counted, examples
from assessor.store.queries import log

AnswerKey = tuple[str, str, str]
"""A topic, a document and an assessor's id."""

_NOT_A_PERSON = "only people who are not set aside can judge again"
_WAITING = "already in the queue"
_NOT_THEIRS = "the pair is not pooled, or not in that person's share, so it would never come up. Decide it instead"


@dataclass(frozen=True)
class SendBackSummary:
    sent: Mapping[str, int]
    """How many answers, by assessor's name."""
    kept: Mapping[str, int]
    """How many stay as they are, by the reason."""
    dry_run: bool = False
    decisions: int = 0
    """How many stale ones were withdrawn, since they would override the new grades."""
    gone: Sequence[str] = ()
    """The names of those among `sent` whose topics have all gone to others."""

    @property
    def total(self) -> int:
        return sum(self.sent.values()) + self.decisions

    @property
    def has_warnings(self) -> bool:
        return bool(self.kept or self.gone)

    def __str__(self) -> str:
        answers = counted(sum(self.sent.values()), "answer")
        names = examples(self.sent if len(self.sent) == 1 else (f"{name} ({n:,})" for name, n in self.sent.items()), 6)
        if not self.sent:
            first = "Nothing can be sent back." if self.dry_run else "Nothing was sent back."
        elif self.dry_run:
            first = f"This sends {answers} back to {names}. An answer that is sent back no longer counts."
        else:
            first = f"Sent {answers} back to {names}. Whoever judges offline needs a new packet."
        lines = [first] if self.sent or not self.decisions else []
        if self.decisions:
            lines.append(
                f"{'It withdraws' if self.dry_run else 'Withdrew'} {counted(self.decisions, 'stale decision')}."
            )
        if self.gone:
            lines.append(
                f"No topic is assigned to {examples(self.gone)} any more. Assign again to hand those pairs on."
            )
        return "\n".join([*lines, *(f"Left out {counted(n, 'answer')}: {cause}." for cause, n in self.kept.items())])


def send_back(context: Context, answers: Iterable[AnswerKey], reason: str, *, dry_run: bool = False) -> SendBackSummary:
    """All or nothing. An answer that its assessor would never meet again stays, since its grade would just be lost."""
    context.refuse_assessors()
    keys = list(dict.fromkeys(answers))
    while True:
        snapshot = context.snapshots.current()
        entries, kept = _plan(snapshot, keys, reason)
        if dry_run or not entries:
            break
        with context.database.write() as transaction:
            now = context.snapshots.within(transaction)
            if now.version.revision == snapshot.version.revision and all(
                _still_stands(now, entry) for entry in entries
            ):
                log.append(transaction, entries)
                break
    names = Counter(snapshot.setup.assessors[entry.assessor_id].name for entry in entries)
    decisions = names.pop(ADJUDICATION.name, 0)
    return SendBackSummary(dict(sorted(names.items())), dict(+kept), dry_run, decisions, _gone(snapshot.setup, entries))


def _plan(snapshot: Snapshot, keys: Iterable[AnswerKey], reason: str) -> tuple[list[Entry], Counter[str]]:
    people, kept = snapshot.setup.counting(PERSON), Counter[str]()
    by_topic: dict[str, list[Entry]] = defaultdict(list)
    decisions = []
    for topic, document, who in keys:
        state = snapshot.state(topic)
        answer = state.answer(document, who)
        if who == ADJUDICATION.id and document in state.pooled and snapshot.setup.wordings.is_stale(answer):
            decisions.append(NewEntry(WITHDRAWN).entry(who, (topic, document), answer))
        elif who not in people:
            kept[_NOT_A_PERSON] += 1
        elif answer.is_open:
            kept[_WAITING] += 1
        else:
            by_topic[topic].append(sent_back(answer, reason))
    entries = [entry for topic, wanted in by_topic.items() for entry in _coming_up(snapshot.state(topic), wanted)]
    kept[_NOT_THEIRS] = sum(map(len, by_topic.values())) - len(entries)
    return entries + decisions, kept


def _coming_up(state: TopicState, entries: Collection[Entry]) -> Iterator[Entry]:
    """Those whose pair, or a duplicate of it, will be in the assessor's queue once all are written."""
    answers = {who: dict(state.by_assessor[who]) for who in {entry.assessor_id for entry in entries}}
    for entry in entries:
        answers[entry.assessor_id][entry.document_id] = Answer(WITHDRAWN, None, (entry,))
    after = replace(state, by_assessor=state.by_assessor | answers)
    queued = {
        who: after.with_duplicates({each: 0 for each in after.share_of(who) if after.answer(each, who).is_open})
        for who in answers
    }
    return (entry for entry in entries if entry.document_id in queued[entry.assessor_id])


def _gone(setup: Setup, entries: Iterable[Entry]) -> list[str]:
    working = {who for owner in setup.owners.values() for who in (owner.primary_id, owner.second_id)}
    asked = {entry.assessor_id for entry in entries if entry.is_sent_back and entry.topic_id in setup.owners}
    return sorted(setup.assessors[who].name for who in asked - working)


def _still_stands(snapshot: Snapshot, entry: Entry) -> bool:
    """Whether the answer that this entry replaces has not changed meanwhile."""
    answer = snapshot.states[entry.topic_id].answer(entry.document_id, entry.assessor_id)
    return {each.id for each in answer.entries} == set(entry.replaces)
