import bz2
import gzip
import io
import json
import lzma
import tracemalloc
from dataclasses import asdict

import pytest
from xopen import xopen

from assessor.errors import AssessorError, InputError
from assessor.formats.io import source
from assessor.formats.options import ReadOptions, parse_grade_map, parse_prefix
from tests.formats.reading import read, refusal
from tests.formats.samples import KINDS, SAMPLES


def zstd(data):
    packed = io.BytesIO()
    with xopen(packed, "wb", format="zst", threads=0) as file:
        file.write(data)
    return packed.getvalue()


PACKERS = [gzip.compress, bz2.compress, lzma.compress, zstd]
SAVED = {
    "clean": str,
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: "\n \n" + text + "\n\n",
    "trailing spaces": lambda text: text if '"\n' in text else text.replace("\n", "  \n"),
    "no final newline": lambda text: text.rstrip("\n"),
}
every_sample = pytest.mark.parametrize("sample", SAMPLES)


@every_sample
def test_a_file_as_people_save_it_reads_like_the_clean_one(write, sample):
    text, expected = SAMPLES[sample]
    for way, save in SAVED.items():
        assert read(sample.split("-")[0], write(save(text))) == expected, way


@every_sample
def test_compression_is_known_by_content_whatever_the_name(write, sample):
    text, expected = SAMPLES[sample]
    for pack in [*PACKERS, bytes]:
        assert read(sample.split("-")[0], write(pack(text.encode()), "input.gz")) == expected


@every_sample
def test_the_result_does_not_depend_on_where_chunks_end(write, monkeypatch, sample):
    text, expected = SAMPLES[sample]
    for size in (1, 7):
        monkeypatch.setattr(source, "CHUNK", size)
        assert read(sample.split("-")[0], write(text.replace("\n", "\r\n"))) == expected


@every_sample
@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_another_encoding_is_refused_until_it_is_named(write, sample, encoding):
    (text, expected), kind = SAMPLES[sample], sample.split("-")[0]
    path = write(text.encode(encoding))
    assert "--encoding" in refusal(kind, path)
    assert read(kind, path, encoding=encoding) == expected


def test_undecodable_bytes_are_refused_with_their_line(write):
    path = write(b"1 0 a 1\n\n1 0 \xe9 1\n")
    assert "line 3: The text is not UTF-8" in refusal("qrels", path)
    assert "line 3: The text is not ascii" in refusal("qrels", path, encoding="ascii")


@pytest.mark.parametrize("name", ["klingon", "base64"])
def test_an_unknown_encoding_is_refused(write, name):
    assert "not a known encoding" in refusal("qrels", write("1 0 a 1\n"), encoding=name)


def test_files_joined_end_to_end_lose_their_boms_and_headers(write):
    part = "\ufeffqid,docid,grade\n{},d,1\n"
    assert read("qrels", write(part.format(1) + part.format(2))) == {"1": {"d": 1}, "2": {"d": 1}}


@pytest.mark.parametrize("pack", PACKERS)
@pytest.mark.parametrize(("kind", "line"), [("documents", "d{}\ttext\n"), ("runs", "1 Q0 d{} 1 1 t\n")])
def test_a_truncated_archive_is_refused_even_when_skipping(write, pack, kind, line):
    packed = pack("".join(map(line.format, range(20000))).encode())
    assert "truncated" in refusal(kind, write(packed[:-12]), skip_broken=True)


@pytest.mark.parametrize("kind", KINDS)
def test_nothing_to_read_is_refused_saying_why(write, tmp_path, kind):
    assert "empty" in refusal(kind, write(""))
    assert "empty" in refusal(kind, write("\ufeff\n \n"))
    assert "holds no files" in refusal(kind, write("x", "folder/.hidden").parent)
    assert "cannot be opened" in refusal(kind, tmp_path / "missing")
    assert "Unpack it" in refusal(kind, write(b"PK\x03\x04\0\0", "all.zip"))


def test_an_unknown_format_is_refused_with_the_known_ones(write):
    assert "one of csv, json, jsonl, msmarco" in refusal("runs", write("x"), format="dbase")


@pytest.mark.parametrize(
    ("kind", "header"),
    [("topics", "id,query"), ("documents", "id,text"), ("runs", "qid,docid,score"), ("qrels", "qid,docid,grade")],
)
def test_a_header_alone_is_refused(write, kind, header):
    assert "holds no" in refusal(kind, write(header))


@pytest.mark.parametrize(
    ("kind", "start", "filler"),
    [
        ("runs", "1 Q0 d 1 1 t\n", "x"),
        ("qrels", "1 0 d 1\n", "x"),
        ("topics", "1\ttea\n", "x"),
        ("documents", "d1\ttea\n", "x"),
        ("documents", '[\n{"id": "', "x"),
        ("documents", "\n<DOC>", "x" * 1023 + "\n"),
        ("documents", "\n.I 1\n", "x" * 1023 + "\n"),
        ("documents", 'id,text\nd1,"', "x" * 1020 + '\n","'),
    ],
    ids=["run", "qrels", "topics", "tsv", "json", "trec", "smart", "csv"],
)
def test_an_endless_record_in_a_compressed_file_is_refused_in_bounded_memory(write, monkeypatch, kind, start, filler):
    monkeypatch.setattr(source, "MAX_RECORD", 4 * source.MB)
    megabyte = gzip.compress(filler.encode() * (source.MB // len(filler)))
    path = write(gzip.compress(start.encode()) + megabyte * 200)
    tracemalloc.start()
    message = refusal(kind, path, skip_broken=True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "line 2: A line or record is longer than the limit of 4 MB" in message
    assert peak < 40 * source.MB


def test_the_limit_on_a_record_is_64_mb(write):
    megabyte = gzip.compress(b"x" * source.MB)
    assert len(read("documents", write(gzip.compress(b"d1\t") + megabyte * 63))[0].text) == 63 * source.MB
    assert "limit of 64 MB" in refusal("documents", write(gzip.compress(b"d1\t") + megabyte * 65))


def test_a_file_that_unpacks_past_its_limit_is_refused_before_it_is_parsed(write):
    megabyte = gzip.compress((b"1 0 " + b"d" * 1017 + b" 1\n") * 1024)
    assert "limit of 500 MB" in refusal("qrels", write(megabyte * 501))


def test_options_survive_json():
    options = ReadOptions("csv", text_columns=("a", "b"), replace_prefix=("", "x"), grade_map={-1: 0}, keep_higher=True)
    for original in (options, ReadOptions()):
        assert ReadOptions.from_dict(json.loads(json.dumps(asdict(original)))) == original


def test_options_are_parsed_from_what_users_type():
    assert parse_grade_map("1=4, -1=0") == {1: 4, -1: 0}
    assert parse_prefix("=s1-") == ("", "s1-")
    for parse in (parse_grade_map, parse_prefix):
        with pytest.raises(AssessorError, match="OLD=NEW"):
            parse("14")


def test_a_named_encoding_that_the_files_own_mark_contradicts_is_refused(write):
    assert "marked as UTF-8" in refusal("topics", write("1\tcafé\n".encode("utf-8-sig")), encoding="cp1252")


def test_a_file_that_packs_as_real_ones_do_is_refused_before_its_first_line_is_parsed(write, monkeypatch):
    monkeypatch.setitem(source.MAX_FILE, "qrels", 12 * source.MB)
    lines = gzip.compress("".join(f"1 0 d{number * 7919} 1\n" for number in range(70_000)).encode(), 1)
    file = source.InputFile(write(lines * 12), "qrels", ReadOptions())
    with pytest.raises(InputError, match="limit of 12 MB"):
        next(file.lines())


def test_topics_past_their_limit_are_refused_before_the_first_is_parsed(write):
    megabyte = gzip.compress(b"1\tponds\n" * (source.MB // 8))
    with pytest.raises(InputError, match="limit of 250 MB"):
        next(source.InputFile(write(megabyte * 251), "topics", ReadOptions()).lines())
