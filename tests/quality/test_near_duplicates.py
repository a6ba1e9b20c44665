import random
import re
from itertools import combinations

from assessor.quality.near_duplicates import near_duplicates


def shingles(text):
    words = " ".join(re.findall(r"[a-z0-9]+", text.lower()))
    return {words[found.start() : found.start() + 16].ljust(16) for found in re.finditer(r"\w+", words)}


def test_the_same_pairs_as_by_comparing_all():
    chance = random.Random(1)
    vocabulary = ["".join(chance.choices("abcdefgh", k=chance.randint(2, 9))) for _ in range(400)]
    texts = []
    for _ in range(40):
        words = chance.choices(vocabulary, k=chance.randint(20, 120))
        for changed in (0, 0.02, 0.06, 0.2):
            texts.append(" ".join(chance.choice(vocabulary) if chance.random() < changed else w for w in words))
    sets = [shingles(text) for text in texts]
    shares = {(i, j): len(sets[i] & sets[j]) / len(sets[i] | sets[j]) for i, j in combinations(range(len(texts)), 2)}
    expected = {pair: share for pair, share in shares.items() if share >= 0.7}
    assert len([share for share in expected.values() if share < 0.8]) > 10
    assert {(i, j): share for i, j, share in near_duplicates(texts)} == expected


def test_a_long_text_finds_its_copy_among_short_ones():
    words = [f"w{number}" for number in range(40_000)]
    long, cut = " ".join(words), " ".join(words[:36_000])
    share = len(shingles(long) & shingles(cut)) / len(shingles(long) | shingles(cut))
    assert list(near_duplicates(["a note", long, "another", cut, "A note."])) == [(0, 4, 1.0), (1, 3, share)]


def test_case_and_punctuation_play_no_part_and_empty_texts_match_nothing():
    texts = ["", "It’s a “Test”, café", "…", "it's a test: CAFÉ!", "Another thing", " "]
    assert list(near_duplicates(texts)) == [(1, 3, 1.0)]
    assert list(near_duplicates([])) == list(near_duplicates(["one"])) == []


def test_a_script_without_spaces():
    text = "".join(map(chr, range(0x4E00, 0x4E50)))
    assert [pair[:2] for pair in near_duplicates([text, text[::-1], text[:40] + "好" + text[40:]])] == [(0, 2)]


def test_many_copies_give_pairs_in_proportion_and_leave_none_out():
    pairs = list(near_duplicates(["This page was not found"] * 300))
    assert len(pairs) <= 8 * 300
    assert {place for pair in pairs for place in pair[:2]} == set(range(300))
