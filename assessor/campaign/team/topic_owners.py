"""Which assessor has which topic. Topics stay with their authors, and otherwise where they are if they can, because
packets may be out.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

from assessor.campaign.state.assessors import Assessor
from assessor.campaign.state.topic_state import TopicState
from assessor.campaign.team.assignments import answered_by, holder_of
from assessor.pooling.assignment import balance
from assessor.pooling.order import keyed_hash
from assessor.stopping import checkpoint, stoppable
from assessor.store.queries.team import TopicOwner

_FITTING_STEPS = 50


def share_out(
    states: Mapping[str, TopicState],
    people: Mapping[str, Assessor],
    overlap: float,
    keeping: Collection[str],
    *,
    rebalance: bool,
) -> dict[str, TopicOwner]:
    """An owner for each of these topics among these people, by id. Work already done counts towards a share."""
    shares = _primary_shares({who: person.share for who, person in people.items()}, overlap)
    done = {topic: _done(state, keeping) for topic, state in stoppable(states.items())}
    # At least 1, so that finished topics are spread out too: later rounds may add to them.
    sizes = {topic: max(len(state.to_judge) - done[topic].total(), 1) for topic, state in states.items()}
    loads: Counter[str] = Counter()
    for of_topic in done.values():
        loads.update(of_topic)
    held = {}
    for topic, state in states.items():
        owner = state.setup.owners.get(topic)
        claims = (owner and owner.primary_id, state.setup.authors.get(topic), *dict(done[topic].most_common()))
        if who := next((each for each in claims if each in shares), None):
            held[topic] = who
            loads[who] += sizes[topic]
    if rebalance:
        work = sum(loads[who] for who in shares) + sum(sizes[topic] for topic in sizes.keys() - held.keys())
        per_share = work / sum(shares.values())
        for topic in sorted(held, key=lambda topic: (bool(done[topic]), -sizes[topic])):
            who = held[topic]
            is_authors = who == states[topic].setup.authors.get(topic)
            if not is_authors and loads[who] - sizes[topic] / 2 > per_share * shares[who]:
                loads[held.pop(topic)] -= sizes[topic]
    # By name, so that ties fall the same way in every campaign.
    ids = {person.name: who for who, person in people.items()}
    free = balance(
        {topic: size for topic, size in sizes.items() if topic not in held},
        {name: shares[who] for name, who in ids.items()},
        {name: loads[who] for name, who in ids.items()},
    )
    return with_seconds(states, held | {topic: ids[name] for topic, name in free.items()}, people)


def with_seconds(
    states: Mapping[str, TopicState], primaries: Mapping[str, str], people: Mapping[str, Assessor]
) -> dict[str, TopicOwner]:
    """Give each topic a second assessor, such that everybody is compared with everybody, in step with their shares."""
    seconds: dict[str, str | None] = {}
    for topic, primary in primaries.items():
        owner = states[topic].setup.owners.get(topic)
        if owner and owner.second_id in people and owner.second_id != primary:
            seconds[topic] = owner.second_id
    loads = defaultdict[str, Counter[str | None]](Counter)
    # By name, so that ties fall the same way in every campaign with this seed.
    hours = {person.id: person.share for person in sorted(people.values(), key=lambda person: person.name)}
    for topic in sorted(primaries, key=lambda topic: (topic not in seconds, -len(states[topic].to_judge), topic)):
        checkpoint()
        primary, size, seed = primaries[topic], len(states[topic].to_judge), states[topic].setup.identity.seed
        if topic not in seconds:
            of_primary = loads[primary]
            burdens = {who: (of_primary.get(who, 0) + size / 2) / hours[who] for who in hours if who != primary}
            least = min(burdens.values(), default=0)
            tied = [who for who, burden in burdens.items() if burden == least]
            seconds[topic] = tied[keyed_hash(seed, "second", topic) % len(tied)] if tied else None
        loads[primary][seconds[topic]] += size
    return {topic: TopicOwner(topic, primary, seconds[topic]) for topic, primary in primaries.items()}


def _primary_shares(hours: Mapping[str, float], overlap: float) -> dict[str, float]:
    """The shares of the topics with which each one's pairs, their part of the overlap included, follow their hours."""
    shares = dict(hours)
    others = {who: sum(hours[other] for other in hours if other != who) for who in hours}
    for _ in range(_FITTING_STEPS if overlap and len(hours) > 1 else 0):
        offered = {who: shares[who] / others[who] for who in hours}
        total = sum(offered.values())
        seconds = {who: hours[who] * (total - offered[who]) for who in hours}
        shares = {who: shares[who] * hours[who] / (shares[who] + overlap * seconds[who]) for who in hours}
        # Somebody whose hours the overlap alone would fill still needs a share above 0.
        shares = {who: max(share, hours[who] / 1000) for who, share in shares.items()}
    return shares


def _done(state: TopicState, keeping: Collection[str]) -> Counter[str]:
    """The pairs that will stay where they are, by the assessor who answered them."""
    done: Counter[str] = Counter()
    answerers = answered_by(state, keeping)
    for document in sorted(state.to_judge.intersection(answerers)):
        answered, assignment = answerers[document], state.assignments.get(document)
        if (holder := holder_of(state, assignment, answered) if assignment else answered[0]) in answered:
            done[holder] += 1
    return done
