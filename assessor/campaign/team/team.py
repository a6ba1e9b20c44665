"""A campaign's assessors, and their work."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from math import isfinite
from typing import TYPE_CHECKING

from assessor.campaign.state.answers import CANNOT_JUDGE
from assessor.campaign.state.assessors import PERSON, Assessor, ensure_assessor, find_assessor
from assessor.campaign.state.context import Context
from assessor.campaign.state.recording import sent_back
from assessor.campaign.state.settings import check_settings
from assessor.campaign.state.snapshots import Snapshot
from assessor.campaign.state.topic_state import TopicState
from assessor.campaign.team.assignments import AssignSummary, hand_out
from assessor.campaign.team.progress import TeamProgress, load_progress
from assessor.campaign.team.topic_owners import share_out, with_seconds
from assessor.errors import AssessorError
from assessor.model import Pair
from assessor.store.database import Transaction
from assessor.store.queries import log
from assessor.store.queries import team as stored

if TYPE_CHECKING:
    from pandas import DataFrame


class Team:
    def __init__(self, context: Context) -> None:
        self._context = context

    def assign(
        self,
        *names: str,
        shares: Mapping[str, float] | None = None,
        overlap: float | None = None,
        again: bool = False,
    ) -> AssignSummary:
        """Share the unanswered pairs among these people, by whole topics. Whoever is not named gives theirs up.

        `shares` has relative hours by name; they and `overlap` are remembered. With `again`, the pairs that only
        other people have answered are handed out too.
        """
        with self._context.change() as transaction:
            before = self._context.snapshots.within(transaction)
            people = {each.id: each for each in (self._person(transaction, name) for name in names)}
            if not people:
                raise AssessorError("Name at least one assessor.")
            if overlap and len(people) < 2:
                raise AssessorError("An overlap needs a second assessor. Name two or more, or leave the overlap out.")
            states = {topic: state for topic, state in before.states.items() if state.pooled}
            if not states:
                raise AssessorError("There is nothing to assign, because the pool is empty. Pool some pairs first.")
            updated = self._save_shares(transaction, people, shares or {})
            holding = {owner.primary_id for owner in before.setup.owners.values()}
            rebalance = updated != people or not holding.issuperset(people)
            keeping = set(people) if again else before.setup.counting(PERSON)
            overlap = before.setup.settings.overlap if overlap is None else overlap
            check_settings(replace(before.setup.settings, overlap=overlap))
            owners = share_out(states, updated, overlap, keeping, rebalance=rebalance)
            return hand_out(transaction, before, owners, overlap, people.keys(), keeping)

    def assign_topics(
        self,
        name: str,
        topics: Collection[str],
        *,
        second: str | None = None,
        overlap: float | None = None,
        again: bool = False,
    ) -> AssignSummary:
        """Give these topics' unanswered pairs to one person, and their overlap to `second` or another of the team."""
        with self._context.change() as transaction:
            before = self._context.snapshots.within(transaction)
            primary, people = self._person(transaction, name), before.setup.counting(PERSON)
            chosen = {each.id: each for each in map(before.state, [topics] if isinstance(topics, str) else topics)}
            if second is None:
                holding = {owner.primary_id for owner in before.setup.owners.values()} & people
                others = [before.setup.assessors[who] for who in holding - {primary.id}]
            elif (others := [self._person(transaction, second)]) == [primary]:
                raise AssessorError(f"{primary.name} cannot be their own second assessor. Choose somebody else.")
            if overlap and not others:
                raise AssessorError("An overlap needs a second assessor. Name one, or leave the overlap out.")
            owners = with_seconds(chosen, dict.fromkeys(chosen, primary.id), {each.id: each for each in others})
            working = {primary.id, *(each.id for each in others)}
            return hand_out(transaction, before, owners, overlap, working, {primary.id} if again else people)

    def clear_assignments(self) -> None:
        """Let anyone judge the whole pool again. Pairs that have been answered keep their roles."""
        with self._context.change() as transaction:
            states = self._context.snapshots.within(transaction).states.values()
            stored.delete_owners(transaction)
            stored.delete_assignments(
                transaction,
                [
                    each
                    for state in states
                    for document, each in state.assignments.items()
                    if state.answer(document, each.primary_id).is_open
                ],
            )

    def set_aside(self, *names: str) -> None:
        """Stop counting these assessors. Their judgments stay, and `assign` hands their pairs to others."""
        self._mark(names, set_aside=True)

    def restore(self, *names: str) -> None:
        self._mark(names, set_aside=False)

    def requeue(self, pairs: Iterable[Pair]) -> None:
        """Withdraw the *cannot judge* answers to these pairs, so that the same assessors meet them again."""
        with self._context.change() as transaction:
            snapshot = self._context.snapshots.within(transaction)
            entries = [
                sent_back(state.answer(document, who))
                for state, document, unable in _unable(snapshot, pairs)
                for who in unable
            ]
            log.append(transaction, entries)

    def reassign(self, pairs: Iterable[Pair], name: str) -> None:
        """Pass on pairs that somebody cannot judge. The new assessor takes over that person's role."""
        with self._context.change() as transaction:
            snapshot = self._context.snapshots.within(transaction)
            person, assignments = self._person(transaction, name), []
            for state, document, unable in _unable(snapshot, pairs):
                if person.id in unable:
                    raise AssessorError(
                        f"{person.name} cannot judge {document} for topic {snapshot.setup.listed([state.id])}. "
                        "Choose somebody else, or requeue it."
                    )
                pair = state.id, document
                earlier = state.assignments.get(document, stored.Assignment(*pair, person.id, None))
                if earlier.primary_id in unable or earlier.second_id not in unable:
                    second = None if earlier.second_id in (person.id, *unable) else earlier.second_id
                    assignments.append(stored.Assignment(*pair, person.id, second))
                elif person.id == earlier.primary_id:
                    raise AssessorError(
                        f"{person.name} is already the primary assessor of {document} for topic "
                        f"{snapshot.setup.listed([state.id])}. Choose somebody else."
                    )
                else:
                    assignments.append(earlier._replace(second_id=person.id))
            stored.save_assignments(transaction, assignments)

    def progress(self) -> TeamProgress:
        """Tables of the assessors, of their topics and of what they cannot judge, all of one moment."""
        return load_progress(self._context)

    def table(self) -> "DataFrame":
        """A row for each assessor: their pairs, progress, pace, active hours and grades."""
        return self.progress().assessors

    def _person(self, transaction: Transaction, name: str) -> Assessor:
        person = ensure_assessor(transaction, self._context.identity, name)
        if person.set_aside:
            raise AssessorError(f"{person.name} is set aside. Restore them first, or choose somebody else.")
        return person

    def _save_shares(
        self, transaction: Transaction, people: Mapping[str, Assessor], shares: Mapping[str, float]
    ) -> dict[str, Assessor]:
        updated = dict(people)
        for name, share in shares.items():
            person = find_assessor(self._context.identity, people, name)
            if not (isfinite(share) and share > 0):
                raise AssessorError(f"{person.name} cannot have a share of {share:g}. Give a number above 0.")
            updated[person.id] = replace(person, share=float(share))
            stored.save_assessor(transaction, updated[person.id])
        return updated

    def _mark(self, names: Iterable[str], *, set_aside: bool) -> None:
        with self._context.change() as transaction:
            known = stored.load_assessors(transaction)
            for name in names:
                assessor = find_assessor(self._context.identity, known, name)
                stored.save_assessor(transaction, replace(assessor, set_aside=set_aside))


def _unable(snapshot: Snapshot, pairs: Iterable[Pair]) -> Iterable[tuple[TopicState, str, list[str]]]:
    """Each pair, with the people who say that they cannot judge it."""
    for topic, document in dict.fromkeys(pairs):
        state = snapshot.state(topic)
        unable = [who for who in snapshot.setup.counting(PERSON) if state.answer(document, who).kind == CANNOT_JUDGE]
        if not unable:
            called = snapshot.setup.listed([topic])
            raise AssessorError(f'Nobody has answered "cannot judge" to {document} for topic {called}.')
        yield state, document, unable
