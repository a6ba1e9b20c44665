"""Rewordings in packets, and those that come back with an author's edits."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from secrets import token_hex

from assessor.campaign.state.rewording import only, shown_names, topic_texts, wording_of
from assessor.campaign.state.topic_state import Setup, load_setup
from assessor.campaign.state.wordings import DOCUMENT, GUIDELINES, TOPIC, Wordings
from assessor.store.database import Transaction
from assessor.store.packets import Returned
from assessor.store.queries.rewordings import Rewording, Texts, append_rewordings, load_old_texts

Reworded = tuple[Rewording, Texts]
"""With the old texts."""


def rewordings_to_pack(
    transaction: Transaction, setup: Setup, assessor_id: str, topics: Collection[str], documents: Collection[str]
) -> list[Reworded]:
    """Of all that the packet shows, so that its entries record the wordings that the campaign knows."""
    settings = setup.settings
    packed = [
        each
        for each in setup.wordings.rewordings
        if each.kind == GUIDELINES
        or (each.kind == TOPIC and each.subject_id in topics)
        or (each.kind == DOCUMENT and (settings.allow_search or each.subject_id in documents))
    ]
    old = load_old_texts(transaction, [each.id for each in packed])
    return [
        (
            each if each.assessor_id == assessor_id else each._replace(assessor_id=None),
            only(old[each.id], shown_names(each.kind, settings)),
        )
        for each in packed
    ]


def returned_rewordings(setup: Setup, returned: Returned, authored: Collection[str]) -> dict[str, Reworded]:
    """By id, the new ones of these topics, which assessors wrote. No other topic's text comes in with a merge."""
    known = {each.id for each in setup.wordings.rewordings}
    return {
        each.id: (each, returned.old_texts[each.id])
        for each in returned.rewordings
        if each.kind == TOPIC and each.subject_id in authored and each.id not in known
    }


def take_in_rewordings(transaction: Transaction, before: Setup, new: Iterable[Reworded]) -> None:
    """After the topics' edits are in. Where both sides reworded a topic, its merged text follows on from both."""
    by_topic = defaultdict(list)
    for reworded in new:
        by_topic[reworded[0].subject_id].append(reworded)
    after = load_setup(transaction) if by_topic else before
    for topic, theirs in by_topic.items():
        append_rewordings(transaction, theirs)
        ours = before.wordings.histories.get((TOPIC, topic))
        if ours and (fork := theirs[0][0].old_wording) != ours.current:
            merged = Wordings([*ours.rewordings, *(each for each, _ in theirs)]).histories[TOPIC, topic]
            wording = wording_of(topic_texts(after.topics[topic], after.settings))
            old = topic_texts(before.topics[topic], before.settings)
            ends = (ours.current, not merged.means_the_same(fork)), (merged.current, not ours.means_the_same(fork))
            joins = (Rewording(token_hex(16), TOPIC, topic, end, wording, changed, None) for end, changed in ends)
            append_rewordings(transaction, ((each, old) for each in joins))
