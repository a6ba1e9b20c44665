"""Time `import documents --pooled-only` on a generated corpus, beside a plain Python loop over the same file.

    python -m benchmarks.corpus [--passages 5000000] [--folder FOLDER]

The corpus takes about 360 bytes a passage on disk, in one format at a time.
"""

import argparse
import json
import random
import shutil
import string
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Measured, Ratio, print_ratios, run_process

ASSESSOR = (sys.executable, "-m", "assessor")
TOPICS = 100
PASSAGES_PER_POOLED = 100
"""The full corpus has a TREC-size pool of 50,000. Its tenth has a pool of the same size, so only the corpus differs."""
TRIES = 3
MEMORY_MB = 500
AIMS = {"tsv": 1.0, "jsonl": 2.0}

PLAIN_LOOP = """
import json, sys
corpus, pool = sys.argv[1:]
wanted = {line.split()[1] for line in open(pool, encoding="utf-8")}
kept = {}
with open(corpus, encoding="utf-8") as lines:
    if corpus.endswith(".tsv"):
        for line in lines:
            identifier, text = line.split("\\t", 1)
            if identifier in wanted:
                kept[identifier] = text
    else:
        for line in lines:
            record = json.loads(line)
            if record["id"] in wanted:
                kept[record["id"]] = record["contents"]
print(len(kept))
"""


def passage_texts() -> list[str]:
    """About as long as MS MARCO's, and like those, some have characters outside ASCII."""
    rng = random.Random(1)
    words = ["".join(rng.choices(string.ascii_lowercase, k=rng.randint(2, 8))) for _ in range(20_000)]
    words += ["café", "it’s", '"so"'] * 20
    return [" ".join(rng.choices(words, k=rng.randint(25, 87))) for _ in range(10_007)]


def write_corpus(path: Path, passages: int) -> None:
    texts, line = passage_texts(), "%d\t%s\n"
    if path.suffix == ".jsonl":
        texts, line = [json.dumps(text) for text in texts], '{"id": "%d", "contents": %s}\n'
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(line % (number, texts[number % len(texts)]) for number in range(passages))


def make_campaign(folder: Path, passages: int, pooled: int) -> tuple[Path, Path]:
    """A campaign with a pool and no documents, and the pool's file."""
    campaign, topics, pool = folder / f"{passages}.assessor", folder / "topics.tsv", folder / "pool.txt"
    topics.write_text("".join(f"{topic}\tquery {topic}\n" for topic in range(TOPICS)))
    documents = random.Random(2).sample(range(passages), pooled)
    pool.write_text("".join(f"{place % TOPICS} {document}\n" for place, document in enumerate(documents)))
    run_process([*ASSESSOR, "new", str(campaign)])
    run_process([*ASSESSOR, "import", "topics", str(campaign), str(topics)])
    run_process([*ASSESSOR, "import", "pool", str(campaign), str(pool)])
    return campaign, pool


def measure(campaign: Path, pool: Path, corpus: Path) -> tuple[Measured, Measured]:
    """Assessor's best try and the loop's. They take turns, and each import starts from the same campaign."""
    copy, ours, plain = campaign.with_name("copy.assessor"), [], []
    for _ in range(TRIES):
        shutil.copyfile(campaign, copy)
        plain.append(run_process([sys.executable, "-c", PLAIN_LOOP, str(corpus), str(pool)]))
        ours.append(run_process([*ASSESSOR, "import", "documents", str(copy), str(corpus), "--pooled-only"]))
    imported = run_process([*ASSESSOR, "export", "documents", str(copy)]).output.count("\n")
    if imported != int(plain[0].output):
        raise SystemExit(f"Assessor kept {imported} documents, and the plain loop {plain[0].output}")
    return min(ours, key=lambda run: run.seconds), min(plain, key=lambda run: run.seconds)


def ratios(folder: Path, full_size: int) -> Iterator[Ratio]:
    for passages in (full_size, full_size // 10):
        campaign, pool = make_campaign(folder, passages, max(full_size // PASSAGES_PER_POOLED, 1))
        for layout, aim in AIMS.items():
            corpus = folder / f"corpus.{layout}"
            write_corpus(corpus, passages)
            ours, plain = measure(campaign, pool, corpus)
            corpus.unlink()
            work, reach = f"--pooled-only, {passages:,} passages, {layout}", aim if passages == full_size else None
            yield Ratio(work, ours.seconds, "plain loop", plain.seconds, reach, ours.peak_mb, plain.peak_mb)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--passages", type=int, default=5_000_000, help="the size of the full corpus")
    parser.add_argument("--folder", type=Path, help="where to put the corpus, if not in the temporary folder")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=arguments.folder) as folder:
        found = list(ratios(Path(folder), arguments.passages))
    print_ratios(found)
    for full, tenth in zip(found, found[len(AIMS) :], strict=False):
        if full.peak_mb and tenth.peak_mb and full.peak_mb > 0:
            verdict = "under" if full.peak_mb < MEMORY_MB else "over"
            growth = full.peak_mb / tenth.peak_mb
            print(f"{full.work}: memory is {verdict} {MEMORY_MB} MB, and {growth:.2f} times that at a tenth.")


if __name__ == "__main__":
    main()
