"""The peers' side of the scoring benchmark, run by each peer's own interpreter: PEER QRELS FOLDER."""

import sys
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from statistics import fmean


def pytrec_eval_maps(qrels: Path, runs: list[Path]) -> Iterator[float]:
    library = import_module("pytrec_eval")
    with qrels.open() as lines:
        evaluator = library.RelevanceEvaluator(library.parse_qrel(lines), {"P.10", "map", "ndcg"})
    for run in runs:
        with run.open() as lines:
            yield fmean(topic["map"] for topic in evaluator.evaluate(library.parse_run(lines)).values())


def ir_measures_maps(qrels: Path, runs: list[Path]) -> Iterator[float]:
    library = import_module("ir_measures")
    evaluator = library.evaluator([library.P @ 10, library.AP, library.nDCG], library.read_trec_qrels(str(qrels)))
    for run in runs:
        yield evaluator.calc_aggregate(library.read_trec_run(str(run)))[library.AP]


def ranx_maps(qrels: Path, runs: list[Path]) -> Iterator[float]:
    library = import_module("ranx")
    graded = library.Qrels.from_file(str(qrels), kind="trec")
    for run in runs:
        lines = library.Run.from_file(str(run), kind="trec")
        yield library.evaluate(graded, lines, ["precision@10", "map", "ndcg"], make_comparable=True)["map"]


def trectools_pool_size(qrels: Path, runs: list[Path]) -> Iterator[float]:
    maker = import_module("trectools").TrecPoolMaker()
    yield maker.make_pool_from_files(list(map(str, runs)), strategy="topX", topX=100).get_total_pool_size()


WORK = {
    "pytrec_eval": pytrec_eval_maps,
    "ir_measures": ir_measures_maps,
    "ranx": ranx_maps,
    "trectools": trectools_pool_size,
}

if __name__ == "__main__":
    peer, qrels_path, folder = sys.argv[1:]
    print(*WORK[peer](Path(qrels_path), sorted(Path(folder).iterdir())), sep="\n")
