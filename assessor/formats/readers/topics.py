"""Reading topics."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from assessor.errors import Message, Option
from assessor.formats.cells import quoted
from assessor.formats.io.inputs import input_files
from assessor.formats.io.source import InputFile
from assessor.formats.options import Input, ReadOptions
from assessor.formats.readers.topic_ids import stable_id, topic_id
from assessor.formats.registry import recognise
from assessor.formats.tables import joined, other_fields, roles_by_record
from assessor.model import Topic, counted


def read_topics(sources: Sequence[Input], options: ReadOptions, notes: list[str]) -> list[Topic]:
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
                place = earlier_file.place(earlier_line) + f" of {earlier_file.path}" * (earlier_file is not file)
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
            notes.append(f"{file.name}: left out {counted(repeats, 'repeated topic')}.")
    return [topic for topic, _, _ in found.values()]


def topic_lines(file: InputFile, notes: list[str], first_position: int = 1) -> Iterator[tuple[int, Topic]]:
    table = recognise(file).table(file, notes)
    by_position, id_column = file.options.number_by_position, table.roles.get("id")
    if not id_column and not by_position:
        remedy = Message(" If a column holds ids, name it with ", Option("id_column"), ".") if table.columns[1:] else ""
        notes.append(f"{file.name}: the topics have no ids, so each got one made from its text." + remedy)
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
    if gaps and table.qrels_may_count_positions and not by_position:
        notes.append(
            Message(
                f"{file.name}: the topics are not numbered 1, 2, 3 and so on. "
                "If the qrels count them by position, as Cranfield's do, use ",
                Option("number_by_position"),
                ".",
            )
        )
