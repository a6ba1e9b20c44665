"""The protocol, against a real server. The model is too small to give sound grades."""

import os
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.needs import need
from tests.postgres import free_port

HOME = Path(os.environ.get("ASSESSOR_OLLAMA", Path(__file__).parents[3] / "build" / "services" / "ollama"))


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def running_ollama(folder):
    program, port = HOME / "bin" / "ollama", free_port()
    need(program.exists() and (HOME / "model").is_dir(), f"Ollama and its model are not in {HOME}; see .ci/run")
    settings = {"OLLAMA_HOST": f"127.0.0.1:{port}", "OLLAMA_MODELS": str(HOME / "imported"), "OLLAMA_NO_CLOUD": "1"}
    environment = {"HOME": str(folder), "PATH": os.environ["PATH"], **settings}
    quiet = {"env": environment, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    # One thread, because several that wait for each other crawl on a busy machine.
    (folder / "Modelfile").write_text(f"FROM {HOME / 'model'}\nPARAMETER num_thread 1\n")
    with subprocess.Popen([program, "serve"], **quiet) as server:
        try:
            deadline = time.monotonic() + 60
            while not is_listening(port):
                assert server.poll() is None
                assert time.monotonic() < deadline
                time.sleep(0.1)
            # Importing takes longer than the test, so the result is kept.
            if not any((HOME / "imported").glob("manifests/*/*/tiny/*")):
                subprocess.run(
                    [program, "create", "tiny", "-f", folder / "Modelfile"], check=True, timeout=300, **quiet
                )
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()


@pytest.mark.slow
@pytest.mark.engines("file")
def test_ollama_keeps_to_the_schema_and_names_a_missing_model(small, tmp_path, cli):
    with running_ollama(tmp_path) as endpoint:
        command = ("judge", small.location, "--assessor", "smol", "--endpoint", endpoint, "--limit", 2)
        assert "model 'huge' not found" in cli(*command, "--model", "huge").err
        summary = small.models.judge("smol", endpoint=endpoint, model="tiny", limit=2)
    assert (summary.graded, summary.left) == (2, 10)
    assert summary.asked.tokens > 200
