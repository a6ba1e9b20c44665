"""The made-up campaigns of benchmarks.scale, written straight into the tables: importing is not measured."""

import gc
from dataclasses import dataclass, replace
from pathlib import Path
from zlib import crc32

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from assessor import Campaign
from assessor.campaign.state.assessors import ensure_assessor
from assessor.model import Document, Pair, Topic
from assessor.pooling.order import sampled
from assessor.ranking import Ints, Run
from assessor.store.database import Transaction
from assessor.store.queries import documents, log, pool, run_lines, runs, team, topics
from assessor.store.queries.settings import Identity

SEED = 1
OVERLAP = 0.1
JUDGED_SHARE = 0.95
"""Of the pool, at most. Topics are judged in their order, so the last ones are still open."""
CANDIDATES_PER_LINE = 3
RUNS_PER_GROUP = 4

_MADE_BY = Path(__file__), Path(__file__).parent.parent / "db" / "schema.sql"


@dataclass(frozen=True)
class Size:
    topics: int = 50
    runs: int = 100
    depth: int = 1000
    judgments: int = 50_000
    assessors: int = 5


USUAL = Size()
SIZES = {
    "usual": USUAL,
    "topics": Size(topics=5000, depth=100, judgments=485_000, assessors=200),
    "runs": Size(runs=1000),
}


def shrunk(size: Size, times: int) -> Size:
    """With so many times less of whatever it has more of than the usual size."""
    larger = {name: value for name, value in vars(size).items() if value > getattr(USUAL, name)}
    return replace(size, **{name: value // times for name, value in larger.items()})


def person(number: int) -> str:
    return f"person {number + 1}"


def campaign_of(size: Size, folder: Path) -> Path:
    """Made once, and again when the tables or this file have changed."""
    stem = "-".join(map(str, vars(size).values()))
    path = folder / f"{stem}-{crc32(b''.join(map(Path.read_bytes, _MADE_BY))):08x}.assessor"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        for outdated in folder.glob(f"{stem}-*.assessor"):
            outdated.unlink()
        draft = path.with_suffix(".draft.assessor")
        gc.disable()
        _make(size, draft)
        gc.enable()
        draft.rename(path)
    return path


def _make(size: Size, path: Path) -> None:
    chance, topic_ids = np.random.default_rng(SEED), sorted(map(str, range(1, size.topics + 1)))
    # The lower a candidate's number, the better it is for its topic.
    merit = -np.log1p(np.arange(size.depth * CANDIDATES_PER_LINE, dtype=np.float32))
    with Campaign.create(path, seed=SEED, name="Scale") as campaign:
        campaign.configure(overlap=OVERLAP)
        with campaign._context.change() as transaction:
            topics.insert_topics(transaction, [Topic(each, f"query number {each}") for each in topic_ids])
            names, best_ranks = _add_runs(transaction, size, topic_ids, merit, chance)
            wanted = size.judgments / (1 + OVERLAP) / JUDGED_SHARE
            depth = int(np.searchsorted(np.bincount(best_ranks.ravel()).cumsum(), wanted))
            rows, candidates = np.nonzero(best_ranks <= depth)
            pairs = [(topic_ids[r], f"d{r}-{c}") for r, c in zip(rows.tolist(), candidates.tolist(), strict=True)]
            texts = [Document(key, f"Passage {key}", f"The words of {key}, for query {topic}.") for topic, key in pairs]
            documents.insert_documents(transaction, texts, ("title", "text"))
            pool.insert_round(transaction, pool.Round(1, "depth", depth, None, names, tuple(topic_ids)), pairs)
            merits = dict(zip(pairs, merit[candidates].tolist(), strict=True))
            _add_judgments(transaction, size, campaign._context.identity, merits, chance)


def _add_runs(
    transaction: Transaction, size: Size, topic_ids: list[str], merit: NDArray[np.float32], chance: np.random.Generator
) -> tuple[tuple[str, ...], Ints]:
    """Returns their names, and each candidate's best rank in any of them."""
    shape, rows = (size.topics, len(merit)), np.arange(size.topics)[:, None]
    ids = pa.array([f"d{row}-{candidate}" for row in range(shape[0]) for candidate in range(shape[1])])
    ranks, best_ranks = np.arange(1, size.depth + 1), np.full(shape, size.depth + 1)
    offsets, scores = np.arange(size.topics + 1) * size.depth, np.tile(1.0 * ranks[::-1], size.topics)
    names = tuple(f"run{number:04}" for number in range(size.runs))
    for number, name in enumerate(names):
        noise = chance.random(shape, np.float32) * chance.uniform(1.5, 5)
        ranked = np.argsort(noise - merit, axis=1)[:, : size.depth]
        best_ranks[rows, ranked] = np.minimum(best_ranks[rows, ranked], ranks)
        run = Run(name, name, tuple(topic_ids), offsets, ids.take((rows * shape[1] + ranked).ravel()), scores)
        group, place = divmod(number, RUNS_PER_GROUP)
        counts = size.topics, len(scores), 0
        record = runs.RunRecord(name, name, f"group{group}", place + 1, *counts, run_lines.content_digest(run))
        runs.save_run(transaction, record, run_lines.encode(run))
    return names, best_ranks


def _add_judgments(
    transaction: Transaction, size: Size, identity: Identity, merits: dict[Pair, float], chance: np.random.Generator
) -> None:
    people, owners = [ensure_assessor(transaction, identity, person(n)).id for n in range(size.assessors)], {}
    for number in range(size.topics):
        turn, primary = divmod(number, len(people))
        second = (primary + 1 + turn % (len(people) - 1)) % len(people)
        owners[str(number + 1)] = team.TopicOwner(str(number + 1), people[primary], people[second])
    assignments = [
        team.Assignment(topic, key, owners[topic].primary_id, owners[topic].second_id if is_double else None)
        for topic, key in sorted(merits, key=lambda pair: int(pair[0]))
        for is_double in [sampled(SEED, "overlap", topic, key, OVERLAP)]
    ]
    team.save_owners(transaction, owners.values())
    team.save_assignments(transaction, assignments)
    roles = [(who, each[:2]) for each in assignments for who in each[2:4] if who][: size.judgments]
    # People work at the same time, so a topic's entries are spread over a stretch of the log.
    order = np.argsort(np.arange(len(roles)) + chance.random(len(roles)) * len(roles) / size.topics * len(people))
    seen = np.array([merits[pair] for _, pair in roles]) + chance.normal(size=len(roles))
    grades = np.searchsorted(np.quantile(seen, [0.8, 0.9, 0.96]), seen).tolist()
    entries = [
        log.new_entry(who, pair, log.GRADE, grade, replaces=(), seconds=5.0 + number % 9)
        for number, ((who, pair), grade) in enumerate(zip(roles, grades, strict=True))
    ]
    log.append(transaction, (entries[number] for number in order))
