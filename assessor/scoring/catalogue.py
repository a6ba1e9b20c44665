"""Every family of measures, defined once. The help, the measure picker and the manual all show these definitions."""

from dataclasses import dataclass
from typing import Literal

from assessor.scoring import formulas
from assessor.scoring.formulas import CumulativeGain, Formula


@dataclass(frozen=True)
class Parameter:
    name: str
    default: float | None
    lowest: float
    highest: float


@dataclass(frozen=True)
class Family:
    name: str
    example: str
    definition: str
    formula: Formula
    aliases: tuple[str, ...] = ()
    trec: str = ""
    """trec_eval's name for it without a cutoff."""
    trec_cut: str = ""
    """trec_eval's name for it with a cutoff, less the number."""
    takes_cutoff: bool = True
    needs_cutoff: bool = False
    takes_level: bool = True
    parameter: Parameter | None = None
    overall: Literal["mean", "sum", "geometric"] = "mean"
    sees_nonrelevant: bool = False
    """Whether it tells a grade of 0 or less from no grade."""


_BETA = Parameter("beta", 1.0, 0, 1e6)
_PERSISTENCE = Parameter("p", 0.9, 0, 0.999999)
_HIGHEST_GRADE = Parameter("max", 4, 1, 1000)
RECALL_LEVEL = Parameter("recall", None, 0, 1)

_PLAIN = CumulativeGain(formulas.linear_gain, formulas.no_discount)
_STANDARD = CumulativeGain(formulas.linear_gain, formulas.log_discount)
_EXPONENTIAL = CumulativeGain(formulas.exponential_gain, formulas.log_discount)
_ORIGINAL = CumulativeGain(formulas.linear_gain, formulas.original_discount)

# fmt: off
CATALOGUE = (
    Family(
        "P", "P@10", "Precision: the relevant documents in the top k, divided by k even when fewer were retrieved.",
        formulas.precision, ("Precision",), trec_cut="P", needs_cutoff=True,
    ),
    Family(
        "R", "R@100", "Recall: the relevant documents in the top k, divided by all relevant documents.",
        formulas.recall, ("Recall",), trec_cut="recall", needs_cutoff=True,
    ),
    Family(
        "F", "F(beta=2)@10", "F-beta of P@k and R@k: (b² + 1)PR / (b²P + R), where b is beta, 1 unless given.",
        formulas.f_beta, ("F1",), needs_cutoff=True, parameter=_BETA,
    ),
    Family(
        "SetP", "SetP", "The relevant share of everything retrieved.",
        formulas.precision, trec="set_P", takes_cutoff=False,
    ),
    Family(
        "SetR", "SetR", "The retrieved share of all relevant documents.",
        formulas.recall, trec="set_recall", takes_cutoff=False,
    ),
    Family(
        "SetF", "SetF(beta=0.5)", "F-beta of SetP and SetR: precision at beta 0, recall as beta grows.",
        formulas.f_beta, trec="set_F", takes_cutoff=False, parameter=_BETA,
    ),
    Family(
        "AP", "MAP",
        "Average precision: the precision at each retrieved relevant document, summed and divided by all relevant "
        "documents, also with a cutoff. Its mean is MAP.",
        formulas.average_precision, ("MAP",), trec="map", trec_cut="map_cut",
    ),
    Family(
        "GMAP", "GMAP", "The geometric mean of AP over the topics, each AP raised to at least 0.00001.",
        formulas.average_precision, trec="gm_map", overall="geometric",
    ),
    Family(
        "Rprec", "Rprec", "R-precision: precision at rank R, where R is the number of relevant documents.",
        formulas.r_precision, ("R-precision", "R-prec"), trec="Rprec", takes_cutoff=False,
    ),
    Family(
        "RR", "RR@10", "Reciprocal rank: 1 / the rank of the first relevant document, or 0. Its mean is MRR.",
        formulas.reciprocal_rank, ("MRR",), trec="recip_rank",
    ),
    Family(
        "Success", "Success@5", "1 if the top k hold a relevant document, else 0.",
        formulas.success, trec_cut="success", needs_cutoff=True,
    ),
    Family("CG", "CG@10", "Cumulative gain: the sum of the positive grades retrieved.", _PLAIN.raw, takes_level=False),
    Family(
        "DCG", "DCG@10", "Discounted cumulative gain: the sum of each positive grade / log2(rank + 1).",
        _STANDARD.raw, takes_level=False,
    ),
    Family(
        "nDCG", "nDCG@10", "DCG divided by that of the ideal ranking of all the topic's graded documents.",
        _STANDARD.normalized, trec="ndcg", trec_cut="ndcg_cut", takes_level=False,
    ),
    Family("DCG_exp", "DCG_exp@10", "DCG with the gain 2^grade - 1.", _EXPONENTIAL.raw, takes_level=False),
    Family("nDCG_exp", "nDCG_exp@10", "nDCG with the gain 2^grade - 1.", _EXPONENTIAL.normalized, takes_level=False),
    Family(
        "DCG_jk", "DCG_jk@10", "The original DCG of Järvelin and Kekäläinen: g1 + g2/log2(2) + g3/log2(3) + ...",
        _ORIGINAL.raw, takes_level=False,
    ),
    Family(
        "nDCG_jk", "nDCG_jk@10", "nDCG with the original discount of Järvelin and Kekäläinen.",
        _ORIGINAL.normalized, takes_level=False,
    ),
    Family(
        "IPrec", "IPrec@0.5",
        "Interpolated precision at a recall level: the highest precision once that share of the relevant documents, "
        "rounded to a whole number, has been found.",
        formulas.interpolated_precision, trec="iprec_at_recall", takes_cutoff=False, parameter=RECALL_LEVEL,
    ),
    Family(
        "11pt_avg", "11pt_avg", "The mean of IPrec at the recall levels 0, 0.1, ..., 1.",
        formulas.eleven_point_average, trec="11pt_avg",
    ),
    Family(
        "Bpref", "Bpref",
        "Binary preference: how seldom documents graded as not relevant come before relevant ones. It skips "
        "unjudged documents and negative grades.",
        formulas.bpref, trec="bpref", sees_nonrelevant=True,
    ),
    Family(
        "infAP", "infAP", "AP inferred from a sample of the pool. A negative grade means pooled but not sampled.",
        formulas.inferred_average_precision, trec="infAP", sees_nonrelevant=True,
    ),
    Family(
        "RBP", "RBP(p=0.8)",
        "Rank-biased precision: (1 - p) times the sum of gain * p^(rank - 1), with p 0.9 unless given. The gain is "
        "the grade divided by the topic's highest; with rel in the name it is 1 for each relevant document.",
        formulas.rank_biased_precision, trec="rbp", parameter=_PERSISTENCE,
    ),
    Family(
        "RBP_resid", "RBP_resid(p=0.8)",
        "The residual: how much RBP would rise if every unjudged document, and every rank below the last, had gain 1. "
        "It is 0 when no unjudged document was retrieved.",
        formulas.rank_biased_residual, ("RBP_residual",), trec="rbp_resid", takes_level=False, parameter=_PERSISTENCE,
        sees_nonrelevant=True,
    ),
    Family(
        "ERR", "ERR@10",
        "Expected reciprocal rank of the document at which a reader stops, each with the chance "
        "(2^grade - 1) / 2^max. max is 4 unless given, as in TREC's gdeval; ERR(max=3) suits grades from 0 to 3.",
        formulas.expected_reciprocal_rank, takes_level=False, parameter=_HIGHEST_GRADE,
    ),
    Family(
        "Judged", "Judged@10",
        "The share of the top k, or of all that were retrieved if fewer, that has any grade. Its mean leaves out "
        "topics for which the run retrieved nothing.",
        formulas.judged_share, takes_level=False, sees_nonrelevant=True,
    ),
    Family(
        "NumQ", "NumQ", "The number of topics scored.",
        formulas.topics, trec="num_q", takes_cutoff=False, takes_level=False, overall="sum",
    ),
    Family(
        "NumRet", "NumRet", "The number of documents retrieved; with rel in the name, of relevant ones.",
        formulas.retrieved, trec="num_ret", overall="sum",
    ),
    Family(
        "NumRel", "NumRel", "The number of relevant documents in the qrels.",
        formulas.relevant, trec="num_rel", takes_cutoff=False, overall="sum",
    ),
    Family(
        "NumRelRet", "NumRelRet", "The number of relevant documents retrieved.",
        formulas.relevant_retrieved, trec="num_rel_ret", overall="sum",
    ),
    Family(
        "NumNonrelRet", "NumNonrelRet", "The number of documents retrieved with a grade from 0 to below the level.",
        formulas.nonrelevant_retrieved, trec="num_nonrel_judged_ret", overall="sum", sees_nonrelevant=True,
    ),
)
# fmt: on
