import pytest
from scipy.stats import spearmanr

from assessor.pooling.order import judging_order, keyed_hash, sampled

DOCUMENTS = [f"d{number}" for number in range(2000)]


def test_the_order_is_a_shuffle_unrelated_to_the_order_given():
    order = judging_order(1, "ann", "7", DOCUMENTS)
    assert sorted(order) == sorted(DOCUMENTS)
    assert order == judging_order(1, "ann", "7", reversed(DOCUMENTS))
    assert abs(spearmanr(range(2000), [int(document[1:]) for document in order]).statistic) < 0.08


@pytest.mark.parametrize("other", [(2, "ann", "7"), (-1, "ann", "7"), (1, "bo", "7"), (1, "ann", "8"), (1, "an", "n7")])
def test_the_order_differs_by_seed_assessor_and_topic(other):
    assert judging_order(1, "ann", "7", DOCUMENTS) != judging_order(*other, DOCUMENTS)


def test_new_documents_leave_the_order_of_the_old_ones_alone():
    grown = judging_order(1, "ann", "7", DOCUMENTS)
    assert [document for document in grown if len(document) < 4] == judging_order(1, "ann", "7", DOCUMENTS[:100])


def test_the_hash_stays_what_campaigns_under_way_rely_on():
    assert keyed_hash(1, "order", "é") == 172980261063169


def test_a_sample_has_about_its_share_and_includes_smaller_ones():
    def sample(share, purpose="overlap"):
        return {document for document in DOCUMENTS if sampled(1, purpose, "7", document, share)}

    assert (len(sample(0)), len(sample(1))) == (0, 2000)
    assert 350 < len(sample(0.2)) < 450
    assert sample(0.1) < sample(0.2)
    assert len(sample(0.2) & sample(0.2, "base")) < 120
