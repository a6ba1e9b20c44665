"""What was stored in format 0002 opens whole. The expected values are those that were put in."""

import pytest

from assessor import Campaign, Topic
from tests.engines import MATCH
from tests.painting import GREEN, RED, has_colour
from tests.printing import lines, pdf
from tests.released import campaign_at, copy_of_format

pytestmark = pytest.mark.engines("file", "server")

GUIDE = "pond%20guide.pdf"
GUIDE_FILE = pdf(lines("Dig the pond deep."), lines("Lay the liner."), title="Pond guide")


@pytest.fixture
def folder(tmp_path):
    return copy_of_format("0002", tmp_path)


@pytest.fixture
def stored(folder, location):
    with Campaign.open(campaign_at(location, folder, "0002")) as campaign:
        yield campaign


def test_the_settings_topics_and_documents_are_whole(stored):
    settings, documents = stored.settings, stored.documents
    assert (settings.official_measures, settings.shown_topic_fields) == (("P@2", "MAP"), ("region",))
    assert (settings.picture_field, settings.allow_search, settings.allow_topics) == ("image", True, True)
    assert stored.topics.get("2") == Topic("2", "red mug", fields={"region": "south"})
    assert stored.topics.table().set_index("title").loc["pumps", "author"] == "first"
    assert documents.get(GUIDE).original.read() == GUIDE_FILE
    assert documents.get("notes").structure.encoded.startswith("heading 0 10 1;item")
    assert (documents.get("long#2").passage.parent, documents.get("long#2").passage.number) == ("long", 2)
    assert has_colour(documents.get("mug").picture.original.read(), RED)
    assert "1 failed (cup)" in str(stored.pictures.status())
    assert stored.search("liner")["document"].sort_values().tolist() == ["notes", GUIDE]


def test_the_runs_their_engine_the_model_and_the_sample_are_whole(stored):
    runs = stored.runs.table().set_index("run")
    assert runs.loc["given", ["group", "type", "description"]].tolist() == ["north", "manual", "Ranked by eye."]
    assert set(stored.runs.times()["run"]) == {"bm25", "live"}
    assert (stored.engines.saved()["live"].template, stored.engines.saved()["live"].depth) == (MATCH, 3)
    prompting = stored.models.promptings()["model"]
    assert (prompting.model, prompting.max_characters) == ("tiny", 500)
    assert set(stored.judgments.table(stored.judgments.find(assessor="model"))["note"]) == {"It fits."}
    assert stored.pool.chances()["document"].tolist() == ["notes", "long#2"]
    stored.runs.add({"2": {"mug": 1.0}}, name="late")
    assert stored.runs.table().set_index("run").loc["late", "group"] == "south"


def test_the_judgments_keep_their_assessor_and_wording(stored):
    assert stored.qrels.grades() == {"1": {GUIDE: 3, "long#1": 1}, "2": {"cup": 0, "mug": 2}}
    rows = stored.judgments.table(stored.judgments.find(assessor="first")).set_index("document")
    assert rows.loc[GUIDE, ["note", "evidence"]].tolist() == ["All there.", "Lay the liner."]
    assert rows.loc["long#1", "made_in"] == "search"
    stale = stored.judgments.table(stored.judgments.find(assessor="first", doubt="stale"))
    assert sorted(stale["document"]) == ["cup", "mug"]
    assert stored.training.results().grades["second"] == {("1", GUIDE): 2}
    assert stored.desk("first").notes.get("1").notes == "Mind the depth."
    draft = stored.release.draft()
    assert (draft.number, len(draft.changes)) == (2, 0)


def test_the_packet_merges_unopened_and_can_be_judged_further(stored, folder):
    assert stored.packets.table().set_index("assessor").loc["second", "packet"] == "up to date"
    stored.packets.merge(folder / "packet.assessor")
    assert stored.qrels.grades("second") == {"1": {"frog.png": 1}}
    with Campaign.open(folder / "packet.assessor") as packet:
        assert packet.documents.get(GUIDE).original.read() == GUIDE_FILE
        assert has_colour(packet.documents.get("frog.png").original.read(), GREEN)
        desk = packet.desk(packet.packet_owner)
        assert desk.training_state().exercises[0].explanation == "It says how to dig."
        desk.grade(2)
    stored.packets.merge(folder / "packet.assessor")
    assert stored.qrels.grades("second") == {"1": {"frog.png": 1, "notes": 2}}
