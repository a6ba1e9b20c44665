"""Indexes of a few texts, with no campaign."""

from assessor.search.building import build_index, build_vocabulary
from assessor.search.index import Terms
from assessor.search.query import Query
from assessor.search.rankers import Ranker
from assessor.search.retrieval import retrieve
from assessor.text.analysis import Analyzer


def indexed(texts, language="en", matching="stems", keep_stop_words=False):
    """From texts by id."""
    analyzer, ids = Analyzer(language, matching), sorted(texts)
    index = build_index([(ids, [texts[key] for key in ids])], analyzer)
    return Terms(index, build_vocabulary(index, analyzer), analyzer, keep_stop_words)


def ranked(terms, query, ranker="bm25", depth=1000, **choices):
    """Scores by id, best first."""
    numbers, scores = retrieve(terms, Ranker.of(ranker, **choices), Query.parse(terms.analyzer, query), depth)
    return {terms.index.ids[number].as_py(): score for number, score in zip(numbers, scores.tolist(), strict=True)}
