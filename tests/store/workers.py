"""What the processes of the tests do. Each acknowledges through a pipe what a call has returned from."""

import time
from contextlib import suppress

from assessor import Campaign
from assessor.errors import StorageError


def received(pipe):
    """Everything until the process ends."""
    with suppress(EOFError):
        while True:
            yield pipe.recv()


def judge_and_import(pipe, location, folder, steps):
    with Campaign.open(location) as campaign:
        desk = campaign.desk("ana")
        imports = {
            "documents": lambda: campaign.documents.add(folder / "more.jsonl"),
            "runs": lambda: campaign.runs.add(folder / "runs"),
            "qrels": lambda: campaign.qrels.add(folder / "more.qrels", assessor="model", model=True),
            "topics": lambda: campaign.topics.add(folder / "more.tsv"),
        }
        pipe.send(None)
        for number, step in enumerate(steps):
            began, pair = time.perf_counter(), (desk.topic.id, desk.document.id)
            desk.grade(number % 4) if step == "judge" else imports[step]()
            pipe.send((step, (*pair, number % 4), time.perf_counter() - began))


def judge_through_failures(pipe, location, name, count):
    failures = 0

    def retried(action, *arguments):
        nonlocal failures
        while True:
            try:
                return action(*arguments)
            except StorageError:
                failures += 1
                time.sleep(0.2)

    with retried(Campaign.open, location) as campaign:
        desk, acknowledged = retried(campaign.desk, name), []
        for number in range(count):
            if desk.document is None:
                retried(desk.open_topic, retried(desk.next_topic).id)
            pair = desk.topic.id, desk.document.id
            retried(desk.grade, number % 4)
            acknowledged.append((name, *pair, number % 4))
            if number == count // 2:
                pipe.send("midway")
    pipe.send((acknowledged, failures))
