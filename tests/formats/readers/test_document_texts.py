"""A document's text is what its author wrote, wherever and however the file keeps it."""

import gzip
import json
import struct
import zlib
from collections import namedtuple

import pandas as pd
import pyarrow as pa
import pytest

from assessor.formats.io.datasets import DatasetFile
from assessor.model import Document
from tests.formats.readers.test_documents import warc_record
from tests.formats.reading import following_the_advice, read, refusal

RECORDS = [{"id": "a", "text": "Kettles boil."}, {"id": "b", "text": "Tea brews."}]
TWO = [Document("a", "", "Kettles boil."), Document("b", "", "Tea brews.")]


def served(identifier, body, *headers):
    head = "".join(f"{header}\r\n" for header in ("HTTP/1.1 200 OK", *headers, ""))
    return warc_record("response", head.encode() + body, f"WARC-TREC-ID: {identifier}")


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"id": "c1", "description": "My corpus", "items": RECORDS}),
        json.dumps({"header": {"status": 0}, "response": {"numFound": 2, "docs": RECORDS}}),
        json.dumps({"queries": {"q": "tea"}, "corpus": {each["id"]: each["text"] for each in RECORDS}}),
        json.dumps({"authors": [{"id": 1, "name": "Ann"}], "rows": RECORDS}),
        json.dumps([{"id": each["id"], "page_content": each["text"]} for each in RECORDS]),
        "sku,short_description\na,Kettles boil.\nb,Tea brews.\n",
        ",text\na,Kettles boil.\nb,Tea brews.\n",
        *(pd.DataFrame(RECORDS).to_json(orient=orient) for orient in ("columns", "index", "split", "table")),
        pd.DataFrame({"text": {each["id"]: each["text"] for each in RECORDS}}).to_json(),
    ],
)
def test_records_are_found_by_what_repeats(write, text):
    assert [Document(each.id, each.title, each.text) for each in read("documents", write(text))] == TWO


@pytest.mark.parametrize(
    "contents",
    [
        [{"content": "Home"}, None, {"content": "Kettles boil."}],
        [{"id": "p1", "text": "Home"}, {"id": "p2", "text": "Kettles boil.", "type": "paragraph"}],
        [{"content": "Home"}, {"content": 17}, {"content": "<a href='x'>Kettles</a> boil.", "mime": "text/html"}],
        {"sections": [{"title": "Home", "paragraphs": ["Kettles boil."]}]},
        [["Home"], ["Kettles boil."]],
    ],
)
def test_nested_text_gives_its_paragraphs(write, contents):
    assert read("documents", write(json.dumps({"id": "w1", "contents": contents}))) == [
        Document("w1", "", "Home\n\nKettles boil.")
    ]


def test_text_that_only_looks_like_json_is_kept(write):
    assert read("documents", write(json.dumps({"id": "a", "text": '[{"text": "x"}]'})))[0].text == '[{"text": "x"}]'


Section, Span = namedtuple("Section", "title text"), namedtuple("Span", "start length text")
PAGE = b"<title>My title</title><p>One.<p>Two \x80"


@pytest.mark.parametrize(
    "values",
    [
        {"http_headers": b"Content-Type: text/html; charset=latin1", "body": PAGE, "body_content_type": "text/html"},
        {"title": "My title", "abstract": "Short.", "body": (Section("", "One."), Section("", "Two €"))},
        {"title": "My title", "abstract": "One.\n\nTwo €", "body": ()},
        {"title": "My title", "spans": (Span(0, 4, "One."), Span(5, 5, "Two €"))},
    ],
    ids=["web", "cord19", "cord19-abstract", "highwire"],
)
def test_the_records_of_ir_datasets_give_a_title_and_paragraphs(monkeypatch, values):
    record = namedtuple("Doc", ["doc_id", *values])("d", *values.values())
    monkeypatch.setattr(DatasetFile, "_records", lambda _: [record])
    [found] = read("documents", "irds:any")
    assert (found.title, found.text) == ("My title", "One.\n\nTwo €")


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("if x<y and y>z", None),
        ("a<b or c>d, vector<int>, List<T>, Map<ID> and <ann@example.org>", None),
        ("long&hyph;term &sect;&blank;12 &agr; &notes; R&D", "long-term § 12 α &notes; R&D"),
        ("a <F P=100>b</F> <H3>c</H3> <FIG ID=1>d<P>e<br/>f", "a b c d\n\ne\n\nf"),
    ],
)
def test_sgml_text_keeps_what_is_no_tag(write, written, expected):
    assert read("documents", write(f"<DOC><DOCNO>a</DOCNO><TEXT>{written}</TEXT></DOC>"))[0].text == (
        expected or written
    )


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("ISO-8859-1", "cp1252", "“€5”"),
        ("windows-874", "cp874", "ชา…"),
        ("Windows-31J", "cp932", "①茶"),
        ("gb2312", "gb18030", "喆€"),
        ("euc-kr", "cp949", "똠"),
    ],
)
def test_a_page_is_decoded_as_a_browser_would(write, label, codec, text):
    body = f"<p>{text}".encode(codec)
    declared = f'<!-- <meta charset="koi8-r"> --><meta http-equiv="Content-Type" content="text/html; charset={label}">'
    assert read("documents", write(declared.encode() + body, "a.html"))[0].text == text
    assert read("documents", write(served("a", body, f"Content-Type: text/html; charset={label}")))[0].text == text


@pytest.mark.parametrize("blank_after", [b"example.org/a\r\n", b"WARC-TREC-ID: c10\r\n", b"\r\n\r\n"])
def test_a_blank_line_among_warc_headers_loses_nothing(write, blank_after):
    records = [served(f"c{number}", b"<p>tea %d</p>" % number) for number in range(1000)]
    records[10] = records[10].replace(blank_after, blank_after + b"\r\n", 1)
    assert [each.text for each in read("documents", write(b"".join(records)))] == [f"tea {n}" for n in range(1000)]


@pytest.mark.parametrize("length", [b"3", b"300", b"99999", b"many"])
def test_a_warc_record_of_a_wrong_length_is_the_only_one_lost(write, length):
    records, notes = [served(f"c{number}", b"tea") for number in range(9)], []
    records[1] = records[1].replace(b"Length: 22", b"Length: " + length)
    path = write(b"".join(records))
    assert [each.id for each in following_the_advice("documents", path, notes)] == [f"c{n}" for n in range(9) if n != 1]
    assert "Skipped 1 broken record" in notes[0]


@pytest.mark.parametrize("coding", ["br", "zstd", "gzip", "deflate"])
def test_a_packed_page_is_unpacked_or_counted_as_broken(write, coding):
    page, header = b"<p>Kettles boil.</p>" + b" " * 99, f"Content-Encoding: {coding}"
    packed = (
        zlib.compress(page, wbits=-15)
        if coding == "deflate"
        else pa.compress(page, coding.replace("br", "brotli"), asbytes=True)
    )
    chunked = b"%x\r\n%b\r\n0\r\n\r\n" % (len(packed), packed)
    path = write(
        served("a", packed, header)
        + served("b", chunked, header, "Transfer-Encoding: chunked")
        + served("c", page, header)
    )
    assert [each.text for each in read("documents", path)] == ["Kettles boil."] * 3
    assert "cannot be unpacked" in refusal(
        "documents", write(served("a", gzip.compress(page), "Content-Encoding: lzw"))
    )


def test_a_workbooks_escaped_line_end_is_one(workbook):
    path = workbook([["id", "text"], ["img_x1234_a", "One_x000D_\nTwo_x000D_Three"]])
    assert read("documents", path) == [Document("img_x1234_a", "", "One\nTwo\nThree")]


def test_the_output_of_pzstd_is_read(write):
    frames = [pa.compress(line, "zstd", asbytes=True) for line in (b"a\tKettles boil.\n", b"b\tTea brews.\n")]
    assert (
        read("documents", write(b"".join(struct.pack("<III", 0x184D2A50, 4, len(f)) + f for f in frames), "a.zst"))
        == TWO
    )


def test_parquet_bytes_are_text_where_they_can_be_and_else_left_out(tmp_path):
    picture, notes = b"\x89PNG\0", []
    columns = {
        "id": [b"a", b"b"],
        "text": [each.text for each in TWO],
        "raw": [picture] * 2,
        "image": [{"bytes": picture}] * 2,
    }
    pd.DataFrame(columns).to_parquet(tmp_path / "a.parquet")
    assert [(each.id, each.text) for each in read("documents", tmp_path / "a.parquet", notes)] == [
        (each.id, each.text) for each in TWO
    ]
    assert ['"raw"' in notes[0], '"image"' in notes[1]] == [True, True]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("0\ta long passage\tTitle\n", Document("0", "Title", "a long passage")),
        ("\tclaim\ttitle\n0\tKettles boil.\tOn kettles\n", Document("0", "On kettles", "Kettles boil.")),
        ("id,name,blurb,ean\n0,Pot,Holds a litre,12\n", Document("0", "Pot", "Holds a litre", {"ean": "12"})),
    ],
)
def test_the_options_that_a_note_names_put_the_text_in_its_place(write, content, expected):
    path, notes = write(content), []
    read("documents", path, notes)
    options = {each.name: (each.value,) if each.name == "text_columns" else each.value for each in notes[-1].options}
    notes.clear()
    assert read("documents", path, notes, **options) == [expected]
    assert not [note for note in notes if "text" in note]


@pytest.mark.slow
def test_a_shops_products_have_their_short_descriptions(data):
    path, notes = data / "shop/products/4.json.gz", []
    expected = [
        (each.get("short_description") or "").strip() for each in json.loads(gzip.decompress(path.read_bytes()))
    ]
    assert [each.text for each in read("documents", path, notes)] == expected


def test_an_option_that_no_file_takes_is_refused(write):
    sgml = write("<DOC><DOCNO>a</DOCNO>tea</DOC>", "all/a.sgml")
    for path in sgml, sgml.parent:
        assert "--text-column has no effect on documents in the format trec" in refusal(
            "documents", path, text_columns=("x",)
        )
    assert "Only --id-column url has" in refusal("documents", write(served("a", b"tea")), id_column="uri")
    write("id,x\nb,jam\n", "all/b.csv")
    assert [each.text for each in read("documents", sgml.parent, text_columns=("x",))] == ["tea", "jam"]


def test_a_stray_closing_break_still_parts_the_words(write):
    assert read("documents", write("one</br>two</p>three", "a.html"))[0].text == "one\ntwo\nthree"
