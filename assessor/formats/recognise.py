"""Which format a file has, by its content."""

import re

from assessor.formats.columns import header_for
from assessor.formats.io.source import InputFile
from assessor.formats.parsers.delimited import best_delimiter

_UNREADABLE = (
    (rb"PK\x03\x04|7z\xbc\xaf|Rar!\x1a|\x1f\x9d|.{257}ustar[\0 ]", "an archive", "Unpack it and give the folder."),
    (rb"\xd0\xcf\x11\xe0", "an old or encrypted Office file", "Save it as .xlsx or CSV."),
    (rb"%PDF-", "a PDF file", "Save its text as a text file."),
    (rb"SQLite format 3\0", "a database, such as a campaign", "Export its content and give that."),
)
_OBJECT = re.compile(r'\{\s*["}]')
_ID_AND_TAB = re.compile(r" *\S+ *\t")


def recognise(file: InputFile) -> None:
    """Set `file.format`, unless the user has named it."""
    if not file.format:
        file.format = _binary_format(file) or _text_format(file)
    if file.format not in ("xlsx", "parquet", "warc", "html", "text"):
        _check_text(file)


def _binary_format(file: InputFile) -> str:
    if file.start.startswith(b"PK\x03\x04") and (file.suffix in (".xlsx", ".xlsm") or b"xl/" in file.start):
        return "xlsx"
    if file.start.startswith(b"PAR1") and (file.suffix == ".parquet" or b"\0" in file.start):
        return "parquet"
    if file.kind == "documents" and file.start.startswith(b"WARC/"):
        return "warc"
    for signature, what, remedy in _UNREADABLE:
        if re.match(signature, file.start, re.DOTALL):
            raise file.error(f"This is {what}, which cannot be read as {file.kind}.", remedy)
    return ""


def _check_text(file: InputFile) -> None:
    """An empty file, or one in the wrong encoding, is refused as that, before its content can mislead."""
    if file.head.count("\0") * 10 > len(file.head) or file.head.startswith("\ufffd"):
        next(file.lines(), None)
    if not file.head.strip() and not any(file.decode(block, 1).strip() for block in file.blocks()):
        raise file.error("The file is empty.", "Check that it was saved or copied in full.")


def _text_format(file: InputFile) -> str:
    head = file.head.lstrip()
    if file.kind == "documents" and file.suffix in (".html", ".htm", ".xhtml"):
        return "html"
    if json_format := _json_format(file, head):
        return json_format
    if file.kind in ("topics", "documents") and re.match(r"\.I[ \t]+\S", head):
        return "smart"
    if file.kind == "topics":
        return _topic_format(file, head)
    if file.kind == "documents":
        return _document_format(file, head)
    return _table_format(file) or ("plain" if file.kind == "groups" else "trec")


def _json_format(file: InputFile, head: str) -> str:
    """JSON Lines is known by most of its lines, so that a broken first one is refused as that."""
    if re.match(r'\[\s*[{"\]]', head) or (file.suffix == ".json" and head.startswith("[")):
        return "json"
    objects = sum(bool(_OBJECT.match(line)) and line.rstrip().endswith("}") for line in file.head_lines)
    if file.suffix in (".jsonl", ".ndjson") or (objects > 1 and objects * 2 > len(file.head_lines)):
        return "jsonl"
    return "json" if _OBJECT.match(head) or (file.suffix == ".json" and head.startswith("{")) else ""


def _table_format(file: InputFile) -> str:
    """The format of a delimited file whose header is recognised."""
    delimiter = best_delimiter(file, header_for(file.kind, file.options))
    return {None: "", " ": "", "\t": "tsv"}.get(delimiter, "csv")


def _topic_format(file: InputFile, head: str) -> str:
    if re.search(r"^[ \t]*<top[ >]|<top>\s*<num>", head, re.IGNORECASE | re.MULTILINE):
        return "trec"
    if re.match(r"<[?!\w]", head) and ("</" in head or "/>" in head or file.suffix == ".xml"):
        return "xml"
    table = _table_format(file)
    if table or any("\t" in line.strip() for line in file.head_lines):
        return table or "tsv"
    options = file.options
    return "csv" if file.suffix == ".csv" or options.id_column or options.title_column else "lines"


def _document_format(file: InputFile, head: str) -> str:
    if re.search(r"^[ \t]*<DOC[ >]", head, re.MULTILINE) or re.match(r"(?is)<.*?docno>|<doc[ >]", head):
        return "trec"
    if re.match(r"(?i)(<\?xml[^>]*>\s*)?<(!doctype html|html)", head):
        return "html"
    if table := _table_format(file):
        return table
    tabbed = sum(bool(_ID_AND_TAB.match(line)) for line in file.head_lines)
    if file.suffix == ".tsv" or tabbed * 2 > len(file.head_lines):
        return "tsv"
    return "csv" if file.suffix == ".csv" else "text"
