"""Where a campaign stands, in a few numbers."""

from dataclasses import dataclass

from assessor.campaign.state.assessors import MODEL, PERSON
from assessor.campaign.state.context import Context
from assessor.store.queries.documents import count_documents
from assessor.store.queries.runs import load_records


@dataclass(frozen=True)
class Status:
    topics: int
    topics_set_aside: int
    documents: int
    runs: int
    groups: int
    pooled: int
    pooled_graded: int
    pooled_without_text: int
    grades: int
    """In the qrels, pooled or not."""
    graded_topics: int
    finished_topics: int
    people: int
    models: int
    models_only: int
    """Pairs that are pooled for models only, which `pooled` does not count."""
    models_only_without_text: int
    held_up: int
    """Pairs that would be judged, by people or a model, if they had their text."""


def load_status(context: Context) -> Status:
    snapshot = context.snapshots.current()
    setup, states = snapshot.setup, snapshot.states.values()
    with context.database.read() as transaction:
        documents, runs = count_documents(transaction), load_records(transaction)
    models_lack = sum(not pair.has_text for state in states for pair in state.models_only.values())
    people_lack = sum(len((each.without_text & each.to_judge) - each.answered) for each in states if each.without_text)
    return Status(
        topics=len(states),
        topics_set_aside=len(setup.topics) - len(states),
        documents=documents,
        runs=len(runs),
        groups=len({run.group_name for run in runs.values()}),
        pooled=sum(len(state.pooled) for state in states),
        pooled_graded=sum(len(state.pooled) - len(state.ungraded) for state in states),
        pooled_without_text=sum(len(state.without_text) for state in states),
        grades=sum(len(state.qrels) for state in states),
        graded_topics=sum(bool(state.qrels) for state in states),
        finished_topics=sum(bool(state.qrels) and not state.ungraded for state in states),
        people=len(setup.counting(PERSON)),
        models=len(setup.counting(MODEL)),
        models_only=sum(len(state.models_only) for state in states),
        models_only_without_text=models_lack,
        held_up=models_lack + people_lack,
    )
