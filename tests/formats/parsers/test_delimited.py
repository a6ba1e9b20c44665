import csv
import io
import random

import pytest

from assessor.formats.export import qrels_lines
from assessor.reports.tables import table_text
from tests.formats.reading import read

HEROES = '"Heroes"_(album)'


def written(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, delimiter="\t", **dialect).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("header", [[], [("id", "text")]])
def test_tsv_as_the_csv_module_writes_it_gives_the_same_cells(write, header, quoting):
    rng = random.Random(1)
    for _ in range(60):
        texts = [
            rng.choice('a"') + "".join(rng.choices('a"\t ,', k=rng.randrange(5))) + rng.choice('b"') for _ in "123"
        ]
        path = write(written([*header, *enumerate(texts)], quoting=quoting))
        assert [document.text for document in read("documents", path)] == texts


def test_quoted_titles_are_whole(write):
    found = read("topics", write('1\t"""kettle"""\n2\t"red\tshoes"\n'))
    assert [(topic.title, topic.description) for topic in found] == [('"kettle"', ""), ("red\tshoes", "")]


def test_lone_quotes_in_two_cells_of_a_full_row_are_literal(write):
    found = read("documents", write('1\tTea\tHot\n2\t"Big\tA desk of 36"\n'))
    assert (found[1].title, found[1].text) == ('"Big', 'A desk of 36"')


def test_beir_qrels_are_quoted_in_and_out(write):
    qrels = {"1": {HEROES: 1, '"q': 0, '"a"': 2}}
    text = "".join(qrels_lines(qrels, "beir"))
    _, *rows = csv.reader(io.StringIO(text), delimiter="\t")
    assert {document: int(grade) for _, document, grade in rows} == qrels["1"]
    assert read("qrels", write(text)) == qrels


def test_a_carriage_return_in_a_table_neither_splits_its_row_nor_starts_a_formula():
    text = table_text(["run", "value"], [["r\r=4+4", 1], ["=1", None]], "csv")
    assert list(csv.reader(io.StringIO(text, newline=""))) == [["run", "value"], ["r\r=4+4", "1"], ["'=1", ""]]


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC])
@pytest.mark.parametrize("document", [HEROES, "a"])
def test_runs_and_qrels_without_a_header_may_be_quoted_too(write, quoting, document):
    assert read("qrels", write(written([("1", document, 1)], quoting=quoting))) == {"1": {document: 1}}
    for row in [("1", "Q0", document, 1, 2.5, "t"), ("1", document, 1, 2.5)]:
        assert read("runs", write(written([row], quoting=quoting))) == {"1": [(document, 2.5)]}
