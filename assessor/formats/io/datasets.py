"""The data sets of ir_datasets, named `irds:NAME`."""

import json
import os
from collections.abc import Iterable, Iterator, Set
from dataclasses import replace
from pathlib import Path
from typing import Any

from assessor.errors import AssessorError, InputError
from assessor.formats.io.source import HEAD, InputFile, Watcher
from assessor.formats.io.web_encodings import decoded_page
from assessor.formats.options import Kind, ReadOptions, Source

_PREFIX = "irds:"
_PARTS = {"topics": "queries", "documents": "docs", "qrels": "qrels"}


def is_dataset(source: Source) -> bool:
    return os.fspath(source).startswith(_PREFIX)


class DatasetFile(InputFile):
    """One part of a data set, which reads as JSON Lines: options, checks and messages are then those of a file."""

    def __init__(
        self,
        source: Source,
        kind: Kind,
        options: ReadOptions,
        watcher: Watcher | None = None,
        wanted: Set[str] | None = None,
    ) -> None:
        super().__init__(
            Path(source), kind, replace(options, format="jsonl", encoding=None), watcher=watcher, wanted=wanted
        )
        self._name = os.fspath(source).removeprefix(_PREFIX).replace("\\", "/")
        if kind not in _PARTS:
            raise self.error("ir_datasets gives topics, documents and qrels only.", "Give a file.")

    def error(self, cause: str, remedy: str = "", line: int | None = None) -> InputError:
        return InputError(_PREFIX + self._name, cause, remedy, line=line)

    def chunks(self, size: int = 0) -> Iterator[bytes]:
        chunk = bytearray()
        for line in self._lines():
            chunk += line
            if len(chunk) >= HEAD:
                self.watcher.advance(0)
                yield bytes(chunk)
                chunk.clear()
        yield bytes(chunk)

    def _lines(self) -> Iterator[bytes]:
        try:
            for record in self._records():
                yield json.dumps(_values(record), default=_plain).encode() + b"\n"
        except AssessorError:
            raise
        except Exception as error:  # Its downloads and parsers raise errors of every kind.
            remedy = "Check the connection, and whether the data set needs files that you must supply."
            raise self.error(f"ir_datasets could not read it: {error}", remedy) from error

    def _records(self) -> Iterable[Any]:
        try:
            import ir_datasets
        except ImportError:
            raise self.error("ir_datasets is not installed.", 'Install Assessor with its extra "datasets".') from None
        try:
            dataset = ir_datasets.load(self._name)
        except KeyError:
            raise self.error("ir_datasets has no data set of this name.", "Check it in their catalogue.") from None
        part = _PARTS[self.kind]
        if not getattr(dataset, f"has_{part}")():
            raise self.error(f"The data set has no {self.kind}.", "Try one of its subsets, such as NAME/test.")
        if self.wanted is None:
            yield from getattr(dataset, f"{part}_iter")()
        else:
            # The first document shows the fields, even if none of those wanted is there.
            yield next(iter(dataset.docs_iter()))
            yield from dataset.docs_store().get_many_iter(sorted(self.wanted))


def _values(record: Any) -> dict[str, object]:
    """Web collections hold each page as bytes. It is passed on as a whole page, which the reader makes text of."""
    values = {name: _nested(value) for name, value in record._asdict().items()}
    if isinstance(body := values.get("body"), bytes):
        headers, kind = _plain(values.pop("http_headers", "")), str(values.get("body_content_type") or "html").lower()
        values = {name: value for name, value in values.items() if not isinstance(value, bytes)}
        is_html = "html" in kind or body.lstrip()[:1] == b"<"
        # GOV2 keeps the text of a PDF file under that file's type.
        page = "" if b"\0" in body and not is_html else decoded_page(body, headers, is_html=is_html)
        values["text"] = "<!doctype html>" * is_html + page
    elif "abstract" in values and not values.get("body", True):
        del values["body"]  # Of many of CORD-19's papers there is only the abstract.
    return values


def _nested(value: Any) -> object:
    """Sections and spans keep the names of their parts, which JSON would drop."""
    if hasattr(value, "_asdict"):
        return {name: _nested(each) for name, each in value._asdict().items()}
    return [*map(_nested, value)] if isinstance(value, list | tuple) else value


def _plain(value: object) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)
