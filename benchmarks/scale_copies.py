"""For the work of benchmarks.scale that writes: a campaign as it was earlier, and an assessor who grades meanwhile."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Event

from assessor import Campaign
from assessor.campaign.judging.desk import Desk
from assessor.errors import StorageError
from assessor.store import checksums
from assessor.store.engines import connect_file

UNASSIGNED = "DELETE FROM assignment; DELETE FROM topic_owner;"
UNPOOLED = "DELETE FROM assignment; DELETE FROM pool_pair; DELETE FROM pool_round;"
"""The topics keep their assessors, so a round has to assign its pairs too."""
LACKING_A_TENTH = "DELETE FROM judgment WHERE sequence > (SELECT max(sequence) * 0.9 FROM judgment);"

SECONDS_BETWEEN_GRADES = 0.5
_PAIR, _NOTE = ("2", "d0-0"), "meanwhile"


def turn_back(path: Path, statements: str) -> None:
    with closing(connect_file(path)) as file:
        file.execute("BEGIN")
        checksums.follow_writes(file)
        for statement in statements.split(";"):
            file.execute(statement)
        file.commit()


def pool_depth(path: Path) -> int:
    with Campaign.open(path) as campaign:
        return campaign.pool.depth or 0


@dataclass
class Grading:
    saved: int = 0
    refused: int = 0
    longest_wait: float = 0.0


@contextmanager
def grading(path: Path, name: str) -> Iterator[Grading]:
    """Throughout the block. Unlike the window, this assessor does not try again when the file is locked."""
    outcome, stop = Grading(), Event()
    with Campaign.open(path) as campaign, ThreadPoolExecutor(1) as beside:
        desk = campaign.desk(name)
        desk.open_topic(_PAIR[0])
        graded = beside.submit(_grade_until, desk, stop, outcome)
        try:
            yield outcome
        finally:
            stop.set()
        graded.result()
    with closing(connect_file(path)) as file:
        if file.execute("SELECT count(*) FROM judgment WHERE note = ?", [_NOTE]).fetchall() != [(outcome.saved,)]:
            raise SystemExit("A grade that was saved is not in the file.")


def _grade_until(desk: Desk, stop: Event, outcome: Grading) -> None:
    while not stop.wait(SECONDS_BETWEEN_GRADES):
        began = time.perf_counter()
        try:
            desk.grade(outcome.saved % 2, pair=_PAIR, note=_NOTE)
            outcome.saved += 1
        except StorageError:
            outcome.refused += 1
        outcome.longest_wait = max(outcome.longest_wait, time.perf_counter() - began)
