"""The one thing to do next, from an empty campaign to a released one."""

from assessor.campaign.overview import attention
from assessor.campaign.overview.facts import Contents, Work
from assessor.campaign.overview.tasks import Link, Task
from assessor.model import counted

_IMPORT_TOPICS = Link("Import topics…", dialog="topics")
_WRITE_TOPICS = Link("Write them here", "Collection", "Topics")
_IMPORT_RUNS = Link("Import runs…", dialog="runs")
_FROM_ENGINE = Link("Make a run…", dialog="engine")
_VARIED_RUNS = Link("Make a varied set of runs", dialog="varied runs")
_SCORES = Link("See the scores", "Results", "Leaderboard")
_RELEASE = Link("Go to the release", "Quality", "Release")
_ADD_MODEL = Link("Add a model…", dialog="model")


def first_steps(contents: Contents) -> Task | None:
    """What leads to the first pool; None once there is one."""
    if contents.has_pool:
        return None
    if contents.start == "documents" and not contents.documents:
        return Task(
            "Import your documents",
            "PDF, Word, web or text files, or a corpus such as JSON Lines. Assessor can search them, and make runs.",
            Link("Import a folder…", dialog="document folder"),
            (Link("Import files…", dialog="documents"),),
        )
    if not contents.topics:
        return _topics(contents)
    if contents.start == "qrels" and not contents.has_base:
        advice = "Import them as base qrels: their grades stand, and their pairs are not judged again."
        others = (_IMPORT_RUNS,) if not contents.runs else (Link("Go on without them", "Pool"),)
        return Task("Import the qrels to extend", advice, Link("Import qrels…", dialog="qrels"), others)
    return _pool(contents) if contents.runs else _runs(contents)


def later_steps(contents: Contents, work: Work) -> Task:
    """Once there is a pool. Whatever holds the judging up comes before it, and whatever it leaves comes after."""
    status = work.status
    if not contents.topics:
        advice = "All of them are set aside, so there is nothing to judge or to score."
        return Task("Restore a topic", advice, Link("Go to the topics", "Collection", "Topics"))
    can_go_on = work.left or status.models_only > status.models_only_without_text
    if (text := attention.missing_text(contents, work)) and not can_go_on:
        return text
    if unassigned := attention.unassigned(work):
        return unassigned
    if work.left:
        return _judging(contents, work)
    if status.models_only and not status.models:
        advice = f"{counted(status.models_only, 'pair is', 'pairs are')} pooled for models only."
        return Task("Let a model judge", advice, _ADD_MODEL)
    if status.models_only and not status.pooled:
        return next(attention.unfinished_models(work), None) or Task(
            "Have people check the model",
            "A model's grades count only when asked for by name. A sample shows how far people would agree.",
            Link("Draw a sample on Pool", "Pool"),
            (_SCORES,),
        )
    return attention.cannot_judge(work) or attention.disputes(work) or _finish(contents, work)


def _topics(contents: Contents) -> Task:
    if contents.allow_topics:
        advice = "Give each assessor a packet in which to write them, and merge the files that come back."
        return Task("Have the topics written", advice, Link("Go to Team", "Team"), (_IMPORT_TOPICS,))
    if contents.start == "engine":
        return Task(
            "Import your queries",
            "A list with one on each line. Ratings from Quepid, OpenSearch or a table bring their queries with them.",
            Link("Import queries…", dialog="topics"),
            (Link("Import ratings…", dialog="qrels"), _WRITE_TOPICS),
        )
    if contents.start == "documents":
        return Task(
            "Write the topics",
            "A topic says what somebody is looking for. A list of questions will do, one on each line.",
            Link("Go to the topics", "Collection", "Topics"),
            (_IMPORT_TOPICS, Link("Let assessors write them…", dialog="permissions")),
        )
    whose = "qrels" if contents.start == "qrels" else "runs"
    advice = f"The ones that your {whose} are for: a TREC topic file, a table or JSON Lines."
    return Task("Import the topics", advice, _IMPORT_TOPICS, (_WRITE_TOPICS,))


def _runs(contents: Contents) -> Task:
    if contents.start == "engine":
        advice = "Give its address and a query template. The hits become a run, and their text the documents."
        return Task("Ask your search engine", advice, _FROM_ENGINE, (_IMPORT_RUNS,))
    if contents.start == "documents":
        advice = "The built-in rankers search your documents for each topic. What they find is then judged."
        others = _IMPORT_RUNS, Link("Pool every document instead", "Pool")
        return Task("Make runs", advice, _VARIED_RUNS, others)
    advice = "The systems' ranked lists: many at once, compressed or not."
    return Task("Import the runs", advice, _IMPORT_RUNS, (Link("Import a folder…", dialog="run folder"),))


def _pool(contents: Contents) -> Task:
    advice = "Choose how far down the runs to judge. The Pool page says what each depth costs in hours."
    if contents.has_base:
        advice += " Pairs that have a grade are not asked again."
    others: tuple[Link, ...] = (_SCORES,) if contents.has_base else ()
    if contents.start == "engine":
        others = Link("Make another run…", dialog="engine"), *others
    return Task("Build the pool", advice, Link("Choose a depth", "Pool"), others)


def _judging(contents: Contents, work: Work) -> Task:
    desk = Link("Go on judging" if work.status.pooled_graded else "Start judging", "Judge")
    if not work.is_assigned and not contents.packets_are_out:
        advice = (
            f"{counted(work.left, 'pair waits', 'pairs wait')} for a grade. Judge them yourself, or share them out."
        )
        others = [Link("Share them among a team", "Team", "Assessors")]
        others += _of_models(contents, work) if work.status.models else [_ADD_MODEL]
        others += [] if contents.has_guidelines else [Link("Write guidelines…", dialog="settings")]
        return Task("Judge the pool", advice, desk, tuple(others))
    advice = f"{counted(work.left, 'pair is', 'pairs are')} left in the assessors' queues. "
    if contents.packets_are_out:
        advice += "Send a new packet to whoever needs one, and drop the files that come back on this window."
    else:
        advice += "Whoever judges elsewhere needs a packet, or an account on a server."
    return Task("Follow the judging", advice, Link("Go to Team", "Team", "Assessors"), (Link("Judge here", "Judge"),))


def _of_models(contents: Contents, work: Work) -> tuple[Link, ...]:
    if not work.status.models:
        return ()
    if work.status.grades:
        return (Link("Compare the model with people", "Quality", "Models"),)
    return (Link("See the scores by the model's grades", "Results", "Leaderboard"),) if contents.runs else ()


def _finish(contents: Contents, work: Work) -> Task:
    scores = (_SCORES,) if contents.runs else ()
    checks = _of_models(contents, work)
    if not work.status.grades:
        return Task(
            "Add to the pool", "No pooled pair is left to judge, and none has a grade.", Link("Go to Pool", "Pool")
        )
    if work.status.models_only and work.status.models and contents.runs and work.release is None:
        advice = (
            "People have graded part of the pool. The forecast estimates the scores that they would give all of it."
        )
        others = *checks, Link("Draw another sample", "Pool"), _RELEASE
        return Task("Read the estimates", advice, Link("Go to the forecast", "Results", "Forecast"), others)
    if contents.start == "engine" and contents.runs and work.release is None:
        if contents.runs > 1:
            advice = "See which queries gained and which lost, with both rankings and their grades."
            return Task(
                "Compare the runs", advice, Link("Side by side", "Results", "Side by side"), (*scores, _RELEASE)
            )
        advice = "The pool is judged. Change the search and make another run, to see whether that helps."
        return Task("See how the search does", advice, _SCORES, (Link("Make another run…", dialog="engine"), _RELEASE))
    if work.release is None:
        advice = "The pool is judged. A release is a folder with the qrels, the topics and a report."
        return Task("Release the qrels", advice, _RELEASE, (*scores, *checks))
    if work.changed_since_release:
        advice = f"The qrels have changed since release {work.release}."
        return Task("Release the changes", advice, _RELEASE, (*scores, *checks))
    advice = f"Release {work.release} holds the qrels as they are now."
    return Task("The qrels are released", advice, scores[0] if scores else _IMPORT_RUNS, checks)
