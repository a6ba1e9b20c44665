"""Reaching a PostgreSQL server."""

from contextlib import closing

from assessor.store.addresses import with_password
from assessor.store.database import Database


def reachable_url(address: str, password: str) -> str:
    """The URL with its password in it, once the server has let that account in."""
    url = with_password(address, password)
    with closing(Database(url)) as database, database.read():
        return url
