import random
from math import log, log2, sqrt

import pytest

from assessor import AssessorError
from assessor.search.rankers import Ranker
from tests.search.indexing import indexed, ranked

# Without stop words: 4 documents of 3, 2, 5 and 2 words, 12 in all. "pond" is there 3 times in 2, "frog" twice in 2.
PONDS = {"a": "Ponds, the pond and a frog", "b": "pond lily", "c": "frog toad newt snail reed", "d": "bread oven"}


def saturated(x):
    return x / (x + 1)


WORKED = [
    ("bm25", {}, [log(2) * (2 / 3.2 + 1 / 2.2), log(2) / (1 + 1.2 * 0.75), log(2) / (1 + 1.2 * 1.5)]),
    ("bm25", {"k1": 2, "b": 0}, [log(2) * (2 / 4 + 1 / 3), log(2) / 3, log(2) / 3]),
    # log P(query | document) - log P(query | collection), where mu = 12 adds the collection's counts to a document's.
    ("lmd", {"mu": 12}, [log(p / (3 / 12 * 2 / 12)) for p in (5 / 15 * 3 / 15, 4 / 14 * 2 / 14, 3 / 17 * 3 / 17)]),
    ("dfr", {}, [2 / 3 + 1 / 2, saturated(log2(2.5)), saturated(log2(1.6))]),
    ("dfr", {"c": 3}, [4 / 5 + 2 / 3, saturated(log2(5.5)), saturated(log2(2.8))]),
    ("tfidf", {}, [(1 + log(5 / 3)) * x for x in ((sqrt(2) + 1) / sqrt(3), 1 / sqrt(2), 1 / sqrt(5))]),
]


@pytest.mark.parametrize(("ranker", "parameters", "scores"), WORKED)
def test_worked_examples(ranker, parameters, scores):
    found = ranked(indexed(PONDS), "the pond frogs zebra", ranker, **parameters)
    assert found == pytest.approx(dict(zip("abc", scores, strict=True)))


def test_a_repeated_word_counts_twice():
    terms = indexed(PONDS)
    assert ranked(terms, "lily lilies")["b"] == pytest.approx(2 * ranked(terms, "lily")["b"])


def test_rm3_mixes_the_query_with_its_best_documents():
    # Only b has "lily", and it is half "lily" and half "pond". But "pond" is in more documents than were fed back.
    terms = indexed(PONDS | {f"x{number}": "bread" for number in range(16)})
    lily, pond = ranked(terms, "lily"), ranked(terms, "pond")
    expected = {"b": (0.2 + 0.8 / 2) * lily["b"] + 0.8 / 2 * pond["b"], "a": 0.8 / 2 * pond["a"]}
    assert ranked(terms, "lily", rm3=True, query_weight=0.2) == pytest.approx(expected)
    assert ranked(terms, "lily", rm3=True, query_weight=1) == pytest.approx(lily)
    assert list(ranked(indexed(PONDS), "lily", rm3=True)) == ["b"]


def test_rm3_weighs_a_language_models_documents_by_their_likelihood():
    terms = indexed({"a": "pond pond frog", "b": "pond toad", "c": "frog", "d": "toad"})
    a, b = (2 + 3) / (3 + 7), (1 + 3) / (2 + 7)
    model = {"pond": a * 2 / 3 + b / 2, "frog": a / 3, "toad": b / 2}
    ratios = {"pond": 3 / 8 / (3 / 7), "frog": 3 / 8 / (2 / 7), "toad": 2 / 8 / (2 / 7)}
    expected = sum(model[term] / (a + b) * log(ratios[term]) for term in model)
    assert ranked(terms, "pond", "lmd", mu=7, rm3=True, query_weight=0)["c"] == pytest.approx(expected)


@pytest.mark.filterwarnings("ignore:::bm25s")
def test_bm25_equals_bm25s_on_the_same_tokens():
    import bm25s

    chance, words = random.Random(1), [f"w{number}" for number in range(300)]
    weights = [1 / rank for rank in range(1, 301)]
    tokens = [chance.choices(words, weights, k=chance.randrange(400 if n % 50 == 0 else 40)) for n in range(400)]
    peer = bm25s.BM25(k1=0.9, b=0.4, method="lucene", dtype="float64")
    peer.index(tokens, show_progress=False)
    terms = indexed({f"{number:03}": " ".join(each) for number, each in enumerate(tokens)})
    for query in (chance.choices(words, weights if n % 2 else None, k=4) for n in range(30)):
        expected = {f"{number:03}": score for number, score in enumerate(peer.get_scores(query)) if score}
        assert ranked(terms, " ".join(query), k1=0.9, b=0.4) == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize(
    ("name", "choices", "message"),
    [
        ("BM26", {}, "Use one of bm25, lmd, dfr, tfidf"),
        ("bm25", {"mu": 5}, "--mu is a parameter of lmd, not of bm25"),
        ("bm25", {"feedback_terms": 5}, "Add --rm3"),
        ("bm25", {"k2": 5}, 'No ranker has the parameter "k2"'),
        ("bm25", {"b": 1.5}, "--b must be a number from 0 to 1"),
        ("bm25", {"k1": float("nan")}, "--k1 must be a number"),
        ("lmd", {"mu": "100"}, "--mu must be a number"),
        ("lmd", {"rm3": True, "feedback_terms": 2.5}, "must be a whole number"),
    ],
)
def test_a_wrong_choice_is_refused(name, choices, message):
    with pytest.raises(AssessorError, match=message):
        Ranker.of(name, **choices)
