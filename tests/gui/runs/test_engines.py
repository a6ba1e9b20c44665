from datetime import date

import pytest

from assessor import Engine
from tests.building import write
from tests.engines import MATCH, act_as_opensearch
from tests.gui.organizing import select
from tests.mock_service import Answer


@pytest.fixture
def address(campaign, service, tmp_path):
    campaign.topics.add(write(tmp_path / "topics.tsv", "1\ttv\n2\tkettle\n"))
    products = {key: {"title": f"<b>{key}</b>", "blurb": f"About {key}"} for key in "abc"}
    return act_as_opensearch(service, {"tv": ["b", "c", "a"], "kettle": ["a"]}, products)


def test_a_template_is_tried_and_then_makes_a_run(user, campaign, address):
    def fill(form):
        user.type("Address", address)
        user.type("Template", MATCH[:-1])
        user.click("Try")
        assert "line 1: This is not valid JSON" in user.text()
        user.type("Template", MATCH)
        user.click("Try")
        assert [hit["title_and_text"] for hit in user.find("Hits").records()] == ["<b>b</b>", "<b>c</b>", "<b>a</b>"]
        user.find("Engine").setCurrentIndex(1)
        user.find("Text column").setCurrentIndex(1)
        user.find("Depth").setValue(2)
        user.type("Name", "live")
        user.click("Make the run")

    user.open(campaign, "Runs")
    user.on_dialog(fill)
    user.click("Make a run…")
    assert campaign.runs.lines("live", "1")["document"].tolist() == ["b", "c"]
    assert campaign.documents.get("a").text == "About a"


def test_running_again_asks_only_for_the_password(user, campaign, address, service):
    def log_in(form):
        assert user.find("User").text() == "me"
        service.first = [Answer(status=401)]
        user.type("Password or key", "wrong")
        user.click("Log in")
        assert "refused the login" in user.text()
        user.type("Password or key", "s3cret")
        user.click("Log in")

    campaign.engines.run(Engine(address, MATCH, user="me", secret="s3cret"), "live")
    user.open(campaign, "Runs")
    select(user, "Runs", "live")
    user.on_dialog(log_in)
    user.click("Run again")
    assert list(campaign.runs.records()) == ["live", f"live-{date.today()}"]
    assert service.received[-1].headers["Authorization"] == "Basic bWU6czNjcmV0"
