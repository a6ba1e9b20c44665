"""What a merge does to the topics that assessors wrote, in words."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

from assessor.campaign.state.topic_state import Setup
from assessor.model import named_topics
from assessor.store.database import Transaction
from assessor.store.queries.runs import load_records
from assessor.store.queries.topic_edits import SET_ASIDE, TopicEdit, current_edits, text_of


def new_topics(known: Collection[TopicEdit], new: Collection[TopicEdit], setup: Setup) -> dict[str, int]:
    """How many each one has written, by name, without those that they dropped."""
    old, current = {edit.topic_id for edit in known}, current_edits([*known, *new])
    kept = [key for key in {edit.topic_id for edit in new} - old if not text_of(current, (key, SET_ASIDE))]
    return dict(Counter(setup.assessors[setup.authors[key]].name for key in kept))


def topic_changes(known: Collection[TopicEdit], new: Collection[TopicEdit], setup: Setup) -> Iterator[str]:
    """Every change to a topic that was here, and every text that lost to another."""
    before, after, old = current_edits(known), current_edits([*known, *new]), {edit.topic_id for edit in known}
    changed = defaultdict[tuple[str, str], list[str]](list)
    for part, (holding, *others) in sorted(after.items()):
        (topic, name), earlier, was = part, before.get(part, []), text_of(before, part)
        called = named_topics([topic], setup.topic_names)
        editor = "The organizer" if holding.by_organizer else setup.assessors[setup.authors[topic]].name
        if name == SET_ASIDE:
            if holding.text != was:
                changed[editor, "dropped" if holding.text else "restored"].append(topic)
            continue
        if holding.text != was and earlier and earlier[0].by_organizer and earlier[0] not in others:
            yield f'{editor} changed the {name} of {called} after the organizer had made it "{was}".'
        elif holding.text != was and topic in old:
            changed[editor, "edited"].append(topic)
        for other in others:
            if other.text != holding.text and (other in new or holding in new):
                whose = "The organizer's" if holding.by_organizer and not other.by_organizer else "One"
                yield (
                    f"The {name} of {called} was edited in two places. {whose} wording stands: "
                    f'"{holding.text}". The other was: "{other.text}".'
                )
    for (editor, verb), topics in sorted(changed.items()):
        yield f"{editor} {verb} {named_topics(topics, setup.topic_names)}."


def topic_cautions(transaction: Transaction, before: Setup, setup: Setup) -> Iterator[str]:
    """What the organizer should see to, now that topics have come in or were reworded."""
    if setup.identity.packet_for:
        return
    in_use = [setup.topics[key] for key in setup.topics_in_use]
    earlier = {(each.id, each.title, each.description) for each in before.topics.values()}
    fresh = {each.id for each in in_use if (each.id, each.title, each.description) not in earlier}
    if fresh and load_records(transaction):
        yield (
            f"The runs are older than the wording of {named_topics(fresh, setup.topic_names)}. Make them again "
            "before you pool or compare: a run scores 0 on a topic that it lacks."
        )
    for keys in setup.topics_by_title.values():
        alike = set(keys).intersection(setup.topics_in_use)
        if len(alike) > 1 and alike & fresh:
            yield (
                f"The title is the same for {named_topics(alike, setup.topic_names)}. "
                "Each counts in the scores, unless you set it aside."
            )
