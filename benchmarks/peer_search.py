"""A peer's whole job for benchmarks.search, in its own environment: from the corpus and the queries to a run.

python peer_search.py bm25s|tantivy CORPUS QUERIES DEPTH RUN
"""

import sys
import tempfile
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

Ranking = list[tuple[str, float]]


def records(path: str) -> Iterator[list[str]]:
    with Path(path).open(encoding="utf-8") as lines:
        yield from (line.rstrip("\n").split("\t") for line in lines)


def with_bm25s(corpus: str, queries: list[str], depth: int) -> Iterator[Ranking]:
    bm25s, stemmer = import_module("bm25s"), import_module("Stemmer").Stemmer("english")
    ids, texts = zip(*records(corpus), strict=True)
    analysis = {"stopwords": "en", "stemmer": stemmer, "show_progress": False}
    index = bm25s.BM25(k1=1.2, b=0.75)
    index.index(bm25s.tokenize(list(texts), **analysis), show_progress=False)
    del texts
    found = index.retrieve(bm25s.tokenize(queries, **analysis), k=min(depth, len(ids)), show_progress=False)
    for numbers, scores in zip(found.documents.tolist(), found.scores.tolist(), strict=True):
        yield [(ids[number], score) for number, score in zip(numbers, scores, strict=True) if score]


def with_tantivy(corpus: str, queries: list[str], depth: int) -> Iterator[Ranking]:
    tantivy = import_module("tantivy")
    analyzer = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple()).filter(tantivy.Filter.lowercase())
    analyzer = analyzer.filter(tantivy.Filter.stopword("english")).filter(tantivy.Filter.stemmer("english"))
    schema = tantivy.SchemaBuilder()
    # A fast field is the quickest way back from a hit to its id.
    schema.add_integer_field("number", fast=True)
    schema.add_text_field("text", tokenizer_name="english")
    with tempfile.TemporaryDirectory() as folder:
        index = tantivy.Index(schema.build(), path=folder)
        index.register_tokenizer("english", analyzer.build())
        writer, ids = index.writer(), list[str]()
        for key, text in records(corpus):
            writer.add_document(tantivy.Document(number=len(ids), text=text))
            ids.append(key)
        writer.commit()
        writer.wait_merging_threads()
        index.reload()
        searcher = index.searcher()
        for query in queries:
            hits = searcher.search(index.parse_query(query, ["text"]), depth, count=False).hits
            numbers = searcher.fast_field_values("number", [address for _, address in hits])
            yield [(ids[number], score) for number, (score, _) in zip(numbers, hits, strict=True)]


def main(peer: str, corpus: str, queries: str, depth: str, run: str) -> None:
    topics, texts = zip(*records(queries), strict=True)
    rankings = {"bm25s": with_bm25s, "tantivy": with_tantivy}[peer](corpus, list(texts), int(depth))
    with Path(run).open("w", encoding="utf-8") as file:
        for topic, ranking in zip(topics, rankings, strict=True):
            file.writelines(f"{topic} Q0 {key} {rank} {score} {peer}\n" for rank, (key, score) in enumerate(ranking, 1))


if __name__ == "__main__":
    main(*sys.argv[1:])
