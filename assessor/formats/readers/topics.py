"""Reading topics."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from assessor.errors import Message, Option, Remark
from assessor.formats.cells import quoted
from assessor.formats.io.inputs import input_files
from assessor.formats.io.source import InputFile
from assessor.formats.options import Input, ReadOptions
from assessor.formats.readers.repeated_topics import MERGE, likely_id, one_row_per_topic
from assessor.formats.readers.texts import role_text
from assessor.formats.readers.topic_ids import stable_id, topic_id
from assessor.formats.readers.unused_options import UnusedOptions
from assessor.formats.registry import recognise
from assessor.formats.tables import other_fields, roles_by_record
from assessor.model import Topic, counted

_TEXT_ROLES = ("title", "description", "narrative")


def read_topics(sources: Sequence[Input], options: ReadOptions, notes: list[str]) -> list[Topic]:
    found: dict[str, tuple[Topic, InputFile, int]] = {}
    position, unused = 0, UnusedOptions(options)
    for file in input_files(sources, "topics", options):
        unused.see(file, recognise(file))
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
                raise file.error(cause, _clash_remedy(earlier, topic, may_merge=earlier_file is file), line)
            repeats += 1
        if position == before:
            raise file.error(
                "The file holds no topics.", Message("Check that it is the right file, and ", Option("format"), ".")
            )
        if repeats:
            notes.append(Remark(f"{file.name}: left out {counted(repeats, 'repeated topic')}."))
    unused.refuse()
    topics = [topic for topic, _, _ in found.values()]
    if not options.title_column:
        notes += _doubt_about_titles(topics)
    return topics


def _doubt_about_titles(topics: Sequence[Topic]) -> Iterator[Message]:
    """As when a table without a header has a language or a count in its second column."""
    titles = {topic.title for topic in topics}
    if len(topics) > 2 and (len(titles) == 1 or all(map(str.isdecimal, titles))):
        what = "the same" if len(titles) == 1 else "numbers"
        yield Message(
            f"The titles are all {what}, such as {quoted(topics[0].title)}. ",
            "If they are in another column, name it with ",
            Option("title_column"),
            ", after adding a header row if there is none.",
        )


def _clash_remedy(earlier: Topic, topic: Topic, *, may_merge: bool) -> Message:
    """The option that is most likely to be right comes first."""
    by_position = Message("give each its own id, or use ", Option("number_by_position"), ".")
    differing = [name for name, cell in topic.fields.items() if earlier.fields.get(name) != cell]
    if column := likely_id(differing):
        return Message(
            "If ", quoted(column), " holds the ids, use ", Option("id_column", column), ". If not, ", by_position
        )
    same_need = (stable_id(earlier.title), earlier.description) == (stable_id(topic.title), topic.description)
    if may_merge and same_need:
        return Message("To take each query once, use ", MERGE, ". If the rows are different topics, ", by_position)
    return Message("If they are different topics, ", by_position)


def topic_lines(
    file: InputFile, notes: list[str], first_position: int = 1, limit: int | None = None
) -> Iterator[tuple[int, Topic]]:
    """`limit` is how many rows to look at, where all of them would have to be read before the first topic."""
    table = one_row_per_topic(file, recognise(file).table(file, notes), notes, limit)
    by_position, id_column = file.options.number_by_position, table.roles.get("id")
    if not id_column and not by_position:
        others = [name for name in table.columns if name not in table.roles.values()]
        remedy = Message(" If a column holds ids, name it with ", Option("id_column", likely_id(others)), ".")
        notes.append(
            f"{file.name}: the topics have no ids, so each got one made from its text." + (remedy if others else "")
        )
    roles_of, gaps, prefix = roles_by_record(table), False, (file.options.replace_prefix or ("", ""))[0]
    for position, (line, record) in enumerate(table.records, first_position):
        roles = roles_of(tuple(record))
        title, description, narrative = (role_text(file, record, roles, role, line) for role in _TEXT_ROLES)
        if not title:
            title, description = description, ""
        if not title:
            raise file.error("The topic has no text.", "Give it a title, or remove it.", line)
        own_id = record.get(id_column, "") if id_column else stable_id(title)
        gaps = gaps or own_id.lstrip("0") != str(position)
        given = str(position) if by_position else own_id
        prefix = "" if given.strip().startswith(prefix) else prefix
        yield line, Topic(topic_id(file, given, line), title, description, narrative, other_fields(record, roles))
    if prefix:
        notes.append(f"{file.name}: no topic id was changed, since none starts with {quoted(prefix)}.")
    if gaps and table.qrels_may_count_positions and not by_position:
        notes.append(
            Message(
                f"{file.name}: the topics are not numbered 1, 2, 3 and so on. "
                "If the qrels count them by position, as Cranfield's do, use ",
                Option("number_by_position"),
                ".",
            )
        )
