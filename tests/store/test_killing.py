import random
import time
from pathlib import Path

import pytest

from assessor import Campaign
from tests.building import fill_small, write, write_documents, write_qrels, write_run
from tests.store.inspecting import sql
from tests.store.workers import judge_and_import, received

KILLS = 50
IMPORTS = {
    "documents": ("SELECT count(*) FROM document WHERE id LIKE 'more%'", 2500),
    "runs": ("SELECT count(*) FROM run WHERE name LIKE 'more%'", 6),
    "qrels": ("SELECT count(*) FROM judgment WHERE document_id LIKE 'more%'", 2500),
    "topics": ("SELECT count(*) FROM topic WHERE id LIKE 'more%'", 2500),
}
JUDGMENTS = "SELECT topic_id, document_id, grade FROM judgment WHERE document_id NOT LIKE 'more%' ORDER BY sequence"


def write_imports(folder):
    """Each takes several statements, and the documents overflow SQLite's cache into the file before the commit."""
    names = [f"more{number}" for number in range(2500)]
    write_documents(folder / "more.jsonl", {name: f"{name} " + "x" * 1500 for name in names})
    write(folder / "more.tsv", "".join(f"{name}\tOn {name}\n" for name in names))
    write_qrels(folder / "more.qrels", {"1": dict.fromkeys(names, 1)})
    (folder / "runs").mkdir()
    for number in range(6):
        write_run(folder / "runs" / f"more{number}.run", {"1": names[number : number + 500]})


@pytest.mark.slow
def test_killing_loses_no_acknowledged_judgment_and_leaves_no_half_import(tmp_path, start_process):
    write_imports(tmp_path)
    with Campaign.create(tmp_path / "start") as campaign:
        fill_small(campaign, tmp_path).desk("ana")
    chance, path = random.Random(4), tmp_path / "killed"

    def begin(steps):
        path.write_bytes((tmp_path / "start").read_bytes())
        process, pipe = start_process(judge_and_import, path, tmp_path, steps)
        pipe.recv()
        return process, pipe

    seconds = {step: took for step, _, took in received(begin([*IMPORTS, "judge", "judge"])[1])}
    interrupted_writes = 0
    for number in range(KILLS):
        target = "judge" if number % 2 else chance.choice(list(IMPORTS))
        steps = ["judge", target, "judge", "judge", "judge"]
        process, pipe = begin(steps)
        done = [pipe.recv()]
        time.sleep(chance.uniform(0, seconds[target] * (2 if target == "judge" else 1)))
        process.kill()
        process.join()
        done += received(pipe)
        interrupted_writes += Path(f"{path}-journal").exists()

        with Campaign.open(path) as campaign:
            acknowledged, stored = [answer for step, answer, _ in done if step == "judge"], sql(path, JUDGMENTS)
            assert stored[: len(acknowledged)] == acknowledged
            assert len(stored) <= len(acknowledged) + 1
            if target in IMPORTS:
                query, whole = IMPORTS[target]
                assert sql(path, query)[0][0] in ({whole} if len(done) > 1 else {0, whole})
            assert sql(path, "PRAGMA integrity_check") == [("ok",)]
            campaign.desk("ana").grade(0)
    assert interrupted_writes, "no kill came in the middle of a write"
