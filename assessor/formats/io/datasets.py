"""The data sets of ir_datasets, named `irds:NAME`."""

import json
import os
from collections.abc import Iterable, Iterator, Set
from dataclasses import replace
from pathlib import Path
from typing import Any

from assessor.errors import AssessorError, InputError
from assessor.formats.io.source import HEAD, InputFile, Watcher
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
    """Web collections hold each page as bytes, and know how to make text of it."""
    values: dict[str, object] = record._asdict()
    if isinstance(values.get("body"), bytes) and hasattr(record, "default_text"):
        values = {name: value for name, value in values.items() if not isinstance(value, bytes)}
        values["text"] = record.default_text()
    return values


def _plain(value: object) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)
