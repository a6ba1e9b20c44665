"""What the overview rests on: first what a few quick queries tell, then what takes every judgment."""

from dataclasses import dataclass
from typing import Literal

from assessor.campaign.state.assessors import BASE, MODEL, PERSON
from assessor.campaign.state.context import Context
from assessor.campaign.state.disputes import count_open
from assessor.campaign.state.status import Status, load_status
from assessor.campaign.team.progress import dropouts, total_tallies
from assessor.campaign.team.tallies import load_tallies
from assessor.stopping import stoppable
from assessor.store.queries import documents, packets, pool, releases, runs, settings, team, topics
from assessor.store.queries.engines import load_engines
from assessor.store.queries.models import load_promptings

Start = Literal["runs", "documents", "engine", "qrels"]
"""What the organizer began with. It orders the steps that lead to the first pool."""


@dataclass(frozen=True)
class Contents:
    start: Start
    topics: int
    documents: int
    runs: int
    groups: int
    has_base: bool
    has_pool: bool
    """Pairs that were only found by searching do not count."""
    has_guidelines: bool
    allow_topics: bool
    packets_are_out: bool
    can_fetch_text: bool


@dataclass(frozen=True)
class Work:
    status: Status
    is_assigned: bool
    left: int
    """Pairs with text in people's queues, second opinions included; or, with nothing assigned, in anybody's."""
    unassigned: int
    cannot_judge: int
    disputes: int
    """Not those of a blind sample, which measures agreement while the base grades stand."""
    models_left: dict[str, int]
    """By name, of the models that can be asked to go on."""
    release: int | None
    released_on: str
    changed_since_release: bool


def load_contents(context: Context, stated: Start | None) -> Contents:
    """`stated` is what the organizer said that they have. Without it, the contents tell."""
    with context.database.read() as transaction:
        chosen, records = settings.load_settings(transaction), runs.load_records(transaction)
        document_count, from_engine = documents.count_documents(transaction), bool(load_engines(transaction))
        has_base = any(each.kind == BASE and not each.set_aside for each in team.load_assessors(transaction).values())
        signs: dict[Start, bool] = {
            "engine": from_engine,
            "qrels": has_base,
            "documents": document_count > 0 and all(each.method for each in records.values()),
        }
        return Contents(
            start=stated or next((start for start, is_so in signs.items() if is_so), "runs"),
            topics=len(topics.ids_in_use(transaction)),
            documents=document_count,
            runs=len(records),
            groups=len({each.group_name for each in records.values()}),
            has_base=has_base,
            has_pool=any(each.strategy != pool.SEARCH for each in pool.load_rounds(transaction, with_models_only=True)),
            has_guidelines=bool(chosen.guidelines),
            allow_topics=chosen.allow_topics,
            packets_are_out=bool(packets.load_times(transaction)),
            can_fetch_text=from_engine or bool(documents.load_corpora(transaction)),
        )


def load_work(context: Context) -> Work:
    snapshot = context.snapshots.current()
    setup, tallies = snapshot.setup, load_tallies(context.database, snapshot)
    totals, people = total_tallies(snapshot, tallies), setup.counting(PERSON)
    gone = dropouts(snapshot, totals) & people
    with context.database.read() as transaction:
        last, asked = releases.load_last(transaction), load_promptings(transaction)
    left, unassigned = 0, sum(totals[who].left for who in gone)
    for topic, of_topic in tallies.items():
        if setup.is_open_to_all(topic):
            state = snapshot.states[topic]
            left += len(state.to_judge - state.answered - state.without_text)
        else:
            left += sum(tally.left for who, tally in of_topic.by_assessor.items() if who in people - gone)
            unassigned += of_topic.unassigned.pairs
    models = sorted(setup.counting(MODEL) & asked.keys())
    return Work(
        status=load_status(context),
        is_assigned=bool(setup.owners),
        left=left,
        unassigned=unassigned,
        cannot_judge=sum(len(each.unable) for each in tallies.values()),
        disputes=count_open(stoppable(snapshot.states.values()), additions_only=True),
        models_left={setup.assessors[who].name: totals[who].left for who in models if totals[who].left},
        release=last.number if last else None,
        released_on=last.created_at[:10] if last else "",
        changed_since_release=last is not None and last.qrels != snapshot.qrels(),
    )
