import random

import pytest

from assessor.text.splitting import passage_spans


def pieces(text, most):
    return [text[start:end] for start, end in passage_spans(text, most)]


@pytest.mark.parametrize(
    ("most", "joint", "expected"),
    [
        (10, "\n\n", ["One two three four five.", "Six seven eight. Nine ten eleven twelve more."]),
        (9, " ", ["Wings lift the whole plane.", "Dr. Smith and J. R. Jones agree, e.g. here."]),
        (9, " ", ["It rose by 3.5 points.", "The U.S. Army saw Fig. 2 of that paper."]),
        (8, " ", ['He asked, "Is it far?"', '"Very far!" she said, and then left.']),
        (8, " ", ["Das war am Anfang so.", "Am 3. Mai kam z. B. Regen."]),
        (8, " ", ["the flow is laminar .", "the plate is flat and thin ."]),
        (7, " ", ["the flow is laminar here.", "the plate is flat and thin."]),
        (8, " ", ["This is well known.[12]", "Others have their doubts about it."]),
        (8, "", ["今天天气很好，我们去公园。", "明天可能会下雨，所以带伞。"]),
        (12, "", ["今日は良い天気ですね。", "「行こう。」と彼は言って出かけた。"]),
        (7, " ", ["วันนี้อากาศดีมากเลยครับ", "เด็ก ๆ ไปโรงเรียนกัน"]),
        (7, " ", ["यह पहला वाक्य है।", "यह दूसरा लंबा वाक्य है।"]),
        (10, " ", ["Short one here now.", "This sentence runs\n\nover a page and ends here."]),
        (10, " ", ["So short.", "This sentence has just ten words and so it fits."]),
        (4, " ", ["no end at all", "in this text of", "lower words"]),
    ],
)
def test_cuts_come_at_the_ends_of_paragraphs_and_sentences(most, joint, expected):
    assert pieces(joint.join(expected), most) == expected


def test_nothing_is_lost_or_repeated_and_no_passage_is_too_long():
    chance = random.Random(1)
    bits = [
        "word",
        "Word.",
        " ",
        " ",
        "\n",
        "\n\n",
        "。",
        "漢字",
        "เก้า",
        "e\u0301",
        "😀",
        "\x1c",
        "\u00a0",
        "x" * 90,
        "?”",
    ]
    for _ in range(150):
        text, most = "".join(chance.choices(bits, k=chance.randrange(60))), chance.choice([2, 5, 12])
        found = pieces(text, most)
        assert "".join("".join(found).split()) == "".join(text.split())
        assert all(each and each == each.strip() and len(each.replace("\x1c", "").split()) <= most for each in found)
        assert not any(each[0] in "\u0301\u0e49" or each[-1] == "เ" for each in found)


@pytest.mark.parametrize("unit", ["漢", "ก", "Qz", "."])
def test_text_with_no_spaces_and_no_ends_is_cut_too(unit):
    found = pieces(unit * 3000, 20)
    assert "".join(found) == unit * 3000
    assert max(map(len, found)) <= 20 * 50
