import multiprocessing
import random

import pytest

from tests.needs import need


@pytest.fixture
def incompressible():
    """Makes ids of a given length that PostgreSQL cannot shorten."""
    chance = random.Random(0)
    return lambda length: chance.randbytes(length // 2).hex()


@pytest.fixture
def start_process():
    """Runs a function of workers.py in a process forked from a warmed-up one. Returns it, and what it sends."""
    need("forkserver" in multiprocessing.get_all_start_methods(), "this system cannot fork")
    context, started = multiprocessing.get_context("forkserver"), []
    parts = (f"assessor.campaign.{name}" for name in ("campaign", "documents", "pool", "qrels", "runs", "topics"))
    dialects = ("sqlalchemy.dialects.sqlite", "sqlalchemy.dialects.postgresql")
    context.set_forkserver_preload(["pytest", "psycopg", "pandas", *dialects, *parts])

    def start(function, *arguments):
        receiving, sending = context.Pipe(duplex=False)
        process = context.Process(target=function, args=(sending, *arguments))
        process.start()
        sending.close()
        started.append(process)
        return process, receiving

    yield start
    for process in started:
        process.kill()
        process.join()
