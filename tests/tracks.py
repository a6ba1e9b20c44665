"""A tiny shared task, whose scores can be worked out by hand."""

from tests.building import write, write_qrels, write_run

PLACES = {
    "ace": [1, 1, 1, 1, 1, 2],
    "bee": [1, 2, 1, 2, 1, 5],
    "cob": [2, 1, 4, 4, 2, 4],
    "doe": [4, 5, 4, 5, 5, 4],
    "elk": [5, 5, 5, 5, 4, 5],
}
"""Where each run ranks the one relevant document of topics 1 to 6, so that its RR is one over that."""
RR = {run: [1 / place for place in places] for run, places in PLACES.items()}


def fill_track(campaign, folder, groups):
    topics = "123456"
    campaign.topics.add(write(folder / "topics.tsv", "".join(f"{topic}\tneed {topic}\n" for topic in topics)))
    rankings = {run: zip(topics, places, strict=True) for run, places in PLACES.items()}
    runs = [
        write_run(folder / f"{run}.run", {topic: [*"wxyz"[: place - 1], "r"] for topic, place in places})
        for run, places in rankings.items()
    ]
    campaign.runs.add(*runs, groups=groups)
    grades = {topic: {"r": 3 if topic == "6" else 1, "w": 0, "x": 0} for topic in topics}
    campaign.qrels.add(write_qrels(folder / "qrels", grades), assessor="Ann")
    campaign.configure(official_measures=["RR", "P@1"])
    return campaign
