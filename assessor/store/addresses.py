"""PostgreSQL URLs, and keeping their passwords out of sight."""

import re
from urllib.parse import unquote

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from assessor.errors import AssessorError

# A mistyped URL or a libpq string must not pass for a file's name, which messages show in full.
_MEANT_AS_URL = re.compile(r"://|^\s*postgres(ql)?(\+\w+)?:|(^|\s)password\s*=", re.IGNORECASE)
# SQLAlchemy would take the rest of such a password for the host, the database or an option.
_AT_IN_PASSWORD = re.compile(r"://[^:/]*:.*@.*@")
_HOSTS = re.compile(r"://(?:[^:/]*(?::[^@]*)?@)?(?P<hosts>[^/?@]*)(?=[/?]|$)")
_HOST_AND_PORT = re.compile(r"(?:\[(.*)\]|([^:]*))(?::(\d*))?")


def is_url(location: str) -> bool:
    return bool(_MEANT_AS_URL.search(location))


def parse_url(location: str) -> URL:
    problem = AssessorError(
        "That is not a PostgreSQL URL. Write it as postgresql://user@host:5432/database, "
        "with special characters in a password percent-encoded."
    )
    try:
        url = _with_libpq_hosts(location.strip())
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


def _with_libpq_hosts(location: str) -> URL:
    """libpq takes several hosts, or a percent-encoded socket folder, where SQLAlchemy takes those only as options."""
    found = _HOSTS.search(location)
    if not found or not {",", "%"} & set(found["hosts"]):
        return make_url(location)
    parts = [_HOST_AND_PORT.fullmatch(each) for each in found["hosts"].split(",")]
    if None in parts:
        raise ValueError
    hosts = {"host": ",".join(unquote(each[1] or each[2]) for each in parts if each)}
    if (ports := ",".join(each[3] or "" for each in parts if each)).strip(","):
        hosts["port"] = ports
    url = make_url(location[: found.start("hosts")] + location[found.end("hosts") :])
    return url.set(query=hosts | dict(url.query))
