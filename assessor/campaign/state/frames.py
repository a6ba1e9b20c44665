"""Data frames, with pandas loaded only when one is asked for."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pandas import DataFrame


def frame(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> "DataFrame":
    """A column of whole numbers with gaps stays whole, so that grade 2 never reads 2.0."""
    import pandas as pd

    listed = list(rows)
    table = pd.DataFrame(listed, columns=list(columns))
    for index, name in enumerate(columns):
        if table[name].dtype == float and all(isinstance(row[index], int | None) for row in listed):
            table[name] = table[name].astype("Int64")
    return table
