from contextlib import closing

import pytest

from assessor import AssessorError, Campaign, ReadOptions
from assessor.errors import ReplaceNeeded
from assessor.model import Document, Original
from assessor.structure import Span, Structure
from tests import painting, printing
from tests.building import write

HEADED = Structure.of([Span("heading", 0, 5, (1,))])


def test_structure_and_original_reach_packets_and_copies_and_go_when_replaced(campaign, tmp_path):
    one, other = Original.of("pdf", b"1"), Original.of("pdf", b"2")
    scans = [Document("a", original=one), Document("b", original=other), Document("c", "Copy", original=one)]
    given = [*scans, Document("d", "", "Title\n\nText", structure=HEADED)]
    assert campaign.documents.save("test", given).notes == []
    assert campaign.documents.save("test", given).unchanged == 4
    campaign.topics.add(write(tmp_path / "topics.tsv", "1\tscans\n"))
    campaign.runs.add({"1": dict.fromkeys("abcd", 1.0)}, name="run")
    campaign.pool.add_depth(depth=10)
    assert campaign.documents.empty() == []
    campaign.packets.write("Ann", tmp_path / "ann.assessor")
    campaign.copy_to(tmp_path / "copy.assessor")
    for name in ("ann", "copy"):
        with closing(Campaign.open(tmp_path / f"{name}.assessor")) as other:
            assert list(other.documents) == given
            assert [other.documents.get(each).original.read() for each in "abc"] == [b"1", b"2", b"1"]

    before = list(campaign.documents)
    campaign.documents.save("test", [Document("a", "Plain"), Document("b", "Plain")], replace=True)
    assert before[2].original.read() == b"1"
    with pytest.raises(AssessorError, match="was replaced"):
        before[1].original.read()


def test_structure_and_original_are_shown_only_with_the_text():
    document = Document("d", "Title", "Words", structure=HEADED, original=Original.of("pdf", b"1"))
    assert document.only(["title"]) == Document("d", "Title")
    assert document.only(["title", "text"]) == document


@pytest.mark.engines("file")
def test_files_that_were_imported_as_plain_text_stay_so_until_they_change(campaign, tmp_path):
    (folder := tmp_path / "all").mkdir()
    write(folder / "a.md", "# Tea\n\n- *hot*\n")
    write(folder / "b.html", "<title>Cake</title><ol><li>Mix</ol>")
    plain = [Document("a", "", "# Tea\n\n- *hot*"), Document("b", "Cake", "Mix")]
    campaign.documents.save("version 1.0", plain)
    again = campaign.documents.add(folder)
    assert (again.unchanged, list(campaign.documents)) == (2, plain)
    assert again.notes == ["2 documents imported earlier as plain text will stay so: a, b."]
    write(folder / "a.md", "# Tea\n\n- *cold*\n")
    with pytest.raises(ReplaceNeeded):
        campaign.documents.add(folder)
    campaign.documents.add(folder, replace=True)
    assert [each.text for each in campaign.documents] == ["Tea\n\n• cold", "Mix"]


@pytest.mark.engines("file")
def test_a_plain_page_whose_words_change_places_has_changed(campaign, tmp_path):
    campaign.documents.save("version 1.0", [Document("a", "", "Ann pays Bob"), Document("b", "", "Stray\n\nCell")])
    assert campaign.documents.add(write(tmp_path / "b.html", "<table><tr><td>Cell</td></tr>Stray</table>")).unchanged
    with pytest.raises(ReplaceNeeded):
        campaign.documents.add(write(tmp_path / "a.html", "<table>\n<tr> <td>Bob pays Ann</td> </tr></table>"))


@pytest.mark.engines("file")
def test_the_same_words_share_no_grade_where_their_formatting_changes_the_meaning(campaign, tmp_path):
    plans = "| | Free | Paid |\n|-|-|-|\n| Backups |"
    texts = {"a": f"{plans} yes | |", "b": f"{plans} | yes |", "c": "Open ~~daily~~", "d": "Open daily"}
    for name, text in (texts | {"e": "Open **daily**"}).items():
        campaign.documents.add(write(tmp_path / f"{name}.md", text))
    campaign.topics.add(write(tmp_path / "topics.tsv", "1\tbackups\n"))
    assert campaign.pool.add_all().to_judge == 4


@pytest.mark.engines("file")
def test_pooling_everything_takes_no_parent_and_a_model_has_no_picture_left(campaign, tmp_path):
    text = write(tmp_path / "a.txt", "One two three. Four five six.")
    (tmp_path / "b.png").write_bytes(painting.plain("red"))
    campaign.documents.add(text, tmp_path / "b.png")
    campaign.documents.add(text, options=ReadOptions(split=3))
    campaign.topics.add(write(tmp_path / "topics.tsv", "1\tnumbers\n"))
    campaign.pool.add_all()
    assert sorted(document for _, document in campaign.pool.pairs()) == ["a#1", "a#2", "b.png"]
    campaign.models.judge("mock", function=lambda _: 1)
    assert campaign.team.table()[["pairs", "left", "no_text"]].values.tolist() == [[3, 0, 1]]


@pytest.mark.engines("file")
def test_importing_an_export_takes_no_pages_or_formatting_away(campaign, tmp_path):
    (tmp_path / "a.pdf").write_bytes(printing.pdf(printing.line("Tea")))
    campaign.documents.add(tmp_path / "a.pdf", write(tmp_path / "b.md", "*Jam*"))
    before = list(campaign.documents)
    campaign.export("documents", tmp_path / "all.jsonl")
    assert campaign.documents.add(tmp_path / "all.jsonl", replace=True).unchanged == 2
    assert list(campaign.documents) == before
