"""What `score` accepts in a data frame, although a file with the same columns would be refused as doubtful.

The argument says whether a frame is the qrels or a run, and released programs rely on that.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from assessor.formats.columns import TOPIC_IDS, header_for, plain_name
from assessor.formats.options import Input, Kind, ReadOptions


def as_qrels(qrels: Input, options: ReadOptions) -> Input:
    """Ranks and assessors beside the grades are ignored, and a `query` column of single words holds ids."""
    if not isinstance(qrels, pd.DataFrame):
        return qrels
    roles = _roles(qrels, "qrels", options)
    ignored = [roles.get("rank"), None if options.assessor or options.assessor_column else roles.get("assessor")]
    frame = qrels.loc[:, [str(name) not in ignored for name in qrels.columns]]
    if "topic" in roles and plain_name(roles["topic"]) not in TOPIC_IDS and not options.topic_column:
        cells = _column(qrels, roles["topic"]).astype(str).drop_duplicates()
        if all(len(str(cell).split()) == 1 for cell in cells):
            return frame.rename(columns={roles["topic"]: "qid"})
    return frame


def as_runs(runs: Input, options: ReadOptions) -> list[Input]:
    if isinstance(runs, pd.DataFrame):
        return [_as_run(runs, options)]
    if isinstance(runs, Mapping):
        runs = {name: _as_run(run, options) if isinstance(run, pd.DataFrame) else run for name, run in runs.items()}
    elif isinstance(runs, Iterator):
        runs = list(runs)
    return [] if isinstance(runs, Mapping | list | tuple) and not runs else [runs]


def _as_run(frame: pd.DataFrame, options: ReadOptions) -> pd.DataFrame:
    """Ranks that stand in for scores may be tied or fractional, and BEIR's column names may be a run's."""
    roles = _roles(frame, "runs", options)
    if "score" not in roles and "rank" in roles and not (options.score_column or options.rank_column):
        ranks = pd.to_numeric(_column(frame, roles["rank"]), errors="coerce")
        if ranks.notna().all():
            return frame.drop(columns=roles["rank"]).assign(score=-ranks.to_numpy(float))
    return frame if options.document_column else frame.rename(columns={"corpus-id": "corpus_id"})


def _roles(frame: pd.DataFrame, kind: Kind, options: ReadOptions) -> dict[str, str]:
    return header_for(kind, options).match(list(map(str, frame.columns)))


def _column(frame: pd.DataFrame, name: str) -> "pd.Series[Any]":
    """The first of this name."""
    return frame.iloc[:, list(map(str, frame.columns)).index(name)]
