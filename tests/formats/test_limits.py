"""Small files that stand for vast ones are read or refused without being unfolded."""

import gzip
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from assessor.formats.options import KINDS
from assessor.formats.parsers import xlsx
from tests.formats.reading import read, refusal

REPETITIVE = "more than the limit"


def test_unclosed_formatting_is_not_repeated_in_every_paragraph(write):
    page = "".join(f"<p><font color={number}>x</p>" for number in range(6000))
    assert read("documents", write(page, "a.html"))[0].text == "\n\n".join("x" * 6000)


def test_closing_tags_that_close_nothing_do_not_hide_the_depth(write):
    assert "open" in refusal("documents", write("<div>" * 19_000 + "</span>" * 50_000, "a.html"))
    assert "a.html: The page" in refusal("documents", write("<div>x</span>" * 50_000, "a.html"))


@pytest.mark.parametrize("stray", ["", "<v>1</v>"])
def test_a_cell_in_the_last_column_does_not_widen_the_rows(workbook, tmp_path, monkeypatch, stray):
    rows = [["id", "text"], *([number, "tea"] for number in range(60))]
    with zipfile.ZipFile(workbook(rows)) as book, zipfile.ZipFile(tmp_path / "wide.xlsx", "w") as wide:
        for name in book.namelist():
            wide.writestr(name, book.read(name).replace(b"</row>", f'<c r="XFD1">{stray}</c></row>'.encode()))
    looked_at, shown = [], xlsx._shown
    monkeypatch.setattr(xlsx, "_shown", lambda cell: looked_at.append(cell) or shown(cell))
    assert [each.text for each in read("documents", tmp_path / "wide.xlsx")] == ["tea"] * 60
    assert len(looked_at) < 500


@pytest.mark.parametrize("nested", [False, True])
def test_a_dictionary_cell_is_measured_as_often_as_it_is_used(tmp_path, nested):
    texts = pa.DictionaryArray.from_arrays([0] * 1000, ["x" * 10_000_000])
    column = pa.ListArray.from_arrays(range(1001), texts) if nested else texts
    table = pa.table({"id": list(map(str, range(1000))), "text": column})
    pq.write_table(
        table, tmp_path / "a.parquet", store_schema=False, dictionary_pagesize_limit=1 << 30, write_statistics=False
    )
    assert REPETITIVE in refusal("documents", tmp_path / "a.parquet")


def test_millions_of_equal_parquet_rows_are_refused_unread(tmp_path, monkeypatch):
    same = pa.repeat(1, 3_000_000)
    pq.write_table(pa.table({"qid": same, "docno": same, "score": same}), tmp_path / "a.parquet")
    monkeypatch.delattr("pyarrow.parquet.ParquetFile.iter_batches")
    assert REPETITIVE in refusal("runs", tmp_path / "a.parquet")


@pytest.mark.parametrize("kind", KINDS)
def test_packed_blank_lines_are_refused(write, kind):
    assert REPETITIVE in refusal(kind, write(gzip.compress(b"\n" * 4_000_000) * 2))
