"""Topic ids: checked, given another prefix, or found from the query text."""

import hashlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence

from assessor.errors import Message, Option
from assessor.formats.cells import checked_id, one_line, quoted
from assessor.formats.columns import QUERY_TEXTS, TOPIC_IDS, plain_name
from assessor.formats.io.source import InputFile
from assessor.model import Topic, examples, storable

_NUMBERED_ID = re.compile(r"\S*\d")


def _normalised(text: str) -> str:
    return one_line(unicodedata.normalize("NFC", storable(text)).casefold())


def stable_id(text: str) -> str:
    """The id of a topic that has none: the same for the same words, in any letter case and spacing."""
    return "q" + hashlib.sha256(_normalised(text).encode()).hexdigest()[:12]


def topic_id(file: InputFile, text: str, line: int | None) -> str:
    identifier = checked_id(file, "topic", text, line)
    old, new = file.options.replace_prefix or ("", "")
    if identifier.startswith(old):
        identifier = checked_id(file, "topic", new + identifier.removeprefix(old), line)
    if identifier.startswith("#"):
        cause = f"The topic id {quoted(identifier)} starts with #, which marks a comment in runs and qrels."
        raise file.error(cause, "Change the id, or remove the line if it is a comment.", line)
    return identifier


def resolve_topics(
    file: InputFile, column: str, cells: Mapping[str, int], known: Sequence[Topic], notes: list[str]
) -> dict[str, str]:
    """The topic id for each distinct cell of a topic column. `cells` gives the line on which each first appears."""
    if plain_name(column) in TOPIC_IDS:
        return {cell: topic_id(file, cell, line) for cell, line in cells.items()}
    by_text: defaultdict[str, list[Topic]] = defaultdict(list)
    for topic in known:
        by_text[_normalised(topic.title)].append(topic)
    if not _holds_text(plain_name(column), [cell.strip() for cell in cells], known, by_text):
        return {cell: topic_id(file, cell, line) for cell, line in cells.items()}
    ids = {cell: _id_of_text(file, cell, line, by_text[_normalised(cell)]) for cell, line in cells.items()}
    # Unknown queries are named here, because later messages have only their hashed ids.
    known_ids = {topic.id for topic in known}
    if any(topic.title for topic in known) and (unmatched := [cell for cell in cells if ids[cell] not in known_ids]):
        if len(unmatched) == len(cells):
            cause = (
                f"None of its queries is the title of a topic: it has {quoted(unmatched[0])}, "
                f"the campaign has {quoted(known[0].title)}."
            )
            adding = Message(" To make topics of its queries, use ", Option("add_topics"), ".")
            remedy = Message("Import its topics first, or name another column with ", Option("topic_column"), ".")
            remedy += adding if file.kind == "qrels" else ""
            raise file.error(cause, remedy, cells[unmatched[0]])
        notes.append(f"{file.name}: no topic has the title {examples(map(quoted, unmatched))}.")
    return ids


def resolve_titled(
    file: InputFile, titles: Mapping[str, str], cells: Mapping[str, int], known: Sequence[Topic], notes: list[str]
) -> dict[str, str] | None:
    """By the queries that the file gives for its own ids. None if the ids will do, since no title contradicts them."""
    ids: defaultdict[str, set[str]] = defaultdict(set)
    for topic in known:
        ids[_normalised(topic.title)].add(topic.id)
    if all(cell in ids.get(_normalised(titles[cell]), {cell}) for cell in cells):
        return None
    by_title = resolve_topics(file, "query text", {titles[cell]: line for cell, line in cells.items()}, known, notes)
    if len(set(by_title.values())) < len(cells):
        raise file.error("Two of its topics have the same query.", "Remove one, or give it another query.")
    return {cell: by_title[titles[cell]] for cell in cells}


def _holds_text(name: str, cells: list[str], known: Sequence[Topic], by_text: Mapping[str, list[Topic]]) -> bool:
    """A column called `query` or `topic` may hold either: the campaign's topics tell, or else its name does."""
    ids = {topic.id for topic in known}
    as_ids = len(ids.intersection(cells))
    as_text = sum(_normalised(cell) in by_text or stable_id(cell) in ids for cell in cells)
    if as_ids != as_text:
        return as_text > as_ids
    if name == "querytext" and as_text:
        return True
    if name in (*QUERY_TEXTS, "question"):
        return not all(_NUMBERED_ID.fullmatch(cell) for cell in cells)
    return name != "topic" and any(" " in cell for cell in cells)


def _id_of_text(file: InputFile, text: str, line: int, topics: list[Topic]) -> str:
    if not text.strip():
        raise file.error("The query is missing.", "Fill it in on every row.", line)
    topics = [topic for topic in topics if topic.title == text.strip()] or topics
    if len(topics) > 1:
        cause = f"The query {quoted(text)} is the title of both topic {topics[0].id} and topic {topics[1].id}."
        raise file.error(
            cause, Message("Add a column of topic ids and name it with ", Option("topic_column"), "."), line
        )
    return topics[0].id if topics else topic_id(file, stable_id(text), line)
