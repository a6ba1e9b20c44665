"""The rankers' formulas and parameters, and the choices that make one run differ from another."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np

from assessor.errors import AssessorError, Message, Option
from assessor.ranking import Floats
from assessor.search.index import Terms


@dataclass(frozen=True)
class Parameter:
    name: str
    label: str
    default: float
    lowest: float
    highest: float

    @property
    def is_whole(self) -> bool:
        return isinstance(self.default, int)


@dataclass(frozen=True)
class Formula:
    label: str
    weigh: Callable[..., Floats]
    """What one term adds, which is above 0. It gets the term's count in each document that has it, those documents'
    lengths, the collection, and the parameters."""
    parameters: tuple[Parameter, ...] = ()
    background: Callable[..., Floats] | None = None
    """What each of the query's terms adds, whether or not the document has it. Scores are then log-probabilities."""


def _bm25(tf: Floats, length: Floats, terms: Terms, k1: float, b: float) -> Floats:
    """With Lucene's idf, which is never negative, and like Lucene without the constant factor k1 + 1."""
    idf = math.log(1 + (terms.document_count - len(tf) + 0.5) / (len(tf) + 0.5))
    return idf * tf / (tf + k1 * (1 - b) + k1 * b / terms.mean_length * length)


def _dirichlet(tf: Floats, length: Floats, terms: Terms, mu: float) -> Floats:
    """With its background, the query's log-likelihood less a constant (Zhai and Lafferty 2001)."""
    return np.log1p(tf / (mu * float(tf.sum()) / terms.total_length))


def _dirichlet_background(length: Floats, mu: float) -> Floats:
    return np.log(mu / (length + mu))


def _inl2(tf: Floats, length: Floats, terms: Terms, c: float) -> Floats:
    """Amati and van Rijsbergen 2002: inverse document frequency, Laplace's after-effect and normalisation 2."""
    normalised = tf * np.log2(1 + c * terms.mean_length / length)
    return normalised / (normalised + 1) * math.log2((terms.document_count + 1) / (len(tf) + 0.5))


def _tfidf(tf: Floats, length: Floats, terms: Terms) -> Floats:
    """Lucene's classic similarity."""
    return np.sqrt(tf / length) * (1 + math.log((terms.document_count + 1) / (len(tf) + 1)))


RANKERS: Mapping[str, Formula] = {
    "bm25": Formula("BM25", _bm25, (Parameter("k1", "k1", 1.2, 0, 100), Parameter("b", "b", 0.75, 0, 1))),
    "lmd": Formula(
        "Dirichlet language model", _dirichlet, (Parameter("mu", "mu", 1000.0, 0.01, 1e6),), _dirichlet_background
    ),
    "dfr": Formula("Divergence from randomness, InL2", _inl2, (Parameter("c", "c", 1.0, 0.01, 1000),)),
    "tfidf": Formula("TF-IDF", _tfidf),
}

FEEDBACK = (
    Parameter("feedback_documents", "documents", 10, 1, 1000),
    Parameter("feedback_terms", "terms", 10, 1, 1000),
    Parameter("query_weight", "query's weight", 0.5, 0, 1),
)


@dataclass(frozen=True)
class Ranker:
    name: str = "bm25"
    rm3: bool = False
    matching: str | None = None
    """Exact forms, stems or lemmas; by default what the campaign marks terms by."""
    keep_stop_words: bool = False
    given: Mapping[str, float] = field(default_factory=dict)
    """The parameters that were set."""

    @classmethod
    def of(
        cls, name: str, *, rm3: bool = False, matching: str | None = None, keep_stop_words: bool = False, **given: Any
    ) -> "Ranker":
        return cls(name, rm3, matching, keep_stop_words, {key: v for key, v in given.items() if v is not None})

    def __post_init__(self) -> None:
        if self.name not in RANKERS:
            raise AssessorError(f'"{self.name}" is not a ranker. Use one of {", ".join(RANKERS)}.')
        known = {each.name: each for each in (*self.formula.parameters, *(FEEDBACK if self.rm3 else ()))}
        for name, value in self.given.items():
            if name not in known:
                raise _misplaced(name, self.name)
            _check(known[name], value)

    @property
    def formula(self) -> Formula:
        return RANKERS[self.name]

    @property
    def parameters(self) -> dict[str, float]:
        return {each.name: float(self.given.get(each.name, each.default)) for each in self.formula.parameters}

    @property
    def feedback(self) -> tuple[int, int, float]:
        """How many documents and terms RM3 takes, and the weight that the query keeps."""
        documents, terms, weight = (self.given.get(each.name, each.default) for each in FEEDBACK)
        return int(documents), int(terms), float(weight)

    def __str__(self) -> str:
        values = ", ".join(f"{name} {value:.12g}" for name, value in self.parameters.items())
        feedback = " with RM3 ({} documents, {} terms, query's weight {:.12g})".format(*self.feedback)
        return self.formula.label + (f" ({values})" if values else "") + (feedback if self.rm3 else "")


def _misplaced(name: str, ranker: str) -> AssessorError:
    if any(each.name == name for each in FEEDBACK):
        return AssessorError(Message(Option(name), " is a parameter of feedback. Add ", Option("rm3"), "."))
    for other, formula in RANKERS.items():
        if any(each.name == name for each in formula.parameters):
            return AssessorError(Message(Option(name), f" is a parameter of {other}, not of {ranker}. Leave it out."))
    return AssessorError(f'No ranker has the parameter "{name}".')


def _check(parameter: Parameter, value: object) -> None:
    fits = isinstance(value, Real) and parameter.lowest <= float(value) <= parameter.highest
    if not fits or (parameter.is_whole and isinstance(value, Real) and not float(value).is_integer()):
        kind = "a whole number" if parameter.is_whole else "a number"
        raise AssessorError(
            Message(Option(parameter.name), f" must be {kind} from {parameter.lowest:g} to {parameter.highest:,.0f}.")
        )
