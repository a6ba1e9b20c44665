"""Each command, page and tab at the usual size, with a hundred times the topics, and with ten times the runs.

python -m benchmarks.scale [WORK...] [--size NAME]... [--folder FOLDER]. It needs no data, and Linux or macOS.
"""

import argparse
import json
import shlex
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from assessor.reports.tables import table_text
from benchmarks.measure import run_process
from benchmarks.scale_campaigns import SIZES, campaign_of, shrunk
from benchmarks.scale_work import AFTER_WRITES, DESK, FIRST_PAGE, PACKETS, SOMEBODY

AIM, FIRST_PAGE_AIM = 12, 3
"""So many times the usual size's seconds and memory."""
LONGEST_HOLD_SECONDS = 1

COMMANDS = {
    "status": "status C",
    "pool": "pool C --depth 100 --dry-run",
    "team": "team C",
    "reassign": f"reassign C --from '{SOMEBODY}'",
    "pack": f"pack C --assessor '{SOMEBODY}' -o packet.assessor",
    "judgments": "judgments C --grade 3 --format csv",
    "agreement": "agreement C",
    "export qrels": "export qrels C -o qrels.txt",
    "export judgments": "export judgments C -o judgments.csv",
    "evaluate": "evaluate C",
    "compare": "compare C --baseline run0000",
    "reusability": "reusability C",
    "report": "report C -o report.html",
    "release": "release C -o released",
    "backup": "backup C",
}
WINDOWS = {"Window": FIRST_PAGE} | {each: each for each in (DESK, "Runs", "Pool", "Team", "Quality", "Results")}
WORK = [*WINDOWS, AFTER_WRITES, PACKETS, *COMMANDS]
_IN_A_COPY = {AFTER_WRITES, PACKETS, "reassign", "pack", "release", "backup"}


class Cost(NamedTuple):
    seconds: float
    peak_mb: float
    hold: float
    """The seconds of the longest transaction."""


def measure(campaign: Path, work: str, clock: str) -> dict[str, Cost]:
    """In a process of its own, so that no work finds what another has loaded."""
    with tempfile.TemporaryDirectory(dir=campaign.parent) as folder:
        report = Path(folder, "report")
        path = shutil.copy(campaign, folder) if work in _IN_A_COPY else campaign
        arguments = [str(path) if each == "C" else each for each in shlex.split(COMMANDS.get(work, ""))]
        name = f"assessor {work}" if arguments else WINDOWS.get(work, work)
        run_process([sys.executable, "-m", "benchmarks.scale_work", str(report), clock, str(path), name, *arguments])
        return {part: Cost(*cost) for part, *cost in map(json.loads, report.read_text(encoding="utf-8").splitlines())}


def row(work: str, costs: Mapping[str, Cost]) -> Iterator[object]:
    usual, is_met = costs.get("usual"), all(cost.hold <= LONGEST_HOLD_SECONDS for cost in costs.values())
    yield work
    for size, cost in costs.items():
        seconds, peak = f"{cost.seconds:.2f}", f"{cost.peak_mb:,.0f}"
        if usual and size != "usual":
            slower, larger = cost.seconds / usual.seconds, cost.peak_mb / usual.peak_mb
            is_met &= slower <= (FIRST_PAGE_AIM if work == FIRST_PAGE else AIM) and larger <= AIM
            seconds, peak = f"{seconds} ({slower:.1f}x)", f"{peak} ({larger:.1f}x)"
        yield from (seconds, peak)
    yield max(cost.hold for cost in costs.values())
    yield "missed" if not is_met else "met" if usual and len(costs) > 1 else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("work", nargs="*", help=f"by default all of: {', '.join(WORK)}")
    parser.add_argument("--size", action="append", choices=SIZES, help="repeatable; by default all")
    parser.add_argument("--folder", type=Path, default=Path("build/scale"), help="keeps the campaigns for next time")
    parser.add_argument("--shrink", type=int, default=1, metavar="N", help="make the larger sizes N times smaller")
    parser.add_argument("--busy", action="store_true", help="on a busy machine: time transactions in processor seconds")
    arguments = parser.parse_args()
    if unknown := set(arguments.work) - set(WORK):
        parser.error(f"there is no work called {min(unknown)}")
    sizes = [each for each in SIZES if each in (arguments.size or SIZES)]
    campaigns = {size: campaign_of(shrunk(SIZES[size], arguments.shrink), arguments.folder.resolve()) for size in sizes}
    costs: dict[str, dict[str, Cost]] = {}
    for work in arguments.work or WORK:
        for size, campaign in campaigns.items():
            for part, cost in measure(campaign, work, "thread_time" if arguments.busy else "perf_counter").items():
                costs.setdefault(part, {})[size] = cost
                print(
                    f"{part}, {size}: {cost.seconds:.2f} s, {cost.peak_mb:.0f} MB, {cost.hold:.2f} s", file=sys.stderr
                )
    header = ["Work", *(f"{size.capitalize()}: {unit}" for size in sizes for unit in ("s", "MB")), "Hold", "Aims"]
    rows = (list(row(part, by_size)) for part, by_size in costs.items() if len(by_size) == len(sizes))
    print(table_text(header, rows, "markdown", digits=2))


if __name__ == "__main__":
    main()
