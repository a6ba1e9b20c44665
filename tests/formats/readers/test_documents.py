import gzip
import tracemalloc

import openpyxl
import pandas as pd
import pytest

from assessor.errors import Cancelled
from assessor.formats.io import source
from assessor.formats.options import ReadOptions
from assessor.formats.preview import preview
from assessor.formats.readers.documents import read_documents, source_size
from assessor.model import Document
from tests.formats.reading import read, refusal

PAGE = (
    "<html><head><title>Café</title><style>p{}</style></head><body><script>x()</script>"
    "<h1>Menu</h1><p>Hot <b>t</b>ea\n&amp; cake</p><ul><li>one<li>two</ul><!-- no --></body></html>"
)
PAGE_TEXT = "Menu\n\nHot tea & cake\n\none\ntwo"
RECORDS = {
    "tsv": ("", "{}\ttea\n", "no tab\n"),
    "jsonl": ("", '{{"id": "{}", "text": "tea"}}\n', '{"id": "x", "text": "te\n'),
    "jsonl-no-id": ("", '{{"id": "{}", "text": "tea"}}\n', '{"text": "tea"}\n'),
    "csv": ("id,text\n", "{},tea\n", "x,tea,cake\n"),
    "csv-quote": ("id,text\n", "{},tea\n", 'x,"tea"cake\n'),
    "trec": ("", "<DOC><DOCNO>{}</DOCNO>tea</DOC>\n", "<DOC><DOCNO>x</DOCNO>tea\n"),
    "space": ("", "{}\ttea\n", "x y\ttea\n"),
    "nul": ("", "{}\ttea\n", "x\tt\0a\n"),
}


def warc_record(kind, content, *headers):
    lines = ["WARC/1.0", f"WARC-Type: {kind}", "WARC-Target-URI: http://example.org/a", *headers]
    return "\r\n".join([*lines, f"Content-Length: {len(content)}", "", ""]).encode() + content + b"\r\n\r\n"


def response(identifier, status="200 OK", content_type="text/html; charset=cp1252"):
    content = f"HTTP/1.1 {status}\r\nContent-Type: {content_type}\r\n\r\n{PAGE}".encode("cp1252")
    return warc_record("response", content, identifier)


@pytest.mark.parametrize("layout", RECORDS)
@pytest.mark.parametrize("wanted", [None, {"d5", "d950"}], ids=["all", "pooled"])
def test_a_broken_record_is_refused_with_its_line_or_skipped_and_counted(write, monkeypatch, layout, wanted):
    monkeypatch.setattr(source, "CHUNK", 1000)
    header, good, bad = RECORDS[layout]
    lines = [good.format(f"d{number}") for number in range(1000)]
    path, notes = write("".join([header, *lines[:900], bad, *lines[900:]])), []
    message = refusal("documents", path, wanted=wanted)
    assert f"line {901 + bool(header)}:" in message
    assert "--skip-broken" in message
    found = read("documents", path, notes, wanted=wanted, skip_broken=True)
    assert {document.id for document in found} == (wanted or {f"d{number}" for number in range(1000)})
    assert "Skipped 1 broken record." in notes[0]


def test_a_file_of_nothing_but_broken_records_is_refused_even_when_skipping(write):
    assert "white space" in refusal("documents", write("a b\tx\n", "a.tsv"), skip_broken=True)


def test_json_lines_are_recognised_although_the_first_is_broken(write):
    path = write('oops\n{"id": 1, "text": "a"}\n{"id": 2, "text": "b"}\n')
    assert "line 1: This is not valid JSON" in refusal("documents", path)


def test_tsv_keeps_quotes_hashes_tabs_and_empty_text(write):
    found = read("documents", write('#1\t"open\nd2\t\nd3\tclose"\nd4\ta\tb\nd5\tc\n'))
    assert [(each.id, each.text) for each in found] == [
        ("#1", '"open'),
        ("d2", ""),
        ("d3", 'close"'),
        ("d4", "a\tb"),
        ("d5", "c"),
    ]


def test_ms_marco_documents_have_four_columns(write):
    assert read("documents", write("D1\thttp://a\tTea\tHot\n")) == [Document("D1", "Tea", "Hot", {"url": "http://a"})]


def test_a_catalogue_keeps_its_other_columns(write, workbook, tmp_path):
    rows = [["SKU", "Name", "Description", "brand", "price"], ["007", "Pot", "Big,\nred", "NA", 9.5]]
    expected = [Document("007", "Pot", "Big,\nred", {"brand": "NA", "price": "9.5"})]
    pd.DataFrame(rows[1:], columns=rows[0], index=[5]).to_parquet(tmp_path / "c.parquet")
    text = write('SKU,Name,Description,brand,price\r\n007,Pot,"Big,\r\nred",NA,9.5\r\n')
    packed = write(gzip.compress(workbook(rows).read_bytes()), "book.xlsx.gz")
    for path in (text, workbook(rows), packed, tmp_path / "c.parquet"):
        assert read("documents", path) == expected
    chosen = read("documents", text, id_column="name", title_column="brand", text_columns=("price", "SKU"))
    assert chosen == [Document("Pot", "NA", "9.5\n\n007", {"Description": "Big,\nred"})]


def test_a_workbook_id_keeps_the_zeros_that_its_format_shows(workbook):
    path = workbook([["id", "text"], [7, "tea"]])
    book = openpyxl.load_workbook(path)
    book.active["A2"].number_format = "000"
    book.save(path)
    assert read("documents", path) == [Document("007", "", "tea")]


def test_a_damaged_workbook_or_parquet_file_is_refused(write, workbook):
    assert "truncated" in refusal("documents", write(workbook([["id", "text"]]).read_bytes()[:-99], "a.xlsx"))
    assert "truncated" in refusal("documents", write(b"PAR1\0\0\0"))


def test_text_is_storable_whatever_json_escapes_it_has(write):
    path = write(r'{"id": "a", "text": "x\u0000y\ud800", "k\udc00": "\u0000"}')
    assert read("documents", path) == [Document("a", "", "x\ufffdy\ufffd", {"k\ufffd": "\ufffd"})]
    assert "U+0000" in refusal("documents", write(r'{"id": "a\u0000", "text": ""}'))


def test_a_truncated_json_array_is_refused_even_when_skipping(write):
    assert "line 2: This is not valid JSON" in refusal(
        "documents", write('[{"id": 1, "text": ""},\n'), skip_broken=True
    )


def test_trec_sgml_keeps_paragraphs_and_other_fields(write):
    path = write(
        "<DOC>\n<DOCNO> LA1 </DOCNO>\n<DATE><P>May 1</P></DATE>\n<HEADLINE>\n<P>Tea\nprices</P></HEADLINE>\n"
        "<TEXT>\n<P>Up by\n5 &amp; more.</P><P><!-- page 2 -->Or <F P=1>less</F>.</P></TEXT></DOC>"
    )
    assert read("documents", path) == [Document("LA1", "Tea prices", "Up by 5 & more.\n\nOr less.", {"date": "May 1"})]


def test_html_becomes_text_with_paragraphs_in_the_encoding_it_declares(write):
    declared = PAGE.replace("<head>", '<head><meta charset="windows-1252">').encode("cp1252")
    assert read("documents", write(declared, "a.html"))[0].was_read_as(Document("a", "Café", PAGE_TEXT))
    web = b"<DOC>\n<DOCNO>G1</DOCNO>\n<DOCHDR>\nhttp://a.gov/\nHTTP/1.1 200\n</DOCHDR>\n" + declared + b"\n</DOC>"
    assert read("documents", write(web)) == [Document("G1", "Café", PAGE_TEXT, {"url": "http://a.gov/"})]


def test_deeply_nested_html_is_read(write):
    assert read("documents", write("<span>" * 5000 + "tea", "a.html"))[0].text == "tea"


def test_warc_gives_its_pages_only(write):
    others = response("WARC-Record-ID: <r>", "301 Moved") + response("WARC-Record-ID: <i>", content_type="image/png")
    path = write(warc_record("warcinfo", b"x") + others + response("WARC-TREC-ID: c1"))
    assert read("documents", path) == [Document("c1", "Café", PAGE_TEXT, {"url": "http://example.org/a"})]
    assert read("documents", path, id_column="url")[0].id == "http://example.org/a"
    assert "Record 4: The record is shorter" in refusal("documents", write(path.read_bytes()[:-30]))


def test_a_warc_file_offers_the_dialog_its_urls_as_ids(write):
    assert preview(write(response("WARC-TREC-ID: c1")), "documents", ReadOptions()).columns == ("url",)


def test_a_truncated_warc_archive_is_refused_even_when_skipping(write, monkeypatch):
    monkeypatch.setattr(source, "CHUNK", 1000)
    packed = gzip.compress(response("WARC-TREC-ID: c1") + warc_record("resource", b"x\n" * 500_000, "WARC-TREC-ID: c2"))
    assert "truncated" in refusal("documents", write(packed[:-100]), skip_broken=True)


def test_a_folder_gives_a_document_for_each_text_or_html_file(write):
    notes = []
    write(PAGE, "all/site/b.html")
    write("", "all/empty.txt")
    write(b"\x89PNG\0", "all/logo.ico")
    folder = write("Tea\r\n\r\nCake\r\n", "all/a.1.txt").parent
    expected = [Document("a.1", "", "Tea\n\nCake"), Document("empty")]
    *texts, page = read("documents", folder, notes)
    assert (texts, page.id, page.title) == (expected, "site/b", "Café")
    assert "logo.ico" in notes[0]
    assert source_size([folder, "irds:x"]) == len(PAGE.encode()) + 5 + 13


def test_a_folder_with_nothing_usable_is_refused(write):
    assert "holds no documents" in refusal("documents", write("p {}", "all/a.css").parent)


def test_a_pool_with_no_document_in_the_corpus_is_not_an_error(write):
    assert read("documents", write("d1\ttea\n"), wanted={"x"}) == []


@pytest.mark.parametrize("layout", ["tsv", "jsonl", "csv", "trec"])
def test_a_corpus_is_streamed_with_progress_and_can_be_cancelled(write, monkeypatch, layout):
    monkeypatch.setattr(source, "CHUNK", 50_000)
    header, good, _ = RECORDS[layout]
    path = write(header + "".join(map(good.replace("tea", "tea " * 500).format, range(5000))))
    read("documents", write("d1\ttea\n", "loads-the-libraries.tsv"), wanted=set())
    shares = []

    def watch(step, share):
        shares.append(share)
        if share > 0.9:
            raise Cancelled

    tracemalloc.start()
    with pytest.raises(Cancelled):
        list(read_documents([path], ReadOptions(skip_broken=True), [], wanted={"1"}, progress=watch))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert shares == sorted(shares)
    assert len(shares) > 100
    assert peak < path.stat().st_size / 4


def test_ms_marco_v2_passages_are_known_by_their_own_id_and_not_their_documents(write):
    path = write('{"pid": "p0", "passage": "tea", "docid": "d0"}\n{"pid": "p1", "passage": "jam", "docid": "d0"}\n')
    assert [each.id for each in read("documents", path)] == ["p0", "p1"]


def test_a_second_column_that_could_be_the_id_is_pointed_out(write):
    path, notes = write("id,sku,text\n1,A7,Pot\n"), []
    read("documents", path, notes, id_column="sku")
    assert not notes
    read("documents", path, notes)
    assert 'The ids are those in "id". If the runs use "sku"' in notes[0]


def test_a_catalogue_of_fields_alone_comes_in_once_its_id_is_named(write):
    path, notes = write("sku,brand,price\n007,Acme,9\n", "shop.csv"), []
    assert "To keep them all as fields, name the id with --id-column" in refusal("documents", path)
    assert read("documents", path, notes, id_column="sku") == [Document("007", fields={"brand": "Acme", "price": "9"})]
    assert "fields that they see" in notes[0]


def test_empty_texts_in_the_first_rows_do_not_turn_titles_into_text(write):
    found = read("documents", write("d1\tTea\t\nd2\tJam\t\nd3\tPot\tBig\n"))
    assert found == [Document("d1", "Tea"), Document("d2", "Jam"), Document("d3", "Pot", "Big")]


def test_a_folder_whose_files_are_read_in_different_ways_says_so(write):
    write("Tea is hot.\n", "all/a.txt")
    notes, folder = [], write("From:\tBob\n", "all/b.txt").parent
    read("documents", folder, notes)
    assert "a.txt as text, b.txt as tsv" in notes[0]
    assert [each.id for each in read("documents", folder, format="text")] == ["a", "b"]


@pytest.mark.parametrize(
    "page",
    [
        PAGE.encode("cp1252"),
        b"<DOC><DOCNO>G1</DOCNO><DOCHDR></DOCHDR>" + PAGE.encode("cp1252") + b"</DOC>",
        response("WARC-TREC-ID: c1", content_type="text/html"),
        warc_record("resource", b"Caf\xe9", "WARC-TREC-ID: c1", "Content-Type: text/plain"),
    ],
    ids=["html", "trecweb", "warc", "warc-text"],
)
def test_a_page_in_an_undeclared_encoding_is_counted_until_that_is_named(write, page):
    path, notes = write(page), []
    read("documents", path, notes)
    assert "1 document" in notes[0]
    assert "--encoding" in notes[0]
    [named] = read("documents", path, encoding="cp1252")
    assert "Café" in (named.title, named.text)


def test_further_sheets_that_are_not_read_are_named(workbook):
    notes = []
    read("documents", workbook([["id", "text"], [1, "tea"]], [["remark"]], [["id", "text"], [2, "jam"]]), notes)
    assert 'only the sheet "Sheet" was read, and not "Sheet2"' in notes[0]


def test_endless_warc_headers_are_refused(write):
    assert "headers of a record" in refusal(
        "documents", write(b"WARC/1.0\r\n" + (b"a: " + b"x" * 999 + b"\r\n") * 9000)
    )


def test_html_nested_too_deep_to_parse_in_good_time_is_refused(write):
    assert "nested more than 20,000 deep" in refusal("documents", write("<div>" * 21_000, "a.html"))
    assert read("documents", write("<p>a<br><b>b</b>" * 21_000, "a.html"))[0].text.count("b") == 21_000


def test_an_oversized_cell_is_refused_before_its_library_unpacks_it(workbook, tmp_path, monkeypatch):
    monkeypatch.setattr(source, "MAX_RECORD", 30_000)
    pd.DataFrame({"id": ["a"], "text": ["x" * 32_000]}).to_parquet(tmp_path / "a.parquet")
    book = workbook([["id", "text"], ["a", "x" * 32_000]])
    monkeypatch.delattr("openpyxl.load_workbook")
    monkeypatch.delattr("pyarrow.parquet.ParquetFile.iter_batches")
    for path in (book, tmp_path / "a.parquet"):
        assert "longer than the limit" in refusal("documents", path)


def test_a_lone_text_file_that_may_be_a_whole_corpus_says_that_it_became_one_document(write):
    notes = []
    read("documents", write("d1,tea\nd2,jam\n", "corpus.txt"), notes)
    assert "was read as one document" in notes[0]


def test_a_charset_that_does_not_exist_leaves_the_pages_own(write):
    content = b'HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=none\r\n\r\n<meta charset="cp1252">Caf\xe9'
    assert read("documents", write(warc_record("response", content, "WARC-TREC-ID: c1")))[0].text == "Café"


def test_plain_text_in_warc_keeps_its_tags_and_paragraphs(write):
    record = warc_record("conversion", b"a <b>\nc\r\n\r\nd", "WARC-TREC-ID: c1", "Content-Type: text/plain")
    assert read("documents", write(record))[0].text == "a <b>\nc\n\nd"
