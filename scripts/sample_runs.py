"""Rank the sample campaign's documents with six retrieval methods, and write their runs.

Usage: python scripts/sample_runs.py [FOLDER]
"""

import argparse
import json
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
import Stemmer
from numpy.typing import NDArray

from assessor.paths import RESOURCES
from assessor.text.stop_words import STOP_WORDS

Floats = NDArray[np.float64]
Ranker = Callable[[Floats, Floats], Floats]
"""From the term counts of the documents and of a query to a score per document."""

SAMPLE = RESOURCES / "sample"
DEPTH = 30
DECIMALS = 4
"""Scores are rounded before they are ordered, so that the last bits of a machine's arithmetic change nothing."""


def term_counts(texts: Sequence[str]) -> Floats:
    """A row per text and a column per stem. Porter's algorithm is frozen, unlike Snowball's English one."""
    stemmer = Stemmer.Stemmer("porter")
    stop_words = set(STOP_WORDS["en"].split())
    rows = [stemmer.stemWords([w for w in re.findall(r"[^\W_]{2,}", t.lower()) if w not in stop_words]) for t in texts]
    columns = {stem: column for column, stem in enumerate(sorted({stem for row in rows for stem in row}))}
    return np.array([np.bincount([columns[s] for s in row], minlength=len(columns)) for row in rows], dtype=np.float64)


def shares(counts: Floats) -> Floats:
    totals: Floats = counts.sum(axis=-1, keepdims=True)
    return counts / totals


def unit_length(vectors: Floats) -> Floats:
    lengths: Floats = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / lengths


def inverse_frequency(documents: Floats) -> Floats:
    weights: Floats = np.log((len(documents) + 1) / (np.count_nonzero(documents, axis=0) + 0.5))
    return weights


def bm25(documents: Floats, query: Floats, k1: float = 1.2, b: float = 0.75) -> Floats:
    lengths = documents.sum(axis=1, keepdims=True)
    saturated: Floats = documents * (k1 + 1) / (documents + k1 * (1 - b + b * lengths / lengths.mean()))
    return saturated @ (query * inverse_frequency(documents))


def dirichlet(documents: Floats, query: Floats, mu: float = 200) -> Floats:
    """The query's log likelihood under each document's smoothed language model."""
    known = documents.any(axis=0)
    documents = documents[:, known]
    models: Floats = (documents + mu * shares(documents.sum(axis=0))) / (documents.sum(axis=1, keepdims=True) + mu)
    return np.log(models) @ query[known]


def rm3(documents: Floats, query: Floats, feedback: int = 5, terms: int = 20) -> Floats:
    """Query likelihood again, after giving half of the query's weight to the terms of the best documents."""
    scores = dirichlet(documents, query)
    best = top(scores, feedback)
    model = shares(np.exp(scores[best])) @ shares(documents[best])
    expansion = np.zeros_like(query)
    chosen = top(model, terms)
    expansion[chosen] = model[chosen]
    return dirichlet(documents, (shares(query) + shares(expansion)) / 2)


def tf_idf(documents: Floats, counts: Floats) -> Floats:
    return unit_length(np.log1p(counts) * inverse_frequency(documents))


def cosine(documents: Floats, query: Floats) -> Floats:
    return tf_idf(documents, documents) @ tf_idf(documents, query)


def lsa(documents: Floats, query: Floats, dimensions: int = 20) -> Floats:
    """The cosine in the space of the largest singular vectors, whose arbitrary signs cancel."""
    vectors = tf_idf(documents, documents)
    basis = np.linalg.svd(vectors, full_matrices=False).Vh[:dimensions].T
    return unit_length(vectors @ basis) @ unit_length(tf_idf(documents, query) @ basis)


def top(scores: Floats, count: int) -> NDArray[np.intp]:
    """The places of the highest scores. The later place wins a tie, as the larger document id does in scoring."""
    return np.argsort(scores.round(DECIMALS), kind="stable")[::-1][:count]


def run_lines(name: str, topic: str, document_ids: Sequence[str], scores: Floats) -> Iterator[str]:
    """A score of exactly zero means that the document has none of the query's terms."""
    for rank, place in enumerate(top(scores, DEPTH), 1):
        if scores[place]:
            yield f"{topic} Q0 {document_ids[place]} {rank} {scores[place].round(DECIMALS):.{DECIMALS}f} {name}\n"


def read_records(name: str) -> list[dict[str, str]]:
    with (SAMPLE / name).open(encoding="utf-8") as lines:
        return sorted(map(json.loads, lines), key=lambda record: record["id"])


def write_runs(folder: Path) -> None:
    documents, topics = read_records("documents.jsonl"), read_records("topics.jsonl")
    records = [(documents, "title"), (documents, "text"), (topics, "title"), (topics, "description")]
    counts = term_counts([record[field] for rows, field in records for record in rows])
    titles, texts, short, descriptions = np.split(counts, np.cumsum([len(rows) for rows, _ in records[:-1]]))
    whole, long = titles + texts, short + descriptions
    systems: dict[str, tuple[Ranker, Floats, Floats]] = {
        "bm25": (bm25, whole, long),
        "bm25-titles": (bm25, titles, long),
        "dirichlet": (dirichlet, whole, short),
        "dirichlet-rm3": (rm3, whole, long),
        "tfidf": (cosine, whole, short),
        "lsa": (lsa, whole, long),
    }
    ids = [document["id"] for document in documents]
    for name, (ranker, index, queries) in systems.items():
        with (folder / f"{name}.run").open("w", encoding="utf-8", newline="\n") as file:
            for topic, query in zip(topics, queries, strict=True):
                file.writelines(run_lines(name, topic["id"], ids, ranker(index, query)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Write the sample campaign's six runs.")
    parser.add_argument("folder", nargs="?", type=Path, default=SAMPLE / "runs")
    write_runs(parser.parse_args().folder)
