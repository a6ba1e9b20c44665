"""Scoring and pooling beside the peers, on renamed copies of the TREC 2003 Robust runs.

python -m benchmarks.scoring [ROW...] [--runs N] [--repeats N] [--peers NAME...]
"""

import argparse
import csv
import gzip
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from assessor.campaign.campaign import Campaign
from benchmarks.measure import Measured, Ratio, print_ratios, run_process
from benchmarks.peers import peer_program, trec_eval

ROBUST = Path(os.environ.get("ASSESSOR_DATA", Path(__file__).parents[2] / "shared" / "data")) / "robust03"
QRELS = ROBUST / "qrels.txt"
MEASURES = ("P@10", "MAP", "nDCG")
LIBRARIES = ("pytrec_eval", "ir_measures", "ranx")
ASSESSOR = str(Path(sys.executable).with_name("assessor"))


def in_turn(*commands: Sequence[object]) -> Measured:
    steps = [run_process([str(word) for word in command]) for command in commands]
    seconds, peak_mb = sum(step.seconds for step in steps), max(step.peak_mb for step in steps)
    return Measured(seconds, peak_mb, "".join(step.output for step in steps))


def middle(results: Sequence[Measured]) -> Measured:
    return sorted(results, key=lambda one: one.seconds)[len(results) // 2]


def score_command(qrels: Path, runs: Path) -> list[object]:
    return [ASSESSOR, "score", qrels, runs, *(word for name in MEASURES for word in ("-m", name)), "--format", "csv"]


def trec_eval_command(qrels: Path, run: Path) -> list[object]:
    return [trec_eval(), "-c", "-m", "P.10", "-m", "map", "-m", "ndcg", qrels, run]


def peer_command(peer: str, runs: Path) -> list[object]:
    return [peer_program(peer), Path(__file__).with_name("peer_scoring.py"), peer, QRELS, runs]


def ratio(work: str, ours: Measured, against: str, theirs: Measured, reach: float | None = None) -> Ratio:
    return Ratio(work, ours.seconds, against, theirs.seconds, reach, ours.peak_mb, theirs.peak_mb)


def our_maps(ours: Measured) -> list[float]:
    return [float(row["value"]) for row in csv.DictReader(ours.output.splitlines()) if row["measure"] == "MAP"]


def check_same_maps(ours: Sequence[float], theirs: Measured) -> None:
    """Speed counts only if the answer is the same, to the four decimals that the peer prints."""
    printed = [float(line.split()[-1]) for line in theirs.output.splitlines() if line.split()[0] in ("map", "AP")]
    if not printed or len(ours) != len(printed) or not np.allclose(sorted(ours), sorted(printed), rtol=0, atol=6e-5):
        raise SystemExit(f"The values of MAP differ:\n{sorted(ours)}\n{sorted(printed)}")


@dataclass
class Benchmark:
    scratch: Path
    run_count: int
    repeats: int
    libraries: Sequence[str]

    def median(self, *commands: Sequence[object]) -> Measured:
        return middle([in_turn(*commands) for _ in range(self.repeats)])

    def copies(self, count: int) -> Path:
        """A folder of uncompressed runs, since trec_eval reads no others."""
        folder, originals = self.scratch / f"runs-{count}", sorted((ROBUST / "runs").iterdir())
        if not folder.exists():
            folder.mkdir()
            for index in range(count):
                copy, place = divmod(index, len(originals))
                name = originals[place].stem.removeprefix("input.")
                if copy:
                    (folder / f"{name}-{copy}.run").hardlink_to(folder / f"{name}-0.run")
                else:
                    (folder / f"{name}-0.run").write_bytes(gzip.decompress(originals[place].read_bytes()))
        return folder

    @property
    def runs(self) -> Path:
        return self.copies(self.run_count)

    @cached_property
    def _turns(self) -> list[tuple[Measured, Measured]]:
        """By turns, so that a busy moment of the machine slows both."""
        loop = [trec_eval_command(QRELS, run) for run in sorted(self.runs.iterdir())]
        return [(in_turn(score_command(QRELS, self.runs)), in_turn(*loop)) for _ in range(self.repeats)]

    @property
    def scored(self) -> Measured:
        return middle([ours for ours, _ in self._turns])

    @property
    def trec_eval_loop(self) -> Measured:
        return middle([theirs for _, theirs in self._turns])

    def score(self) -> Iterator[Ratio]:
        work = f"score {self.run_count} runs"
        check_same_maps(our_maps(self.scored), self.trec_eval_loop)
        yield ratio(work, self.scored, "trec_eval loop", self.trec_eval_loop, 7)
        for peer in self.libraries:
            in_turn(peer_command(peer, self.copies(1)))  # ranx compiles its measures on first use.
            yield ratio(work, self.scored, peer, in_turn(peer_command(peer, self.runs)))

    def one(self) -> Iterator[Ratio]:
        (run,) = self.copies(1).iterdir()
        command = [peer_program("ir_measures", "ir_measures"), QRELS, run, " ".join(MEASURES)]
        turns = [(in_turn(score_command(QRELS, run)), in_turn(command)) for _ in range(7 * self.repeats)]
        ours, theirs = map(middle, zip(*turns, strict=True))
        check_same_maps(our_maps(ours), theirs)
        yield ratio("score 1 run", ours, "ir_measures command", theirs, 1.5)

    def new_campaign(self) -> Path:
        path = Path(tempfile.mkdtemp(dir=self.scratch), "robust.assessor")
        in_turn([ASSESSOR, "new", path], [ASSESSOR, "import", "topics", path, ROBUST / "topics.txt"])
        return path

    def pool(self) -> Iterator[Ratio]:
        path = self.new_campaign()
        ours = in_turn([ASSESSOR, "import", "runs", path, self.runs], [ASSESSOR, "pool", path, "--depth", 100])
        expected = gzip.decompress((ROBUST / "expected" / "pool-depth100.txt.gz").read_bytes()).decode()
        pooled = set(in_turn([ASSESSOR, "export", "pool", path]).output.splitlines())
        if self.run_count >= len(list((ROBUST / "runs").iterdir())) and pooled != set(expected.splitlines()):
            raise SystemExit("The pool is not the expected one.")
        theirs = in_turn(peer_command("trectools", self.runs))
        yield ratio(f"import {self.run_count} runs, pool at depth 100", ours, "trectools topX", theirs, 5)

    def rescore(self) -> Iterator[Ratio]:
        path = self.new_campaign()
        in_turn([ASSESSOR, "import", "runs", path, self.runs])
        lines = map(str.split, QRELS.read_text().splitlines())
        not_relevant = [(topic, document) for topic, _, document, grade in lines if grade == "0"]
        seconds = []
        with Campaign.open(path) as campaign:
            campaign.qrels.add(QRELS, assessor="NIST")
            scores = campaign.results.scores(MEASURES)
            check_same_maps(scores.overall[MEASURES.index("MAP")].tolist(), self.trec_eval_loop)
            desk = campaign.desk("NIST")
            for pair in not_relevant[::6000]:
                desk.grade(1, pair=pair)
                start, before = time.perf_counter(), scores
                scores = campaign.results.scores(MEASURES)
                seconds.append(time.perf_counter() - start)
                if np.array_equal(scores.overall, before.overall):
                    raise SystemExit(f"The new judgment of {pair} did not change the scores.")
        work = f"rescore {self.run_count} runs after a judgment"
        yield Ratio(work, statistics.median(seconds), "trec_eval loop", self.trec_eval_loop.seconds, 100)

    def many_runs(self) -> Iterator[Ratio]:
        count = 10 * self.run_count
        yield self.growth(f"score {count:,} runs", in_turn(score_command(QRELS, self.copies(count))), self.scored)

    def many_topics(self) -> Iterator[Ratio]:
        tenth, whole = (self.median(score_command(*self.widened(copies))) for copies in (7, 70))
        yield self.growth("score 1 run of 7,000 topics x 1,000", whole, tenth)

    @staticmethod
    def growth(work: str, whole: Measured, tenth: Measured) -> Ratio:
        return ratio(work, whole, "10 x a tenth of it", Measured(10 * tenth.seconds, tenth.peak_mb, ""), 1)

    def widened(self, copies: int) -> tuple[Path, Path]:
        """The relevant pairs and a run of 100 topics x 1,000, repeated under new topic ids."""
        qrels, run = self.scratch / f"wide-{copies}.qrels", self.scratch / f"wide-{copies}.run"
        relevant = [line for line in QRELS.read_bytes().splitlines() if line.split()[-1] != b"0"]
        ranked = gzip.decompress((ROBUST / "runs" / "input.aplrob03a.gz").read_bytes()).splitlines()
        for path, lines in ((qrels, relevant), (run, ranked)):
            with path.open("wb") as file:
                for copy in range(1, copies + 1):
                    file.writelines(b"%d%s\n" % (copy, line) for line in lines)
        return qrels, run


ROWS: dict[str, Callable[[Benchmark], Iterator[Ratio]]] = {
    "score": Benchmark.score,
    "one": Benchmark.one,
    "pool": Benchmark.pool,
    "rescore": Benchmark.rescore,
    "many-runs": Benchmark.many_runs,
    "many-topics": Benchmark.many_topics,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)}; all unless given")
    parser.add_argument("--runs", type=int, default=102)
    parser.add_argument("--repeats", type=int, default=3, help="the median counts; slow rows and peers run once")
    parser.add_argument("--peers", nargs="*", choices=LIBRARIES, default=LIBRARIES, help="besides trec_eval")
    arguments = parser.parse_args()
    if unknown := set(arguments.rows) - set(ROWS):
        parser.error(f"{', '.join(unknown)} is not one of {', '.join(ROWS)}")
    if not QRELS.exists():
        parser.error(f"{QRELS} is missing; set ASSESSOR_DATA")
    # pip compiled the peers' modules when it installed them. Let a first, untimed command compile Assessor's.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(Path(scratch), arguments.runs, arguments.repeats, arguments.peers)
        path, run = benchmark.new_campaign(), benchmark.copies(1)
        in_turn(score_command(QRELS, run), [ASSESSOR, "import", "runs", path, run])
        in_turn([ASSESSOR, "pool", path, "--depth", 1])
        ratios: list[Ratio] = []
        for row in arguments.rows or ROWS:
            print(f"Measuring: {row}", file=sys.stderr)
            ratios += ROWS[row](benchmark)
        print_ratios(ratios)


if __name__ == "__main__":
    main()
