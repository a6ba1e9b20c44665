"""The queries of a table of ratings, as topics."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from assessor.errors import Message, Option
from assessor.formats.columns import QUERY_TEXTS, TOPIC_IDS, plain_name
from assessor.formats.io.inputs import input_files
from assessor.formats.io.source import InputFile
from assessor.formats.options import Input, ReadOptions
from assessor.formats.readers.pairs import fixed_layout
from assessor.formats.readers.topic_ids import stable_id, topic_id
from assessor.formats.registry import recognise
from assessor.model import Topic, storable

_TEXTS = (*QUERY_TEXTS, "question")


def new_topics(source: Input, options: ReadOptions, known: Sequence[Topic], limit: int | None = None) -> list[Topic]:
    """Those that are not known, with their information needs. Any other column may tell a grade, and stays behind."""
    if options.rater_columns:
        options = replace(options, grade_column=options.rater_columns[0])
    ids, titles = {topic.id for topic in known}, {stable_id(topic.title) for topic in known}
    found: dict[str, Topic] = {}
    for file in input_files([source], "qrels", options):
        for line, key, text, need in _queries(file, limit):
            if key in ids or (not key and (text in ids or stable_id(text) in titles)):
                continue
            identifier = topic_id(file, key or stable_id(text), line)
            topic = found.setdefault(identifier, Topic(identifier, storable(text)))
            if stable_id(topic.title) != stable_id(text):
                raise file.error(f"Topic {identifier} has another query here than before.", "Mend the row.", line)
            found[identifier] = replace(topic, description=topic.description or storable(need))
    return [topic for topic in found.values() if topic.id not in ids]


def _queries(file: InputFile, limit: int | None) -> Iterator[tuple[int, str, str, str]]:
    """The line, the id if there is one, the text and the information need. Rows that repeat these are left out."""
    no_text = file.error(
        "It has no column of query text, so it cannot supply topics.",
        Message("Import the topics first, or name that column with ", Option("topic_column"), "."),
    )
    if fixed_layout(file, format := recognise(file)):
        raise no_text
    table = format.table(file, [])
    names, key = {plain_name(name): name for name in table.columns}, table.roles["topic"]
    text = key if plain_name(key) in _TEXTS else next((names[name] for name in _TEXTS if name in names), key)
    if plain_name(text) in (*TOPIC_IDS, "topic") and not table.titles and not file.options.topic_column:
        raise no_text
    seen = set()
    for line, record in islice(table.records, limit):
        cell, query, need = (record.get(name, "").strip() for name in (key, text, names.get("informationneed", "")))
        row = "" if text == key else cell, table.titles.get(cell, query).strip(), need
        if row[1] and row not in seen:
            seen.add(row)
            yield line, *row
