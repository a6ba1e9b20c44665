"""What all the benchmarks share: timing a whole process, and printing ratios."""

import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from assessor.reports.tables import table_text

# A child's peak memory starts from its parent's, so a bare interpreter starts the command and reports on it.
_LAUNCHER = """
import subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[2:])
seconds, peak = time.perf_counter() - start, float("nan")
if sys.platform != "win32":
    import resource
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
with open(sys.argv[1], "w") as report:
    print(seconds, peak / 1e6, file=report)
sys.exit(status)
"""


@dataclass(frozen=True)
class Measured:
    seconds: float
    peak_mb: float
    """NaN on Windows."""
    output: str


@dataclass(frozen=True)
class Ratio:
    """One piece of work done by Assessor and by something to compare it with, in the same run."""

    work: str
    seconds: float
    against: str
    their_seconds: float
    reach: float | None = None
    """How many times faster Assessor aims to be."""
    peak_mb: float | None = None
    their_peak_mb: float | None = None

    @property
    def times_faster(self) -> float:
        return self.their_seconds / self.seconds


def run_process(command: Sequence[str]) -> Measured:
    """Wall time, peak resident memory and standard output of a command, which must succeed."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report")
        launch = [sys.executable, "-S", "-c", _LAUNCHER, str(report), *command]
        done = subprocess.run(launch, capture_output=True, encoding="utf-8", errors="replace", check=False)
        if done.returncode:
            raise SystemExit(f"{' '.join(command[:4])} ... failed:\n{done.stderr}")
        seconds, peak_mb = map(float, report.read_text().split())
    return Measured(seconds, peak_mb, done.stdout)


def print_ratios(ratios: Iterable[Ratio]) -> None:
    """Print a Markdown table."""
    header = ("Work", "Seconds", "Peak MB", "Against", "Its seconds", "Its peak MB", "Times faster", "Aim")
    print(table_text(header, map(_row, ratios), "markdown", digits=3))


def _row(ratio: Ratio) -> tuple[object, ...]:
    ours, theirs = (round(peak) if peak and peak > 0 else None for peak in (ratio.peak_mb, ratio.their_peak_mb))
    aim = ratio.reach and f"{ratio.reach:g}: {'met' if ratio.times_faster >= ratio.reach else 'missed'}"
    return ratio.work, ratio.seconds, ours, ratio.against, ratio.their_seconds, theirs, ratio.times_faster, aim
