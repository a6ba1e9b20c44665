"""How far each assessor has come."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from assessor.campaign.state.assessors import ADJUDICATION, BASE, MODEL, PERSON
from assessor.campaign.state.context import Context
from assessor.campaign.state.frames import frame
from assessor.campaign.state.snapshots import Snapshot
from assessor.campaign.team.tallies import Tally, TopicTallies, load_tallies
from assessor.model import Scale, counted
from assessor.text.display import local_time

if TYPE_CHECKING:
    from pandas import DataFrame

SET_ASIDE = "set aside"
DROPPED_OUT = "dropped out"

_KINDS = {MODEL: "model", BASE: "base qrels"}
_FIGURES = ("pairs", "done", "left", "no_text", "later", "cannot_judge", "per_hour", "hours")


@dataclass(frozen=True, eq=False)
class TeamProgress:
    assessors: "DataFrame"
    topics: "DataFrame"
    """A row for each topic and each assessor who has pairs or answers in it, and for the pairs that nobody has."""
    grades: "DataFrame"
    """A row for each assessor who has graded: how many pairs, and the share of them that got each grade."""
    cannot_judge: "DataFrame"
    """The answers that wait for the organizer, with their reasons."""
    is_assigned: bool
    unassigned: int
    pooled: int
    pooled_graded: int
    models_only: int
    allow_topics: bool
    open_to_all: int
    """The pairs that anyone may judge and nobody has, while only authors' topics are assigned."""
    stranded: int
    """The pairs in the queues of those who have dropped out, as when an answer was sent back to one."""
    scale: Scale
    has_training: bool

    @property
    def summary(self) -> str:
        if not self.pooled and not self.models_only:
            return "Nothing is pooled yet."
        graded = f"{self.pooled_graded:,} of {counted(self.pooled, 'pooled pair')} graded."
        if self.models_only:
            graded += f" {self.models_only:,} more are for models only."
        if not self.is_assigned:
            return f"{graded} Nothing is assigned, so anyone may judge the whole pool."
        if self.open_to_all:
            graded += (
                f" Authors have their topics; in the others, anyone may judge {counted(self.open_to_all, 'pair')}."
            )
        if self.stranded:
            graded += f" Those who dropped out still have {counted(self.stranded, 'pair')}."
            graded += "" if self.unassigned else " Assign again to hand them on."
        if self.unassigned:
            return f"{graded} Assigned to nobody: {counted(self.unassigned, 'pair')}. Assign again to hand them out."
        return graded


def load_progress(context: Context) -> TeamProgress:
    snapshot = context.snapshots.current()
    setup, scale, states = snapshot.setup, snapshot.setup.settings.scale, snapshot.states.values()
    tallies = load_tallies(context.database, snapshot)
    totals = total_tallies(snapshot, tallies)
    everyone = [each for each in setup.assessors.values() if each != ADJUDICATION]
    owners = [owner for topic, owner in setup.owners.items() if topic in snapshot.states]
    owned, gone = Counter(owner.primary_id for owner in owners), dropouts(snapshot, totals)
    working = {who for owner in owners for who in (owner.primary_id, owner.second_id)}
    by_assessor = [
        (
            each.name,
            SET_ASIDE if each.set_aside else DROPPED_OUT if each.id in gone else _KINDS.get(each.kind),
            each.share if each.id in working else None,
            owned[each.id],
            *_cells(totals[each.id], scale.values, has_left=each.id in gone),
            local_time(last) if (last := totals[each.id].last_at) else None,
            totals[each.id].handed_on,
        )
        for each in everyone
    ]
    graded = [(each.name, totals[each.id].grades) for each in everyone if totals[each.id].grades]
    spread = [
        (name, given.total(), *(given[value] / given.total() for value in scale.values)) for name, given in graded
    ]
    figures = (*_FIGURES, *(f"grade_{value}" for value in scale.values))
    free = Counter[bool]()
    for topic, each in tallies.items():
        free[bool(setup.owners) and setup.is_open_to_all(topic)] += each.unassigned.pairs
    return TeamProgress(
        frame(("assessor", "status", "share", "topics", *figures, "last_answer", "handed_on"), by_assessor),
        frame(("topic", "assessor", "role", *figures, "title"), _topic_rows(snapshot, tallies)),
        frame(("assessor", "graded", *(f"{each.value} {each.label}" for each in scale.grades)), spread),
        frame(("topic", "document", "assessor", "reason"), (row for each in tallies.values() for row in each.unable)),
        is_assigned=bool(setup.owners),
        unassigned=free[False],
        pooled=sum(len(state.pooled) for state in states),
        pooled_graded=sum(len(state.pooled) - len(state.ungraded) for state in states),
        models_only=sum(len(state.models_only) for state in states),
        allow_topics=setup.settings.allow_topics,
        open_to_all=free[True],
        stranded=sum(totals[who].left for who in gone & setup.counting(PERSON)),
        scale=scale,
        has_training=bool(setup.training),
    )


def total_tallies(snapshot: Snapshot, tallies: Mapping[str, TopicTallies]) -> Mapping[str, Tally]:
    """By assessor id. Whoever has no tally in a topic has a newcomer's, which is added up once for all."""
    totals, newcomers = defaultdict[str, Tally](Tally), Tally()
    for of_topic in tallies.values():
        newcomers.add(of_topic.newcomer)
        for who, tally in of_topic.by_assessor.items():
            totals[who].add(tally)
            if snapshot.setup.assessors[who].kind == PERSON:
                totals[who].take_away(of_topic.newcomer)
    for who, each in snapshot.setup.assessors.items():
        if each.kind == PERSON:
            totals[who].add(newcomers)
    return totals


def dropouts(snapshot: Snapshot, totals: Mapping[str, Tally]) -> set[str]:
    """The ids of those whose work went to others, and who have no topic left."""
    owners = snapshot.setup.owners
    working = {who for topic, owner in owners.items() if topic in snapshot.states for who in owner[1:]}
    return {who for who, tally in totals.items() if owners and tally.handed_on and who not in working}


def _topic_rows(snapshot: Snapshot, tallies: Mapping[str, TopicTallies]) -> Iterable[tuple[object, ...]]:
    setup, values = snapshot.setup, snapshot.setup.settings.scale.values
    places = {who: place for place, (who, each) in enumerate(setup.assessors.items()) if each.kind == PERSON}
    for topic, of_topic in tallies.items():
        title, owner = setup.topics[topic].title, setup.owners.get(topic)
        roles = {owner.second_id: "second", owner.primary_id: "primary"} if owner else {}
        for who in sorted(of_topic.by_assessor.keys() & places.keys(), key=places.__getitem__):
            tally = of_topic.by_assessor[who]
            if tally.grades or tally.last_at or (owner and tally.pairs):
                cells = _cells(tally, values, has_left=who not in roles)
                yield topic, setup.assessors[who].name, roles.get(who), *cells, title
        if of_topic.unassigned.pairs and not (setup.owners and setup.is_open_to_all(topic)):
            yield topic, None, "unassigned", *_cells(of_topic.unassigned, values), title


def _cells(tally: Tally, values: Sequence[int], *, has_left: bool = False) -> tuple[object, ...]:
    """Pairs without text count neither way. What was handed on counts against somebody who `has_left`."""
    answered, to_do, hours = tally.pairs - tally.no_text - tally.left, tally.left, tally.seconds / 3600
    if has_left:
        answered, to_do = answered + tally.answered_late, to_do + tally.handed_on
    return (
        tally.pairs,
        answered / (answered + to_do) if answered + to_do else None,
        tally.left,
        tally.no_text,
        tally.later,
        tally.cannot_judge,
        round(tally.timed_grades / hours) if hours else None,
        hours or None,
        *(tally.grades[value] for value in values),
    )
