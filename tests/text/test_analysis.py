import subprocess
import sys

import pytest
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from assessor.errors import AssessorError
from assessor.text.analysis import _LEMMA_CODES, LANGUAGES, Analyzer


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_has_the_stemmer_and_dictionary_that_it_claims(language):
    stems = Analyzer(language, "stems")
    if stems.effective_matching != "lemmas":
        assert stems.keys("Word") == stems.keys("word")
    # Loading every dictionary would take a minute.
    has_dictionary = _LEMMA_CODES.get(language, language) in SUPPORTED_LANGUAGES
    assert (Analyzer(language, "lemmas").effective_matching == "lemmas") == has_dictionary


@pytest.mark.parametrize(
    ("language", "asked", "used"),
    [("ta", "lemmas", "stems"), ("uk", "stems", "lemmas"), ("uk", "exact", "exact"), ("zh", "stems", "exact")],
)
def test_a_missing_matching_gives_way_to_the_nearest(language, asked, used):
    assert Analyzer(language, asked).effective_matching == used


@pytest.mark.parametrize(("arguments", "remedy"), [(("english",), "en, es"), (("en", "porter"), "exact, stems")])
def test_an_unknown_choice_is_refused_with_the_known_ones(arguments, remedy):
    with pytest.raises(AssessorError, match=remedy):
        Analyzer(*arguments)


def test_an_analyzer_loads_nothing_heavy_until_it_is_used():
    code = "import sys, assessor.text.marks as m; m.Analyzer('en', 'lemmas'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "assessor.text.analysis" in loaded
    assert not {"Stemmer", "simplemma", "numpy", "pandas", "PySide6"} & set(loaded)
