import json

import pytest

from assessor import AssessorError, Campaign, ReadOptions
from assessor.errors import ReplaceNeeded
from assessor.formats.readers.passages import split
from assessor.model import Document
from assessor.structure import Span, Structure
from tests.building import write, write_documents

SPLIT = ReadOptions(split=5)
WORDS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"]


def paragraphs(count):
    return "\n\n".join(f"This is paragraph {word}." for word in WORDS[1 : count + 1])


def write_records(path, *records):
    return write(path, "".join(json.dumps({"text": f"Text of {each['id']}.", **each}) + "\n" for each in records))


def ids(campaign):
    return {each.id for each in campaign.documents}


def neighbours(campaign, key):
    return [each.id for each in campaign.documents.get(key).neighbours]


def pool(campaign, folder, *documents):
    campaign.topics.add(write(folder / "topics.tsv", "1\tparagraph ten\n"))
    campaign.pool.add_pairs(write(folder / "pool.txt", "".join(f"1 {each}\n" for each in documents)))


def test_split_passages_are_searched_packed_copied_and_imported_only_once(campaign, tmp_path):
    records = {"id": "a", "title": "Long", "text": paragraphs(11), "secret": "x"}, {"id": "b"}, {"id": "a#1"}
    corpus = write_records(tmp_path / "corpus.jsonl", *records)
    campaign.documents.add(write_records(tmp_path / "whole.jsonl", records[0]))
    summary = campaign.documents.add(corpus, options=SPLIT)
    assert ids(campaign) == {"a", "b", "a#1#1", *(f"a#{n}" for n in range(1, 12))}
    assert "Split 1 document into 11 passages of up to 5 words. 2 others stayed in one piece." in summary.notes
    tenth = campaign.documents.get("a#10")
    assert (tenth.title, tenth.text, tenth.passage.parent) == ("Long", "This is paragraph ten.", "a")
    assert paragraphs(11)[tenth.passage.start :].startswith(tenth.text)
    assert neighbours(campaign, "a#10") == ["a#8", "a#9", "a#11"]
    assert str(campaign.documents.add(corpus, options=SPLIT)) == "0 documents added, 14 already there."
    assert [hit.document for hit in campaign.find("ten").hits] == ["a#10"]
    assert {hit.document for hit in campaign.find("text").hits} == {"b", "a#1#1"}

    pool(campaign, tmp_path, "a#10")
    campaign.packets.write("Ann", tmp_path / "ann.assessor")
    with Campaign.open(tmp_path / "ann.assessor") as packet:
        desk = packet.desk("Ann")
        assert [(each.id, each.fields) for each in desk.document.neighbours] == [(f"a#{n}", {}) for n in (8, 9, 11)]
        assert ids(packet) == {"a#8", "a#9", "a#10", "a#11"}
        desk.grade(2)
        assert desk.document is None
        assert desk.review.answers()[0].headline == "Long: This is paragraph ten."
    campaign.packets.merge(tmp_path / "ann.assessor")
    assert campaign.qrels.grades() == {"1": {"a#10": 2}}
    campaign.copy_to(tmp_path / "copy.assessor")
    with Campaign.open(tmp_path / "copy.assessor") as copy:
        assert neighbours(copy, "a#2") == ["a#1", "a#3", "a#4"]
    with pytest.raises(AssessorError, match=r"would falsify 1 judgment\. Keep --split 5"):
        campaign.documents.add(corpus, replace=True, options=ReadOptions(split=9))


def test_another_size_or_a_shorter_text_needs_replace_and_leaves_no_passage_behind(campaign, tmp_path):
    corpus = write_documents(tmp_path / "corpus.jsonl", {"a": paragraphs(6)})
    campaign.documents.add(corpus, options=SPLIT)
    with pytest.raises(ReplaceNeeded, match="up to 5 words before"):
        campaign.documents.add(corpus, options=ReadOptions(split=8))
    campaign.documents.add(corpus, replace=True, options=ReadOptions(split=8))
    assert neighbours(campaign, "a#1") == ["a#2", "a#3"]
    assert len(ids(campaign)) == 3
    write_documents(corpus, {"a": paragraphs(1)})
    with pytest.raises(ReplaceNeeded, match="3 documents already here"):
        campaign.documents.add(corpus, options=ReadOptions(split=8))
    campaign.documents.add(corpus, replace=True, options=ReadOptions(split=8))
    assert ids(campaign) == {"a"}


@pytest.mark.engines("file")
def test_a_passage_never_takes_another_documents_id(campaign, tmp_path):
    campaign.documents.add(write_documents(tmp_path / "first.jsonl", {"a#2": "Unrelated."}))
    with pytest.raises(AssessorError, match='"a#2", which another document has'):
        campaign.documents.add(write_documents(tmp_path / "a.jsonl", {"a": paragraphs(3)}), replace=True, options=SPLIT)
    twice = write_records(tmp_path / "twice.jsonl", *({"id": "b", "text": paragraphs(n)} for n in (2, 4)))
    with pytest.raises(AssessorError, match="line 2: Document b is also on line 1"):
        campaign.documents.add(twice, options=SPLIT)
    campaign.documents.add(twice, options=ReadOptions(split=5, skip_broken=True))
    assert ids(campaign) == {"a#2", "b#1", "b#2"}


def test_pooled_only_keeps_the_pooled_passages_siblings_and_fetches_alike(campaign, tmp_path):
    corpus = write_documents(tmp_path / "corpus.jsonl", dict.fromkeys("abcd", paragraphs(2)))
    pool(campaign, tmp_path, "a#2")
    campaign.documents.add(corpus, pooled_only=True, options=SPLIT)
    assert ids(campaign) == {"a#1", "a#2"}
    pool(campaign, tmp_path, "b#1", "c")
    campaign.documents.fetch_missing()
    assert ids(campaign) == {"a#1", "a#2", "b#1", "b#2", "c", "c#1", "c#2"}
    assert neighbours(campaign, "b#1") == ["b#2"]
    assert any("only the pooled documents" in note for note in campaign.runs.make("bm25").notes)


@pytest.mark.engines("file")
@pytest.mark.parametrize(
    ("pattern", "form"),
    [
        ("#", "v2.1_doc_00_7#{}_{}"),
        ("_", "doc_1_{}"),
        ("#", "doc#{}-{:x}"),
        (".p", "doc.pdf.p{}"),
        (r"^\d+-of-(.+)", "{}-of-doc"),
    ],
)
def test_passages_made_elsewhere_are_ordered_by_the_numbers_in_their_ids(campaign, tmp_path, pattern, form):
    key = {n: form.format(n, 999 - n) for n in (10, 8, 11, 9, 100, 1)}
    campaign.documents.add(write_records(tmp_path / "first.jsonl", *({"id": key[n]} for n in (10, 8, 100))))
    campaign.documents.find_parents(parent_pattern=pattern)
    assert neighbours(campaign, key[10]) == [key[8], key[100]]
    rest = write_records(tmp_path / "rest.jsonl", *({"id": key[n]} for n in (11, 9, 1)))
    campaign.documents.add(rest, options=ReadOptions(parent_pattern=pattern))
    assert neighbours(campaign, key[10]) == [key[n] for n in (8, 9, 11, 100)]
    assert campaign.documents.find_parents(parent_pattern=pattern) == ["The passages have these parents already."]


def test_a_field_names_the_parent_and_random_ids_keep_the_files_order(campaign, tmp_path):
    records = [{"id": key, "of": "doc", "at": 3 - n} for n, key in enumerate(["f3", "0a", "c"])]
    corpus = write_records(tmp_path / "corpus.jsonl", {"id": "doc"}, *records)
    campaign.documents.add(corpus)
    assert len(campaign.find("text").hits) == 4
    assert any("do not tell the order" in note for note in campaign.documents.find_parents(parent_field="of"))
    assert len(campaign.find("text").hits) == 3
    campaign.documents.add(corpus, options=ReadOptions(parent_field="of"))
    assert neighbours(campaign, "f3") == ["0a", "c"]
    campaign.documents.find_parents(parent_field="of", position_field="at")
    assert neighbours(campaign, "f3") == ["c", "0a"]


@pytest.mark.engines("file")
@pytest.mark.parametrize(
    ("order", "options", "kept", "warns"),
    [
        ("a_1 b_1 a_2 b_2 a_3", {"parent_pattern": "_"}, "a_1 a_2 a_3", False),
        ("b_1 a_1 a_2 a_3 c_1", {"parent_field": "of"}, "a_1 a_2 a_3", False),
        ("a_1 b_1 a_2 b_2 a_3", {"parent_field": "of"}, "a_2 a_3", True),
    ],
)
def test_pooled_only_takes_neighbours_in_one_pass_or_says_so(campaign, tmp_path, order, options, kept, warns):
    corpus = write_records(tmp_path / "corpus.jsonl", *({"id": key, "of": key[0]} for key in order.split()))
    pool(campaign, tmp_path, "a_2")
    notes = campaign.documents.add(corpus, pooled_only=True, options=ReadOptions(**options)).notes
    assert ids(campaign) == set(kept.split())
    assert any("may have missed neighbours" in note for note in notes) == warns


@pytest.mark.engines("file")
def test_options_that_find_no_parent_are_refused(campaign, tmp_path):
    corpus = write_records(tmp_path / "corpus.jsonl", {"id": "a_1", "of": "a"})
    for options, message in [
        ({"parent_pattern": "#"}, 'No id fits the pattern "#": they are like "a_1"'),
        ({"parent_pattern": "(.+"}, "not a regular expression"),
        ({"parent_field": "parent"}, "The fields are of"),
        ({"parent_field": "of", "position_field": "of"}, "not a whole number"),
        ({"parent_field": "of", "split": 9}, "do not go together"),
        ({"position_field": "of"}, "needs --parent-field"),
        ({"split": 0}, "such as 200"),
    ]:
        with pytest.raises(AssessorError, match=message):
            campaign.documents.add(corpus, options=ReadOptions(**options))
    assert not ids(campaign)


def test_a_passage_keeps_its_structure_and_starts_with_its_heading():
    text = "One two three four.\n\nFive six.\n\nWings\n\nSeven eight nine ten."
    heading = text.index("Wings")
    structure = Structure.of([Span("heading", heading, heading + 5, (2,)), Span("page", 0, len(text), (7,))])
    first, second = split(Document("d", text=text, structure=structure), 8)
    assert (first.text, second.text) == (text[: heading - 2], text[heading:])
    assert list(second.structure) == [Span("page", 0, len(second.text), (7,)), Span("heading", 0, 5, (2,))]


@pytest.mark.engines("server")
def test_an_assessors_account_sees_a_passages_neighbours(small, location, server):
    small.documents.find_parents(parent_pattern=r"(d)\d")
    server.execute(f"CREATE ROLE of_passages LOGIN PASSWORD '{server.password}'")
    small.accounts.grant("of_passages", assessor="Ana")
    with Campaign.open(location.replace("organizer", "of_passages")) as campaign:
        assert [each.id for each in campaign.desk("Ana").review.document("d1").neighbours] == ["d0", "d2", "d3"]
