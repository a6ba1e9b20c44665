"""Reading topics."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from assessor.errors import Message, Option
from assessor.formats.cells import quoted
from assessor.formats.columns import QUERY_TEXTS, header_for, plain_name
from assessor.formats.io.datasets import input_files
from assessor.formats.io.source import InputFile
from assessor.formats.options import ReadOptions, Source
from assessor.formats.parsers.json_records import Record
from assessor.formats.parsers.smart import smart_records
from assessor.formats.parsers.topic_markup import classic_records, xml_records
from assessor.formats.readers.tables import joined, open_table, other_fields, roles_by_record, sampled_table
from assessor.formats.readers.topic_ids import stable_id, topic_id
from assessor.formats.recognise import recognise
from assessor.model import Topic, counted

_NUMBERED = re.compile(r"\s*[^\s\d]{0,10}\d[^\s:,;]{0,20}[\s:,;]+\S")


def read_topics(sources: Sequence[Source], options: ReadOptions, notes: list[str]) -> list[Topic]:
    found: dict[str, tuple[Topic, InputFile, int]] = {}
    position = 0
    for file in input_files(sources, "topics", options):
        before, repeats = position, 0
        for line, topic in topic_lines(file, notes, position + 1):
            position += 1
            if topic.id not in found:
                found[topic.id] = topic, file, line
                continue
            earlier, earlier_file, earlier_line = found[topic.id]
            same_words = stable_id(earlier.title) == stable_id(topic.title)
            if not same_words or replace(topic, title=earlier.title) != earlier:
                place = f"line {earlier_line}" + f" of {earlier_file.path}" * (earlier_file is not file)
                cause = f"Topic {topic.id} ({quoted(topic.title)}) is also on {place}, with other content."
                raise file.error(
                    cause, Message("Give each topic its own id, or use ", Option("number_by_position"), "."), line
                )
            repeats += 1
        if position == before:
            raise file.error(
                "The file holds no topics.", Message("Check that it is the right file, and ", Option("format"), ".")
            )
        if repeats:
            notes.append(f"{file.path.name}: left out {counted(repeats, 'repeated topic')}.")
    return [topic for topic, _, _ in found.values()]


def topic_lines(file: InputFile, notes: list[str], first_position: int = 1) -> Iterator[tuple[int, Topic]]:
    recognise(file)
    header = header_for("topics", file.options)
    match file.format:
        case "trec":
            table = sampled_table(file, header, classic_records(file))
        case "xml":
            table = sampled_table(file, header, xml_records(file, header))
        case "smart":
            table = sampled_table(file, header, smart_records(file))
        case "lines":
            table = sampled_table(file, header, _query_lines(file))
        case _:
            table = open_table(file, notes)
    by_position, id_column = file.options.number_by_position, table.roles.get("id")
    if not id_column and not by_position:
        remedy = Message(" If a column holds ids, name it with ", Option("id_column"), ".") if file.columns[1:] else ""
        notes.append(f"{file.path.name}: the topics have no ids, so each got one made from its text." + remedy)
    roles_of, gaps = roles_by_record(table), False
    for position, (line, record) in enumerate(table.records, first_position):
        roles = roles_of(tuple(record))
        title, description, narrative = (joined(record, roles, role) for role in ("title", "description", "narrative"))
        if not title.strip():
            title, description = description, ""
        if not title.strip():
            raise file.error("The topic has no text.", "Give it a title, or remove it.", line)
        own_id = record.get(id_column, "") if id_column else stable_id(title)
        gaps = gaps or own_id.lstrip("0") != str(position)
        identifier = topic_id(file, str(position) if by_position else own_id, line)
        yield (
            line,
            Topic(identifier, title.strip(), description.strip(), narrative.strip(), other_fields(record, roles)),
        )
    if gaps and file.format == "smart" and not by_position:
        notes.append(
            Message(
                f"{file.path.name}: the topics are not numbered 1, 2, 3 and so on. "
                "If the qrels count them by position, as Cranfield's do, use ",
                Option("number_by_position"),
                ".",
            )
        )


def _query_lines(file: InputFile) -> Iterator[Record]:
    first = file.head_lines
    or_whole = Message("If the lines are whole queries, use ", Option("format", "lines"), ".")
    if not file.options.format and len(first) > 1 and all(map(_NUMBERED.match, first[len(first) > 2 :])):
        remedy = Message(
            "Put a tab after each id, or add a header row and use ", Option("format", "csv"), ". ", or_whole
        )
        raise file.error("The lines seem to begin with ids, but no tab follows them.", remedy, 1)
    lines = ((number, line) for number, line in file.lines() if line.strip())
    for index, (number, line) in enumerate(lines):
        if "\t" in line.strip() and not file.options.format:
            raise file.error("This line has a tab, unlike those before it.", "Give every topic an id, or none.", number)
        if index in (1, 2) and plain_name(line) in ("query", "queries", "querytext") and not file.options.format:
            raise file.error("This line seems to be a header.", "Remove the lines above it. " + or_whole, number)
        if index or plain_name(line) not in (*QUERY_TEXTS, "title", "topic", "topics"):
            yield number, {"title": line}
