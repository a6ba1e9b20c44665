"""Making a run of passages into one of their parents, so that it can be scored against those."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from assessor.arrays import to_arrow, to_numpy, to_strings
from assessor.errors import AssessorError, Message, Option
from assessor.model import Pair, Qrels, examples
from assessor.ranking import Run
from assessor.text.parents import PATTERN_ADVICE, SEPARATOR, parent_by

SAMPLED_TOPICS = 20
SAMPLED_DEPTH = 10
_BEFORE_A_NUMBER = re.compile(r"(?=([\W_][^\d(]{0,12})\d)")


def fold(run: Run, parents: Mapping[str, str]) -> Run:
    """Each parent takes its best passage's score, and so its rank. A document with no parent stands for itself."""
    ids = run.documents.dictionary_encode()
    of_ids = to_strings(parents.get(each, each) for each in ids.dictionary.to_pylist()).dictionary_encode()
    of_lines = to_numpy(of_ids.indices, np.int64)[to_numpy(ids.indices, np.int64)]
    topics = np.repeat(np.arange(len(run.topics)), np.diff(run.offsets))
    best = np.sort(np.unique(topics * len(of_ids.dictionary) + of_lines, return_index=True)[1])
    if not len(best):
        return run
    topic_ids, documents = to_strings(run.topics).take(to_arrow(topics[best])), of_ids.dictionary
    folded = Run.from_lines(run.name, run.tag, topic_ids, documents.take(to_arrow(of_lines[best])), run.scores[best])
    return replace(run, offsets=folded.offsets, documents=folded.documents, scores=folded.scores)


def parents_in(run: Run, pattern: str, graded: Collection[str]) -> dict[str, str]:
    """Of the ids that fit. None if those are the `graded` documents themselves, as `doc_3` is beside `doc_3_1`."""
    parent_of = parent_by(pattern)
    parents = {each: parent for each in run.documents.unique().to_pylist() if (parent := parent_of(each)) != each}
    are_documents = any(each in graded for each in parents) and not any(each in graded for each in parents.values())
    return {} if are_documents else parents


def nothing_to_fold(pattern: str) -> AssessorError:
    return AssessorError(
        f'By the pattern "{pattern}", no run ranks passages of the graded documents. ' + PATTERN_ADVICE
    )


def passage_caution(runs: Iterable[str], remedy: Option) -> Message:
    cause = "passages are ranked, and their documents' grades do not count for them"
    return Message(f"{examples(runs)}: {cause}. To score each document at its best passage's rank, use ", remedy, ".")


def top_pairs(run: Run, qrels: Qrels) -> list[Pair]:
    """A sample for `likely_pattern`."""
    topics = [topic for topic in run.topics if topic in qrels][:SAMPLED_TOPICS]
    starts, lengths = run.spans(topics)
    tops = zip(topics, starts.tolist(), np.minimum(lengths, SAMPLED_DEPTH).tolist(), strict=True)
    return [(topic, each) for topic, start, length in tops for each in run.documents.slice(start, length).to_pylist()]


def likely_pattern(pairs: Sequence[Pair], qrels: Qrels) -> str | None:
    """The pattern by which these ranked ids are passages of graded documents, if they seem to be."""
    ungraded = [(topic, each) for topic, each in pairs if each not in qrels[topic]]
    for separator, count in Counter(_separators(ungraded, qrels)).most_common(1):
        # A few may look so by chance, as `Apollo_11` beside `Apollo`.
        if count > len(pairs) - len(ungraded) or separator == SEPARATOR:
            return separator
    return None


def _separators(pairs: Iterable[Pair], qrels: Qrels) -> Iterable[str]:
    for topic, document in pairs:
        for found in _BEFORE_A_NUMBER.finditer(document):
            if (parent := document[: found.start()]) in qrels[topic]:
                is_last = parent_by(found[1])(document) == parent
                yield found[1] if is_last else f"^(.+?){re.escape(found[1])}[0-9]"
