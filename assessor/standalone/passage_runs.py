"""Run files that rank passages, met by their parents' grades."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from assessor.errors import Option
from assessor.model import Qrels, examples
from assessor.ranking import Run
from assessor.scoring.folding import fold, likely_pattern, nothing_to_fold, parents_in, passage_caution
from assessor.standalone.graded_runs import GradedRun
from assessor.text.parents import parent_by


def noticed(runs: Iterable[GradedRun], qrels: Qrels, notes: list[str]) -> Iterator[GradedRun]:
    """They go on as they are, and those that seem to need a pattern are named in a note."""
    names = defaultdict(list)
    for run in runs:
        if pattern := likely_pattern(run.tops, qrels):
            names[pattern].append(run.name)
        yield run
    notes += [passage_caution(which, Option("parent_pattern", pattern)) for pattern, which in names.items()]


def folded(runs: Iterable[Run], qrels: Qrels, pattern: str, notes: list[str]) -> Iterator[Run]:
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
