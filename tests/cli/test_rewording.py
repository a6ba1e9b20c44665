import io

import pytest

from tests.building import write, write_documents

pytestmark = pytest.mark.engines("file")


def test_replacing_asks_at_a_terminal_and_never_in_a_script(cli, small, tmp_path, monkeypatch):
    def stale():
        return [(each.topic, each.document) for each in small.judgments.find(doubt="stale")]

    for pair in (("1", "d0"), ("2", "d1"), ("2", "d2")):
        small.desk("ana").grade(1, pair=pair)
    topics = "import", "topics", small.location, write(tmp_path / "t.tsv", "1\tfish ponds\n")
    assert "Use --replace to go ahead. If the meaning changes, add --meaning-changed" in cli(*topics).err
    assert "concerns 1 judgment, all kept.\nNo answer was marked stale" in cli(*topics, "--replace").err
    documents = write_documents(tmp_path / "d.jsonl", {"d1": "Other."})
    cli("import", "documents", small.location, documents, "--replace", "--meaning-changed")
    assert stale() == [("2", "d1")]
    monkeypatch.setattr("assessor.cli.rewording.can_ask", lambda: True)
    monkeypatch.setattr("sys.stdin", io.StringIO("y\n"))
    write(tmp_path / "t.tsv", "1\tlakes\n")
    assert "Does the meaning change" in cli(*topics, "--replace").err
    assert stale() == [("1", "d0"), ("2", "d1")]
    assert "2 stale answers" in cli("export", "qrels", small.location).err
    guidelines = write(tmp_path / "g.md", "\ufeffBe kind.\r\n")
    assert "concern 3 judgments" in cli("import", "guidelines", small.location, guidelines, "--same-meaning").err
    assert (small.settings.guidelines, len(stale())) == ("Be kind.", 2)
