"""Every format: its name, the kinds of input it can hold, how it is recognised, and its reader."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any, cast

from assessor.errors import Message, Option
from assessor.formats.io.source import InputFile, Placed
from assessor.formats.options import KINDS, Kind
from assessor.formats.tables import Table


@dataclass(frozen=True)
class Format:
    """Its functions are named as `module:function` within `parsers`, so that a parser loads only when it is asked."""

    name: str
    kinds: tuple[Kind, ...]
    recogniser: str | None
    """`(file) -> bool`. `ANY` takes whatever is left, and a format with None is only read when the user names it."""
    reader: str
    """`(file, notes) -> Table`, or `(file) -> Iterator[Placed]` if it `gives_documents`."""
    gives_documents: bool = False
    layout: tuple[str, ...] = ()
    """The columns of a run, qrels or pool that has no header. The reader is for a file that has one."""
    binary: bool = False
    whole_file: bool = False
    """Each file is one document."""
    web_pages: bool = False
    tells_kind: bool = False
    """A dropped file that can be read in this format is surely of this kind."""
    dropped_as: tuple[Kind, ...] = ()
    """What a dropped file is for comes last. Before it stands what it can supply to a campaign that has none."""

    @property
    def is_last_resort(self) -> bool:
        return self.recogniser == ANY

    def recognises(self, file: InputFile) -> bool:
        return self.is_last_resort or bool(self.recogniser and _function(self.recogniser)(file))

    def table(self, file: InputFile, notes: list[str]) -> Table:
        return cast(Table, _function(self.reader)(file, notes))

    def documents(self, file: InputFile) -> Iterator[Placed]:
        return cast(Iterator[Placed], _function(self.reader)(file))


ANY = "any"
_TOPICS: tuple[Kind] = ("topics",)
_DOCUMENTS: tuple[Kind] = ("documents",)
_SPACED = "delimited:spaced_table"
_THREE_COLUMNS = "delimited:has_three_columns"
_ITERATED = ("topic", "iteration", "document")
_WHOLE_FILE: dict[str, Any] = {"gives_documents": True, "whole_file": True, "tells_kind": True}
_PAGES: dict[str, Any] = {"gives_documents": True, "web_pages": True, "tells_kind": True}

_RATED: tuple[Kind, ...] = ("topics", "qrels", "pool")
_SEARCHED: tuple[Kind, ...] = ("documents", "runs", "pool")
_ALL: tuple[Kind, ...] = (*_RATED, "documents", "runs")

_OF_SEARCH_TOOLS = (
    Format("quepid-book", _ALL, "quepid:is_book", "quepid:book_table", dropped_as=("documents", "qrels")),
    Format("quepid-snapshot", _ALL, "quepid:is_snapshot", "quepid:snapshot_table", dropped_as=("topics", "runs")),
    Format("quepid-case", _ALL, "quepid:is_case", "quepid:case_table", dropped_as=("qrels",)),
    Format("workbench", _RATED, "workbench:is_judgments", "workbench:judgments_table", dropped_as=("qrels",)),
    Format("query-set", _RATED, "workbench:is_query_set", "workbench:query_set_table", dropped_as=_TOPICS),
    Format("rank-eval", _RATED, "rank_eval:is_rank_eval", "rank_eval:table", dropped_as=("qrels",)),
    Format("bulk", _DOCUMENTS, "engine_documents:is_bulk", "engine_documents:bulk_table", dropped_as=_DOCUMENTS),
    Format("elasticdump", _DOCUMENTS, "engine_documents:is_dump", "engine_documents:dump_table", dropped_as=_DOCUMENTS),
    Format("response", _SEARCHED, "responses:is_response", "responses:table", dropped_as=_DOCUMENTS),
    Format("responses", _SEARCHED, "responses:is_keyed", "responses:table", dropped_as=("documents", "runs")),
)
"""All are JSON."""

FORMATS = (
    # First, because a Word file holds a workbook for each of its charts.
    Format("docx", _DOCUMENTS, "word:is_word", "word:document", binary=True, **_WHOLE_FILE),
    Format("xlsx", KINDS, "xlsx:is_workbook", "xlsx:table", binary=True),
    Format("parquet", KINDS, "parquet:is_parquet", "parquet:table", binary=True),
    Format("pdf", _DOCUMENTS, "pdf:is_pdf", "pdf:document", binary=True, **_WHOLE_FILE),
    Format("picture", _DOCUMENTS, "picture_files:is_picture", "picture_files:document", binary=True, **_WHOLE_FILE),
    Format("warc", _DOCUMENTS, "warc:is_warc", "warc:documents", binary=True, **_PAGES),
    Format("html", _DOCUMENTS, "whole_files:is_named_html", "whole_files:html_document", whole_file=True, **_PAGES),
    Format("markdown", _DOCUMENTS, "whole_files:is_named_markdown", "whole_files:markdown_document", **_WHOLE_FILE),
    *_OF_SEARCH_TOOLS,
    Format("jsonl", KINDS, "json_records:is_json_lines", "json_records:json_lines_table"),
    Format("json", ("runs", "qrels", "pool", "groups"), "json_pairs:is_json", "json_pairs:table"),
    Format("json", ("topics", "documents", "times"), "json_records:is_json", "json_records:json_table"),
    Format("smart", ("topics", "documents"), "smart:is_smart", "smart:table"),
    Format("trec", _TOPICS, "topic_markup:is_classic", "topic_markup:classic_table", tells_kind=True),
    Format("xml", _TOPICS, "topic_xml:is_xml", "topic_xml:table", tells_kind=True),
    Format("trec", _DOCUMENTS, "trec_documents:has_doc_tags", "trec_documents:documents", **_PAGES),
    # Again, because TRECWEB records hold HTML too.
    Format("html", _DOCUMENTS, "whole_files:begins_as_html", "whole_files:html_document", whole_file=True, **_PAGES),
    Format("ranklib", ("qrels",), "ranklib:is_ranklib", "ranklib:table", tells_kind=True),
    Format("tsv", KINDS, "delimited:is_tsv", "delimited:tsv_table"),
    Format("csv", KINDS, "delimited:is_csv", "delimited:csv_table"),
    Format("msmarco", ("runs",), _THREE_COLUMNS, _SPACED, layout=("topic", "document", "rank")),
    Format("ntcir", ("qrels",), _THREE_COLUMNS, _SPACED, layout=("topic", "document", "grade")),
    Format("msmarco-scores", ("runs",), "delimited:is_colbert", _SPACED, layout=("topic", "document", "rank", "score")),
    Format("sampled", ("qrels",), "delimited:has_strata", _SPACED, layout=(*_ITERATED, "stratum", "grade")),
    Format("ungraded", ("pool",), "delimited:is_ungraded", _SPACED, layout=_ITERATED),
    Format("beir", ("qrels",), None, "delimited:tsv_table", layout=("topic", "document", "grade")),
    Format("trec", ("runs",), ANY, _SPACED, layout=("topic", "Q0", "document", "rank", "score", "tag")),
    Format("trec", ("qrels",), ANY, _SPACED, layout=(*_ITERATED, "grade")),
    Format("trec", ("pool",), ANY, _SPACED, layout=("topic", "document")),
    Format("plain", ("groups", "times"), ANY, _SPACED),
    Format("lines", _TOPICS, ANY, "query_lines:table"),
    Format("text", _DOCUMENTS, ANY, "whole_files:text_document", gives_documents=True, whole_file=True),
)
"""A file has the first format of its kind that recognises it. Binary formats are asked first."""

_FRAME = Format("data frame", KINDS, None, "frames:table", binary=True)
_UNREADABLE = (
    (rb"PK\x03\x04|7z\xbc\xaf|Rar!\x1a|\x1f\x9d|.{257}ustar[\0 ]", "an archive", "Unpack it and give the folder."),
    (rb"\xd0\xcf\x11\xe0", "an old or encrypted Office file", "Save it as .xlsx or .docx, without a password."),
    (rb"%PDF-", "a PDF file", "Save its text as a text file."),
    (rb"SQLite format 3\0", "a database, such as a campaign", "Export its content and give that."),
)


@cache
def _function(name: str) -> Any:
    module, function = name.split(":")
    return getattr(import_module(f"assessor.formats.parsers.{module}"), function)


def format_names(kind: Kind) -> list[str]:
    return sorted({format.name for format in FORMATS if kind in format.kinds})


def recognise(file: InputFile) -> Format:
    """The format to read the file in. Text that is empty, or not text at all, is refused."""
    format = format_of(file)
    if not (format.binary or format.whole_file):
        _check_text(file)
    return format


def format_of(file: InputFile) -> Format:
    """The format that the user named, or else the one that the content shows."""
    if file.in_memory:
        return _FRAME
    formats = [format for format in FORMATS if file.kind in format.kinds]
    if named := file.options.format:
        if found := next((format for format in formats if format.name == named.lower()), None):
            return found
        remedy = Message("Give ", Option("format"), f" one of {', '.join(format_names(file.kind))}.")
        raise file.error(f'"{named}" is not a format of {file.kind}.', remedy)
    if found := next((format for format in formats if format.binary and format.recognises(file)), None):
        return found
    for signature, what, how in _UNREADABLE:
        if re.match(signature, file.start, re.DOTALL):
            raise file.error(f"This is {what}, which cannot be read as {file.kind}.", how)
    if not file.head.lstrip().startswith(("{", "[")):
        # Asking these would load their parsers for every TREC file.
        formats = [format for format in formats if format not in _OF_SEARCH_TOOLS]
    return next(format for format in formats if not format.binary and format.recognises(file))


def _check_text(file: InputFile) -> None:
    """An empty file, or one in the wrong encoding, is refused as that, before its content can mislead."""
    if file.head.count("\0") * 10 > len(file.head) or file.head.startswith("\ufffd"):
        next(file.lines(), None)
    if not file.head.strip() and not any(file.decode(block, 1).strip() for block in file.blocks()):
        raise file.error("The file is empty.", "Check that it was saved or copied in full.")
