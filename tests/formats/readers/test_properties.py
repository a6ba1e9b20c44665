import gzip
import io
import random
from contextlib import suppress

import pandas as pd
import pytest

from assessor.errors import AssessorError
from assessor.formats.io import source
from assessor.formats.io.source import InputFile
from assessor.formats.options import ReadOptions
from assessor.formats.parsers.id_filter import IdFilter
from assessor.formats.readers.fast_qrels import plain_qrels
from assessor.formats.readers.general_runs import general_runs
from assessor.formats.readers.qrels import read_qrels
from assessor.formats.registry import format_names, recognise
from tests.formats.readers.fast import fast_run
from tests.formats.readers.test_documents import PAGE, response
from tests.formats.reading import guess_kind, rankings, read
from tests.formats.samples import KINDS, SAMPLES

NOISE = [
    *(bytes([code]) for code in b' \t\n\r\0\x0b\x1c\xff"#,;{}[]<>&\\-+.e0_'),
    *(text.encode() for text in ("\ufeff", "\xa0", "\u2028", "é", "٣", "nan", "null", "1e999", "\\ud800", "\\u0000")),
]


def mutated(rng, data, changes):
    for _ in range(changes):
        at = rng.randrange(len(data) + 1)
        start = rng.randrange(len(data) + 1)
        new = rng.choice([b"", rng.choice(NOISE), rng.choice(NOISE), data[start : start + rng.randrange(30)]])
        data = data[:at] + new + data[at + rng.choice([0, 0, 1, 5]) :]
    return data


def random_run(rng):
    gap, end = rng.choice([" ", "\t", " \t "]), rng.choice(["\n", "\r\n", " \n\n"])
    three_columns, lines = rng.random() < 0.3, []
    for rank in range(rng.randrange(1, 12)):
        topic, document = rng.choice(["1", "01", "t"]), rng.choice('dDé#"') + str(rng.randrange(40))
        score = rng.choice([repr(rng.uniform(-9, 9)), f"{rng.random():e}", "1", "-0.0", ".5", "1e-320"])
        six = [topic, "Q0", document, str(rng.choice([rank, rank, 0])), score, "tag"]
        lines.append(gap.join([topic, document, str(rank)] if three_columns else six) + end)
    return "".join(sorted(lines, key=lambda line: line.split()[0]) if rng.random() < 0.5 else lines).encode()


@pytest.mark.parametrize("chunk", [10, source.CHUNK], ids=["in-parts", "whole"])
def test_the_fast_and_the_general_run_parser_agree(write, monkeypatch, chunk):
    monkeypatch.setattr(source, "CHUNK", chunk)
    rng, compared = random.Random(chunk), 0
    for _ in range(500):
        data = mutated(rng, random_run(rng), rng.choice([0, 1, 1, 2]))
        path, fast, notes = write(data), None, []
        with suppress(AssessorError):
            fast = fast_run(InputFile(path, "runs", ReadOptions()))
        if fast:
            (general,) = general_runs(InputFile(path, "runs", ReadOptions()), notes)
            assert rankings(fast) == rankings(general), data
            assert (fast.tag, fast.misranked_topics, []) == (general.tag, general.misranked_topics, notes), data
            compared += 1
    assert compared > 150


def random_qrels(rng):
    gap, iterations = rng.choice(" \t"), rng.choice([["0"], ["0"], ["Q0"], ["0", "1", "2"]])
    lines = []
    for place in range(rng.randrange(2, 14)):
        topic = rng.choice(["1", "01", "t-2"] * 20 + ["1.0", "all", "#1", "<a>"])
        document = rng.choice([f"d{rng.randrange(90)}"] * 20 + ["0", str(place), "é"])
        grade = rng.choice(["0", "1", "2", "-1"] * 15 + ["1.0", "1e0", "+1", "0x1", "L1", "2.5", "9999", "true"])
        lines.append(gap.join([topic, rng.choice(iterations), document, grade]) + "\n")
    return "".join(lines).encode()


@pytest.mark.parametrize("chunk", [40, source.CHUNK], ids=["in-parts", "whole"])
def test_the_fast_and_the_general_qrels_parser_agree(write, monkeypatch, chunk):
    monkeypatch.setattr(source, "CHUNK", chunk)
    rng, compared = random.Random(chunk), 0
    for _ in range(1000):
        data = mutated(rng, random_qrels(rng), rng.choice([0, 0, 1, 2]))
        path, fast, notes = write(data), None, []
        with suppress(AssessorError):
            fast = plain_qrels(path, ReadOptions())
        if fast:
            assert (repr(fast), []) == (repr(read_qrels(path, ReadOptions(), notes)), notes), data
            compared += 1
    assert compared > 100


@pytest.mark.parametrize("line", ["1 d{0} {0} 1\n", "1 {0} 0 0\n"], ids=["a run", "shifted"])
def test_the_fast_qrels_parser_leaves_other_files_of_four_columns_to_be_refused(write, line):
    assert plain_qrels(write("".join(map(line.format, range(1, 12)))), ReadOptions()) is None


@pytest.mark.parametrize("rank", ["7", "-7", "+7", "7.0", "7e0", "3000000000", "0x10", "0X10", "-0x10", "7.5", "1e16"])
def test_the_fast_parser_takes_only_whole_decimal_ranks(write, rank):
    found = fast_run(InputFile(write(f"1 Q0 a 1 2.0 tag\n1 Q0 b {rank} 1.0 tag\n"), "runs", ReadOptions()))
    if "x" in rank.lower() or rank in ("7.5", "1e16"):
        assert found is None
    else:
        assert found.misranked_topics == (rank == "-7")


@pytest.mark.parametrize(
    ("header", "line"),
    [
        ("", "{}\tté a\n"),
        ("text\tid\r\n", "tea\t{}\r\n"),
        ("", '{{"id": "{}", "text": "té\\n", "n": [1, {{"id": 2.5}}]}}\n'),
        ("", '{{"text": "tea", "id": {}}}\r\n'),
    ],
    ids=["tsv", "id-last", "jsonl", "numeric-ids"],
)
def test_pooled_only_gives_what_reading_everything_would(write, monkeypatch, header, line):
    monkeypatch.setattr(source, "CHUNK", 10 * len(line))
    rng, lines = random.Random(2), [line.format(number).encode() for number in range(120)]
    start, wanted = header.encode() + b"".join(lines[:90]), {str(number) for number in range(0, 120, 3)}

    def outcome(path, skip_broken, only):
        notes = []
        try:
            found = read("documents", path, notes, wanted=only, skip_broken=skip_broken)
        except AssessorError as error:
            return str(error)
        return {document.id: document for document in found if document.id in wanted}, notes

    for _ in range(80):
        path, skip = write(start + mutated(rng, b"".join(lines[90:]), rng.randrange(3))), rng.random() < 0.5
        pooled = outcome(path, skip, wanted)
        # A change can repeat an id, which is looked for only among those that are wanted.
        assert "is also on" in str(pooled) or pooled == outcome(path, skip, None), path.read_bytes()[len(start) :]


@pytest.mark.parametrize(("name", "line"), [("tsv", "{}\ttéa\n"), ("jsonl", '{{"id": {}, "text": "téa"}}\r\n')])
def test_the_id_filter_drops_the_unwanted_lines_of_a_sound_corpus(write, monkeypatch, name, line):
    monkeypatch.setattr(source, "CHUNK", 100)
    file = InputFile(write("".join(map(line.format, range(500)))), "documents", ReadOptions(name))
    id_filter = IdFilter(file, {"400"})
    id_filter.start(recognise(file).table(file, []))
    assert [kept for kept in id_filter if kept[0] > 20] == [(401, line.format(400).rstrip())]


def is_storable(value):
    if isinstance(value, str):
        return not any(character == "\0" or "\ud800" <= character <= "\udfff" for character in value)
    if hasattr(value, "__dict__") or isinstance(value, dict):
        return is_storable(list((value if isinstance(value, dict) else vars(value)).items()))
    return not isinstance(value, list | tuple) or all(map(is_storable, value))


@pytest.mark.parametrize("kind", KINDS)
def test_any_bytes_give_storable_values_or_our_own_error(write, workbook, kind):
    rng, parquet = random.Random(kind), io.BytesIO()
    rows = [["qid", "docid", "text", "score"], ["1", "a", "tea", 1]]
    pd.DataFrame(rows[1:], columns=rows[0]).to_parquet(parquet)
    own = [text.encode() for name, (text, _) in SAMPLES.items() if name.startswith(kind)]
    others = [text.encode() for text, _ in SAMPLES.values()]
    others += [workbook(rows).read_bytes(), parquet.getvalue(), response("WARC-TREC-ID: c1"), PAGE.encode()] * 3
    others += [gzip.compress(own[0], mtime=0), b'{"a":' * 3000, b"[" * 3000, rng.randbytes(200)]
    for attempt in range(400):
        data = mutated(rng, rng.choice(rng.choice([own, own, others])), rng.randrange(5))
        path = write(data, "x" + rng.choice(["", ".txt", ".csv", ".tsv", ".json", ".xlsx"]))
        options = {
            "format": rng.choice(format_names(kind)) if rng.random() < 0.2 else None,
            "encoding": rng.choice([None] * 12 + ["utf-16", "cp1252", "utf-7"]),
            "skip_broken": rng.random() < 0.3,
        }
        try:
            result = read(kind, path, **options)
        except AssessorError as error:
            result = str(error)
        assert is_storable(result), data
        if attempt % 10 == 0:
            assert guess_kind(path, ReadOptions()) in (*KINDS, None)


@pytest.mark.parametrize("line", ["{}\ttea\n", '{{"id": "{}", "text": "tea"}}\n'], ids=["tsv", "jsonl"])
def test_the_id_filter_tells_ids_of_any_length_apart_although_they_end_alike(write, monkeypatch, line):
    monkeypatch.setattr(source, "CHUNK", 500)
    ids = [f"{number}{ending}" for number in range(200) for ending in ("", "é", "-shared-ending")]
    found = read("documents", write("".join(map(line.format, ids))), wanted=set(ids[::7]))
    assert [document.id for document in found] == ids[::7]
    assert read("documents", write("".join(map(line.format, ids))), wanted=set()) == []
