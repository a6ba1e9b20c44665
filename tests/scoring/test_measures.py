import pytest

from assessor.errors import AssessorError
from assessor.scoring.measures import CATALOGUE, in_trec_order, parse_measure, parse_measures


def names(*texts):
    return [measure.name for measure in parse_measures(texts)]


@pytest.mark.parametrize(
    ("trec_name", "spellings"),
    [
        ("P_10", "P@10 p@10 P_10 P.10 precision@10"),
        ("map", "AP MAP map"),
        ("map_cut_100", "AP@100 map_cut.100 map_cut_100 MAP@100"),
        ("ndcg_cut_10", "nDCG@10 ndcg_cut_10 NDCG@10 nDCG(dcg='log2')@10"),
        ("recall_100", "R@100 recall.100 Recall@100"),
        ("recip_rank", "RR MRR recip_rank"),
        ("iprec_at_recall_0.10", "IPrec@0.1 iprec_at_recall_0.10 iprec_at_recall.0.1 IPrec(recall=0.1)"),
        ("set_F_0.25", "SetF(beta=0.5) set_F.0.25 set_F_0.25"),
        ("rbp_p=0.8", "RBP(p=0.8) rbp.p=0.8 rbp_p=0.8"),
        ("RR@10", "RR@10"),
        ("AP(rel=2)", "AP(rel=2)"),
    ],
)
def test_every_spelling_keeps_its_name_and_knows_trec_evals(trec_name, spellings):
    for spelling in spellings.split():
        measure = parse_measure(spelling)
        assert (measure.name, measure.trec_name) == (spelling, trec_name)


@pytest.mark.parametrize("text", ["P(rel=2)@5", "P@5(rel=2)", " P (rel = 2) @ 5 "])
def test_a_level_and_a_cutoff_go_in_either_order(text):
    (measure,) = parse_measures([text])
    assert (measure.level, measure.cutoff) == (2, 5)


@pytest.mark.parametrize("family", CATALOGUE, ids=lambda family: family.name)
def test_each_example_names_its_own_family(family):
    assert parse_measure(family.example).family is family


def test_no_names_give_the_default_measures():
    assert names() == names(" ") == ["P@10", "MAP", "nDCG", "nDCG@10", "R@100", "Judged@10"]
    assert parse_measures(None) == parse_measures([])


def test_lists_and_sets_are_expanded_and_each_name_is_kept_once():
    assert names("P.5,10", "P_5", "success") == ["P_5", "P_10", "success_1", "success_5", "success_10"]
    assert names("MAP, P.5, 10 RBP(p=0.5, rel=2),11pt_avg") == ["MAP", "P_5", "P_10", "RBP(p=0.5, rel=2)", "11pt_avg"]
    assert [len(names(name)) for name in ("P", "iprec_at_recall", "official")] == [9, 11, 29]


def test_trec_order_puts_our_own_measures_last_and_prints_no_measure_twice():
    measures = in_trec_order(parse_measures(["Judged@10 nDCG P@20 P@5 MAP map"]))
    assert [measure.trec_name for measure in measures] == ["map", "P_5", "P_20", "ndcg", "Judged@10"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ndgc@10", "Did you mean nDCG@10?"),
        ("P10", "Did you mean P@10?"),
        ("bperf", "Did you mean Bpref?"),
        ("recal", "Did you mean R@100?"),
        ("zzzzzz", "Use one of P@10, R@100"),
        ("", "is not a measure"),
        ("R", "needs a cutoff"),
        ("ndcg_cut", "needs a cutoff"),
        ("IPrec", "needs a recall level"),
        ("IPrec@10", "from 0 to 1."),
        ("P@0", "whole number"),
        ("P@1.5", "whole number"),
        ("P@" + "9" * 5000, "whole number"),
        ("AP(rel=0)", "relevance level must be"),
        ("nDCG(rel=2)", "does not take a relevance level"),
        ("SetP@10", "does not take a cutoff"),
        ("AP(gain=2)", 'does not take "gain=2"'),
        ("RBP(p=1)", "p must be a number"),
        ("RBP(p=nan)", "p must be a number"),
    ],
    ids=lambda text: text[:30],
)
def test_a_wrong_name_says_what_to_write(text, message):
    with pytest.raises(AssessorError) as refusal:
        parse_measure(text)
    assert message in str(refusal.value)
