"""Topics are found by a file's structure. Each expected value is what the file was written to hold."""

import csv
import json
import random
from xml.etree import ElementTree

import pandas as pd
import pytest

from assessor.errors import AssessorError
from assessor.model import Topic
from tests.formats.reading import following_the_advice, read, refusal

TWO = [("1", "kettle"), ("2", "teapot")]
RECORDS = [{"id": key, "text": title} for key, title in TWO]


def titles(topics):
    return [(topic.id, topic.title) for topic in topics]


def each(template):
    return "".join(template.format(*topic) for topic in TWO)


@pytest.mark.parametrize(
    "text",
    [
        f"<queries>{each('<query><id>{}</id><en>{}</en></query>')}</queries>",
        f"<queries>{each('<query><lang>en</lang><wording>{1}</wording><id>{0}</id></query>')}</queries>",
        f"<parameters><index>news</index>{each('<query><number>{}</number><text>{}</text></query>')}</parameters>",
        f"<p><stop>{'<word>a</word>' * 30}</stop>{each('<query><number>{}</number><text>{}</text></query>')}</p>",
        "<set id='s'><title>Mine</title>" + each("<item id='{}'><title>{}</title></item>") + "</set>",
        "<a><info><title>Mine</title></info><list>" + each("<row id='{}' query='{}'/>") + "</list></a>",
        "<a>" + each("<group name='g'><topic id='{}'>{}</topic></group>") + "</a>",
        "<a><train><q id='1'>kettle</q></train><test><q id='2'>teapot</q></test></a>",
        "<a>" + each("<t{0}><id>{0}</id><title>{1}</title></t{0}>") + "</a>",
        "<a>" + each("<topic><meta><id>{}</id></meta><content><title>{}</title></content></topic>") + "</a>",
        "<a>" + each("<doc><field name='id'>{}</field><field name='title'>{}</field></doc>") + "</a>",
        "<a>"
        + each("<topic number='{}'><query>{}</query>" + "<subtopic number='1'>x</subtopic>" * 3 + "</topic>")
        + "</a>",
        "<a><session id='9'><title>Tea</title>" + each("<query id='{}'>{}</query>") + "</session></a>",
        "<a xmlns='urn:x'>" + each("<topic id='{}'><title><b>{}</b></title></topic>") + "</a>",
        json.dumps({"description": "My set", "queries": RECORDS}),
        json.dumps({"id": "set", "title": "My set", "items": RECORDS}),
        json.dumps({"meta": {"name": "x"}, "raters": [{"id": 7, "name": "Ann"}] * 9, "data": {"rows": RECORDS}}),
        json.dumps({"train": RECORDS[:1], "test": RECORDS[1:]}),
        json.dumps({"queries": dict(TWO), "corpus": {"d1": "Kettles boil."}}),
        json.dumps({"documents": [{"id": "d", "text": "Long " * 50}], "queries": RECORDS}),
        json.dumps({"version": 1, "topics": {key: {"title": title} for key, title in TWO}}),
        json.dumps([{"title": "Group", "questions": RECORDS}]),
        json.dumps({"data": [{"title": "Tea", "paragraphs": [{"context": "c", "qas": RECORDS}]}]}),
        json.dumps([{"id": key, "question": title, "ctxs": [{"id": "d", "text": "x"}]} for key, title in TWO]),
        json.dumps([{"id": key, "title": {"en": title}} for key, title in TWO]),
        each('{{"id": {}, "user_input": "{}"}}\n'),
    ],
)
def test_records_are_found_by_what_repeats(write, text):
    assert titles(read("topics", write(text))) == TWO


@pytest.mark.parametrize(
    "text",
    [
        "<topic number='1'><query>kettle</query><subtopic number='1'>a</subtopic><subtopic>b</subtopic></topic>",
        "<a><topic number='1'><query>kettle</query><sub number='1'>a</sub><sub number='2'>b</sub></topic></a>",
        "<parameters><index>news</index><query><number>1</number><text>kettle</text></query></parameters>",
        "<queries><query><id>1</id><en>kettle</en></query></queries>",
        "<queries><query id='1'>kettle</query></queries>",
        json.dumps({"id": 1, "title": "kettle", "subtopics": [{"id": 1, "text": "Long " * 20}] * 2}),
        json.dumps({"description": "My set", "queries": RECORDS[:1]}),
    ],
)
def test_one_topic_is_not_mistaken_for_its_parts_or_its_file(write, text):
    assert titles(read("topics", write(text))) == TWO[:1]


def test_topics_with_one_title_keep_their_ids_and_fields(write):
    topic = '<topic number="{}"><disease>Gout</disease><gene>{}</gene></topic>'
    path, notes = write(f"<topics>{topic.format(1, 'A1')}{topic.format(2, 'B2')}</topics>"), []
    assert read("topics", path, notes) == [
        Topic("1", "Gout", fields={"gene": "A1"}),
        Topic("2", "Gout", fields={"gene": "B2"}),
    ]
    assert '"disease" is the title' in notes[0]
    assert titles(read("topics", path, title_column="gene")) == [("1", "A1"), ("2", "B2")]


def test_what_stands_beside_the_topics_is_named(write):
    notes = []
    read("topics", write(f"<p><index>news</index>{each('<q><id>{}</id><text>{}</text></q>')}</p>"), notes)
    read("topics", write(json.dumps({"owner": "Ann", "queries": RECORDS})), notes)
    assert "2 <q> elements; left out <index>." in notes[0]
    assert notes[1] == 'The topics are those in "queries"; left out "owner".'


def test_each_turn_of_a_conversation_is_a_topic(write):
    turns = [{"number": int(key), "raw_utterance": title} for key, title in TWO]
    path = write(json.dumps([{"number": 31, "title": "Tea", "turn": turns}]))
    assert titles(read("topics", path)) == [("31_1", "kettle"), ("31_2", "teapot")]


def test_a_named_list_of_texts_is_a_topic_each(write):
    for text in (
        '{"title": "Set", "queries": ["kettle", "teapot"]}',
        f"<a><title>Set</title>{each('<query>{1}</query>')}</a>",
    ):
        assert [topic.title for topic in read("topics", write(text))] == ["kettle", "teapot"]


@pytest.mark.parametrize(
    "text",
    [
        "1\t\n2\t\n",
        "1\t\n2\t",
        "q1\t\nq2\t\n",
        "1,\n2,\n",
        f"```json\n{json.dumps(RECORDS)}\n```",
        f"// Exported in May\n{json.dumps(RECORDS, indent=1)}",
        "My topics\n<a><q id='1'>kettle</q></a>",
        '{"description": "My set", "items": [{"key": 1, "phrase": "kettle"}, {"key": 2, "phrase": "teapot"}]}',
        '{"description": "My set", "1": "kettle", "2": "teapot"}',
        '{"title": "My set", "items": ["kettle", "teapot"]}',
        '{"id": [1, 2], "text": {"0": "kettle"}, "x": [[]]}',
        "<a><title>My set</title><x><k>1</k><v>kettle</v></x><x><k>2</k><v>teapot</v></x></a>",
    ],
)
def test_a_file_is_refused_sooner_than_read_as_something_else(write, text):
    assert "input.txt" in refusal("topics", write(text))


def test_angle_brackets_in_a_classic_topic_are_text(write):
    text = "<top>\n<num>1\n<title>vector<int> in <code>for</code> loops\n<desc>if x<y and y>z\n<lang>C\n</top>"
    expected = Topic("1", "vector<int> in <code>for</code> loops", "if x<y and y>z", fields={"lang": "C"})
    assert read("topics", write(text)) == [expected]


def test_a_table_of_ratings_gives_each_query_once_and_no_rating(write):
    notes = []
    path = write("query,docid,title,rating,need\nkettle,a,Pot,1,Boil\nteapot,a,Pot,2,\nkettle,b,Pan,0,\n")
    found = read("topics", path, notes, number_by_position=True)
    assert found == [Topic("1", "kettle", fields={"need": "Boil"}), Topic("2", "teapot")]
    assert '3 rows are about 2 topics. Left out what differs between them: "docid", "title", "rating"' in notes[0]


@pytest.mark.parametrize(("name", "count"), [("ratings.csv", 135), ("quepid/case.json.gz", 137)])
def test_a_shops_queries_are_read_from_its_ratings(data, name, count):
    assert len(following_the_advice("topics", data / "shop" / name)) == count


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("query,day,count\nkettle,Mon,3\nkettle,Tue,4\nteapot,Mon,1\n", ["kettle", "teapot"]),
        ("id,query,sku\n1,kettle,a\n2,kettle,b\n3,teapot,a\n4,teapot,b\n", ["kettle", "teapot"]),
        ("query,case_code\nkettle,A\nkettle,B\n", ["kettle", "kettle"]),
        ("query,description\nkettle,To buy\nkettle,To mend\n", ["kettle", "kettle"]),
        ("1\tkettle\n1\tteapot\n", ["kettle", "teapot"]),
        (",query\n0,kettle\n1,teapot\n", ["kettle", "teapot"]),
        ("1984\n2001\n", ["1984", "2001"]),
        ("For May\nquery\ntea\n", ["For May", "query", "tea"]),
        ('id\tquery\n1\t"red\nkettle"\n', ["red\nkettle"]),
    ],
)
def test_the_first_option_that_a_refusal_names_gives_the_right_topics(write, content, expected):
    assert [topic.title for topic in following_the_advice("topics", write(content))] == expected


def test_the_index_of_pandas_is_offered_as_the_id(write):
    path, notes = write("\tclaim\ttitle\n0\tKettles boil.\tOn kettles\n"), []
    read("topics", path, notes)
    for name in notes[0].options[0].value, "Unnamed: 0":
        assert read("topics", path, id_column=name, title_column="claim")[0] == Topic(
            "0", "Kettles boil.", fields={"title": "On kettles"}
        )


def test_an_option_without_effect_is_refused_or_noted(write, workbook):
    book, notes = workbook([["id", "query"], [1, "tea"]]), []
    assert "--encoding has no effect on topics in the format xlsx" in refusal("topics", book, encoding="cp1252")
    assert "--grade-column has no effect" in refusal("topics", book, grade_column="id")
    assert 'no column "id"' in refusal("topics", write("tea\njam\n"), format="lines", id_column="id")
    read("topics", book, notes, replace_prefix=("q", "t"))
    assert "no topic id was changed" in notes[0]


WORDS = [
    "kettle",
    '55"',
    '"red',
    "a,b",
    "x;y",
    "<b>",
    "&amp;",
    "R&D",
    "чай",
    "茶",
    "007",
    "NA",
    "null",
    "text",
    "it's",
    "{}",
]


def random_rows(rng):
    id_name, title_name = rng.choice(["id", "qid", "topic_id", "number", "_id"]), rng.choice(["title", "query", "text"])
    ids = rng.sample(["1", "007", "1e3", "NA", "q-1", "a.b", "12", "x_9"], rng.randint(1, 6))
    rows = [{id_name: key, title_name: " ".join(rng.choices(WORDS, k=rng.randint(1, 3)))} for key in ids]
    for name in rng.sample(["description", "owner", "kind"], rng.randint(0, 3)):
        for row in rows:
            row[name] = rng.choice(WORDS) + " too"
    expected = [
        Topic(
            row[id_name],
            row[title_name],
            row.get("description", ""),
            "",
            {k: row[k] for k in ("owner", "kind") if k in row},
        )
        for row in rows
    ]
    order = rng.sample(list(rows[0]), len(rows[0]))
    return [{name: row[name] for name in order} for row in rows], id_name, expected


def with_csv(rng, rows, id_name, path):
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    with path.open("w", newline="", encoding=rng.choice(["utf-8", "utf-8-sig"])) as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=rng.choice(",;\t|"), quoting=quoting)
        writer.writeheader()
        writer.writerows(rows)


def with_json(rng, rows, id_name, path):
    keyed = {row[id_name]: {name: cell for name, cell in row.items() if name != id_name} for row in rows}
    value = rng.choice([rows, keyed])
    for _ in range(rng.randint(0, 2)):
        beside = rng.sample(
            [("description", "My set"), ("version", 2), ("tags", ["a", "b"]), ("by", {"name": "Ann"})], 2
        )
        value = dict(rng.sample([*beside, (rng.choice(["queries", "data", "items"]), value)], 3))
    path.write_text(json.dumps(value, indent=rng.choice([None, 2]), ensure_ascii=rng.random() < 0.5), encoding="utf-8")


def with_xml(rng, rows, id_name, path):
    root = holder = ElementTree.Element(rng.choice(["topics", "parameters"]), rng.choice([{}, {"id": "set"}]))
    for name in rng.sample(["title", "index", "description"], rng.randint(0, 2)):
        ElementTree.SubElement(root, name).text = "About the set"
    if rng.random() < 0.5:
        holder = ElementTree.SubElement(root, "list")
    tag, attributes = rng.choice(["topic", "query", "item"]), rng.choice([[], [id_name], list(rows[0])])
    for row in rows:
        element = ElementTree.SubElement(holder, tag, {name: row[name] for name in attributes})
        for name in row.keys() - set(attributes):
            ElementTree.SubElement(element, name).text = row[name]
    if rng.random() < 0.5:
        ElementTree.indent(root)
    ElementTree.ElementTree(root).write(path, encoding="utf-8", xml_declaration=rng.random() < 0.5)


def with_pandas(rng, rows, id_name, path):
    frame = pd.DataFrame(rows)
    how = rng.choice(["csv", "tsv", "parquet", "xml", "lines", "records", "columns", "index", "split", "table"])
    if how in ("csv", "tsv"):
        frame.to_csv(path, sep="," if how == "csv" else "\t", index=rng.random() < 0.5)
    elif how in ("parquet", "xml"):
        getattr(frame, f"to_{how}")(path)
    else:
        frame.to_json(path, orient="records" if how == "lines" else how, lines=how == "lines")


@pytest.mark.parametrize("writer", [with_csv, with_json, with_xml, with_pandas])
def test_topics_written_in_varied_shapes_come_back_the_same_or_are_refused(tmp_path, writer):
    path, refused = tmp_path / "topics", 0
    for seed in range(150):
        rng = random.Random(seed)
        rows, id_name, expected = random_rows(rng)
        writer(rng, rows, id_name, path)
        try:
            found = read("topics", path)
        except AssessorError:
            refused += 1
            continue
        assert [topic.as_shown(["owner", "kind"]) for topic in found] == expected, (seed, path.read_bytes())
    assert refused < 8
