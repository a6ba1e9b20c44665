"""Reading which group submitted each run."""

from pathlib import Path

from assessor.formats.options import ReadOptions, Source


def read_groups(source: Source, options: ReadOptions) -> dict[str, str]:
    rows = map(str.split, Path(source).read_text(options.encoding or "utf-8-sig").splitlines())
    return {run: group for run, group in rows if (run, group) != ("run", "group")}
