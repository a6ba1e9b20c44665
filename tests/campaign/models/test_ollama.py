"""The protocol, against a real server. The model is too small to give sound grades."""

import os
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.needs import need
from tests.postgres import free_port

HOME = Path(os.environ.get("ASSESSOR_OLLAMA", Path(__file__).parents[3] / "build" / "services" / "ollama"))


@contextmanager
def running_ollama(folder):
    program, host = HOME / "bin" / "ollama", f"127.0.0.1:{free_port()}"
    need(program.exists() and (HOME / "model").is_dir(), f"Ollama and its model are not in {HOME}; see .ci/run")
    environment = {"HOME": str(folder), "OLLAMA_HOST": host, "OLLAMA_NO_CLOUD": "1", "PATH": os.environ["PATH"]}
    quiet = {"env": environment, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    # One thread, because several that wait for each other crawl on a busy machine.
    (folder / "Modelfile").write_text(f"FROM {HOME / 'model'}\nPARAMETER num_thread 1\n")
    with subprocess.Popen([program, "serve"], **quiet) as server:
        try:
            deadline = time.monotonic() + 60
            while subprocess.run([program, "list"], **quiet).returncode:
                assert server.poll() is None
                assert time.monotonic() < deadline
            subprocess.run([program, "create", "tiny", "-f", folder / "Modelfile"], check=True, timeout=120, **quiet)
            yield f"http://{host}/v1"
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
