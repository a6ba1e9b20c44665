import pytest

from assessor.search import retrieval
from assessor.search.building import joined
from tests.search.indexing import indexed, ranked


def test_ties_across_the_depth_go_to_the_greater_ids():
    terms = indexed(dict.fromkeys(["10", "9", "é", "Z", "a"], "pond lily") | {"0": "pond pond"})
    assert list(ranked(terms, "pond", depth=4)) == ["0", "é", "a", "Z"]


@pytest.mark.parametrize(("matching", "found"), [("exact", {"a"}), ("stems", {"a", "b"}), ("lemmas", {"a", "b", "c"})])
def test_exact_forms_stems_and_lemmas(matching, found):
    assert set(ranked(indexed({"a": "Run", "b": "runs", "c": "ran"}, matching=matching), "run")) == found


def test_stop_words_count_only_if_kept_or_if_the_query_has_nothing_else():
    texts = {"a": "to be or not to be", "b": "human beings", "c": "the pond"}
    assert set(ranked(indexed(texts), "the beings")) == {"b"}
    assert set(ranked(indexed(texts, keep_stop_words=True), "the human")) == {"b", "c"}
    assert set(ranked(indexed(texts), "to the")) == {"a", "c"}
    assert set(ranked(indexed(texts), '"not to be" pond')) == {"a"}


@pytest.mark.parametrize(
    ("language", "text", "other", "query"),
    [
        ("en", "Москва — столица", "Киев", "москва"),
        ("ru", "в Москве", "в Киеве", "МОСКВА"),
        ("en", "Die Ärzte kommen", "Die Bäcker", "ärzte"),
        ("de", "Die A\u0308rzte der Straße", "Die Bäcker", '"ärzte der strasse"'),
        ("tr", "ISPARTA gülü", "ispanak", "ısparta"),
        ("el", "ΟΔΟΣ", "νερό", "οδος"),
        ("fr", "l’eau froide", "l'air", "eau"),
        ("ar", "ذهب إلى المَكتبة", "ذهب إلى السوق", "مكتبة"),
        ("he", 'חיילי צה"ל ומג"ב', "שלום", 'מג"ב צה"ל'),
        ("hi", "भारत की राजधानी", "चीन", "राजधानी"),
        ("zh", "我住在北京市。", "我住在南京。", "北京"),
        ("zh", "我的猫很好", "我的狗很好", "猫"),
        ("zh", "北京大学很大", "北京的大学", "“北京大学”"),
        ("zh", "新款iPhone手机", "旧款手机", "iphone"),
        ("ja", "猫に餌をやる", "犬の散歩", "猫の餌"),
        ("ja", "ｺﾝﾋﾟｭｰﾀを使う", "テレビを見る", "コンピュータ"),
        ("ko", "서울은 크다", "부산은 작다", "서울에서"),
        ("th", "ฉันชอบกินข้าวผัด", "วันนี้อากาศดี", "ข้าวผัด"),
        ("en", "a boundary-layer (flow)", "a layer's boundary", '"boundary layers"'),
        ("en", "the U.S. has 1,000 C++ jobs", "the us has 1 000 C jobs", '"1000 c++"'),
    ],
)
def test_any_script_is_found(language, text, other, query):
    assert list(ranked(indexed({"yes": text, "no": other}, language), query)) == ["yes"]


def test_a_phrase_must_be_there_and_other_words_rank(monkeypatch):
    monkeypatch.setattr(retrieval, "_FORMS_PER_STEP", 4)
    texts = {
        "a": "speed of sound",
        "b": "the speed of sound in water",
        "c": "sound of speed",
        "d": "speed and sound of water",
        "e": joined(["sound: speed of", "sound"]),
        "f": "sound, speed of",
        "g": "sound speed of",
    }
    terms = indexed(texts)
    assert list(ranked(terms, '"speed of sound"')) == ["a", "b"]
    assert list(ranked(terms, 'water "speed of sound"', depth=1)) == ["b"]
    assert list(ranked(terms, '"speed of" "in water"', rm3=True)) == ["b"]
    assert ranked(terms, '"speed of light"') == {}
    assert set(ranked(terms, '"speed of light ""')) <= set(texts)
    assert len(ranked(terms, 'a 5" speed or 7" sound')) == len(ranked(terms, '"speed')) == 7


@pytest.mark.parametrize("texts", [{}, {"a": ""}, {"a": "the", "b": "?"}])
@pytest.mark.parametrize("ranker", ["bm25", "lmd", "dfr", "tfidf"])
def test_a_corpus_without_words_finds_nothing(texts, ranker):
    assert ranked(indexed(texts), 'pond "frog"', ranker, rm3=True) == ranked(indexed(texts), "", ranker) == {}
