"""The names that columns and fields usually have, and what each kind of input needs of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from assessor.errors import Message, Option
from assessor.formats.cells import quoted
from assessor.formats.io.source import InputFile
from assessor.formats.options import Kind, ReadOptions

# Each list is in order of preference, and spelled as `plain_name` leaves it.
TOPIC_IDS = ("topicid", "queryid", "qid", "questionid", "topicnumber", "topicno", "querynumber", "queryno", "qno")
QUERY_TEXTS = (
    *("query", "querytext", "queries", "searchquery", "searchterm", "searchterms", "keywords", "keyword"),
    *("userinput", "userquery"),
)
# Beside `docno`, PyTerrier's `docid` is a position in its index. Beside `pid`, MS MARCO's is the passage's source.
DOCUMENT_IDS = ("docno", "pid", "passageid", "docid", "documentid", "corpusid", "id", "did", "corduid")
PRODUCT_IDS = ("productid", "productuid", "itemid", "articleid", "sku", "asin")
GRADES = ("grade", "relevance", "rel", "rating", "label", "judgment", "judgement", "relevancegrade", "relevant", "qrel")
MILLISECONDS = ("milliseconds", "ms", "timems", "latencyms", "responsetimems", "querytimems", "tookms", "took", "qtime")
_SECONDS = ("seconds", "secs", "timeseconds", "latencys", "latencyseconds", "responsetimeseconds")
_TITLES = ("title", "headline", "productname", "producttitle", "name")
TEXTS = (
    *("text", "contents", "content", "body", "passage", "segment", "abstract", "doctext", "documenttext"),
    *("pagecontent", "passagetext", "fulltext", "bodytext", "paragraphs", "sections", "spans"),
)
_DESCRIPTIONS = ("description", "productdescription", "desc", "summary", "longdescription", "shortdescription")
UNNAMED = "column 1"
"""What a first column with no name is called. pandas writes its index so."""
_INDEX_NAMES = ("", UNNAMED, "Unnamed: 0")


@lru_cache(maxsize=10_000)  # In a catalogue, nearly every record has its own choice of thousands of fields.
def plain_name(column: str) -> str:
    return re.sub(r"[\W_]", "", column[:100].casefold())


@dataclass(frozen=True)
class Role:
    """Something that a column can hold."""

    name: str
    usual: tuple[str, ...]
    option: Option | None = None
    chosen: str | None = None
    may_be_index: bool = False
    """Whether a first column with no name will do, if none has a usual one."""


@dataclass(frozen=True)
class Header:
    """The columns that one kind of table may have."""

    roles: tuple[Role, ...]
    needs: tuple[tuple[str, ...], ...]
    """At least one role of each group must have a column."""

    def match(self, columns: Sequence[str]) -> dict[str, str]:
        """The column of each role that has one. The user's choices go first, and no column is guessed twice."""
        plain = {plain_name(column): column for column in reversed(columns)}
        found: dict[str, str] = {}
        index = [columns[0]] if len(columns) > 1 and columns[0] in _INDEX_NAMES and columns[1].strip() else []
        for role in self.roles:
            if role.chosen and role.chosen in columns:
                found[role.name] = role.chosen
            elif role.chosen and (plain_name(role.chosen) or None) in plain:
                found[role.name] = plain[plain_name(role.chosen)]
            elif role.chosen and role.chosen in _INDEX_NAMES and index:
                found[role.name] = index[0]
        for role in self.roles:
            free = [plain[name] for name in role.usual if name in plain and plain[name] not in found.values()]
            free += index if role.may_be_index and index and index[0] not in found.values() else []
            if free and not role.chosen:
                found[role.name] = free[0]
        return found

    def lacks(self, columns: Sequence[str]) -> list[Role]:
        """Roles of which one must yet be given a column; none if the columns will do."""
        found = self.match(columns)
        for role in self.roles:
            if role.chosen and role.name not in found:
                return [role]
        unmet = next((group for group in self.needs if not found.keys() & set(group)), ())
        return [role for role in self.roles if role.name in unmet]

    def require(self, file: InputFile, columns: Sequence[str], line: int | None, if_one_column: str = "") -> None:
        """Refuse columns that lack a role. `if_one_column` is a further remedy for topics that have only one."""
        lacking = self.lacks(columns)
        if not lacking:
            return
        present = f"The columns are {', '.join(map(quoted, columns[:30]))}."
        if lacking[0].chosen:
            cause = f"There is no column {quoted(lacking[0].chosen)}. {present}"
            raise file.error(cause, Message("Give ", lacking[0].option or "it", " one of them."), line)
        cause = f"No column is recognised as the {' or '.join(role.name for role in lacking)}. {present}"
        if lacking[0].name == "score" and set(map(plain_name, columns)) & set(GRADES):
            cause += " This looks like qrels, not a run."
        options = [part for role in lacking if role.option for part in (" or ", role.option)][1:]
        remedy = Message("Name it with ", *options) if options else f'Call it "{lacking[0].usual[0]}"'
        remedy += "." if file.in_memory else ", or add a header row if there is none."
        if lacking[0].name == "text":
            remedy += Message(" To keep them all as fields, name the id with ", Option("id_column"), ".")
        elif lacking[0].name == "title" and len(columns) == 1:
            remedy += if_one_column
        raise file.error(cause, remedy, line)


def header_for(kind: Kind, options: ReadOptions) -> Header:
    if kind == "topics":
        return _topic_header(options)
    if kind == "documents":
        return _document_header(options)
    run = Role("run", ("run", "runid", "runname", "runtag", "system", "tag", "name", "file"))
    if kind == "times":
        topic = Role("topic", (*TOPIC_IDS, "topic", *QUERY_TEXTS, "id"), Option("topic_column"), options.topic_column)
        units = Role("milliseconds", MILLISECONDS), Role("seconds", _SECONDS)
        return Header((run, topic, *units), (("topic",), ("milliseconds", "seconds")))
    if kind == "groups":
        group = Role("group", ("group", "groupid", "groupname", "team", "teamname", "participant", "organization"))
        run_type = Role("type", ("type", "runtype", "kind", "category"))
        description = Role("description", ("description", "rundescription", "desc"))
        return Header((run, group, run_type, description), (("run",), ("group",)))
    return _pair_header(kind, options)


def _texts(name: str, usual: tuple[str, ...], options: ReadOptions) -> list[Role]:
    """A role for each column chosen as text: `text`, `text 2` and so on."""
    return [
        Role(f"{name} {place}" if place > 1 else name, usual, Option("text_columns"), column)
        for place, column in enumerate(options.text_columns or (None,), 1)
    ]


def _topic_header(options: ReadOptions) -> Header:
    roles = (
        Role(
            "id",
            (*TOPIC_IDS, "id", "number", "num", "topic", "identifier", "turnid"),
            Option("id_column"),
            options.id_column,
        ),
        Role(
            "title",
            (
                "title",
                *QUERY_TEXTS,
                "text",
                "question",
                "content",
                "topictitle",
                "questiontext",
                "utterance",
                "rawutterance",
            ),
            Option("title_column"),
            options.title_column,
        ),
        *_texts(
            "description", ("description", "desc", "question", "informationneed", "text", "topicdescription"), options
        ),
        Role("narrative", ("narrative", "narr", "topicnarrative")),
    )
    return Header(roles, (("title", "description"),))


def _document_header(options: ReadOptions) -> Header:
    roles = (
        Role("id", (*DOCUMENT_IDS, *PRODUCT_IDS), Option("id_column"), options.id_column, may_be_index=True),
        *_texts("text", (*TEXTS, *_DESCRIPTIONS, "document"), options),
        Role("title", _TITLES, Option("title_column"), options.title_column),
    )
    # A catalogue may have no title or text. That is accepted only with a named id, or any table would pass.
    return Header(roles, (("id",),) if options.id_column else (("id",), ("text", "title")))


def _pair_header(kind: Kind, options: ReadOptions) -> Header:
    # A bare `id` beside a named document column is the row's own number.
    documents = (*(name for name in DOCUMENT_IDS if name != "id"), *PRODUCT_IDS, "document", "doc", "id")
    pair = (
        Role("topic", (*TOPIC_IDS, "topic", *QUERY_TEXTS, "question"), Option("topic_column"), options.topic_column),
        Role("document", documents, Option("document_column"), options.document_column),
    )
    needs = (("topic",), ("document",))
    ranks = ("rank", "position", "docposition", "pos", "ranking")
    if kind == "runs":
        # A rank column that the user names decides the order, unless they name a score column too.
        scores = () if options.rank_column else ("score", "sim", "similarity", "rsv")
        score = Role("score", scores, Option("score_column"), options.score_column)
        rank = Role("rank", ranks, Option("rank_column"), options.rank_column)
        tag = Role("tag", ("tag", "runtag", "runid", "run"), Option("run_column"), options.run_column)
        return Header((*pair, score, rank, tag, Role("milliseconds", MILLISECONDS)), (*needs, ("score", "rank")))
    if kind == "qrels":
        grade = Role("grade", (*GRADES, "score"), Option("grade_column"), options.grade_column)
        assessor = Role("assessor", ("assessor",), Option("assessor_column"), options.assessor_column)
        reason = Role("reason", ("reason", "reasoning", "rationale", "explanation", "justification", "note", "comment"))
        return Header((*pair, grade, assessor, reason, Role("rank", ranks)), (*needs, ("grade",)))
    return Header(pair, needs)
