"""Getting pictures from the hosts that the organizer agreed to, and from no other."""

import random
import time
from collections import Counter
from collections.abc import Collection
from contextlib import closing
from typing import Self

import httpx

from assessor.errors import PictureError
from assessor.formats.pictures import check_bytes
from assessor.services import client
from assessor.services.parallel import Users

ATTEMPTS = 3
TIMEOUT_SECONDS = 30
PARALLEL = 6
"""As many as a browser asks of one host."""

_LONGEST_PAUSE = 30
_MOST_REDIRECTS = 5
_PATIENCE = 2 * PARALLEL * ATTEMPTS
"""After so many requests in a row that a host was silent or busy for, it is asked no more."""
_USUAL_PORTS = (None, 80, 443)


class Redirected(PictureError):
    def __init__(self, host: str) -> None:
        super().__init__(f"The address leads on to {host}, which was not asked.")
        self.host = host


def host_of(address: str) -> str:
    """As the organizer is told it: in ASCII, so that no name passes for another, and with an unusual port."""
    try:
        url = httpx.URL(address)
    except (httpx.InvalidURL, ValueError):
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.raw_host or not 0 < (url.port or 1) < 65536:
        raise PictureError("The address is not a valid http or https address.")
    host = url.netloc.decode()
    return host.removesuffix(f":{url.port}") if url.port in _USUAL_PORTS else host


class PictureClient:
    """Use it in a `with`. `get` may be called from several threads."""

    def __init__(self, hosts: Collection[str]) -> None:
        self._hosts = hosts
        self._unanswered = Counter[str]()
        self._last_cause: dict[str, str] = {}
        self._http = httpx.Client(
            headers={"Accept": "image/*", "Accept-Encoding": "identity", "User-Agent": "Assessor"},
            timeout=TIMEOUT_SECONDS,
            # A proxy is not meant for this machine.
            mounts={f"all://{f'[{host}]' if ':' in host else host}": None for host in client.THIS_MACHINE},
        )
        self._users = Users(self._http.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._users.end()

    def get(self, address: str) -> bytes:
        """Raises `PictureError`, whose cause names no more of the address than its host."""
        for _ in range(_MOST_REDIRECTS + 1):
            if (host := host_of(address)) not in self._hosts:
                raise Redirected(host)
            answer = self._patiently(host, address)
            if isinstance(answer, bytes):
                return answer
            address = answer
        raise PictureError(f"{host} keeps redirecting.")

    def _patiently(self, host: str, address: str) -> bytes | str:
        for attempt in range(ATTEMPTS):
            if self._unanswered[host] >= _PATIENCE:
                break
            try:
                answer = self._ask(host, address)
            except client.TryAgain as error:
                self._unanswered[host] += 1
                self._last_cause[host] = str(error)
                if attempt + 1 == ATTEMPTS or error.pause > _LONGEST_PAUSE:
                    break
                self._users.ended.wait(max(error.pause, client.FIRST_PAUSE * 2**attempt * random.uniform(0.75, 1.25)))
            except PictureError:
                self._unanswered[host] = 0
                raise
            else:
                self._unanswered[host] = 0
                return answer
        raise PictureError(self._last_cause[host])

    def _ask(self, host: str, address: str) -> bytes | str:
        """The picture, or the address that it has moved to."""
        deadline = time.perf_counter() + TIMEOUT_SECONDS
        self._users.enter()
        try:
            with closing(self._http.send(self._http.build_request("GET", address), stream=True)) as response:
                if response.next_request:
                    return str(response.next_request.url)
                said = f"{host} answered {response.status_code} {httpx.codes.get_reason_phrase(response.status_code)}"
                if response.status_code in client.BUSY:
                    raise client.TryAgain(f"{said}.", pause=client.asked_pause(response))
                if not response.is_success:
                    raise PictureError(f"{said.rstrip()}.")
                if (announced := response.headers.get("Content-Length", "")).isdecimal():
                    check_bytes(int(announced))
                return client.receive(response, deadline, check_bytes)
        except httpx.TimeoutException:
            raise client.TryAgain(f"{host} did not answer within {TIMEOUT_SECONDS:g} seconds.") from None
        except httpx.ConnectError as error:
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                raise PictureError(f"The certificate of {host} is not trusted.") from None
            raise client.TryAgain(f"{host} cannot be reached.") from None
        except httpx.RequestError:
            raise client.TryAgain(f"The answer of {host} broke off.") from None
        except (httpx.InvalidURL, UnicodeError):
            raise PictureError("The address is not a valid http or https address.") from None
        finally:
            self._users.leave()
