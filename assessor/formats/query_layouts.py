"""Qrels for tools that know a query by its text: Quepid, Search Relevance Workbench, `_rank_eval` and RankLib."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from assessor.errors import AssessorError
from assessor.formats.cells import one_line, quoted
from assessor.formats.export import csv_lines
from assessor.formats.io.output import spreadsheet_safe
from assessor.formats.readers.topic_ids import stable_id
from assessor.model import Qrels, Topic

Rated = Sequence[tuple[Topic, Sequence[tuple[str, int]]]]
"""Each topic with its documents and their grades."""


def by_query(qrels: Qrels, topics: Sequence[Topic]) -> Rated:
    """The graded topics. Their titles must tell them apart from all others, or an import would mix their grades."""
    firsts: dict[str, Topic] = {}
    for topic in topics:
        first = firsts.setdefault(stable_id(topic.title), topic)
        if first is not topic and (topic.id in qrels or first.id in qrels):
            raise AssessorError(
                f"Topics {first.id} and {topic.id} both have the title {quoted(topic.title)}, and this layout knows a "
                "topic only by that. Change one title, or choose the TREC layout."
            )
    return [(topic, sorted(qrels[topic.id].items())) for topic in topics if topic.id in qrels]


def quepid_lines(rated: Rated) -> Iterator[str]:
    def guarded(text: str) -> str:
        # Quepid keeps a formula from running with a space. It would take our apostrophe as part of the query.
        return text if spreadsheet_safe(text) == text and not text.startswith("#") else f" {text}"

    rows = ((guarded(topic.title), guarded(each), grade) for topic, grades in rated for each, grade in grades)
    return csv_lines(("query", "docid", "rating"), rows)


def workbench_lines(rated: Rated, name: str) -> Iterator[str]:
    """The body of `PUT _plugins/_search_relevance/judgments`."""
    ratings = [
        {"query": topic.title, "ratings": [{"docId": each, "rating": f"{grade:.3f}"} for each, grade in grades]}
        for topic, grades in rated
    ]
    about = {"name": name, "description": "Exported from Assessor", "type": "IMPORT_JUDGMENT"}
    return _json_lines({**about, "judgmentRatings": ratings})


def rank_eval_lines(rated: Rated, index: str, search: Mapping[str, Any]) -> Iterator[str]:
    """The body of `POST INDEX/_rank_eval`. In `search`, `{{query}}` stands for the title."""
    requests = [
        {
            "id": topic.title,
            "template_id": "search",
            "params": {"query": topic.title},
            "ratings": [{"_index": index, "_id": each, "rating": grade} for each, grade in grades],
        }
        for topic, grades in rated
    ]
    templates = [{"id": "search", "template": {"source": search}}]
    return _json_lines({"requests": requests, "templates": templates, "metric": {"dcg": {"k": 10, "normalize": True}}})


def ranklib_lines(rated: Rated) -> Iterator[str]:
    """A qid must be a number, so other ids give way to 1, 2, 3. Comments say which query each is."""
    keep = all(re.fullmatch("[1-9][0-9]{0,8}", topic.id) for topic, _ in rated)
    numbers = [topic.id if keep else str(place) for place, (topic, _) in enumerate(rated, 1)]
    for number, (topic, _) in zip(numbers, rated, strict=True):
        yield f"# qid:{number}: {one_line(topic.title)}\n"
    for number, (topic, grades) in zip(numbers, rated, strict=True):
        yield from (f"{grade} qid:{number} # {each} {one_line(topic.title)}\n" for each, grade in grades)


def _json_lines(value: object) -> Iterator[str]:
    yield json.dumps(value, ensure_ascii=False, indent=1) + "\n"
