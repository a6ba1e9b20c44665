"""Giving runs their group, type and description, now or when they arrive."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from assessor.errors import Remark
from assessor.formats.readers.groups import RunLabel
from assessor.model import counted, examples
from assessor.store.database import Transaction
from assessor.store.queries.run_labels import load_labels, save_labels
from assessor.store.queries.runs import RunRecord, load_records, update_run


def label_runs(transaction: Transaction, given: Mapping[str, RunLabel]) -> None:
    """An empty part of a label leaves that part as it was."""
    labels = load_labels(transaction)
    for name, label in given.items():
        labels[name] = label.filled_from(labels.get(name, RunLabel()))
    save_labels(transaction, labels)
    _regroup(transaction, {name: label.group for name, label in given.items()})


def describe_runs(transaction: Transaction, names: Collection[str], parts: Mapping[str, str]) -> None:
    labels = load_labels(transaction)
    save_labels(transaction, labels | {name: labels.get(name, RunLabel())._replace(**parts) for name in names})


def group_arrivals(transaction: Transaction, new: Sequence[RunRecord], given: Collection[str]) -> list[str]:
    """Put new runs into the groups that were named for them earlier, unless just `given` one. Returns notes."""
    groups = {name: label.group for name, label in load_labels(transaction).items() if label.group}
    names = {record.name for record in new}.difference(given)
    _regroup(transaction, late := {name: group for name, group in groups.items() if name in names})
    notes: list[str] = []
    if late:
        notes.append(
            Remark(f"Grouped as given earlier: {examples(f'{name} in {group}' for name, group in late.items())}.")
        )
    # A run that was made here is nobody's submission.
    if groups and (ungrouped := [each.name for each in new if each.name not in groups and not each.method]):
        notes.append(f"No group is given for {counted(len(ungrouped), 'run')}: {examples(ungrouped)}.")
    return notes


def _regroup(transaction: Transaction, groups: Mapping[str, str]) -> None:
    """A run that joins a group gets the last priority there."""
    known = load_records(transaction)
    moving = {name: group for name, group in groups.items() if name in known and known[name].group_name != group}
    last: Counter[str] = Counter()
    for record in known.values():
        if record.name not in moving:
            last[record.group_name] = max(last[record.group_name], record.priority)
    for name, group in moving.items():
        last[group] += 1
        update_run(transaction, name, {"group_name": group, "priority": last[group]})
