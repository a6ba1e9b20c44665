"""A campaign's assessors, and their work."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from math import isfinite
from typing import TYPE_CHECKING

from assessor.campaign.state.answers import CANNOT_JUDGE
from assessor.campaign.state.assessors import PERSON, Assessor, ensure_assessor, find_assessor, named_assessor
from assessor.campaign.state.context import Context
from assessor.campaign.state.recording import sent_back
from assessor.campaign.state.settings import check_settings
from assessor.campaign.state.snapshots import Snapshot
from assessor.campaign.state.topic_state import Setup, TopicState
from assessor.campaign.team.assignments import open_roles
from assessor.campaign.team.handing_out import AssignSummary, Handout, hand_out, take_back
from assessor.campaign.team.names import JoinSummary, join, rename
from assessor.campaign.team.progress import TeamProgress, load_progress
from assessor.campaign.team.tallies import load_tallies
from assessor.campaign.team.topic_owners import share_out, with_seconds
from assessor.errors import AssessorError, Message, Option
from assessor.model import Pair, Progress, no_progress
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
        progress: Progress = no_progress,
    ) -> AssignSummary:
        """Share the unanswered pairs among these people, by whole topics. Whoever is not named gives theirs up.

        `shares` has relative hours by name; they and `overlap` are remembered. With `again`, the pairs that only
        other people have answered are handed out too.
        """

        def plan(before: Snapshot) -> Handout:
            setup, people = before.setup, self._people(before, names)
            if not people:
                raise AssessorError("Name at least one assessor.")
            if overlap and len(people) < 2:
                raise AssessorError("An overlap needs a second assessor. Name two or more, or leave the overlap out.")
            states = {topic: state for topic, state in before.states.items() if state.pooled}
            if not states:
                raise AssessorError("There is nothing to assign, because the pool is empty. Pool some pairs first.")
            updated = _with_shares(setup, people, shares or {})
            rebalance = updated != people or not _primaries(setup).issuperset(people)
            keeping, twice = set(people) if again else setup.counting(PERSON), _overlap(setup, overlap)
            return Handout(share_out(states, updated, twice, keeping, rebalance=rebalance), twice, updated, keeping)

        return hand_out(self._context, plan, progress)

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

        def plan(before: Snapshot) -> Handout:
            setup, (primary,) = before.setup, self._people(before, [name]).values()
            people = setup.counting(PERSON)
            chosen = {each.id: each for each in map(before.state, [topics] if isinstance(topics, str) else topics)}
            if second is None:
                others = {who: setup.assessors[who] for who in _primaries(setup) & people - {primary.id}}
            elif primary.id in (others := self._people(before, [second])):
                raise AssessorError(f"{primary.name} cannot be their own second assessor. Choose somebody else.")
            if overlap and not others:
                raise AssessorError("An overlap needs a second assessor. Name one, or leave the overlap out.")
            owners = with_seconds(chosen, dict.fromkeys(chosen, primary.id), others)
            working = {primary.id: primary, **others}
            return Handout(owners, _overlap(setup, overlap), working, {primary.id} if again else people)

        return hand_out(self._context, plan, no_progress)

    def hand_on(self, name: str, *, to: str | None = None, progress: Progress = no_progress) -> AssignSummary:
        """Give all that somebody has not answered to one person, or share it among the rest. Nothing else moves."""

        def plan(before: Snapshot) -> Handout:
            setup, leaver = before.setup, before.assessor(name)
            people, takers = setup.counting(PERSON), self._people(before, [] if to is None else [to])
            owned = {topic: state for topic, state in before.states.items() if topic in setup.owners}
            theirs = [
                topic
                for topic, state in owned.items()
                if leaver.id in setup.owners[topic][1:] or open_roles(state, leaver.id)
            ]
            if not theirs:
                raise AssessorError(f"Nothing is assigned to {leaver.name}, so there is nothing to hand on.")
            holding = {who for topic in owned for who in setup.owners[topic][1:] if who in people}
            rest = {who: each for who, each in setup.assessors.items() if who in holding - {leaver.id}} | takers
            if leaver.id in takers or not rest:
                raise AssessorError(
                    Message(f"Name somebody else to take over from {leaver.name}, with ", Option("to"), ".")
                )
            if takers:
                primaries = {topic: setup.owners[topic].primary_id for topic in theirs}
                primaries |= {topic: next(iter(takers)) for topic, who in primaries.items() if who not in rest}
                owners = with_seconds(owned, primaries, rest)
            else:
                owners = share_out(owned, rest, setup.settings.overlap, people, rebalance=False)
            working = {who: setup.assessors[who] for who in people - {leaver.id}} | takers
            return Handout(
                {topic: owners[topic] for topic in theirs}, setup.settings.overlap, working, people, leaver.id
            )

        return hand_out(self._context, plan, progress)

    def clear_assignments(self) -> None:
        """Let anyone judge the whole pool again. Pairs that have been answered keep their roles."""
        take_back(self._context)

    def set_aside(self, *names: str) -> None:
        """Stop counting these assessors. Their judgments stay, and `assign` hands their pairs to others."""
        self._mark(names, set_aside=True)

    def restore(self, *names: str) -> None:
        self._mark(names, set_aside=False)

    def rename(self, old: str, new: str) -> None:
        """Packets that are out still merge, and the old name is free for somebody else."""
        with self._context.change() as transaction:
            rename(transaction, self._context.identity, old, new)

    def join(self, name: str, into: str, *, dry_run: bool = False) -> JoinSummary:
        """Make one assessor, called `into`, of two who are one person. It cannot be undone."""
        self._context.refuse_assessors()
        with self._context.database.read() if dry_run else self._context.change() as transaction:
            return join(transaction, self._context.identity, name, into, dry_run=dry_run)

    def cannot_judge(
        self, *, topic: str | None = None, document: str | None = None, assessor: str | None = None
    ) -> list[Pair]:
        """The pairs whose *cannot judge* waits for the organizer, to requeue or reassign."""
        snapshot = self._context.snapshots.current()
        wanted = topic and snapshot.state(topic).id, document, assessor and snapshot.assessor(assessor).name
        rows = (row for each in load_tallies(self._context.database, snapshot).values() for row in each.unable)
        found = (row[:2] for row in rows if all(w in (None, cell) for w, cell in zip(wanted, row, strict=False)))
        return list(dict.fromkeys(found))

    def requeue(self, pairs: Iterable[Pair]) -> None:
        """Withdraw the *cannot judge* answers to these pairs, so that the same assessors meet them again."""
        with self._changing() as (transaction, snapshot):
            entries = [
                sent_back(state.answer(document, who))
                for state, document, unable in _unable(snapshot, pairs)
                for who in unable
            ]
            log.append(transaction, entries)

    def reassign(self, pairs: Iterable[Pair], name: str) -> None:
        """Pass on pairs that somebody cannot judge. The new assessor takes over that person's role."""
        with self._changing() as (transaction, snapshot):
            person, assignments = _counting(ensure_assessor(transaction, self._context.identity, name)), []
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

    @contextmanager
    def _changing(self) -> Iterator[tuple[Transaction, Snapshot]]:
        """The state is loaded beforehand, so that the write has only the latest answers to catch up with."""
        self._context.refuse_assessors()
        self._context.snapshots.current()
        with self._context.change() as transaction:
            yield transaction, self._context.snapshots.within(transaction)

    def _people(self, snapshot: Snapshot, names: Iterable[str]) -> dict[str, Assessor]:
        """By id. Those with a new name are not stored yet."""
        with self._context.database.read() as transaction:
            joined = stored.load_joined(transaction)
        setup = snapshot.setup
        people = (_counting(named_assessor(setup.identity, setup.assessors, name, PERSON, joined)) for name in names)
        return {person.id: person for person in people}

    def _mark(self, names: Iterable[str], *, set_aside: bool) -> None:
        with self._context.change() as transaction:
            known = stored.load_assessors(transaction)
            for name in names:
                assessor = find_assessor(self._context.identity, known, name)
                stored.save_assessor(transaction, replace(assessor, set_aside=set_aside))


def _counting(person: Assessor) -> Assessor:
    if person.set_aside:
        raise AssessorError(f"{person.name} is set aside. Restore them first, or choose somebody else.")
    return person


def _primaries(setup: Setup) -> set[str]:
    return {owner.primary_id for owner in setup.owners.values()}


def _overlap(setup: Setup, chosen: float | None) -> float:
    overlap = setup.settings.overlap if chosen is None else chosen
    check_settings(replace(setup.settings, overlap=overlap))
    return overlap


def _with_shares(setup: Setup, people: Mapping[str, Assessor], shares: Mapping[str, float]) -> dict[str, Assessor]:
    updated = dict(people)
    for name, share in shares.items():
        person = find_assessor(setup.identity, people, name)
        if not (isfinite(share) and share > 0):
            raise AssessorError(f"{person.name} cannot have a share of {share:g}. Give a number above 0.")
        updated[person.id] = replace(person, share=float(share))
    return updated


def _unable(snapshot: Snapshot, pairs: Iterable[Pair]) -> Iterable[tuple[TopicState, str, list[str]]]:
    """Each pair, with the people who say that they cannot judge it."""
    for topic, document in dict.fromkeys(pairs):
        state = snapshot.state(topic)
        unable = [who for who in state.people if state.answer(document, who).kind == CANNOT_JUDGE]
        if not unable:
            called = snapshot.setup.listed([topic])
            raise AssessorError(f'Nobody has answered "cannot judge" to {document} for topic {called}.')
        yield state, document, unable
