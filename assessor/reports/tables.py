"""Tables as text: for the terminal, for spreadsheets and scripts, and for papers."""

import json
import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from assessor.errors import AssessorError
from assessor.formats.export import csv_lines
from assessor.formats.options import Source
from assessor.model import is_made_up
from assessor.reports.headings import P_FORMATS
from assessor.scoring.evaluate import ALL_TOPICS, COLUMNS, Scores
from assessor.scoring.measures import in_trec_order
from assessor.stopping import stoppable

if TYPE_CHECKING:
    import pandas as pd

TABLE_FORMATS = ("table", "csv", "json", "markdown", "latex")
SCORE_FORMATS = ("table", "csv", "json", "trec", "markdown", "latex")
SUFFIXES = {".csv": "csv", ".json": "json", ".md": "markdown", ".tex": "latex"}

Cell = str | int | float | None

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
# An underscore inside a word means nothing in Markdown, and run names are full of them.
_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    # At the start of a row, a bracket or a star would be read as an option of the line break before it.
    | {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}"}
    # After ! or ?, a grave accent would turn it upside down.
    | {"`": "{}`"}
)


def format_of(path: Source, default: str = "csv") -> str:
    """The format that a file's suffix stands for."""
    return SUFFIXES.get(Path(path).suffix.lower(), default)


def score_text(scores: Scores, format: str = "table", per_topic: bool = False) -> str:
    """CSV and JSON have a row for each value. The formats for reading have a column for each measure."""
    _check(format, SCORE_FORMATS)
    if format == "trec":
        return "".join(_trec_lines(scores, per_topic))
    if format in ("csv", "json"):
        return table_text(COLUMNS, scores.rows(per_topic), format)
    rows = []
    for run in scores.best_first(scores.measures[0]):
        for topic, values in scores.of_run(run, per_topic):
            rows.append([scores.runs[run], *([topic] if per_topic else []), *values])
    header = ["run", *(["topic"] if per_topic else []), *(measure.name for measure in scores.measures)]
    return table_text(header, rows, format, topic_names=scores.topic_names)


def frame_text(
    frame: "pd.DataFrame", format: str = "table", *, digits: int = 4, topic_names: Mapping[str, str] | None = None
) -> str:
    """A data frame's columns, without its index."""
    rows = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
    return table_text([str(column) for column in frame.columns], rows, format, digits=digits, topic_names=topic_names)


def table_text(
    header: Sequence[str],
    rows: Iterable[Sequence[object]],
    format: str = "table",
    *,
    digits: int = 4,
    topic_names: Mapping[str, str] | None = None,
) -> str:
    """CSV and JSON keep full precision; the rest round to `digits` decimals. None and NaN are left empty."""
    _check(format, TABLE_FORMATS)
    cells = [[_cell(value) for value in row] for row in stoppable(rows)]
    if format == "csv":
        return "".join(csv_lines(header, cells))
    if format == "json":
        return _json(header, cells)
    if format == "table" and topic_names and "topic" in header and "title" not in header:
        # Last, so that the other columns stay where they are.
        ids = [str(row[header.index("topic")]) for row in cells]
        cells = [
            [*row, topic_names.get(each, "").removeprefix(f"{each} ")] for row, each in zip(cells, ids, strict=True)
        ]
        header = [*header, "title"]
    elif topic_names and "topic" in header and "title" not in header:
        # In a paper, an id that was made up says nothing.
        place = header.index("topic")
        for row in cells:
            if is_made_up(topic := str(row[place])):
                row[place] = topic_names.get(topic, topic)
    numeric = [not any(isinstance(row[column], str) for row in cells) for column in range(len(header))]
    escape, lay_out = _LAYOUTS[format]
    for place in (place for place, name in enumerate(header) if name in P_FORMATS):
        for row in cells:
            row[place] = P_FORMATS[header[place]](p) if isinstance(p := row[place], float) else p
    texts = [[_shown(cell, escape, digits) for cell in row] for row in stoppable((header, *cells))]
    return "".join(f"{line.rstrip()}\n" for line in lay_out(_padded(texts, numeric), numeric))


def _check(format: str, known: Sequence[str]) -> None:
    if format not in known:
        raise AssessorError(f'"{format}" is not a format for this table. Use one of {", ".join(known)}.')


def _cell(value: object) -> Cell:
    value = value.item() if hasattr(value, "item") else value
    if isinstance(value, float):
        return None if math.isnan(value) else value
    return value if value is None or isinstance(value, int) else str(value)


def _json(header: Sequence[str], rows: Sequence[Sequence[Cell]]) -> str:
    finite = ([None if cell in (math.inf, -math.inf) else cell for cell in row] for row in rows)
    records = (json.dumps(dict(zip(header, row, strict=True)), ensure_ascii=False) for row in finite)
    return "[" + ",".join(f"\n  {record}" for record in records) + "\n]\n"


def _shown(cell: Cell, escape: Callable[[str], str], digits: int) -> str:
    if isinstance(cell, str):
        return escape(_CONTROLS.sub(" ", cell))
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    return "" if cell is None else f"{cell:.{digits}f}" if isinstance(cell, float) else str(cell)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(sign) in "WF") for sign in text if not unicodedata.combining(sign))


def _padded(rows: list[list[str]], numeric: list[bool]) -> list[list[str]]:
    widths = [max(3, *map(_width, column)) for column in zip(*rows, strict=True)]
    return [
        [
            (text.rjust if right else text.ljust)(width - _width(text) + len(text))
            for text, width, right in zip(row, widths, numeric, strict=True)
        ]
        for row in stoppable(rows)
    ]


def _plain(rows: list[list[str]], numeric: list[bool]) -> list[str]:
    return ["  ".join(row) for row in (rows[0], ["-" * _width(text) for text in rows[0]], *rows[1:])]


def _markdown(rows: list[list[str]], numeric: list[bool]) -> list[str]:
    rule = ["-" * (_width(text) - 1) + (":" if right else "-") for text, right in zip(rows[0], numeric, strict=True)]
    return [f"| {' | '.join(row)} |" for row in (rows[0], rule, *rows[1:])]


def _latex(rows: list[list[str]], numeric: list[bool]) -> list[str]:
    header, *body = (" & ".join(row) + r" \\" for row in rows)
    columns = "".join("r" if right else "l" for right in numeric)
    return [rf"\begin{{tabular}}{{{columns}}}", r"\hline", header, r"\hline", *body, r"\hline", r"\end{tabular}"]


_LAYOUTS: dict[str, tuple[Callable[[str], str], Callable[[list[list[str]], list[bool]], list[str]]]] = {
    "table": (str, _plain),
    "markdown": (lambda text: _MARKDOWN.sub(r"\\\g<0>", text), _markdown),
    "latex": (lambda text: re.sub("-(?=-)", "-{}", text.translate(_LATEX)), _latex),
}


def _trec_lines(scores: Scores, per_topic: bool) -> Iterator[str]:
    """What trec_eval prints for each run in turn, with a `runid` line if it was asked for or there are several."""
    measures = [
        (f"{measure.trec_name:<22}", ".0f" if measure.is_count else ".4f", scores.measures.index(measure))
        for measure in in_trec_order(scores.measures)
    ]
    of_topics = [each for each in measures if each[0].rstrip() not in ("num_q", "gm_map")]
    with_runid = len(scores.runs) > 1 or any(measure.with_runid for measure in scores.measures)
    for run, run_name in stoppable(enumerate(scores.runs)):
        *topics, overall = scores.of_run(run, per_topic)
        for row in (*sorted(topics), overall):
            topic, values = row
            if row is overall and with_runid:
                yield f"{'runid':<22}\t{ALL_TOPICS}\t{run_name}\n"
            for name, spec, index in measures if row is overall else of_topics:
                if not math.isnan(values[index]):
                    yield f"{name}\t{topic}\t{values[index]:{spec}}\n"
