"""Adding a round to the pool, and withdrawing one. Each is worked out before the write, which holds up grades."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from assessor.campaign.pool.cost import Rate, RoundSummary, load_rate, still_to_judge, with_pooled
from assessor.campaign.pool.search_rounds import found_in, store_open_round, with_open_round
from assessor.campaign.state.context import Context
from assessor.campaign.state.short_reads import in_short_reads, not_collecting
from assessor.campaign.state.snapshots import Snapshot
from assessor.campaign.state.topic_state import TopicState
from assessor.campaign.team.assignments import given_to_owner
from assessor.errors import AssessorError
from assessor.model import Pair
from assessor.stopping import stoppable
from assessor.store import tables
from assessor.store.database import Transaction
from assessor.store.queries import pool as stored
from assessor.store.queries.documents import count_documents, load_fingerprints
from assessor.store.queries.pictures import lacking_ids
from assessor.store.queries.pool import SEARCH, Round
from assessor.store.queries.settings import load_version
from assessor.store.queries.team import save_owners
from assessor.store.revisions import advance_revision
from assessor.store.staging import Staged, staged_write


@dataclass(frozen=True)
class _Addition:
    """To one topic, as it was in `state`."""

    state: TopicState
    documents: Sequence[str] = ()
    to_judge: frozenset[str] = frozenset()
    answered: frozenset[str] = frozenset()
    without_text: int = 0
    without_picture: set[str] = field(default_factory=set)


class _Writing:
    """Some topics' part of the write."""

    def __init__(self, additions: Mapping[str, _Addition], of_round: Round) -> None:
        pairs, assignments, self._owners = {}, {}, []
        for topic, each in stoppable(additions.items()):
            pairs[topic] = [stored.row_of((topic, key), of_round, key in each.answered) for key in each.documents]
            for_people = [*(() if of_round.models_only else each.documents), *found_in(each.state)]
            owner, assignments[topic] = given_to_owner(each.state, for_people)
            if owner and topic not in each.state.setup.owners:
                self._owners.append(owner)
        self.staged = Staged(stored.table_of(of_round), pairs), Staged(tables.assignment, assignments)

    def save(self, transaction: Transaction, leave_out: set[str]) -> None:
        save_owners(transaction, [each for each in self._owners if each.topic_id not in leave_out])
        for each in self.staged:
            each.apply(transaction, leave_out=leave_out)


def add_round(
    context: Context, new_round: Round, pairs: Iterable[Pair], dry_run: bool, chances: Mapping[Pair, float]
) -> RoundSummary:
    """Only the pairs that are new make up the round. Topics that change meanwhile are worked out again in the write."""
    if not dry_run:
        context.refuse_assessors()
    wanted, covered = defaultdict[str, set[str]](set), set(new_round.topics)
    for topic, document in pairs:
        if topic in covered:
            wanted[topic].add(document)
    work_out, before = partial(_additions, wanted=wanted, of_round=new_round), context.snapshots.current()
    parts = in_short_reads(context.database, list(before.states.values()), work_out)
    additions = {topic: each for part in parts for topic, each in part.items()}
    with context.database.read() as transaction:
        rounds = stored.load_rounds(transaction, with_models_only=True)
    rate = load_rate(context.database, before.setup)
    if dry_run or not any(each.documents for each in additions.values()):
        return _summary(new_round, additions, rate)
    planned = replace(new_round, number=_next_number(rounds, before))
    writing = _Writing(additions, planned)
    context.snapshots.current()
    with not_collecting(), staged_write(context.database, *writing.staged) as transaction:
        now, rounds = context.snapshots.within(transaction), stored.load_rounds(transaction, with_models_only=True)
        added = replace(new_round, number=_next_number(rounds, now))
        changed = now.topics_unlike(before) if added == planned else {*before.states, *now.states}
        redone = work_out(transaction, [state for topic, state in now.states.items() if topic in changed])
        additions = {topic: redone.get(topic) or additions[topic] for topic in now.states}
        if not any(each.documents for each in additions.values()):
            return _summary(new_round, additions, rate)
        stored.insert_round(transaction, added, [])
        writing.save(transaction, leave_out=changed)
        _Writing(redone, added).save(transaction, leave_out=set())
        store_open_round(transaction, rounds, now)
        if chances:
            drawn = ((topic, document) for topic, each in additions.items() for document in each.documents)
            stored.insert_chances(transaction, added.number, {pair: chances[pair] for pair in drawn})
        advance_revision(transaction)
    summary = replace(_summary(new_round, additions, rate), number=added.number)
    if not summary.without_text:
        return summary
    with context.database.read() as transaction:
        return replace(summary, before_documents=not count_documents(transaction))


def withdraw_last_round(context: Context) -> None:
    """Other than a round of pairs that were found by searching."""
    context.refuse_assessors()
    before = context.snapshots.current()
    with context.database.read() as transaction:
        last = _last_round(transaction, before)
    pairs = {
        topic: [(topic, document) for document, pair in _pool(state, last).items() if pair.round == last.number]
        for topic, state in stoppable(before.states.items())
    }
    staged = Staged(stored.table_of(last), pairs, removing=True)
    with not_collecting(), staged_write(context.database, staged) as transaction:
        is_same = load_version(transaction).revision == before.version.revision
        staged.apply(transaction, leave_out=() if is_same else pairs)
        # And whatever of it is left, such as the pairs of topics that are set aside.
        stored.delete_round(transaction, _last_round(transaction, before).number)
        advance_revision(transaction)


def _last_round(transaction: Transaction, snapshot: Snapshot) -> Round:
    if rounds := [each for each in stored.load_rounds(transaction, with_models_only=True) if each.strategy != SEARCH]:
        return rounds[-1]
    found = any(state.finders for state in snapshot.states.values())
    kept = " Pairs that were found by searching stay in the pool with their grades." if found else ""
    raise AssessorError(f"There is no round to withdraw.{kept}")


def _additions(
    transaction: Transaction, states: Sequence[TopicState], wanted: Mapping[str, set[str]], of_round: Round
) -> dict[str, _Addition]:
    new = {state.id: sorted(wanted.get(state.id, set()).difference(_pool(state, of_round))) for state in states}
    additions = {state.id: _Addition(state, new[state.id]) for state in states}
    if of_round.models_only:
        return additions
    fingerprints = load_fingerprints(transaction, set[str]().union(*new.values()))
    for state in (each for each in states if new[each.id]):
        after = with_pooled(state, dict.fromkeys(new[state.id], 1), fingerprints)
        to_judge = still_to_judge(after).intersection(new[state.id])
        pictures = lacking_ids(transaction, to_judge) if state.setup.settings.picture_field else set()
        without_text = sum(document not in fingerprints for document in to_judge)
        additions[state.id] = _Addition(state, new[state.id], to_judge, after.answered, without_text, pictures)
    return additions


def _pool(state: TopicState, of_round: Round) -> Mapping[str, stored.PooledPair]:
    return state.whole_pool if of_round.models_only else state.pooled


def _next_number(rounds: Sequence[Round], snapshot: Snapshot) -> int:
    return max((each.number for each in with_open_round(rounds, snapshot)), default=0) + 1


def _summary(of_round: Round, additions: Mapping[str, _Addition], rate: Rate) -> RoundSummary:
    every = additions.values()
    return RoundSummary(
        None,
        {topic: len(additions[topic].documents) for topic in of_round.topics if topic in additions},
        sum(len(each.documents) + len(_pool(each.state, of_round)) for each in every),
        sum(len(each.to_judge) for each in every),
        rate,
        models_only=of_round.models_only,
        without_text=sum(each.without_text for each in every),
        without_picture=len(set[str]().union(*(each.without_picture for each in every))),
    )
