"""Noticing that runs, grades and documents spell their ids differently, as `10` and `10.0`. Every score is then 0."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from assessor.arrays import ranges, to_arrow
from assessor.model import Pair, examples
from assessor.ranking import Run
from assessor.stopping import stoppable
from assessor.store.bulk import batches
from assessor.store.database import Database, Transaction
from assessor.store.queries.document_ids import a_judged_id, a_stored_id
from assessor.store.queries.run_checksums import load_parquet
from assessor.store.queries.run_lines import decode
from assessor.store.queries.runs import load_records

_LOOKED_UP = 500


def top_documents(run: Run) -> list[str]:
    """Those most likely to be known: the first few of each topic."""
    lengths = np.minimum(np.diff(run.offsets), _LOOKED_UP // len(run.topics) or 1)
    lines = ranges(run.offsets[:-1], lengths)[:_LOOKED_UP]
    documents: list[str] = run.documents.take(to_arrow(lines)).unique().to_pylist()
    return documents


def notes_on_runs(database: Database, tops: Mapping[str, Sequence[str]]) -> list[str]:
    """`tops` has the `top_documents` of each run."""
    with database.read() as transaction:
        judged, stored = a_judged_id(transaction), a_stored_id(transaction)
        judged_are_stored = judged and a_stored_id(transaction, [judged])
    strangers, known_judged = defaultdict(list), set[str]()
    for name, ids in stoppable(tops.items()):
        # A search may go through the whole log, so each has a read of its own, and what one found spares the next.
        if not known_judged.isdisjoint(ids):
            continue
        with database.read() as transaction:
            if judged is not None and (found := a_judged_id(transaction, ids)):
                known_judged.add(found)
                continue
            is_stored = stored and a_stored_id(transaction, ids)
        # A run may well find only unjudged documents of the same corpus.
        if judged is not None and not (is_stored and judged_are_stored):
            strangers["judgments", judged].append(name)
        elif stored is not None and not is_stored:
            strangers["documents", stored].append(name)
    return [
        f"{examples(names)}: no document id at the top of the rankings is shared with the campaign's {what}. "
        f'The run has ids such as "{tops[names[0]][0]}", and the {what} have "{theirs}".'
        for (what, theirs), names in strangers.items()
    ]


def notes_on_grades(transaction: Transaction, pairs: Collection[Pair]) -> list[str]:
    """They are compared with the runs, or with the documents while there is no run."""
    ids = dict.fromkeys(document for _, document in pairs)
    what, theirs = "runs", None
    for record in load_records(transaction).values():
        documents = decode(record, load_parquet(transaction, record.name)).documents.unique().to_pylist()
        if not ids.keys().isdisjoint(documents):
            return []
        theirs = theirs or documents[0]
    if theirs is None and not any(a_stored_id(transaction, batch) for batch in batches(ids)):
        what, theirs = "documents", a_stored_id(transaction)
    if theirs is None:
        return []
    return [
        f"No document id is shared with the campaign's {what}. "
        f'The grades have ids such as "{next(iter(ids))}", and the {what} have "{theirs}".'
    ]
