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
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from assessor.gui.campaign_view import STEPS
from assessor.reports.tables import table_text
from benchmarks.measure import run_process
from benchmarks.scale_campaigns import SIZES, Size, campaign_of, person, shrunk
from benchmarks.scale_copies import UNASSIGNED, UNPOOLED, Grading, grading, pool_depth, turn_back
from benchmarks.scale_work import AFTER_WRITES, DESK, FIRST_PAGE, PACKETS, SOMEBODY, WINDOW

AIM, FIRST_PAGE_AIM = 12, 3
"""So many times the usual size's seconds and memory."""
LONGEST_HOLD_SECONDS = 1

COMMANDS = {
    "status": "status C",
    "search": "search C 'words for query 7'",
    "pool": "pool C",
    "pool --dry-run": "pool C --depth DEPTH --dry-run",
    "pool --depth": "pool C --depth DEPTH",
    "pool --withdraw": "pool C --withdraw",
    "assign": "assign C PEOPLE",
    "reassign": f"reassign C --from '{SOMEBODY}'",
    "team": "team C",
    "pack": f"pack C --assessor '{SOMEBODY}' -o packet.assessor",
    "training": "training C",
    "judgments": "judgments C --grade 3 --format csv",
    "requeue": "requeue C --grade 3 --reason 'Look again.'",
    "adjudicate": "adjudicate C --decided",
    "agreement": "agreement C",
    **{f"export {kind}": f"export {kind} C -o out" for kind in ("qrels", "pool", "pairs", "judgments", "documents")},
    "export topics": "export topics C -o out",
    "export run": "export run C --run run0000 -o out",
    "describe": "describe C",
    "evaluate": "evaluate C",
    "evaluate --forecast": "evaluate C --forecast",
    "compare": "compare C --baseline run0000",
    **{f"compare --test {test}": f"compare C --baseline run0000 --test {test}" for test in ("randomization", "tukey")},
    "table leaderboard": "table leaderboard C --best-per-group",
    "table significance": "table significance C",
    "table difficulty": "table difficulty C",
    "reusability": "reusability C",
    "report": "report C -o report.html",
    "release": "release C -o released",
    "backup": "backup C",
    "copy": "copy C copy.assessor",
}
PAGES = [each for each in STEPS if each not in (WINDOW, "Judge")]
WORK = [WINDOW, DESK, *PAGES, AFTER_WRITES, PACKETS, *COMMANDS]
_EARLIER = {"assign": UNASSIGNED, "pool --depth": UNPOOLED}
_IN_A_COPY = {AFTER_WRITES, PACKETS, *_EARLIER, "pool --withdraw", "reassign", "pack", "requeue", "release", "backup"}


class Cost(NamedTuple):
    seconds: float
    peak_mb: float
    hold: float
    """The seconds of the longest transaction."""
    holder: str
    """Where in the source that was."""
    meanwhile: Grading | None

    def __str__(self) -> str:
        held = f"{self.seconds:.2f} s, {self.peak_mb:.0f} MB, held {self.hold:.2f} s in {self.holder}"
        return f"{held}; {self.meanwhile}" if self.meanwhile else held


def measure(campaign: Path, size: Size, work: str, clock: str, *, judging: bool) -> dict[str, Cost]:
    """In a process of its own, so that no work finds what another has loaded."""
    with tempfile.TemporaryDirectory(dir=campaign.parent) as folder:
        report = Path(folder, "report")
        path = Path(shutil.copy(campaign, folder)) if judging or work in _IN_A_COPY else campaign
        values = {"C": [str(path)], "DEPTH": [str(pool_depth(path))], "PEOPLE": [*map(person, range(size.assessors))]}
        arguments = [each for word in shlex.split(COMMANDS.get(work, "")) for each in values.get(word, [word])]
        name = f"assessor {work}" if arguments else work
        if work in _EARLIER:
            turn_back(path, _EARLIER[work])
        with grading(path, person(1)) if judging else nullcontext() as meanwhile:
            run_process(
                [sys.executable, "-m", "benchmarks.scale_work", str(report), clock, str(path), name, *arguments]
            )
        lines = map(json.loads, report.read_text(encoding="utf-8").splitlines())
        return {part: Cost._make([*cost, meanwhile]) for part, *cost in lines}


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
    if graded := [cost.meanwhile for cost in costs.values() if cost.meanwhile]:
        refused = sum(each.refused for each in graded)
        is_met &= not refused
        yield from (max(each.longest_wait for each in graded), f"{refused} of {refused + sum(e.saved for e in graded)}")
    yield "missed" if not is_met else "met" if usual and len(costs) > 1 else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("work", nargs="*", help=f"by default all of: {', '.join(WORK)}")
    parser.add_argument("--size", action="append", choices=SIZES, help="repeatable; by default all")
    parser.add_argument("--folder", type=Path, default=Path("build/scale"), help="keeps the campaigns for next time")
    parser.add_argument("--shrink", type=int, default=1, metavar="N", help="make the larger sizes N times smaller")
    parser.add_argument("--busy", action="store_true", help="on a busy machine: time transactions in processor seconds")
    parser.add_argument("--judging", action="store_true", help="another process grades in the same file meanwhile")
    arguments = parser.parse_args()
    if unknown := set(arguments.work) - set(WORK):
        parser.error(f"there is no work called {min(unknown)}")
    sizes = {name: shrunk(size, arguments.shrink) for name, size in SIZES.items() if name in (arguments.size or SIZES)}
    campaigns = {name: campaign_of(size, arguments.folder.resolve()) for name, size in sizes.items()}
    clock = "thread_time" if arguments.busy else "perf_counter"
    costs: dict[str, dict[str, Cost]] = {}
    for work in arguments.work or WORK:
        for name, size in sizes.items():
            for part, cost in measure(campaigns[name], size, work, clock, judging=arguments.judging).items():
                costs.setdefault(part, {})[name] = cost
                print(f"{part}, {name}: {cost}", file=sys.stderr)
    header = ["Work", *(f"{name.capitalize()}: {unit}" for name in sizes for unit in ("s", "MB")), "Hold"]
    header += ["Wait", "Refused", "Aims"] if arguments.judging else ["Aims"]
    rows = (list(row(part, by_size)) for part, by_size in costs.items() if len(by_size) == len(sizes))
    print(table_text(header, rows, "markdown", digits=2))


if __name__ == "__main__":
    main()
