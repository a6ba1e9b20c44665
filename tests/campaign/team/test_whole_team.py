"""A whole campaign on Cranfield. The assessors are scripts that answer from Cleverdon's grades."""

import gzip
import shutil

import pytest

from assessor import Campaign
from tests.building import read_trec_qrels
from tests.teamwork import flat, judge_packet


def pool_to_depth(runs, depth):
    """Independent of the project's pooling."""
    pairs = set()
    for run in runs.iterdir():
        ranked = {}
        for topic, _, document, _, score, _ in map(str.split, gzip.decompress(run.read_bytes()).decode().splitlines()):
            ranked.setdefault(topic, []).append((float(score), document))
        pairs |= {(topic, document) for topic in ranked for _, document in sorted(ranked[topic])[-depth:]}
    return pairs


@pytest.mark.engines("file")
def test_three_assessors_with_a_top_up_a_drop_out_a_stale_copy_and_a_double_merge(data, location, cli, tmp_path):
    source = data / "cranfield"
    truth = flat(read_trec_qrels(source / "qrels.txt"))

    def run(*arguments):
        printed = cli(*arguments)
        assert printed.code == 0, printed.err
        return printed

    def pack(name, number):
        run("pack", location, "--assessor", name, "-o", tmp_path / f"{name}{number}")
        return tmp_path / f"{name}{number}"

    def rightly(topic, document):
        return truth.get((topic, document), 0)

    def wrongly(topic, document):
        return (rightly(topic, document) + 2) % 5

    run("new", location, "--scale", "five-point", "--seed", 3)
    run("import", "topics", location, source / "topics.tsv")
    run("import", "documents", location, source / "documents.jsonl.gz")
    run("import", "runs", location, source / "runs")
    run("pool", location, "--depth", 1)
    run("assign", location, "ana", "ben", "cy", "--overlap", 0.1)
    ana, ben, cy = (pack(name, 1) for name in ("ana", "ben", "cy"))

    # Ana starts badly, a copy of that is left lying about, and she corrects herself.
    mistakes = judge_packet(ana, wrongly, most=20)
    stale = shutil.copy(ana, tmp_path / "stale")
    with Campaign.open(ana) as packet:
        packet.desk("ana").send_back(mistakes)
    by_ana, by_ben, by_cy = judge_packet(ana, rightly), judge_packet(ben, rightly), judge_packet(cy, rightly, most=60)
    run("merge", location, cy, ana)

    # Cy drops out and the pool grows. Ben has sent nothing yet, so his new packet takes over from his old one.
    run("assign", location, "ana", "ben")
    run("pool", location, "--depth", 2)
    ana_again, ben_again = pack("ana", 2), pack("ben", 2)
    run("merge", ben_again, ben)
    more_by_ana, more_by_ben = judge_packet(ana_again, rightly), judge_packet(ben_again, rightly)
    assert not more_by_ana.keys() & by_ana.keys()
    assert not more_by_ben.keys() & by_ben.keys()

    run("merge", location, ben_again, ana_again)
    assert "Nothing was new" in run("merge", location, stale, ana_again, ben_again, ben, cy).err

    pool, result = pool_to_depth(source / "runs", 2), run("export", "qrels", location)
    assert sorted(result.out.splitlines()) == sorted(f"{t} 0 {d} {rightly(t, d)}" for t, d in pool)
    assert result.err == ""
    judgments = sum(map(len, (by_ana, by_ben, by_cy, more_by_ana, more_by_ben)))
    assert judgments / len(pool) == pytest.approx(1.1, abs=0.03)
