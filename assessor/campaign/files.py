"""Scoring files or data frames, with no campaign."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING

from assessor.errors import AssessorError
from assessor.formats.options import ReadOptions, Source
from assessor.formats.qrels import read_qrels
from assessor.formats.runs import read_runs
from assessor.model import Progress, Qrels, counted, id_order, no_progress
from assessor.ranking import Run
from assessor.scoring.evaluate import ScoreOptions, Scores
from assessor.scoring.measures import Measure, parse_measures
from assessor.scoring.scorer import Scorer

if TYPE_CHECKING:
    import pandas as pd


def score_files(
    qrels: Source,
    runs: Sequence[Source],
    measures: Sequence[Measure],
    options: ScoreOptions,
    read: ReadOptions,
    notes: list[str],
    progress: Progress = no_progress,
) -> Scores:
    """Score run files, or folders of them. Each run is dropped once it is scored."""
    return _score(
        read_qrels(qrels, read, notes), read_runs(runs, read, notes, progress=progress), measures, options, notes
    )
