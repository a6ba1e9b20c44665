"""The campaign's way from its first files to a release, in a few figures."""

from dataclasses import dataclass

from assessor.campaign.overview.facts import Contents, Start, Work
from assessor.campaign.overview.tasks import Link
from assessor.model import counted

_FIRST: dict[Start, tuple[str, ...]] = {
    "runs": ("Topics", "Runs", "Pool", "Documents"),
    "qrels": ("Topics", "Runs", "Pool", "Documents"),
    "engine": ("Topics", "Runs", "Documents", "Pool"),
    "documents": ("Documents", "Topics", "Runs", "Pool"),
}
_PLACES = {
    "Topics": ("Collection", "Topics"),
    "Documents": ("Collection", "Documents"),
    "Runs": ("Runs", ""),
    "Pool": ("Pool", ""),
    "Graded": ("Team", "Assessors"),
    "Release": ("Quality", "Release"),
}


@dataclass(frozen=True)
class Milestone:
    link: Link
    """Its text is the milestone's name."""
    figure: str = "…"
    detail: str = ""
    done: float = 0
    """From 0 to 1."""


def milestones(contents: Contents, work: Work | None) -> list[Milestone]:
    """Without `work`, only the figures that are quick to get."""
    groups = f"from {counted(contents.groups, 'group')}" if 1 < contents.groups < contents.runs else ""
    known = {
        "Topics": _count(contents.topics),
        "Documents": _count(contents.documents),
        "Runs": _count(contents.runs, groups),
    } | (_from_work(contents, work) if work else {})
    names = (*_FIRST[contents.start], "Graded", "Release")
    return [Milestone(Link(name, *_PLACES[name]), *known.get(name, ())) for name in names]


def _from_work(contents: Contents, work: Work) -> dict[str, tuple[str, str, float]]:
    status = work.status
    pairs, aside = status.pooled + status.models_only, status.topics_set_aside
    found = {
        "Topics": _count(contents.topics, f"{aside:,} more set aside" if aside else ""),
        "Pool": _count(pairs, f"{status.models_only:,} for models only" if status.models_only else "pairs"),
        "Graded": _count(0),
        "Release": _count(0),
    }
    if status.held_up:
        lacking = f"{counted(status.held_up, 'pair')} without text"
        found["Documents"] = f"{contents.documents:,}", lacking, 1 - status.held_up / pairs
    if pairs and not contents.has_pool:
        # The pool is still to be built, so neither has its tick.
        found["Pool"] = f"{pairs:,}", "found by searching", 0
    if status.pooled and contents.has_pool:
        # Rounded down, so that 100% means all.
        share = f"{100 * status.pooled_graded // status.pooled}%"
        found["Graded"] = share, f"{status.pooled_graded:,} of {status.pooled:,}", status.pooled_graded / status.pooled
    elif status.grades:
        found["Graded"] = f"{status.grades:,}", "before pooling", 0
    if work.release:
        is_behind = work.changed_since_release
        found["Release"] = f"No. {work.release}", "changed since" if is_behind else work.released_on, not is_behind
    return found


def _count(count: int, detail: str = "") -> tuple[str, str, float]:
    return (f"{count:,}", detail, 1) if count else ("–", "none yet", 0)
