"""Who judges which pair, once each topic has its assessors."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from assessor.campaign.state.answers import CANNOT_JUDGE, CONFLICT, GRADE
from assessor.campaign.state.assessors import ADJUDICATION, PERSON
from assessor.campaign.state.topic_state import TopicState
from assessor.pooling.order import sampled
from assessor.store.queries.team import Assignment, TopicOwner


def given_to_owner(state: TopicState, documents: Collection[str]) -> tuple[TopicOwner | None, list[Assignment]]:
    """A round's new pairs go to the assessors who have their topic. One that nobody has goes to its author."""
    owner, people = state.setup.owners.get(state.id), state.setup.counting(PERSON)
    if owner is None and documents and (author := state.setup.authors.get(state.id, "")) in people:
        owner, documents = TopicOwner(state.id, author, None), sorted({*documents, *state.pooled})
    if not (owner and documents):
        return None, []
    return owner, placed(state, documents, owner, state.setup.settings.overlap, people, people)


def placed(
    state: TopicState,
    documents: Iterable[str],
    owner: TopicOwner,
    overlap: float,
    working: Collection[str],
    keeping: Collection[str],
) -> list[Assignment]:
    """The assignments that must change for the topic to be this owner's.

    Those in `keeping` keep their role in the pairs that they have answered; only those in `working` take any work.
    """
    changed, answerers = [], answered_by(state, keeping)
    for document in documents:
        earlier = state.assignments.get(document)
        answered = answerers.get(document, [])
        before, second_before = (holder_of(state, earlier, answered), earlier.second_id) if earlier else (None, None)
        if before is None and len(answered) > 1:
            # Naming one of them the primary would change the pair's grade.
            continue
        primary = _taker(state, document, owner.primary_id, before or next(iter(answered), None), answered, working)
        second = None
        if second_before in answered and second_before != primary:
            second = second_before
        elif sampled(state.setup.identity.seed, "overlap", state.id, document, overlap):
            others = (each for each in (owner.second_id, owner.primary_id) if each and each != primary)
            if wanted := next(others, None):
                held = None if second_before == primary else second_before
                second = _taker(state, document, wanted, held, answered, working)
        former = (
            (_former(state, earlier, primary), _former_second(state, earlier, primary, second))
            if earlier
            else ("", None)
        )
        if (assignment := Assignment(state.id, document, primary, second, *former)) != earlier:
            changed.append(assignment)
    return changed


def holder_of(state: TopicState, assignment: Assignment, answered: Collection[str]) -> str:
    """The primary, unless they have yet to answer and the grade of an earlier one has come in late."""
    if assignment.primary_id not in answered:
        for who in assignment.former_ids.split():
            if who in answered and state.answer(assignment.document_id, who).kind == GRADE:
                return who
    return assignment.primary_id


def answered_by(state: TopicState, among: Collection[str]) -> dict[str, list[str]]:
    """By document, those of these people who have answered, in the order of their ids."""
    found = defaultdict(list)
    for who in sorted(who for who in state.by_assessor if who in among):
        for document, answer in state.by_assessor[who].items():
            if not answer.is_open:
                found[document].append(who)
    return dict(found)


def open_roles(state: TopicState, who: str) -> list[str]:
    """The pooled documents that are somebody's, and that they have yet to answer."""
    theirs = state.pooled.keys() & state.assigned.get(who, ())
    return [document for document in theirs if state.answer(document, who).is_open]


def unassigned(state: TopicState) -> frozenset[str]:
    """The documents to judge that have no grade, and are in the queue of nobody who counts."""
    people = state.setup.counting(PERSON)
    held = {document for document, each in state.assignments.items() if each.primary_id in people}
    return frozenset(
        document for document in state.to_judge - held - state.finders.keys() if not is_judged(state, document)
    )


def is_judged(state: TopicState, document: str) -> bool:
    """Whether a person has graded the pair, or it is in the adjudicator's hands."""
    return any(state.answer(document, who).kind in (GRADE, CONFLICT) for who in (*state.people, ADJUDICATION.id))


def _taker(
    state: TopicState,
    document: str,
    wanted: str,
    holder: str | None,
    answered: Collection[str],
    working: Collection[str],
) -> str:
    if holder is None:
        return wanted
    # A pair that was passed on because `wanted` cannot judge it does not go back to them.
    passed_on = holder in working and state.answer(document, wanted).kind == CANNOT_JUDGE
    return holder if holder in answered or passed_on else wanted


def _former(state: TopicState, earlier: Assignment, primary: str) -> str:
    """Whoever has answered by now is passed over on purpose, and so has no claim to the pair."""
    had_it = (*earlier.former_ids.split(), earlier.primary_id)
    return " ".join(who for who in had_it if who != primary and state.answer(earlier.document_id, who).is_open)


def _former_second(state: TopicState, earlier: Assignment, primary: str, second: str | None) -> str | None:
    for who in (earlier.second_id, earlier.former_second_id):
        if who and who not in (primary, second) and state.answer(earlier.document_id, who).is_open:
            return who
    return None
