"""Runs and qrels as Python's libraries write them give the same values back, or a refusal."""

import csv
import io
import json
import random
from collections import Counter
from xml.etree import ElementTree

import pandas as pd
import pytest

from assessor.errors import AssessorError
from assessor.formats.options import ReadOptions
from assessor.formats.readers.qrels import read_qrels
from assessor.formats.readers.runs import read_runs
from tests.formats.reading import rankings

IDS = ["007", "1e3", "NA", "null", "p#1", "a,b", '"q', '"a"_(b)', "a;b", "http://x/?a=1", "D1", "d1", "é", "10", "2"]
OWNERS = {"runs": ["run", "system", "name", "Snapshot Name"], "qrels": ["assessor", "annotator", "rater", "user_email"]}
VALUES = {"runs": ["score", "Sim"], "qrels": ["grade", "relevance", "Label"]}


def delimited(rng, header, rows):
    text = io.StringIO()
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC])
    csv.writer(text, delimiter=rng.choice(",\t;|"), quoting=quoting).writerows([header, *rows])
    return text.getvalue()


def json_records(rng, header, rows):
    records = [dict(zip(header, row, strict=True)) for row in rows]
    if rng.random() < 0.3:
        return "".join(json.dumps(record) + "\n" for record in records)
    columns = {name: [record[name] for record in records] for name in header}
    whole = rng.choice([records, {"about": "tea", "rows": records}, {"meta": {"n": 1}, "data": records}, columns])
    return json.dumps(whole, indent=rng.choice([None, 1]), ensure_ascii=rng.random() < 0.5)


def pandas_text(rng, header, rows):
    frame = pd.DataFrame(rows, columns=header)
    if rng.random() < 0.4:
        return frame.to_csv(sep=rng.choice(",\t;"), index=rng.random() < 0.5)
    return frame.to_json(orient=rng.choice(["columns", "index", "split", "table", "records"]))


def pandas_binary(rng, header, rows):
    frame = pd.DataFrame(rows, columns=header)
    return rng.choice([frame.to_parquet, frame.copy, lambda: frame.set_index(header[0])])()


def json_arrays(rng, header, rows):
    return json.dumps(rng.choice([[header, *rows], rows, {"rows": rows}]), indent=rng.choice([None, 1]))


def xml(rng, header, rows):
    root, as_attributes = ElementTree.Element("rows"), rng.random() < 0.5
    for row in rows:
        cells = {name.replace(" ", "_"): str(cell) for name, cell in zip(header, row, strict=True)}
        element = ElementTree.SubElement(root, "row", cells if as_attributes else {})
        for name, cell in {} if as_attributes else cells.items():
            ElementTree.SubElement(element, name).text = cell
    if rng.random() < 0.5:
        ElementTree.indent(root)
    return ElementTree.tostring(root, "utf-8", xml_declaration=rng.random() < 0.5)


def random_values(rng, kind):
    """By owner, topic and document."""
    return {
        owner: {
            topic: {
                document: rng.randrange(4) if kind == "qrels" else rng.randrange(-40, 40) / 8
                for document in rng.sample(IDS, rng.randrange(1, 5))
            }
            for topic in rng.sample(["1", "02", "t3"], rng.randrange(1, 4))
        }
        for owner in ["ann", "bo", "cy"][: rng.choice([1, 1, 2, 3])]
    }


def random_table(rng, kind, values):
    header = [rng.choice(each) for each in (OWNERS[kind], ["qid", "Query ID"], ["docno", "doc_id"], VALUES[kind])]
    rows = [
        [owner, topic, document, value, rng.choice(["", 'a "b", c', "tea"])]
        for owner, of_owner in values.items()
        for topic, of_topic in of_owner.items()
        for document, value in of_topic.items()
    ]
    if rng.random() < 0.5:
        rng.shuffle(rows)
    places = [1, 2, 3] + [0] * (len(values) > 1 or rng.random() < 0.5) + [4] * (rng.random() < 0.3)
    rng.shuffle(places)
    return [[*header, "remark"][place] for place in places], [[row[place] for place in places] for row in rows]


def read_back(kind, source, owners):
    if kind == "qrels":
        names = owners if len(owners) > 1 else [None]
        return {name or "ann": read_qrels(source, ReadOptions(assessor=name), []) for name in names}
    runs = list(read_runs([source], ReadOptions(), []))
    return {
        run.name if runs[1:] else "ann": {topic: dict(lines) for topic, lines in rankings(run).items()} for run in runs
    }


@pytest.mark.parametrize("kind", ["runs", "qrels"])
@pytest.mark.parametrize("writer", [delimited, json_records, pandas_text, pandas_binary])
def test_tables_give_the_same_values(write, kind, writer):
    rng = random.Random(kind + writer.__name__)
    for _ in range(25 if writer is pandas_binary else 60):
        values = random_values(rng, kind)
        written = writer(rng, *random_table(rng, kind, values))
        source = write(written, "file") if isinstance(written, str | bytes) else written
        assert read_back(kind, source, list(values)) == values, written


@pytest.mark.parametrize("kind", ["runs", "qrels"])
def test_nested_json_gives_the_same_values(write, kind):
    rng, value = random.Random(kind), VALUES[kind][0]
    shapes = [
        dict,
        lambda of_topic: list(of_topic.items()),
        lambda of_topic: [{"docid": document, value: each} for document, each in of_topic.items()],
        lambda of_topic: {document: {value: each} for document, each in of_topic.items()},
    ]
    for _ in range(80):
        values, shape = random_values(rng, kind), rng.choice(shapes)
        whole = {owner: {topic: shape(each) for topic, each in of_owner.items()} for owner, of_owner in values.items()}
        if len(values) == 1:
            whole = rng.choice([whole["ann"], {"version": 2, kind: whole["ann"]}])
        text = json.dumps(whole, indent=rng.choice([None, 1]))
        assert read_back(kind, write(text), list(values)) == values, text


@pytest.mark.parametrize("kind", ["runs", "qrels"])
def test_xml_and_bare_arrays_are_refused_as_what_they_are(write, kind):
    rng, causes = random.Random(kind), Counter()
    for _ in range(60):
        values, writer = random_values(rng, kind), rng.choice([xml, json_arrays])
        written = writer(rng, *random_table(rng, kind, values))
        with pytest.raises(AssessorError) as caught:
            read_back(kind, write(written), list(values))
        causes[caught.value.cause] += 1
    assert set(causes) == {
        f"This is XML or HTML, which cannot be read as {kind}.",
        f"This JSON does not have the shape of {kind}.",
    }
