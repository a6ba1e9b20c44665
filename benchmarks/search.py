"""Time indexing a generated corpus and making a BM25 run, beside bm25s and tantivy.

    python -m benchmarks.search [--passages 500000] [--peers bm25s tantivy] [--folder FOLDER]

The corpus and its campaign are kept in the folder for the next time. With the index they take 1.5 kB a passage.
"""

import argparse
import json
import shutil
import statistics
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from benchmarks.measure import Measured, Ratio, print_ratios, run_process
from benchmarks.peers import FOLDER, peer_program

ASSESSOR = (sys.executable, "-m", "assessor")
AIMS = {"bm25s": 3.0, "tantivy": 1.0}
WORDS, QUERIES, QUERY_WORDS, DEPTH = 56, 1000, 4, 1000
VOCABULARY = 1_000_000
FUNCTION_WORDS = ("the", "of", "and", "a", "to", "in", "is", "for", "that", "it", "with", "as", "on", "are", "by", "or")
"""All three programs drop these."""
ENDINGS = ("", "s", "ed", "ing")
PASSAGES_AT_ONCE = 50_000

SEARCHING = """
import json, sys, time
from assessor import Campaign
def milliseconds(query):
    started = time.perf_counter()
    campaign.find(query)
    return 1000 * (time.perf_counter() - started)
with Campaign.open(sys.argv[1]) as campaign:
    titles = [topic.title for topic in campaign.topics.in_use()[:200]]
    first, words = milliseconds(titles[0]), list(map(milliseconds, titles))
    phrases = [milliseconds('"{} {}" {} {}'.format(*title.split())) for title in titles]
print(json.dumps([first, words, phrases]))
"""


def vocabulary(rng: np.random.Generator) -> pa.StringArray:
    """Most frequent first: function words, then made-up roots, each with English endings somewhere down the list."""
    syllables = pa.array([consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aiou"])
    count = VOCABULARY // len(ENDINGS)
    numbers = rng.choice(len(syllables) ** 4, count, replace=False)
    digits = [syllables.take(numbers // len(syllables) ** place % len(syllables)) for place in range(4)]
    roots = pc.binary_join_element_wise(*digits[:3], pc.utf8_slice_codeunits(digits[3], 0, 1), "")
    forms = pa.concat_arrays([pc.binary_join_element_wise(roots, ending, "") for ending in ENDINGS])
    rarity = np.tile(np.arange(1, count + 1), len(ENDINGS)) * rng.lognormal(size=len(forms))
    return pa.concat_arrays([pa.array(FUNCTION_WORDS), forms.take(np.argsort(rarity))])


def zipf(rng: np.random.Generator, count: int, first: int = 0) -> NDArray[np.int64]:
    """Places in the vocabulary from `first` on, each as likely as the inverse of its rank."""
    return np.exp(rng.uniform(np.log(first + 1), np.log(VOCABULARY), count)).astype(np.int64) - 1


def write_corpus(corpus: Path, queries: Path, passages: int) -> None:
    """As in prose, some words are capitalised and some have punctuation."""
    rng = np.random.default_rng(1)
    words = vocabulary(rng)
    punctuated = [pc.binary_join_element_wise(words, mark, "") for mark in ",."]
    spellings = pa.concat_arrays([words, pc.ascii_capitalize(words), *punctuated])
    chosen = words.take(zipf(rng, QUERIES * QUERY_WORDS, len(FUNCTION_WORDS))).to_pylist()
    texts = (" ".join(chosen[topic::QUERIES]) for topic in range(QUERIES))
    queries.write_text("".join(f"{topic}\t{text}\n" for topic, text in enumerate(texts, 1)), encoding="utf-8")
    with corpus.open("wb") as file:
        for start in range(0, passages, PASSAGES_AT_ONCE):
            ids = np.arange(start, min(start + PASSAGES_AT_ONCE, passages))
            ends = np.append(0, rng.integers(WORDS // 2, WORDS * 3 // 2 + 1, len(ids)).cumsum())
            spelling = np.array([0] * 16 + [1, 1, 2, 3])[rng.integers(20, size=ends[-1], dtype=np.uint8)]
            text = pa.ListArray.from_arrays(ends, spellings.take(zipf(rng, ends[-1]) + spelling * len(words)))
            lines = pc.binary_join_element_wise(pa.array(ids).cast(pa.string()), pc.binary_join(text, " "), "\t")
            file.write(pc.binary_join(pa.ListArray.from_arrays([0, len(ids)], lines), "\n")[0].as_buffer())
            file.write(b"\n")


def prepare(folder: Path, passages: int, *, again: bool) -> float:
    """Generate the corpus and import it, unless that is done. Returns the seconds that the import took."""
    corpus, queries, campaign = folder / "corpus.tsv", folder / "queries.tsv", folder / "corpus.assessor"
    timed = folder / "import-seconds"
    if not timed.exists():
        folder.mkdir(parents=True, exist_ok=True)
        write_corpus(corpus, queries, passages)
    if again or not timed.exists():
        timed.unlink(missing_ok=True)
        campaign.unlink(missing_ok=True)
        run_process([*ASSESSOR, "new", str(campaign)])
        run_process([*ASSESSOR, "import", "topics", str(campaign), str(queries)])
        timed.write_text(str(run_process([*ASSESSOR, "import", "documents", str(campaign), str(corpus)]).seconds))
    return float(timed.read_text())


def top_ten(run: Path) -> dict[str, set[str]]:
    best = defaultdict(set)
    with run.open(encoding="utf-8") as lines:
        for topic, _, document, rank, *_ in map(str.split, lines):
            if int(rank) <= 10:
                best[topic].add(document)
    return best


def run_peer(peer: str, folder: Path, ours: dict[str, set[str]]) -> Measured:
    script, run = Path(__file__).with_name("peer_search.py"), folder / f"{peer}.run"
    inputs = [str(folder / "corpus.tsv"), str(folder / "queries.tsv"), str(DEPTH), str(run)]
    measured = run_process([peer_program(peer), str(script), peer, *inputs])
    theirs = top_ten(run)
    # Ties, and tantivy's rounded lengths, account for some difference.
    shared = sum(len(ours[topic] & theirs[topic]) for topic in ours) / sum(map(len, ours.values()))
    if shared < 0.7:
        raise SystemExit(f"{peer} has only {shared:.0%} of Assessor's top ten, so it does not do the same job.")
    print(f"{peer} has {shared:.1%} of Assessor's top ten.")
    return measured


def print_searches(campaign: str) -> None:
    first, *kinds = json.loads(run_process([sys.executable, "-c", SEARCHING, campaign]).output)
    print(f"The first search of an open campaign, which loads the index, takes {first:,.0f} ms. After that:")
    for kind, times in zip(("four words", "a phrase and two words"), kinds, strict=True):
        print(f"  {kind}, with snippets: median {statistics.median(times):.1f} ms, slowest {max(times):.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--passages", type=int, default=500_000)
    parser.add_argument("--peers", nargs="*", choices=list(AIMS), default=list(AIMS), help="none, if given no names")
    parser.add_argument(
        "--folder", type=Path, default=FOLDER, help="where the corpus is kept; by default with the peers"
    )
    parser.add_argument(
        "--keep-campaign", action="store_true", help="give the earlier import's time, and not repeat it"
    )
    parser.add_argument("--prepare", action="store_true", help="only generate and import, and install the peers")
    arguments = parser.parse_args()
    folder = arguments.folder / f"search-{arguments.passages}"
    campaign = str(folder / "corpus.assessor")
    for peer in arguments.peers:
        peer_program(peer)
    importing = prepare(folder, arguments.passages, again=not arguments.keep_campaign)
    if arguments.prepare:
        return
    shutil.rmtree(f"{campaign}.index", ignore_errors=True)
    ours = run_process([*ASSESSOR, "run", campaign, "--ranker", "bm25", "--depth", str(DEPTH), "--replace"])
    size = sum(file.stat().st_size for file in Path(f"{campaign}.index").iterdir())
    print(f"{arguments.passages:,} passages: importing takes {importing:.1f} s. Indexing and making the run take")
    print(f"{ours.seconds:.1f} s in {ours.peak_mb:,.0f} MB, and the index has {size / 1e6:,.0f} MB on disk.")
    print_searches(campaign)
    ratios: list[Ratio] = []
    for peer in arguments.peers:
        if not ratios:
            run_process([*ASSESSOR, "export", "run", campaign, "--run", "bm25", "-o", str(folder / "assessor.run")])
        theirs = run_peer(peer, folder, top_ten(folder / "assessor.run"))
        peaks = ours.peak_mb, theirs.peak_mb
        ratios.append(Ratio("Indexing and the run", ours.seconds, peer, theirs.seconds, AIMS[peer], *peaks))
        ratios.append(Ratio("With the import too", importing + ours.seconds, peer, theirs.seconds))
    if ratios:
        print_ratios(ratios)


if __name__ == "__main__":
    main()
