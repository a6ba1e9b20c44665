"""What waits for the organizer. Each function gives a task only where it applies."""

from collections.abc import Iterable, Iterator

from assessor.campaign.overview.facts import Contents, Work
from assessor.campaign.overview.tasks import Link, Task
from assessor.campaign.state.context import Context
from assessor.campaign.state.pool_depth import PoolDepth
from assessor.campaign.team.packet_states import PacketState
from assessor.model import counted, examples
from assessor.store.queries.pool import load_rounds


def missing_text(contents: Contents, work: Work) -> Task | None:
    if not work.status.held_up:
        return None
    fetch, bring = Link("Fetch the text", "Collection", "Documents"), Link("Import documents…", dialog="documents")
    title = f"{counted(work.status.held_up, 'pooled pair has', 'pooled pairs have')} no text"
    advice = "Nobody is asked for a pair until its document is here."
    if contents.can_fetch_text:
        return Task(title, advice, fetch, (bring,))
    advice += " Of a large corpus, only the pooled ones need be kept."
    return Task(title, advice, bring, (Link("Import a folder…", dialog="document folder"),))


def unassigned(work: Work) -> Task | None:
    title = f"{counted(work.unassigned, 'pair is', 'pairs are')} assigned to nobody who is judging"
    task = Task(title, "Assign the topics again to hand them out.", Link("Assign them", "Team", "Topics"))
    return task if work.unassigned else None


def cannot_judge(work: Work) -> Task | None:
    title = f"{counted(work.cannot_judge, 'answer says', 'answers say')} “cannot judge”"
    task = Task(title, "Requeue each pair, reassign it, or grade it.", Link("Read the reasons", "Team", "Cannot judge"))
    return task if work.cannot_judge else None


def disputes(work: Work) -> Task | None:
    title = f"{counted(work.disputes, 'pair has', 'pairs have')} grades that differ"
    advice = "Those that move the scores most are listed first."
    return Task(title, advice, Link("Adjudicate", "Quality", "Adjudication")) if work.disputes else None


def unfinished_models(work: Work) -> Iterator[Task]:
    for name, left in work.models_left.items():
        link = Link("Let it go on…", dialog="model", model=name)
        yield Task(
            f"The model {name} has {counted(left, 'pair')} left",
            "Unless it is judging now, it can go on where it stopped, with the same prompt.",
            link,
        )


def stale_answers(count: int) -> Task | None:
    title = f"{counted(count, 'answer is', 'answers are')} stale"
    advice = "The meaning of their topic, document or guidelines has changed since. A stale grade still counts."
    return Task(title, advice, Link("Review them", "Quality", "Judgments")) if count else None


def needed_packets(states: Iterable[PacketState]) -> Task | None:
    names = [each.assessor for each in states if each.is_needed]
    title = f"{counted(len(names), 'assessor needs', 'assessors need')} a new packet"
    return (
        Task(title, f"Write one for {examples(names)}.", Link("See the packets", "Team", "Packets")) if names else None
    )


def lacking_pictures(count: int) -> Task | None:
    title = f"{counted(count, 'picture is', 'pictures are')} not fetched"
    advice = "Assessors see a document without its picture until that is here."
    return Task(title, advice, Link("Fetch the pictures", "Collection", "Documents")) if count else None


def unread_notes(count: int) -> Task | None:
    title = f"{counted(count, 'new note')} from the assessors"
    return Task(title, "Some may be questions for you.", Link("Read the notes", "Team", "Notes")) if count else None


def late_runs(context: Context) -> Task | None:
    """Those whose top, to the pool's depth, holds pairs that are neither pooled nor graded. It reads every run."""
    snapshot = context.snapshots.current()
    with context.database.read() as transaction:
        depth = PoolDepth.of(load_rounds(transaction), snapshot.setup.topics_in_use).usual
    if not depth:
        return None
    from assessor.campaign.pool.planning import late_pairs

    late = late_pairs(snapshot, context.run_cache.run_set(snapshot.setup.topics_in_use), depth)
    names = [
        name
        for name, by_topic in late.items()
        if any(each not in snapshot.states[topic].qrels for topic, found in by_topic.items() for each in found)
    ]
    title = f"{counted(len(names), 'run has', 'runs have')} unpooled documents in the top {depth:,}"
    advice = f"Until those are judged they count as not relevant, which is unfair to {examples(names)}."
    return Task(title, advice, Link("See what it costs", "Pool", "Late runs")) if names else None
