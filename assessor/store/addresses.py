"""PostgreSQL URLs, and keeping their passwords out of sight."""

import re

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from assessor.errors import AssessorError

# A mistyped URL or a libpq string must not pass for a file's name, which messages show in full.
_MEANT_AS_URL = re.compile(r"://|^\s*postgres(ql)?(\+\w+)?:|(^|\s)password\s*=", re.IGNORECASE)
# SQLAlchemy would take the rest of such a password for the host, the database or an option.
_AT_IN_PASSWORD = re.compile(r"://[^:/]*:.*@.*@")


def is_url(location: str) -> bool:
    return bool(_MEANT_AS_URL.search(location))


def parse_url(location: str) -> URL:
    problem = AssessorError(
        "That is not a PostgreSQL URL. Write it as postgresql://user@host:5432/database, "
        "with special characters in a password percent-encoded."
    )
    try:
        url = make_url(location.strip())
    except (ArgumentError, ValueError):
        raise problem from None
    if url.get_backend_name() not in {"postgresql", "postgres"} or _AT_IN_PASSWORD.search(location):
        raise problem
    return url


def without_password(location: str) -> str:
    """A path or URL that is fit for titles, messages and lists."""
    if not is_url(location):
        return location
    url = parse_url(location)
    query = {key: value for key, value in url.query.items() if "password" not in key.lower()}
    return URL.create("postgresql", url.username, None, url.host, url.port, url.database, query).render_as_string()


def with_password(address: str, password: str) -> str:
    """With the password, if there is one, encoded as a URL needs it."""
    return parse_url(address).set(password=password or None).render_as_string(hide_password=False)
