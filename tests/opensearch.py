"""A throw-away OpenSearch of the tests' own, on loopback."""

import gzip
import json
import os
import shutil
import stat
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import requests

from tests.needs import need
from tests.postgres import free_port

# Started for a minute's light work, so compiled quickly and with one thread to collect garbage.
QUICK_START = "-XX:+UseSerialGC -XX:TieredStopAtLevel=1"


class OpenSearch:
    def __init__(self, port):
        self.url = f"http://127.0.0.1:{port}"
        self._session = requests.Session()
        self._session.trust_env = False

    def call(self, method, path, body=None, **options):
        response = self._session.request(method, self.url + path, json=body, timeout=300, **options)
        assert response.ok, response.text
        return response.json()

    def index(self, name, documents, shards=1, mappings=None):
        """`documents` are objects with an `id`."""
        settings = {"number_of_shards": shards, "number_of_replicas": 0}
        self.call("PUT", f"/{name}", {"settings": settings, "mappings": mappings or {}})
        for start in range(0, len(documents), 2000):
            lines = (
                line for each in documents[start : start + 2000] for line in ({"index": {"_id": each["id"]}}, each)
            )
            bulk = "".join(json.dumps(line) + "\n" for line in lines)
            done = self.call("POST", f"/{name}/_bulk", data=bulk, headers={"Content-Type": "application/x-ndjson"})
            assert not done["errors"], next(item for item in done["items"] if "error" in item["index"])
        self.call("POST", f"/{name}/_refresh")
        return f"{self.url}/{name}/_search"

    def close(self):
        self._session.close()


@contextmanager
def running_opensearch(java_options=QUICK_START):
    prefix = Path(
        os.environ.get("ASSESSOR_OPENSEARCH", Path(__file__).parents[1] / "build" / "services" / "opensearch")
    )
    prefix = prefix.resolve()
    home = prefix / "libexec" / "opensearch"
    need(home.is_dir(), f"OpenSearch is not in {prefix}; install it as .ci/run does, or set ASSESSOR_OPENSEARCH")
    (home / "plugins").mkdir(exist_ok=True)
    # Not pytest's folder, which only its owner may enter.
    with tempfile.TemporaryDirectory(prefix="assessor-opensearch-") as name:
        folder, port = Path(name), free_port()
        _configure(home, folder, java_options)
        # OpenSearch refuses to run as root.
        user = "nobody" if os.geteuid() == 0 else None
        for path in (folder, *folder.rglob("*")) if user else ():
            shutil.chown(path, user)
        if user and not all(each.stat().st_mode & stat.S_IXOTH for each in prefix.parents):
            prefix = shutil.copytree(prefix, folder / "installed", symlinks=True)
        settings = {
            "discovery.type": "single-node",
            "network.host": "127.0.0.1",
            "http.port": port,
            "transport.port": free_port(),
            "path.data": folder / "data",
            "path.logs": folder,
            "cluster.routing.allocation.disk.threshold_enabled": "false",
        }
        environment = {
            "PATH": os.defpath,
            "OPENSEARCH_PATH_CONF": str(folder / "config"),
            "OPENSEARCH_JAVA_HOME": str(prefix / "lib" / "jvm"),
            "OPENSEARCH_TMPDIR": name,
        }
        command = [
            prefix / "libexec/opensearch/bin/opensearch",
            *(f"-E{key}={value}" for key, value in settings.items()),
        ]
        log = folder / "output"
        with log.open("w") as output:
            process = subprocess.Popen(command, env=environment, user=user, cwd=folder, stdout=output, stderr=output)
        server = OpenSearch(port)
        try:
            _wait_for(server, process, log)
            yield server
        finally:
            server.close()
            process.kill()
            process.wait()


def _configure(home, folder, java_options):
    shutil.copytree(home / "config", folder / "config")
    options = folder / "config" / "jvm.options"
    # Its own lines about logs and dumps name the installation's folders, in which the user may not write.
    left_out = ("logs/", "HeapDump", "-Xm", "G1", "HeapOccupancy")
    kept = [line for line in options.read_text().splitlines() if not any(word in line for word in left_out)]
    options.write_text("\n".join([*kept, "-Xms512m", "-Xmx512m", *java_options.split()]))


def _wait_for(server, process, log):
    deadline = time.monotonic() + 300
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(requests.ConnectionError):
            return server.call("GET", "/_cluster/health?wait_for_status=yellow&timeout=200s")
        time.sleep(0.2)
    raise AssertionError(f"OpenSearch did not start:\n{log.read_text()[-3000:]}")


def index_shop(server, data, every=1):
    """Only a few of its 5,000 fields can be searched; the others are kept as they are."""
    files = sorted((data / "shop" / "products").iterdir())
    products = [product for file in files for product in json.loads(gzip.decompress(file.read_bytes()))]
    properties = {
        **{name: {"type": "text"} for name in ("title", "name", "short_description")},
        "supplier": {"type": "text", "fields": {"keyword": {"type": "keyword"}}},
        "ean": {"type": "keyword"},
        "price": {"type": "double"},
    }
    return server.index("products", products[::every], mappings={"dynamic": False, "properties": properties})
