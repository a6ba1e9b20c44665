import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from assessor.search import building
from assessor.search.words import words
from assessor.text.analysis import Analyzer
from tests.search.indexing import indexed


@pytest.mark.parametrize("language", ["en", "tr"])
@given(st.lists(st.text("aIsU10 .,'\"-+(é東京\n", max_size=14), max_size=5))
def test_the_quick_way_gives_each_pieces_words_in_any_batches(language, texts):
    analyzer = Analyzer(language)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(building, "_BATCH_CHARACTERS", 10)
        index = building.build_index((([str(n)], [text]) for n, text in enumerate(texts)), analyzer)
    forms = index.forms.to_pylist()
    for number, text in enumerate(texts):
        expected = [word.form for piece in text.split() for word in words(analyzer, piece)]
        assert [forms[each] for each in index.read(np.array([number]))[0]] == expected


def test_large_counts_are_kept():
    terms = indexed({"a": "pond " * 70_000 + "ponds " * 300 + "the", "b": "ponds " * 255 + "pond"})
    assert terms.postings(terms.number("pond"))[1].tolist() == terms.lengths.tolist() == [70_300, 256]
