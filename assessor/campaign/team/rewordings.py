"""Rewordings in packets, and those that come back."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from secrets import token_hex

from assessor.campaign.state.rewording import only, shown_names, topic_texts, wording_of
from assessor.campaign.state.topic_state import Setup, load_setup
from assessor.campaign.state.wordings import DOCUMENT, GUIDELINES, TOPIC, Wordings, load_wordings
from assessor.store.database import Transaction
from assessor.store.packets import Returned
from assessor.store.queries.rewordings import Reworded, Rewording, append_rewordings, load_old_texts, take_in_foreign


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


@dataclass(frozen=True)
class ReturnedRewordings:
    """Those of one file that are new here."""

    authored: dict[str, list[Reworded]]
    """By topic, of those that assessors wrote. No other text comes in with a merge."""
    foreign: list[Reworded]
    """The rest, as of a copy that was edited apart, or of a packet that is newer than a restored backup."""


def returned_rewordings(setup: Setup, returned: Returned, authored: Collection[str]) -> ReturnedRewordings:
    known, found = {each.id for each in setup.wordings.rewordings}, ReturnedRewordings(defaultdict(list), [])
    for each in (each for each in returned.rewordings if each.id not in known):
        if each.kind == TOPIC and each.subject_id in authored:
            found.authored[each.subject_id].append((each, returned.old_texts[each.id]))
        elif not setup.identity.packet_for:
            found.foreign.append((each, returned.old_texts[each.id]))
    return found


def take_in_rewordings(transaction: Transaction, before: Setup, files: Iterable[ReturnedRewordings]) -> None:
    """After the topics' edits are in. Where two sides reworded a topic, its merged text follows on from both."""
    files = [each for each in files if each.authored or each.foreign]
    after = load_setup(transaction) if files else before
    for file in files:
        wordings = load_wordings(transaction)
        known = {each.id for each in wordings.rewordings}
        for topic, found in file.authored.items():
            theirs = [each for each in found if each[0].id not in known]
            append_rewordings(transaction, theirs)
            ours = wordings.histories.get((TOPIC, topic))
            if ours and theirs and (fork := theirs[0][0].old_wording) != ours.current:
                merged = Wordings([*ours.rewordings, *(each for each, _ in theirs)]).histories[TOPIC, topic]
                wording = wording_of(topic_texts(after.topics[topic], after.settings))
                old = topic_texts(before.topics.get(topic, after.topics[topic]), before.settings)
                ends = (ours.current, not merged.means_the_same(fork)), (merged.current, not ours.means_the_same(fork))
                joins = (Rewording(token_hex(16), TOPIC, topic, end, wording, changed, None) for end, changed in ends)
                append_rewordings(transaction, ((each, old) for each in joins))
        take_in_foreign(transaction, file.foreign)
