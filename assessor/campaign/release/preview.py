"""What a release made now would hold, and what its users should be told."""

from dataclasses import dataclass
from typing import NamedTuple

from assessor.campaign.collection.qrels import CampaignQrels
from assessor.campaign.state.context import Context
from assessor.campaign.state.snapshots import Snapshot
from assessor.model import Qrels, counted, id_order, timestamp
from assessor.store.queries.releases import StoredRelease, load_last


class Change(NamedTuple):
    topic: str
    document: str
    before: int | None
    after: int | None
    """None, here or before, where the pair has no grade."""


@dataclass(frozen=True, eq=False)
class Draft:
    number: int
    created_at: str
    qrels: Qrels
    warnings: list[str]
    changes: list[Change]
    """Since the last release; empty for the first."""
    changes_summary: str

    @property
    def contents(self) -> str:
        grades = sum(map(len, self.qrels.values()))
        return f"{counted(grades, 'grade')} for {counted(len(self.qrels), 'topic')}"


def make_draft(context: Context, snapshot: Snapshot) -> Draft:
    with context.database.read() as transaction:
        last = load_last(transaction)
    qrels = snapshot.qrels()
    changes = _changes(last.qrels, qrels) if last else []
    warnings = CampaignQrels(context).caveats() + _topic_warnings(snapshot, qrels)
    return Draft(last.number + 1 if last else 1, timestamp(), qrels, warnings, changes, _summary(last, changes))


def _changes(before: Qrels, after: Qrels) -> list[Change]:
    changes = []
    for topic in sorted(before.keys() | after.keys(), key=id_order):
        old, new = before.get(topic, {}), after.get(topic, {})
        differing = {document for document, _ in old.items() ^ new.items()}
        changes += [Change(topic, document, old.get(document), new.get(document)) for document in sorted(differing)]
    return changes


def _summary(last: StoredRelease | None, changes: list[Change]) -> str:
    if last is None:
        return "There is no earlier release to compare with."
    since = f"release {last.number} of {last.created_at[:10]}"
    if not changes:
        return f"No grade has changed since {since}."
    added, removed = sum(each.before is None for each in changes), sum(each.after is None for each in changes)
    changed = counted(len(changes) - added - removed, "grade")
    return f"Since {since}: {changed} changed, {added:,} added and {removed:,} removed."


def _topic_warnings(snapshot: Snapshot, qrels: Qrels) -> list[str]:
    level, highest = snapshot.setup.settings.scale.level, {topic: max(qrels[topic].values()) for topic in qrels}
    kinds = {
        "with no grade, and so left out of the scores": [
            each for each in snapshot.states if qrels and each not in qrels
        ],
        "with no relevant document": [each for each in qrels if 0 <= highest[each] < level],
        "with only negative grades, which score 0 here and can crash trec_eval 9": [
            each for each in qrels if highest[each] < 0
        ],
    }
    return [
        f"{counted(len(topics), 'topic')} {kind}: {snapshot.setup.listed(topics)}."
        for kind, topics in kinds.items()
        if topics
    ]
