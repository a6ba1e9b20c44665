"""The index: every form of every document, and which forms count as one term."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from assessor.arrays import ranges
from assessor.ranking import Floats, Ints, Mask
from assessor.text.analysis import Analyzer

Numbers = NDArray[np.integer[Any]]

GAP = ""
"""The form that stands between two fields, so that no phrase runs from one into the next."""
_MERGING_COST = 100
"""Merging one entry of sorted lists takes about as long as going through so many bytes."""


@dataclass(frozen=True, eq=False)
class Index:
    """Documents are numbered in the order of their ids' bytes. Nothing here depends on a run's choices."""

    ids: pa.StringArray
    forms: pa.StringArray
    text: Numbers
    """The number of each form in reading order: document `d` has `text[text_offsets[d]:text_offsets[d + 1]]`."""
    text_offsets: Numbers
    documents: Numbers
    """Form `f` is in `documents[offsets[f]:offsets[f + 1]]`, as often as `counts` says."""
    counts: Numbers
    offsets: Numbers

    def postings(self, form: int) -> tuple[Numbers, Numbers]:
        span = slice(self.offsets[form], self.offsets[form + 1])
        return self.documents[span], self.counts[span]

    def read(self, documents: Numbers) -> tuple[Numbers, Ints]:
        """These documents' forms, one document after another, and how many each has."""
        starts = self.text_offsets[documents].astype(np.int64)
        lengths = self.text_offsets[documents + 1] - starts
        return self.text[ranges(starts, lengths)], lengths


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """An index's forms gathered into terms: exact forms, stems or lemmas."""

    terms: pa.StringArray
    """Sorted."""
    term_of: Numbers
    """By form."""
    forms: Numbers
    """Term `t` has `forms[offsets[t]:offsets[t + 1]]`."""
    offsets: Numbers
    is_stop_word: Mask
    """By form."""
    lengths: Numbers
    """By document, without stop words."""
    full_lengths: Numbers


class Terms:
    """The index as one run sees it. Use it from one thread at a time."""

    def __init__(self, index: Index, vocabulary: Vocabulary, analyzer: Analyzer, keep_stop_words: bool) -> None:
        self.index, self.vocabulary, self.analyzer = index, vocabulary, analyzer
        self.keeps_stop_words = keep_stop_words
        self.lengths = vocabulary.full_lengths if keep_stop_words else vocabulary.lengths
        self.document_count = len(self.lengths)
        self.total_length = int(self.lengths.sum(dtype=np.int64))
        self.mean_length = self.total_length / max(self.document_count, 1)
        # Kept between queries, because getting fresh memory from the system takes longer than adding up in it.
        self._count_sums = np.empty(self.document_count, vocabulary.full_lengths.dtype)
        self._score_sums = np.empty(self.document_count)

    def with_stop_words(self) -> "Terms":
        return self if self.keeps_stop_words else Terms(self.index, self.vocabulary, self.analyzer, True)

    def counts(self, form: str) -> bool:
        return self.keeps_stop_words or not self.analyzer.is_stop_word(form)

    def number(self, form: str) -> int | None:
        """Of the term that a form belongs to, if any document has it."""
        terms, term = self.vocabulary.terms, self.analyzer.term(form)
        place = bisect_left(terms, term, key=pa.StringScalar.as_py)
        return place if term != GAP and place < len(terms) and terms[place].as_py() == term else None

    def postings(self, term: int) -> tuple[Numbers, Floats]:
        """The documents that have a term, in order, and how often each has it."""
        vocabulary = self.vocabulary
        forms = vocabulary.forms[vocabulary.offsets[term] : vocabulary.offsets[term + 1]]
        if not self.keeps_stop_words:
            forms = forms[~vocabulary.is_stop_word[forms]]
        return _summed([self.index.postings(form) for form in forms.tolist()], self._count_sums)

    def summed(self, lists: Sequence[tuple[Numbers, Floats]]) -> tuple[Numbers, Floats]:
        """From lists of sorted documents with a positive score each: all their documents, sorted, with the sums."""
        return _summed(lists, self._score_sums)


def _summed(lists: Sequence[tuple[Numbers, NDArray[Any]]], sums: NDArray[Any]) -> tuple[Numbers, Floats]:
    """`sums` is room for one number per document."""
    if len(lists) == 1:
        return lists[0][0], lists[0][1].astype(np.float64, copy=False)
    if not lists:
        return np.empty(0, np.int32), np.empty(0)
    if sum(len(documents) for documents, _ in lists) * _MERGING_COST > sums.nbytes:
        sums.fill(0)
        for documents, values in lists:
            np.add.at(sums, documents, values.astype(sums.dtype, copy=False))
        found = np.flatnonzero(sums > 0)
        return found, sums.take(found).astype(np.float64, copy=False)
    documents = np.concatenate([each for each, _ in lists])
    values = np.concatenate([each for _, each in lists], dtype=np.float64)
    # A stable sort only has to merge what is sorted already.
    order = np.argsort(documents, kind="stable")
    documents = documents[order]
    is_first = np.ones(len(documents), bool)
    is_first[1:] = documents[1:] != documents[:-1]
    return documents[is_first], np.bincount(is_first.cumsum() - 1, values[order]).astype(np.float64, copy=False)
