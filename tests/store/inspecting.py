"""Looking into a campaign, and damaging one, without the project's own queries."""

import sqlite3
from contextlib import closing

import psycopg

PAGE = 4096


def sql(location, statement):
    """Runs one statement, committed at once."""
    if "://" in str(location):
        with closing(psycopg.connect(location, autocommit=True)) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []
    with closing(sqlite3.connect(location, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def log_of(location):
    return sql(location, "SELECT id, topic_id, document_id, grade, note, replaces FROM judgment ORDER BY sequence")


def files_in(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def root_page(path, table):
    return sql(path, f"SELECT rootpage FROM sqlite_master WHERE name = '{table}'")[0][0]


def wipe_page(path, number):
    with path.open("rb+") as file:
        file.seek((number - 1) * PAGE)
        file.write(bytes(PAGE))


def replace_bytes(path, old, new):
    content = path.read_bytes()
    assert old in content
    assert len(old) == len(new)
    path.write_bytes(content.replace(old, new))
