"""Logins, and keeping their secrets out of addresses and messages."""

import json
import os
import re
from base64 import b64encode
from dataclasses import dataclass, field, replace
from urllib.parse import quote, unquote, urlsplit

from assessor.errors import AssessorError

KEY = "{{key}}"
"""Stands for the key in an address, so that the address can be stored."""

SECRET_NAME = (
    r"(?:[\w.-]*(?:(?:api|access|auth|subscription|secret|private|bearer)[_-]?(?:key|token)|secret|password)"
    r"|key|token|auth|authorization|passwd|pwd|jwt)"
)
"""The names under which services take a key."""

_SECRET_PARAMETER = re.compile(rf"([?&]{SECRET_NAME}=)(?!\{{\{{)([^&#]+)", re.IGNORECASE)
# The second form is a password pasted with its / or # not encoded: what follows the colon is no port.
_USER_AND_PASSWORD = re.compile(r"(?<=://)(?:[^/?#]*|[^/?#:\[]*:(?!\d+[/?])[^@]*)@")
_SCHEMES = {"bearer": "Bearer", "apikey": "ApiKey"}


@dataclass(frozen=True)
class Login:
    """A user and password, or a key."""

    user: str = ""
    password: str = field(default="", repr=False)
    key: str = field(default="", repr=False)
    key_as: str = "Bearer"
    """`Bearer` or `ApiKey`, which go in the Authorization header, or the name of another header; empty for none."""

    def completed(self, prefix: str) -> "Login":
        """With what it lacks taken from the environment's PREFIX_USER, PREFIX_PASSWORD and PREFIX_KEY."""
        user, password, key = (os.environ.get(f"{prefix}_{name}", "") for name in ("USER", "PASSWORD", "KEY"))
        if self.key:
            return self
        if self.user:
            return replace(self, password=self.password or password)
        return replace(self, user=user, password=self.password or password, key=key)

    def headers(self) -> dict[str, str]:
        if not (self.key and self.key_as):
            return {"Authorization": f"Basic {self._basic}"} if self.user else {}
        key = self.key.strip()
        if not (key.isascii() and key.isprintable()):
            raise AssessorError("The key has a line break or another character that no key has. Copy it again.")
        if scheme := _SCHEMES.get(self.key_as.lower()):
            return {"Authorization": f"{scheme} {key}"}
        if not re.fullmatch(r"[\w-]+", self.key_as, re.ASCII):
            raise AssessorError("A key is sent as Bearer, as ApiKey, or in a header with a name such as X-API-Key.")
        return {self.key_as: key}

    def hide(self, text: str) -> str:
        """For text from outside, since a service may quote the request that it refuses."""
        secrets = [self.password, self.key.strip(), self._basic if self.user else ""]
        secrets += [form for each in secrets for form in (quote(each, safe=""), json.dumps(each)[1:-1])]
        for secret in sorted(set(secrets) - {""}, key=len, reverse=True):
            text = text.replace(secret, "***")
        return text

    @property
    def _basic(self) -> str:
        return b64encode(f"{self.user}:{self.password}".encode(errors="replace")).decode()


NO_LOGIN = Login()


def split_address(address: str, login: Login = NO_LOGIN) -> tuple[str, Login]:
    """An address that is fit to store and show, and the login with whatever secrets the given address held."""
    address = address.strip()
    if found := _USER_AND_PASSWORD.match(address, address.find("://") + 3):
        if "@" in address[found.end() :].partition("?")[0]:
            raise AssessorError("It is not clear where the address's password ends. Write its @ as %40.")
        user, _, password = found[0].removesuffix("@").partition(":")
        login = replace(login, user=unquote(user), password=unquote(password) or login.password)
        address = address[: found.start()] + address[found.end() :]
    keys = {unquote(value) for _, value in _SECRET_PARAMETER.findall(address)}
    if len(keys) > 1:
        raise AssessorError("The address holds more than one key or password. It can have only one.")
    if keys:
        login = replace(login, key=keys.pop(), key_as="")
        address = _SECRET_PARAMETER.sub(rf"\1{KEY}", address)
    try:
        parts = urlsplit(address)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        # Not quoted: in an address that cannot be taken apart, a password cannot be found either.
        raise AssessorError("That is not a web address. It starts with http:// or https://, then a host and any port.")
    return address, login
