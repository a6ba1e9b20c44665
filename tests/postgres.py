"""A throw-away PostgreSQL server of the tests' own, on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import quote
from uuid import uuid4

import psycopg

from tests.needs import need

PASSWORD = "s3cret@/: é%41"
"""Needs encoding in a URL. Tests look for its first word in whatever is shown."""


def _binaries():
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    found = debian[-1] if debian else shutil.which("initdb")
    need(found, "PostgreSQL is not installed; on Debian: apt install postgresql")
    return Path(found).resolve().parent


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    password = PASSWORD

    def __init__(self, binaries, folder):
        self._binaries = binaries
        self._folder = folder
        # PostgreSQL refuses to run as root.
        self._user = "postgres" if os.name == "posix" and os.geteuid() == 0 else None
        self.port = free_port()

    def initialize(self):
        password = self._folder / "password"
        password.write_text(PASSWORD, encoding="utf-8")
        if self._user:
            shutil.chown(self._folder, self._user)
            shutil.chown(password, self._user)
        # A real server sorts by language, not by bytes. md5 only because SCRAM is slow by design.
        locale = ["--encoding=UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en-US"]
        self._run("initdb", "--no-sync", "--username=admin", "--auth=md5", f"--pwfile={password}", *locale)
        with (self._folder / "data" / "postgresql.conf").open("a") as settings:
            settings.write(f"listen_addresses='127.0.0.1'\nport={self.port}\nunix_socket_directories=''\nfsync=off\n")
        self.start()
        self.execute(f"CREATE ROLE organizer LOGIN PASSWORD '{PASSWORD}'")

    def start(self):
        self._run("pg_ctl", "start", "--wait", "--log=server.log")

    def stop(self):
        """As a crash would: with no checkpoint, and no word to the clients."""
        if (self._folder / "data" / "postmaster.pid").exists():
            self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def url(self, user="organizer", database="postgres"):
        return f"postgresql://{user}:{quote(PASSWORD, safe='')}@127.0.0.1:{self.port}/{database}"

    def execute(self, statement, database="postgres"):
        with closing(psycopg.connect(self.url("admin", database), autocommit=True)) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def new_location(self):
        """An empty schema, which is much quicker to make than a database."""
        name = f"test_{uuid4().hex}"
        self.execute(f"CREATE SCHEMA {name} AUTHORIZATION organizer")
        return f"{self.url()}?options=-csearch_path%3D{name}"

    def new_database(self, options=""):
        name = f"test_{uuid4().hex[:8]}"
        self.execute(f"CREATE DATABASE {name} OWNER organizer {options}")
        return self.url(database=name)

    def _run(self, program, *arguments):
        command = [self._binaries / program, "--pgdata=data", *arguments]
        done = subprocess.run(command, cwd=self._folder, user=self._user, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


@contextmanager
def running_server():
    binaries = _binaries()
    # Not pytest's folder, which only its owner may enter.
    with tempfile.TemporaryDirectory(prefix="assessor-postgres-") as folder:
        server = Server(binaries, Path(folder))
        try:
            server.initialize()
            yield server
        finally:
            server.stop()
