"""Doing what a refusal says gives the right result."""

import pytest

from assessor.errors import AssessorError
from tests.formats.reading import read

TEN = range(10)
RUN, QRELS = {"1": [("a", 2.0)]}, {"1": {"a": 2}}
CASES = {
    "topic": ("runs", "need,docno,score\n1,a,2\n", "need", RUN),
    "document": ("qrels", "qid,thing,grade\n1,a,2\n", "thing", QRELS),
    "score": ("runs", "qid,docno,points\n1,a,2\n", "points", RUN),
    "grade": ("qrels", "qid,docno,stars\n1,a,2\n", "stars", QRELS),
    "grade-beside-ranks": ("qrels", "qid,docno,rank,score\n1,a,1,2\n", "score", QRELS),
    "grade-beside-a-fraction": ("qrels", "qid,docno,score,stars\n1,a,0.5,2\n", "stars", QRELS),
    "grade-beside-an-empty-column": ("qrels", "qid,docno,label,stars\n1,a,,2\n", "stars", QRELS),
    "assessor": ("qrels", "qid,docno,judge,grade\n1,a,ann,2\n1,a,bo,0\n", "ann", QRELS),
    "beir-run": ("runs", "query-id\tcorpus-id\tscore\n1\ta\t2\n", None, RUN),
    "twice": ("runs", "1 Q0 a 1 2 t\n1 Q0 a 2 1 t\n", True, RUN),
    "passages": ("runs", "qid,docno,passage,score\n1,a,7,2\n1,a,8,1\n", True, RUN),
    "huge-grade": ("qrels", "1 0 a 2000\n", {2000: 2}, QRELS),
    "encoding": ("qrels", "1 0 a 2\n".encode("utf-16"), "utf-16", QRELS),
    "line-break": ("qrels", 'qid\tdocno\twhy\tgrade\n1\ta\t"on\ntopic"\t2\n', None, QRELS),
    "falling-ranks": ("runs", "1 a 3\n1 b 2\n1 c 1\n", None, {"1": [("c", -1), ("b", -2), ("a", -3)]}),
    "rising-grades": ("qrels", "".join(f"1 d{n} {n}\n" for n in TEN), None, {"1": {f"d{n}": n for n in TEN}}),
    "rising-strata": ("qrels", "".join(f"1 0 d{n} {n} 1\n" for n in TEN), None, {"1": {f"d{n}": 1 for n in TEN}}),
    "rising-documents": ("qrels", "".join(f"1 s{n} {n} 1\n" for n in TEN), None, {"1": {str(n): 1 for n in TEN}}),
}


@pytest.mark.parametrize(("kind", "content", "choice", "expected"), CASES.values(), ids=CASES)
def test_the_first_option_that_is_named_leads_to_the_right_result(write, kind, content, choice, expected):
    """`choice` is what only the user can know. Elsewhere the message has the value."""
    path = write(content)
    with pytest.raises(AssessorError) as caught:
        read(kind, path)
    option = caught.value.message.options[0]
    assert read(kind, path, **{option.name: choice or option.value}) == expected
