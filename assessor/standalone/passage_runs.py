"""Run files that rank passages, met by their parents' grades."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from assessor.errors import Option
from assessor.model import Qrels, examples
from assessor.ranking import Run
from assessor.scoring.folding import fold, likely_pattern, nothing_to_fold, parents_in, passage_caution, top_pairs
from assessor.text.parents import parent_by


def folded(runs: Iterable[Run], qrels: Qrels, pattern: str | None, notes: list[str]) -> Iterator[Run]:
    """With no pattern they go on as they are, and those that seem to need one are named in a note."""
    return _noticed(runs, qrels, notes) if pattern is None else _folded(runs, qrels, pattern, notes)


def _noticed(runs: Iterable[Run], qrels: Qrels, notes: list[str]) -> Iterator[Run]:
    names = defaultdict(list)
    for run in runs:
        if pattern := likely_pattern(top_pairs(run, qrels), qrels):
            names[pattern].append(run.name)
        yield run
    notes += [passage_caution(which, Option("parent_pattern", pattern)) for pattern, which in names.items()]


def _folded(runs: Iterable[Run], qrels: Qrels, pattern: str, notes: list[str]) -> Iterator[Run]:
    parent_by(pattern)  # A faulty one is refused before any run is read.
    graded, done, left = set[str]().union(*qrels.values()), list[str](), list[str]()
    for run in runs:
        parents = parents_in(run, pattern, graded)
        (done if parents else left).append(run.name)
        yield fold(run, parents) if parents else run
    if not done:
        raise nothing_to_fold(pattern)
    notes.append(f"{examples(done)}: each document is scored at its best passage's rank.")
    if left:
        notes.append(f"{examples(left)}: no passages of the graded documents, so scored as given.")
