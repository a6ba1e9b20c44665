"""What changed in the campaign while a file was out, as far as it concerns the file's new answers."""

from collections import Counter
from collections.abc import Collection, Iterator

from assessor.campaign.answers import GRADE, WITHDRAWN, Entry
from assessor.campaign.assessors import PERSON
from assessor.campaign.topic_state import Setup
from assessor.errors import InputError
from assessor.model import counted, examples, id_order
from assessor.store.database import Transaction
from assessor.store.documents import load_fingerprints
from assessor.store.packets import Returned
from assessor.store.team import load_assignments


def drift(transaction: Transaction, setup: Setup, returned: Returned, entries: Collection[Entry]) -> list[str]:
    """Sentences for whoever merges. Raises an error if the scale has lost a grade that these entries use."""
    answers = [entry for entry in entries if entry.answer != WITHDRAWN]
    if not answers:
        return []
    return [
        *_scale(setup, returned, answers),
        *_texts(transaction, setup, returned, answers),
        *_moved(transaction, setup, answers),
        *_not_in_use(setup, answers),
    ]


def _scale(setup: Setup, returned: Returned, answers: Collection[Entry]) -> Iterator[str]:
    ours, theirs = ({each.value: each.label for each in s.scale.grades} for s in (setup.settings, returned.settings))
    used = sorted({entry.grade for entry in answers if entry.grade is not None})
    if missing := [str(grade) for grade in used if grade not in ours]:
        cause = f"It has answers with grade {examples(missing)}, which this scale lacks."
        raise InputError(returned.file, cause, "The organizer can add the grade to the campaign's scale again.")
    for grade in used:
        if (label := theirs.get(grade)) != ours[grade]:
            yield f'Grade {grade} was called "{label}" in {returned.file.name}, and is "{ours[grade]}" here.'


def _texts(transaction: Transaction, setup: Setup, returned: Returned, answers: Collection[Entry]) -> Iterator[str]:
    pairs = {entry.pair for entry in answers}
    here = load_fingerprints(transaction, {document for _, document in pairs})
    topics = {key for key, topic in returned.topics.items() if setup.topics.get(key, topic) != topic}
    documents = {key for key, fingerprint in returned.fingerprints.items() if here.get(key, fingerprint) != fingerprint}
    for noun, concerned in (
        ("topic", [topic for topic, _ in pairs if topic in topics]),
        ("document", [document for _, document in pairs if document in documents]),
    ):
        if concerned:
            yield (
                f"The text of {_listed(noun, concerned)} was different in {returned.file.name}. "
                f"That concerns {counted(len(concerned), 'answer')}, which may no longer fit."
            )
    if returned.settings.guidelines != setup.settings.guidelines:
        yield f"The guidelines were different in {returned.file.name}."


def _moved(transaction: Transaction, setup: Setup, answers: Collection[Entry]) -> Iterator[str]:
    people = setup.counting(PERSON)
    graded = {(each.assessor_id, each.pair) for each in answers if each.answer == GRADE and each.assessor_id in people}
    assigned = {each[:2]: each for each in load_assignments(transaction, {topic for _, (topic, _) in graded})}
    late = Counter(
        (setup.assessors[who].name, setup.assessors[roles.primary_id].name)
        for who, pair in graded
        if (roles := assigned.get(pair)) and who in roles.former_ids.split()
    )
    for (name, successor), count in sorted(late.items()):
        yield (
            f"{name} has graded {counted(count, 'pair')} that went to {successor} meanwhile. "
            f"Assign again, so that {successor} is spared those that are left."
        )


def _not_in_use(setup: Setup, answers: Collection[Entry]) -> Iterator[str]:
    aside = setup.topics.keys() - setup.topics_in_use
    if topics := aside & {entry.topic_id for entry in answers}:
        yield f"The answers to {_listed('topic', topics)} are kept, but do not count while set aside."


def _listed(noun: str, ids: Collection[str]) -> str:
    distinct = sorted(set(ids), key=id_order)
    return f"{noun}{'s' if len(distinct) > 1 else ''} {examples(distinct, 10)}"
