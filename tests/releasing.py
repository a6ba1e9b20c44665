"""Checking a release with nothing of the project's own."""

import gzip
import hashlib
import shutil
import subprocess

from tests.building import read_trec_qrels
from tests.needs import need

TRACKS = {"dl19": ("topics.tsv", 10, "nDCG@10"), "robust03": ("topics.txt", 100, "MAP")}
"""Each one's topics, its pool's depth and its main measure."""


def expected_pool(track, depth):
    lines = gzip.decompress((track / "expected" / f"pool-depth{depth}.txt.gz").read_bytes()).decode().splitlines()
    return sorted(tuple(line.split()) for line in lines)


def trec_eval_as_told(release, run):
    """What the command in the release's README prints for a run file."""
    need(shutil.which("trec_eval"), "trec_eval is not on the PATH")
    (command,) = (
        line for line in (release / "README.txt").read_text().splitlines() if line.startswith("    trec_eval")
    )
    words = [str(run) if word == "RUN" else word for word in command.split()]
    return subprocess.run(words, cwd=release, capture_output=True, text=True, check=True).stdout


def check_checksums(release):
    listed = dict(line.split("  ")[::-1] for line in (release / "SHA256SUMS").read_text("utf-8").splitlines())
    files = (each for each in release.rglob("*") if each.is_file() and each.name != "SHA256SUMS")
    assert listed == {f.relative_to(release).as_posix(): hashlib.sha256(f.read_bytes()).hexdigest() for f in files}


def check_release_of_track(release, track, scratch, *, every=1):
    check_checksums(release)
    assert read_trec_qrels(release / "qrels.txt") == read_trec_qrels(track / "qrels.txt")
    runs = {
        file.name.removeprefix("input.").removesuffix(".gz").removesuffix(".run"): file
        for file in (track / "runs").iterdir()
    }
    assert {file.stem for file in (release / "scores").iterdir()} == runs.keys()
    differing = set()
    for name, file in sorted(runs.items())[::every]:
        (scratch / "run").write_bytes(gzip.decompress(file.read_bytes()))
        if trec_eval_as_told(release, scratch / "run") != (release / "scores" / f"{name}.txt").read_text():
            differing.add(name)
    # trec_eval 9 holds scores as float32, which changes the order of this one run.
    assert differing <= {"TUA1-1"}
