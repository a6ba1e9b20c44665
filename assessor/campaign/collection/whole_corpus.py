"""Whether a campaign's documents are the whole corpus, which fair runs and searches for new documents need."""

import numpy as np

from assessor.arrays import to_arrow
from assessor.campaign.state.context import Context
from assessor.store.queries import documents
from assessor.store.queries.runs import load_records

_SAMPLED_RUNS = 3
_SAMPLED_LINES = 500
_MOST_LACKING = 0.1
"""A few of a run's documents may be missing from a whole corpus too: broken records, or another edition."""


def why_not_whole(context: Context) -> str:
    """The start of a sentence; empty if there is no sign of that, or there are no documents."""
    with context.database.read() as transaction:
        if not documents.documents_after(transaction, "", 1):
            return ""
        if documents.load_corpora(transaction) and not documents.any_unpooled(transaction):
            return "The campaign has only the pooled documents"
        hits = documents.count_from_engines(transaction)
        if hits and hits > _MOST_LACKING * documents.count_documents(transaction):
            return f"The campaign has {hits:,} of its documents only because an engine found them"
        names = [name for name, record in load_records(transaction).items() if not record.method]
    if lacking := next((name for name in names[:_SAMPLED_RUNS] if _lacks_documents_of(context, name)), None):
        return f"The campaign lacks many of the documents that {lacking} ranks, perhaps all but the pooled ones"
    return ""


def _lacks_documents_of(context: Context, name: str) -> bool:
    ranked = context.run_cache.load(name).documents
    places = np.random.default_rng(0).choice(len(ranked), min(len(ranked), _SAMPLED_LINES), replace=False)
    sample = set(ranked.take(to_arrow(places)).to_pylist())
    with context.database.read() as transaction:
        return len(documents.load_fingerprints(transaction, sample)) < (1 - _MOST_LACKING) * len(sample)
