"""Searching a campaign's or a packet's documents, in the fields that assessors see."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from hashlib import sha256
from numbers import Integral
from pathlib import Path
from threading import Lock

import numpy as np
import pyarrow as pa

from assessor.arrays import offsets_of, to_arrow, to_strings
from assessor.errors import AssessorError, Message, Option
from assessor.model import Document, Progress, no_progress, picture_of, storable
from assessor.ranking import Run
from assessor.search.building import Texts, build_index, build_vocabulary, joined
from assessor.search.cache import IndexCache
from assessor.search.hits import Found, Hit
from assessor.search.index import Index, Terms, Vocabulary
from assessor.search.query import Query
from assessor.search.rankers import Ranker
from assessor.search.retrieval import retrieve, terms_for
from assessor.search.snippets import Snippets
from assessor.store.database import Database, Transaction
from assessor.store.queries import documents as stored
from assessor.store.queries.settings import load_settings
from assessor.text.analysis import Analyzer

_PAGE_CHARACTERS = 2_000_000
_LONGEST_PAGE = 5000
"""Documents are read a page at a time, because nobody can save a judgment in a file while it is being read."""


@dataclass(frozen=True)
class _Source:
    """All that an index depends on."""

    documents_revision: str
    fields: tuple[str, ...]
    language: str

    @classmethod
    def load(cls, transaction: Transaction) -> "_Source":
        settings = load_settings(transaction)
        return cls(stored.load_revision(transaction), settings.shown_fields, settings.language)


class _Outdated(Exception):
    """The documents changed while they were being indexed."""


class Searcher:
    """Safe to share between threads, which take turns."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = Lock()
        self._loaded: tuple[_Source, Index] | None = None
        self._terms: dict[str, dict[bool, Terms]] = {}

    def find(
        self, text: str, ranker: Ranker, k: int, *, snippets: bool = True, progress: Progress = no_progress
    ) -> Found:
        """The best `k` documents. What stands between quotation marks is a phrase, which each must have."""
        _check_depth("k", k)
        with self._turn(ranker, progress) as (source, terms):
            query = Query.parse(terms.analyzer, storable(text))
            numbers, scores = retrieve(terms, ranker, query, k)
            ids = terms.index.ids.take(to_arrow(numbers)).to_pylist()
            with self._database.read() as transaction:
                documents = stored.load_documents(transaction, ids)
            marker = Snippets(terms_for(terms, query), query)
            hits = []
            for rank, (key, score) in enumerate(zip(ids, scores.tolist(), strict=True), 1):
                document = documents.get(key) or Document(key)
                hit = Hit(rank, key, score, document.title if "title" in source.fields else "")
                if snippets:
                    others = (document.content(name) for name in source.fields if name != "title")
                    hit = replace(
                        hit,
                        heading=marker.of([hit.title]),
                        snippet=marker.of(others),
                        picture=picture_of(document.only(source.fields)),
                    )
                hits.append(hit)
            return Found(text, tuple(hits), "" if hits else _why_nothing(terms, query))

    def run(self, name: str, queries: Mapping[str, str], ranker: Ranker, depth: int, progress: Progress) -> Run:
        """A run from each topic's query, with its response times. Topics that find nothing have no lines."""
        _check_depth("depth", depth)
        with self._turn(ranker, progress) as (source, terms):
            topics, documents, scores, milliseconds = [], [to_strings([])], [np.empty(0)], {}
            # So that the first query's time does not include loading a stemmer or a dictionary.
            terms.number("a")
            for done, topic in enumerate(sorted(queries)):
                progress(f"Making {name}", done / len(queries))
                started = time.perf_counter()
                numbers, found = retrieve(terms, ranker, Query.plain(terms.analyzer, queries[topic]), depth)
                ids = terms.index.ids.take(to_arrow(numbers))
                milliseconds[topic] = 1000 * (time.perf_counter() - started)
                if len(ids):
                    topics.append(topic)
                    documents.append(ids)
                    scores.append(found)
        offsets = offsets_of(np.array([len(each) for each in scores[1:]], np.int64))
        lines = offsets, pa.concat_arrays(documents), np.concatenate(scores)
        method = f"{ranker}; {_analysis(terms)}; {terms.document_count:,} documents ({', '.join(source.fields)})"
        return Run(name, name, tuple(topics), *lines, method=method, milliseconds=milliseconds)

    @contextmanager
    def _turn(self, ranker: Ranker, progress: Progress) -> Iterator[tuple[_Source, Terms]]:
        while not self._lock.acquire(timeout=0.1):
            progress("Waiting for the index", None)
        try:
            yield self._load(ranker, progress)
        finally:
            self._lock.release()

    def _load(self, ranker: Ranker, progress: Progress) -> tuple[_Source, Terms]:
        with self._database.read() as transaction:
            source, matching = _Source.load(transaction), ranker.matching or load_settings(transaction).matching
        if self._loaded is None or self._loaded[0] != source:
            self._loaded, self._terms = None, {}
        if matching not in self._terms:
            analyzer, cache = Analyzer(source.language, matching), IndexCache(index_folder(self._database), source)
            if self._loaded is None:
                progress("Opening the index", None)
                try:
                    built = cache.part("forms", Index, lambda: build_index(self._pages(source, progress), analyzer))
                except _Outdated:
                    return self._load(ranker, progress)
                self._loaded = source, built
            index = self._loaded[1]
            vocabulary = cache.part(analyzer.edition, Vocabulary, lambda: build_vocabulary(index, analyzer, progress))
            self._terms[matching] = {keep: Terms(index, vocabulary, analyzer, keep) for keep in (False, True)}
        return source, self._terms[matching][bool(ranker.keep_stop_words)]

    def _pages(self, source: _Source, progress: Progress) -> Iterator[Texts]:
        with self._database.read() as transaction:
            total = stored.count_documents(transaction)
        last_id, done, limit = "", 0, 20
        while True:
            progress("Indexing the documents", min(done / max(total, 1), 1))
            with self._database.read() as transaction:
                if stored.load_revision(transaction) != source.documents_revision:
                    raise _Outdated
                ids, *columns = stored.contents_after(transaction, last_id, limit, source.fields)
            if not ids:
                return
            texts = list(map(joined, zip(*columns, strict=True)))
            yield ids, texts
            last_id, done = ids[-1], done + len(ids)
            limit = min(1 + _PAGE_CHARACTERS * len(ids) // (1 + sum(map(len, texts))), 4 * limit, _LONGEST_PAGE)


def index_folder(database: Database) -> Path:
    if database.path:
        return database.path.with_name(f"{database.path.name}.index")
    from platformdirs import user_cache_path

    return user_cache_path("assessor", appauthor=False) / sha256(database.location.encode()).hexdigest()[:32]


def _check_depth(name: str, value: object) -> None:
    if not isinstance(value, Integral) or int(value) < 1:
        raise AssessorError(Message(Option(name), " must be a whole number, 1 or more."))


def _analysis(terms: Terms) -> str:
    """What was really done, which in some languages is not what was asked for."""
    analyzer = terms.analyzer
    matching = {"exact": "exact forms"}.get(analyzer.effective_matching, analyzer.effective_matching)
    dropped = analyzer.has_stop_words and not terms.keeps_stop_words
    return f"{matching} ({analyzer.language}), {'without' if dropped else 'with'} stop words"


def _why_nothing(terms: Terms, query: Query) -> str:
    if not terms.document_count:
        return "There are no documents to search. Import some first."
    if not query.forms:
        return "Nothing matches, because the query has no words."
    if query.phrases:
        return "Nothing matches. A phrase must be there word for word: try it without the quotation marks."
    return "Nothing matches. Check the spelling, or try other words."
