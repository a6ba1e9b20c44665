"""The leave-one-group-out test beside one trec_eval loop, and the plan's slider, at TREC size.

python -m benchmarks.soundness [--runs N] [--repeats N]
"""

import argparse
import csv
import os
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtWidgets import QApplication, QSlider

from assessor.campaign.campaign import Campaign
from assessor.gui.pool.page import PoolPage
from assessor.gui.work import Loader
from benchmarks.measure import Ratio, print_ratios
from benchmarks.scoring import ASSESSOR, QRELS, ROBUST, Benchmark, check_same_maps, ratio

DEPTH = 100
FRAME_SECONDS = 1 / 60


def pooled_campaign(benchmark: Benchmark) -> Path:
    """Each run's copies are in its group, so that the groups keep the pairs that only they found."""
    path, groups = benchmark.new_campaign(), dict(map(str.split, (ROBUST / "groups.tsv").read_text().splitlines()))
    copies = {file.stem: groups[file.stem.rpartition("-")[0]] for file in benchmark.runs.iterdir()}
    with Campaign.open(path) as campaign:
        campaign.runs.add(benchmark.runs, groups=copies)
        campaign.pool.add_depth(DEPTH)
        campaign.qrels.add(QRELS, assessor="NIST")
    return path


def leave_group_out(benchmark: Benchmark, path: Path) -> Ratio:
    ours = benchmark.median([ASSESSOR, "reusability", path, "-m", "MAP", "--format", "csv"])
    maps = [float(row["with_group"]) for row in csv.DictReader(ours.output.splitlines())]
    check_same_maps(maps, benchmark.trec_eval_loop)
    return ratio(f"reusability of {benchmark.run_count} runs", ours, "trec_eval loop", benchmark.trec_eval_loop, 1)


def slider(path: Path) -> Iterator[Ratio]:
    """From moving the slider to the repainted cost and chart, at every stop."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application, seconds = QApplication([]), []
    with Campaign.open(path) as campaign:
        page = PoolPage(campaign)
        page.resize(1180, 720)
        page.show()
        page.refresh()
        while any(loader.busy for loader in page.findChildren(Loader)):
            application.processEvents()
            time.sleep(0.005)
        (control,) = page.findChildren(QSlider)
        for stop in range(control.maximum() + 1):
            start = time.perf_counter()
            control.setValue(stop)
            application.processEvents()
            seconds.append(time.perf_counter() - start)
            time.sleep(FRAME_SECONDS)
        for loader in page.findChildren(Loader):
            loader.stop()
    yield Ratio("move the plan's slider, median", statistics.median(seconds), "a frame at 60 Hz", FRAME_SECONDS, 1)
    yield Ratio("move the plan's slider, slowest", max(seconds), "a delay that is noticed", 0.1, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runs", type=int, default=102)
    parser.add_argument("--repeats", type=int, default=3, help="the median counts")
    arguments = parser.parse_args()
    if not QRELS.exists():
        parser.error(f"{QRELS} is missing; set ASSESSOR_DATA")
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(Path(scratch), arguments.runs, arguments.repeats, ())
        path = pooled_campaign(benchmark)
        print_ratios([leave_group_out(benchmark, path), *slider(path)])


if __name__ == "__main__":
    main()
