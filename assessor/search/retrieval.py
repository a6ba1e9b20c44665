"""From a query to ranked documents."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from assessor.ranking import Floats, Mask
from assessor.search.index import Numbers, Terms
from assessor.search.query import Query
from assessor.search.rankers import Ranker

Scored = tuple[Numbers, Floats]
"""Documents' numbers, and their scores."""

_MOST_COMMON_FEEDBACK = 0.1
"""A term in a larger share of the documents is not fed back: many languages have no list of stop words."""
_FORMS_PER_STEP = 500_000


def terms_for(terms: Terms, query: Query) -> Terms:
    """Stop words are kept if a query has nothing else, or its phrases have: no term would lead to their documents."""
    needed = [form for phrase in query.phrases for form in phrase] or query.forms
    return terms if any(map(terms.counts, needed)) else terms.with_stop_words()


def retrieve(terms: Terms, ranker: Ranker, query: Query, depth: int) -> Scored:
    """The best of the documents that have any of the query's terms and all of its phrases, in ranking order."""
    terms = terms_for(terms, query)
    numbers = Counter(terms.number(form) for form in query.forms if terms.counts(form))
    weights = {term: float(count) for term, count in numbers.items() if term is not None}
    scored = _scored(terms, ranker, weights)
    if ranker.rm3 and len((first := _best_with(terms, query.phrases, scored, ranker.feedback[0]))[0]):
        scored = _scored(terms, ranker, _expanded(terms, ranker, weights, first))
    return _best_with(terms, query.phrases, scored, depth)


def _scored(terms: Terms, ranker: Ranker, weights: Mapping[int, float]) -> Scored:
    formula, parameters, lists, total = ranker.formula, ranker.parameters, [], 0.0
    for term, weight in sorted(weights.items()):
        documents, counts = terms.postings(term)
        if weight and len(documents):
            lengths = terms.lengths.take(documents).astype(np.float64)
            lists.append((documents, weight * formula.weigh(counts, lengths, terms, **parameters)))
            total += weight
    documents, scores = terms.summed(lists)
    if formula.background:
        scores = scores + total * formula.background(terms.lengths.take(documents).astype(np.float64), **parameters)
    return documents, scores


def _best(scored: Scored, depth: int) -> Scored:
    """By score, then by id, both descending. The documents come in the order of their ids."""
    documents, scores = scored
    if len(scores) > depth:
        # All that tie with the last place stay, until their ids have decided.
        kept = np.flatnonzero(scores >= np.partition(scores, -depth)[-depth])
        documents, scores = documents[kept], scores[kept]
    order = np.argsort(scores, kind="stable")[::-1][:depth]
    return documents[order], scores[order]


def _best_with(terms: Terms, phrases: Sequence[Sequence[str]], scored: Scored, depth: int) -> Scored:
    """Documents are read for the phrases best first, and only until there are enough."""
    if not phrases:
        return _best(scored, depth)
    documents, scores = scored
    terms = terms.with_stop_words()
    wanted = [[term for form in phrase if (term := terms.number(form)) is not None] for phrase in phrases]
    if list(map(len, wanted)) != list(map(len, phrases)):
        return documents[:0], scores[:0]
    for term in {term for phrase in wanted for term in phrase}:
        has_it = np.zeros(terms.document_count, bool)
        has_it[terms.postings(term)[0]] = True
        kept = has_it[documents]
        documents, scores = documents[kept], scores[kept]
    documents, scores = _best((documents, scores), len(documents))
    found, step = np.zeros(len(documents), bool), 1 + int(_FORMS_PER_STEP / max(terms.mean_length, 1))
    for start in range(0, len(documents), step):
        found[start : start + step] = _have_phrases(terms, documents[start : start + step], wanted)
        if found.sum() >= depth:
            break
    return documents[found][:depth], scores[found][:depth]


def _have_phrases(terms: Terms, documents: Numbers, phrases: Sequence[Sequence[int]]) -> Mask:
    forms, lengths = terms.index.read(documents)
    text, ends, have = terms.vocabulary.term_of[forms], lengths.cumsum(), np.ones(len(documents), bool)
    for phrase in phrases:
        starts = np.flatnonzero(text[: max(len(text) - len(phrase) + 1, 0)] == phrase[0])
        for distance, term in enumerate(phrase[1:], 1):
            starts = starts[text[starts + distance] == term]
        within = np.searchsorted(ends, starts, side="right")
        have &= np.bincount(within[starts + len(phrase) <= ends[within]], minlength=len(documents)) > 0
    return have


def _expanded(terms: Terms, ranker: Ranker, weights: Mapping[int, float], best: Scored) -> dict[int, float]:
    """RM3 (Abdul-Jaleel et al. 2004): the query, mixed with the likeliest terms of its best documents."""
    (documents, scores), (_, wanted, query_weight) = best, ranker.feedback
    belief = np.exp(scores - scores[0]) if ranker.formula.background else scores
    forms, sizes = terms.index.read(documents)
    shares = np.repeat(belief / terms.lengths[documents], sizes)
    content = ~terms.vocabulary.is_stop_word[forms]
    candidates, places = np.unique(terms.vocabulary.term_of[forms[content]], return_inverse=True)
    likelihoods = np.bincount(places, shares[content])
    most_documents = max(_MOST_COMMON_FEEDBACK * terms.document_count, len(documents))
    model: dict[int, float] = {}
    for place in np.argsort(-likelihoods, kind="stable").tolist():
        if len(model) == wanted or not likelihoods[place]:
            break
        if len(terms.postings(term := int(candidates[place]))[0]) <= most_documents:
            model[term] = float(likelihoods[place])
    if not model:
        return dict(weights)
    own, fed_back = query_weight / sum(weights.values()), (1 - query_weight) / sum(model.values())
    return {term: own * weights.get(term, 0) + fed_back * model.get(term, 0) for term in weights.keys() | model.keys()}
