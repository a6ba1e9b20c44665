"""Small campaigns for tests."""

import json


def write(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def write_run(path, rankings):
    """From ranked document ids by topic."""
    lines = (
        f"{topic} Q0 {document} {rank} {1000 - rank} tag\n"
        for topic, documents in rankings.items()
        for rank, document in enumerate(documents, 1)
    )
    return write(path, "".join(lines))


def write_qrels(path, grades):
    """From grades by topic and document."""
    return write(path, "".join(f"{t} 0 {d} {grade}\n" for t in grades for d, grade in grades[t].items()))


def write_documents(path, texts):
    return write(path, "".join(json.dumps({"id": key, "text": text}) + "\n" for key, text in texts.items()))


def fill_small(campaign, folder):
    """Topics 1 and 2, documents d0 to d9, runs `up` and `down`, and a depth-3 pool: d0-d2 and d7-d9 for each topic."""
    documents = [f"d{number}" for number in range(10)]
    campaign.topics.add(write(folder / "topics.tsv", "1\tgarden ponds\n2\tbread ovens\n"))
    campaign.documents.add(write_documents(folder / "documents.jsonl", {d: f"Text of {d}." for d in documents}))
    campaign.runs.add(
        write_run(folder / "up.run", {"1": documents, "2": documents}),
        write_run(folder / "down.run", {"1": documents[::-1], "2": documents[::-1]}),
    )
    campaign.pool.add_depth(3)
    return campaign


def fill_cranfield(campaign, data, depth=10):
    campaign.topics.add(data / "cranfield" / "topics.tsv")
    campaign.documents.add(data / "cranfield" / "documents.jsonl.gz")
    campaign.runs.add(data / "cranfield" / "runs")
    campaign.pool.add_depth(depth)
    return campaign


def read_trec_qrels(path):
    """Independent of the project's readers."""
    grades = {}
    for topic, _, document, grade in map(str.split, path.read_text().splitlines()):
        grades.setdefault(topic, {})[document] = int(grade)
    return grades
