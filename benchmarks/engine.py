"""Time `run --engine` on 1,000 queries, beside a plain sequential loop of requests to the same OpenSearch.

    python -m benchmarks.engine [--engine URL] [--depth 10]

Without `--engine` it starts the tests' OpenSearch, and indexes the shop's products.
"""

import argparse
import csv
import gzip
import json
import os
import random
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from benchmarks.measure import Ratio, print_ratios, run_process

ASSESSOR = (sys.executable, "-m", "assessor")
DATA = Path(os.environ.get("ASSESSOR_DATA", Path(__file__).parents[2] / "shared" / "data"))
QUERIES = 1000
TRIES = 3
TEMPLATE = {"query": {"multi_match": {"query": "{{query}}", "fields": ["title^2", "name", "short_description"]}}}

PLAIN_LOOP = """
import json, sys, requests
address, template, topics, depth = sys.argv[1:]
body = json.load(open(template)) | {"size": int(depth)}
with requests.Session() as session:
    for line in open(topics, encoding="utf-8"):
        topic, body["query"]["multi_match"]["query"] = line.rstrip("\\n").split("\\t")
        response = session.post(address, json=body)
        response.raise_for_status()
        for rank, hit in enumerate(response.json()["hits"]["hits"], 1):
            print(topic, "Q0", hit["_id"], rank, hit["_score"], "loop")
"""


def queries() -> list[str]:
    """The shop's own, and then pairs of words from its products' titles."""
    with (DATA / "shop" / "ratings.csv").open(encoding="utf-8", newline="") as ratings:
        found = dict.fromkeys(row["query"] for row in csv.DictReader(ratings))
    products = json.loads(gzip.decompress((DATA / "shop" / "products" / "1.json.gz").read_bytes()))
    titles, rng = [words for each in products if len(words := each.get("title", "").split()) > 1], random.Random(1)
    while len(found) < QUERIES:
        found[" ".join(rng.sample(rng.choice(titles), 2))] = None
    return list(found)


@contextmanager
def shop_engine(address: str | None) -> Iterator[str]:
    if address:
        yield address
    else:
        opensearch = import_module("tests.opensearch")
        with opensearch.running_opensearch(java_options="") as server:
            yield opensearch.index_shop(server, DATA)


def rankings(run: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for topic, _, document, *_ in map(str.split, run.splitlines()):
        found.setdefault(topic, []).append(document)
    return found


def measure(address: str, depth: int, folder: Path) -> Ratio:
    topics, template, empty, campaign = (str(folder / name) for name in ("topics.tsv", "request.json", "empty", "shop"))
    Path(topics).write_text("".join(f"{n}\t{query}\n" for n, query in enumerate(queries(), 1)), encoding="utf-8")
    Path(template).write_text(json.dumps(TEMPLATE))
    run_process([*ASSESSOR, "new", empty])
    run_process([*ASSESSOR, "import", "topics", empty, topics])
    loop = [sys.executable, "-c", PLAIN_LOOP, address, template, topics, str(depth)]
    expected = rankings(run_process(loop).output)  # It also warms the engine up.
    ours, theirs = [], []
    for number in range(TRIES):
        copy = shutil.copy(empty, f"{campaign}{number}")
        options = ["--engine", address, "--template", template, "--name", "live", "--depth", str(depth)]
        ours.append(run_process([*ASSESSOR, "run", copy, *options]))
        theirs.append(run_process(loop))
    if rankings(run_process([*ASSESSOR, "export", "run", copy, "--run", "live"]).output) != expected:
        raise SystemExit("The run differs from the loop's.")
    best, their_best = (min(each, key=lambda measured: measured.seconds) for each in (ours, theirs))
    work = f"{QUERIES:,} queries to depth {depth}, with their documents stored"
    return Ratio(work, best.seconds, "a loop of requests", their_best.seconds, 1, best.peak_mb, their_best.peak_mb)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--engine", metavar="URL", help="a search address that has the shop's products already")
    parser.add_argument("--depth", type=int, action="append", help="repeatable; 10 and 100 by default")
    arguments = parser.parse_args()
    ratios = []
    with shop_engine(arguments.engine) as address:
        for depth in arguments.depth or (10, 100):
            with tempfile.TemporaryDirectory() as folder:
                ratios.append(measure(address, depth, Path(folder)))
    print_ratios(ratios)


if __name__ == "__main__":
    main()
