"""Building an index. Arrow splits the text at white space, so that Python sees each distinct piece only once."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from assessor.arrays import offsets_of, ranges, to_arrow, to_numpy, to_strings
from assessor.model import Progress, no_progress
from assessor.ranking import Ints, Mask
from assessor.search.index import GAP, Index, Numbers, Vocabulary
from assessor.search.words import words
from assessor.text.analysis import Analyzer

Texts = tuple[Sequence[str], Sequence[str]]
"""Some documents' ids, and their texts as `joined` gives them."""

_BETWEEN_FIELDS = "\0"
"""No stored text has this character."""
_AROUND_WORDS = ".,;:!?\"'()[]{}"
_BATCH_CHARACTERS = 6_000_000
_LONGEST_REMEMBERED = 40
_THREADS = 2
_FORMS_PER_STEP = 20_000


def joined(fields: Iterable[str]) -> str:
    return f" {_BETWEEN_FIELDS} ".join(filter(None, fields))


def build_index(pages: Iterable[Texts], analyzer: Analyzer) -> Index:
    """The documents must come in the order of their ids' bytes."""
    from scipy.sparse import csr_array

    batches = deque(_encoded(pages, analyzer))
    ids = pa.concat_arrays([to_strings([]), *(batch.ids for batch in batches)])
    forms = pa.concat_arrays([to_strings([]), *(batch.forms for batch in batches)]).dictionary_encode()
    lengths = np.concatenate([np.empty(0, np.int64), *(batch.lengths for batch in batches)])
    text_offsets: Any = offsets_of(lengths).astype(np.int32 if lengths.sum() < 2**31 else np.int64)
    numbers, text, done = to_numpy(forms.indices, np.int32), np.empty(text_offsets[-1], np.int32), 0
    while batches:
        batch = batches.popleft()
        text[done : done + len(batch.text)] = numbers[batch.text]
        numbers, done = numbers[len(batch.forms) :], done + len(batch.text)
    pa.default_memory_pool().release_unused()
    # Each occurrence counts 1, in a type that holds the longest document's sum.
    by_document: Any = np.ones(len(text), np.min_scalar_type(lengths.max(initial=0))), text, text_offsets
    by_form: Any = csr_array(by_document, shape=(len(ids), len(forms.dictionary))).tocsc()
    by_form.sum_duplicates()
    return Index(ids, forms.dictionary, text, text_offsets, by_form.indices, _narrow(by_form.data), by_form.indptr)


def build_vocabulary(index: Index, analyzer: Analyzer, progress: Progress = no_progress) -> Vocabulary:
    pieces, is_stop_word = [to_strings([])], np.zeros(len(index.forms), bool)
    for start in range(0, len(index.forms), _FORMS_PER_STEP):
        progress("Indexing the words", start / len(index.forms))
        step = slice(start, start + _FORMS_PER_STEP)
        some, is_stop_word[step] = analyzer.terms(index.forms[step].to_pylist())
        pieces.append(to_strings(some))
    terms = pa.concat_arrays(pieces)
    by_term = to_numpy(pc.sort_indices(terms), np.int32)
    stretches = pc.run_end_encode(terms.take(to_arrow(by_term)))
    offsets = np.concatenate([[0], to_numpy(stretches.run_ends, np.int64)])
    term_of = np.empty(len(terms), np.int32)
    term_of[by_term] = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
    is_gap = _mask(pc.equal(index.forms, to_strings([GAP])[0]))
    full_lengths = np.diff(index.text_offsets) - _occurrences(index, is_gap)
    lengths = full_lengths - _occurrences(index, is_stop_word)
    return Vocabulary(
        stretches.values, term_of, by_term, offsets, is_stop_word | is_gap, _narrow(lengths), _narrow(full_lengths)
    )


def _occurrences(index: Index, forms: Mask) -> Ints:
    """How often each document has any of these forms."""
    total = np.zeros(len(index.ids), np.int64)
    for form in np.flatnonzero(forms).tolist():
        documents, counts = index.postings(form)
        total[documents] += counts
    return total


@dataclass(frozen=True, eq=False)
class _Batch:
    ids: pa.StringArray
    forms: pa.StringArray
    text: Numbers
    """Places in this batch's own `forms`."""
    lengths: Ints


def _encoded(pages: Iterable[Texts], analyzer: Analyzer) -> Iterator[_Batch]:
    """Batches are encoded on other threads while the next is read."""

    def analyse(piece: str) -> tuple[str, ...]:
        return (GAP,) if piece == _BETWEEN_FIELDS else tuple(word.form for word in words(analyzer, piece))

    remembered = lru_cache(maxsize=300_000)(analyse)

    def forms_of(piece: str) -> tuple[str, ...]:
        return analyse(piece) if len(piece) > _LONGEST_REMEMBERED else remembered(piece)

    waiting: deque[Future[_Batch]] = deque()
    with ThreadPoolExecutor(_THREADS) as threads:
        for ids, texts in _batched(pages):
            waiting.append(threads.submit(_encode, to_strings(ids), to_strings(texts), analyzer.language, forms_of))
            if len(waiting) > _THREADS:
                yield waiting.popleft().result()
        yield from (each.result() for each in waiting)


def _batched(pages: Iterable[Texts]) -> Iterator[Texts]:
    ids, texts, size = list[str](), list[str](), 0
    for page_ids, page_texts in pages:
        ids += page_ids
        texts += page_texts
        size += sum(map(len, page_texts))
        if size >= _BATCH_CHARACTERS:
            yield ids, texts
            ids, texts, size = [], [], 0
    if ids:
        yield ids, texts


def _encode(
    ids: pa.StringArray, texts: pa.StringArray, language: str, forms_of: Callable[[str], tuple[str, ...]]
) -> _Batch:
    split = pc.ascii_split_whitespace(texts)
    pieces = split.values.dictionary_encode()
    # Most pieces are one ASCII word, perhaps with punctuation around it, and need no more than Arrow can do.
    trimmed = pc.ascii_trim(pieces.dictionary, _AROUND_WORDS)
    simple = pc.ascii_is_alnum(trimmed)
    if language == "tr":
        simple = pc.and_not(simple, pc.match_substring(trimmed, "I"))
    others = list(map(forms_of, pieces.dictionary.filter(pc.invert(simple)).to_pylist()))
    forms = pa.concat_arrays([pc.ascii_lower(trimmed.filter(simple)), to_strings(chain.from_iterable(others))])

    is_simple = _mask(simple)
    sizes, starts = np.ones(len(is_simple), np.int64), is_simple.cumsum() - 1
    sizes[~is_simple] = list(map(len, others))
    starts[~is_simple] = is_simple.sum() + offsets_of(sizes[~is_simple])[:-1]
    distinct, in_order = forms.dictionary_encode(), to_numpy(pieces.indices, np.int64)
    text = to_numpy(distinct.indices, np.int32)[ranges(starts[in_order], sizes := sizes[in_order])]
    return _Batch(ids, distinct.dictionary, text, np.diff(offsets_of(sizes)[to_numpy(split.offsets, np.int64)]))


def _mask(booleans: pa.BooleanArray) -> Mask:
    return to_numpy(booleans.cast(pa.uint8()), np.bool_)


def _narrow(numbers: Numbers) -> Numbers:
    return numbers.astype(np.min_scalar_type(numbers.max(initial=0)), copy=False)
