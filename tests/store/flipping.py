"""Flipping bits in a small campaign. For the counts: python -m tests.store.flipping [FILES]"""

import random
import shutil
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from assessor import AssessorError, Campaign
from assessor.campaign.backups import back_up
from tests.building import write, write_documents, write_qrels, write_run
from tests.store.inspecting import PAGE
from tests.teamwork import judge


def build(folder):
    """Every rule of the qrels decides some grade, and the log takes several pages."""
    chance, path = random.Random(3), folder / "sound.assessor"
    documents = [f"d{number}" for number in range(24)]
    with Campaign.create(path, seed=7, level=2) as campaign:
        campaign.topics.add(write(folder / "topics.tsv", "1\tponds\n2\tovens\n3\tkettles\n007\tlamps\n"))
        campaign.documents.add(write_documents(folder / "d.jsonl", {d: f"Text {int(d[1:]) % 20}." for d in documents}))
        rankings = ({topic: chance.sample(documents, 20) for topic in ("1", "2", "3", "007")} for _ in range(3))
        campaign.runs.add(*(write_run(folder / f"r{number}.run", each) for number, each in enumerate(rankings)))
        campaign.pool.add_depth(6)
        campaign.team.assign("ana", "ben", overlap=0.5)
        for name in ("ana", "ben"):
            judge(campaign, name, lambda *_: chance.randrange(4))
        campaign.desk("ana").undo()
        campaign.adjudication.decide(campaign.adjudication.disputes()[0], 3)
        campaign.qrels.add(write_qrels(folder / "base", {"2": {"d1": 3, "d2": 0}}), assessor="old", base=True)
        campaign.qrels.add(write_qrels(folder / "model", {"1": dict.fromkeys(documents, 3)}), assessor="m", model=True)
        campaign.topics.set_aside("3")
    return path


def outputs(campaign):
    return {
        "qrels": lambda: "".join(campaign.export_lines("qrels")),
        "judgments": lambda: "".join(campaign.export_lines("judgments")),
        "scores": lambda: campaign.results.table(["MAP", "nDCG@10"], per_topic=True).to_csv(),
        "pool": lambda: "".join(campaign.export_lines("pool")),
        # These only have to end well: a document's wording has no checksum.
        "documents": lambda: bool(list(campaign.export_lines("documents"))),
        "backup": lambda: back_up(campaign).entries,
    }


def outcome(path, expected):
    """ "right" or "refused". Anything else raises."""
    refused = False
    try:
        with Campaign.open(path) as campaign:
            for name, output in outputs(campaign).items():
                try:
                    assert output() == expected[name], f"wrong {name}"
                except AssessorError:
                    refused = True
    except AssessorError:
        refused = True
    return "refused" if refused else "right"


def flipped(content, chance):
    """One to three bits, each in or beside a byte that is not zero: most of a small file is empty."""
    content, used = bytearray(content), [place for place, byte in enumerate(content) if byte]
    for _ in range(chance.choice([1, 1, 2, 3])):
        place = chance.choice(used) + chance.choice([-1, 0, 0, 1])
        if chance.random() < 0.15:
            # A page's header and its pointers are few bytes, and do the most harm.
            place = place // PAGE * PAGE + chance.randrange(100 if place < PAGE else 16)
        content[place % len(content)] ^= 1 << chance.randrange(8)
    return content


def try_flips(sound, seeds):
    path = sound.with_name("flipped.assessor")
    content = sound.read_bytes()
    with Campaign.open(sound) as campaign:
        expected = {name: output() for name, output in outputs(campaign).items()}
    for seed in seeds:
        shutil.rmtree(f"{path}.backups", ignore_errors=True)
        path.write_bytes(flipped(content, random.Random(seed)))
        try:
            yield outcome(path, expected)
        except Exception as error:
            yield f"seed {seed}: {error!r}"


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        print(Counter(try_flips(build(Path(folder)), range(int(sys.argv[1]) if sys.argv[1:] else 1000))))
