import pandas as pd


def cells(table, *columns):
    return [tuple(each[name] for name in columns) for each in table.records()]


def shown(table, column):
    place = table.content.header.index(column)
    return [table.content.text(row, place) for row in range(len(table.content.rows))]


def fill(campaign):
    campaign.topics.add(pd.DataFrame({"query": ["kettle", "teapot"]}))
    kettle, teapot = (next(t.id for t in campaign.topics.in_use() if t.title == name) for name in ("kettle", "teapot"))
    campaign.documents.add(pd.DataFrame({"id": list("abcd"), "text": [f"Text of {each}" for each in "abcd"]}))
    old = {kettle: {"a": 3, "b": 2, "c": 1}, teapot: {"b": 2, "a": 1}}
    campaign.runs.add({"old": old, "tuned": {kettle: {"d": 3, "a": 2, "b": 1}, teapot: {"a": 2, "b": 1}}})
    return kettle, teapot


def test_a_lost_topic_is_read_side_by_side_and_its_new_document_goes_to_the_desk(user, campaign, tab):
    kettle, teapot = fill(campaign)
    campaign.qrels.add({kettle: {"a": 2, "b": 0, "c": 0}, teapot: {"a": 1}}, assessor="ana")
    user.open(campaign, "Results")
    tab("Side by side")
    topics = user.find("Topics won and lost")
    assert (cells(topics, "title", "change"), topics.isColumnHidden(0)) == ([("kettle", -0.5), ("teapot", 0.5)], True)
    assert cells(user.find("Ranking before"), "grade", "moved") == [("2", "↓ 1"), ("0", "↓ 1"), ("0", "gone")]
    assert cells(user.find("Ranking after"), "grade", "moved") == [("unjudged", "new"), ("2", "↓ 1"), ("0", "↓ 1")]
    assert user.find("Ranking after").columnWidth(4) > 0.75 * user.find("Ranking after").viewport().width()
    user.click("Send to the desk")
    user.wait_until(lambda: cells(user.find("Ranking after"), "grade")[0] == ("at the desk",))
    assert (campaign.desk("ben").document.id, user.find("Send to the desk").isEnabled()) == ("d", False)
    tab("By topic")
    assert set(shown(user.find("Scores by topic"), "topic")) == {"kettle", "teapot"}


def test_runs_can_be_seen_side_by_side_before_anything_is_judged(user, campaign):
    fill(campaign)
    user.open(campaign, "Results")
    user.click("Runs side by side")
    assert cells(user.find("Topics won and lost"), "title", "change") == [("kettle", None), ("teapot", None)]
    assert "rank-biased overlap is" in user.text()
