"""The rounds of the pairs that people found by searching.

Such a pair is pooled by its grade alone, so it comes and goes with that grade: in a packet, a merge, a restore or an
undo. The next round from elsewhere stores the pairs found so far, as the round before it.
"""

from collections.abc import Sequence
from dataclasses import replace

from assessor.campaign.state.snapshots import Snapshot
from assessor.campaign.state.topic_state import TopicState
from assessor.store.database import Transaction
from assessor.store.queries import pool as stored
from assessor.store.queries.pool import NOT_STORED, SEARCH, Round

__all__ = ["SEARCH", "found_in", "open_pairs", "store_open_round", "with_open_round"]


def open_pairs(snapshot: Snapshot) -> dict[str, list[str]]:
    """The found documents that no stored round has, by topic."""
    return {topic: documents for topic, state in snapshot.states.items() if (documents := found_in(state))}


def found_in(state: TopicState) -> list[str]:
    return [each for each in state.finders if state.pooled[each].round == NOT_STORED]


def with_open_round(rounds: Sequence[Round], snapshot: Snapshot) -> list[Round]:
    """The stored rounds, with the open pairs in the last if that is a search round, or else in a further one."""
    found = open_pairs(snapshot)
    if not found:
        return list(rounds)
    if rounds and rounds[-1].strategy == SEARCH:
        return [*rounds[:-1], replace(rounds[-1], topics=tuple(dict.fromkeys([*rounds[-1].topics, *found])))]
    begun = min(
        state.answer(document, who).entries[0].created_at
        for state in map(snapshot.state, found)
        for document in found[state.id]
        for who in state.finders[document]
    )
    return [*rounds, Round(rounds[-1].number + 1 if rounds else 1, SEARCH, topics=tuple(found), created_at=begun)]


def store_open_round(transaction: Transaction, rounds: Sequence[Round], snapshot: Snapshot) -> None:
    if found := open_pairs(snapshot):
        last = with_open_round(rounds, snapshot)[-1]
        pairs = {*stored.pairs_of_round(transaction, last.number), *((t, each) for t in found for each in found[t])}
        stored.delete_round(transaction, last.number)
        stored.insert_round(transaction, last, pairs, answered=pairs)
