import pytest

from assessor import ReadOptions
from assessor.errors import AssessorError, Cancelled, InputError, ReplaceNeeded
from tests.building import write, write_documents, write_qrels, write_run

IDS = [f"d{number}" for number in range(10)]


@pytest.fixture
def pooled(campaign, tmp_path):
    """A depth-2 pool and no text."""
    campaign.topics.add(write(tmp_path / "topics.tsv", "1\tponds\n"))
    campaign.runs.add(write_run(tmp_path / "a.run", {"1": IDS}))
    campaign.pool.add_depth(2)
    return campaign


@pytest.fixture
def corpus(tmp_path):
    return write_documents(tmp_path / "corpus.jsonl", {each: f"Text of {each}" for each in IDS})


def ids(campaign):
    return [document.id for document in campaign.documents]


def test_pairs_without_text_wait_outside_the_queue_and_are_counted(pooled, corpus):
    assert pooled.documents.missing() == ["d0", "d1"]
    assert pooled.status().pooled_without_text == 2
    assert pooled.desk("ana").document is None
    pooled.documents.add(corpus)
    assert pooled.desk("ana").document.id in ("d0", "d1")


def test_pooled_only_keeps_the_pool_and_fetches_more_when_it_grows(pooled, corpus):
    pooled.documents.add(corpus, pooled_only=True)
    assert ids(pooled) == ["d0", "d1"]
    pooled.pool.add_depth(4)
    assert pooled.documents.fetch_missing().added == 2
    assert ids(pooled) == ["d0", "d1", "d2", "d3"]


def test_the_corpus_is_read_again_with_the_options_it_came_with(pooled, tmp_path):
    corpus = tmp_path / "catalogue.csv"
    corpus.write_text("code,blurb\n" + "".join(f"{each},café {each}\n" for each in IDS), encoding="cp1252")
    options = ReadOptions(encoding="cp1252", id_column="code", text_columns=("blurb",))
    pooled.documents.add(corpus, pooled_only=True, options=options)
    pooled.pool.add_depth(3)
    pooled.documents.fetch_missing()
    assert pooled.documents.get("d2").text == "café d2"


def test_a_corpus_that_has_moved_is_named(pooled, corpus):
    pooled.documents.add(corpus, pooled_only=True)
    corpus.unlink()
    pooled.pool.add_depth(3)
    with pytest.raises(AssessorError, match=r"no longer at .*corpus\.jsonl"):
        pooled.documents.fetch_missing()


def test_a_broken_record_late_in_the_file_leaves_nothing_behind(campaign, tmp_path):
    file = write_documents(tmp_path / "many.jsonl", {f"d{number}": "text" for number in range(5000)})
    write(file, file.read_text() + '{"id": "last", "text": \n')
    with pytest.raises(InputError, match="line 5001"):
        campaign.documents.add(file)
    assert campaign.documents.count() == 0


def test_cancelling_leaves_nothing_behind(campaign, corpus):
    def cancel(step, share):
        raise Cancelled

    with pytest.raises(Cancelled):
        campaign.documents.add(corpus, progress=cancel)
    assert campaign.documents.count() == 0


def test_other_text_under_a_known_id_needs_replace(small, tmp_path):
    small.qrels.add(write_qrels(tmp_path / "q", {"1": {"d0": 1}, "2": {"d0": 0, "d1": 1}}), assessor="ana")
    file = write_documents(tmp_path / "new.jsonl", {"d0": "Rewritten", "new": "Fresh"})
    with pytest.raises(ReplaceNeeded, match="concerns 2 judgments"):
        small.documents.add(file)
    assert small.documents.get("new") is None
    assert str(small.documents.add(file, replace=True)) == "1 document added, 1 replaced."
    assert small.documents.get("d0").text == "Rewritten"


def test_empty_documents_are_imported_and_listed(pooled, tmp_path):
    summary = pooled.documents.add(write_documents(tmp_path / "d.jsonl", {"d0": ""}))
    assert list(summary.notes) == ["1 document with no title or text: d0.", "1 pooled document still without text: d1."]


def test_searching_takes_wildcards_literally(campaign, tmp_path):
    campaign.documents.add(write_documents(tmp_path / "d.jsonl", {"a": "100% Wool", "b": "1000 wool", "c": "x_y"}))
    assert list(campaign.documents.table("0% w")["document"]) == ["a"]
    assert list(campaign.documents.table("_")["document"]) == ["c"]


@pytest.mark.parametrize("pooled_only", [False, True])
def test_an_id_twice_in_a_corpus_is_refused_with_both_lines_even_when_replacing(pooled, tmp_path, pooled_only):
    twice = write(tmp_path / "twice.tsv", "d0\tFrogs\nd1\tNewts\nd1\tNewts\nd0\tToads\n")
    with pytest.raises(InputError, match=r"line 4: Document d0 is also on line 1, with other content.*--skip-broken"):
        pooled.documents.add(twice, pooled_only=pooled_only, replace=True)
    assert ids(pooled) == []
    for added in (2, 0):
        summary = pooled.documents.add(twice, pooled_only=pooled_only, options=ReadOptions(skip_broken=True))
        assert (summary.added, summary.replaced, pooled.documents.get("d0").text) == (added, 0, "Frogs")
        assert "Skipped 1 broken record" in summary.notes[0]


def test_the_table_finds_words_in_any_case_and_script(campaign, tmp_path):
    texts = {"a": "В Москва", "b": "Die Ärzte", "c": "A\u0308RZTE", "d": "Arzte"}
    campaign.documents.add(write_documents(tmp_path / "d.jsonl", texts))
    assert list(campaign.documents.table("москва")["document"]) == ["a"]
    assert list(campaign.documents.table("ärzte")["document"]) == ["b", "c"]
    assert list(campaign.documents.table("ÄRZTE", 1)["document"]) == ["b"]


def test_documents_are_found_by_the_start_of_their_id(small):
    assert [each.id for each in small.documents.starting_with("d", 2)] == ["d0", "d1"]
    assert [each.id for each in small.documents.starting_with("d7", 2)] == ["d7"]
