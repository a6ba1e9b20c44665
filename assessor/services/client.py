"""Requests to the one service that the organizer named: patient, a few at a time, and quick to cancel."""

import json
import logging
import random
import ssl
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from functools import lru_cache
from os import PathLike
from typing import Any, Self
from urllib.parse import quote

import httpx

from assessor.errors import AssessorError, InputError, LoginNeeded, Message, Option, ServiceError, sentences
from assessor.formats.hits import error_reason
from assessor.model import Progress, no_progress, storable
from assessor.services.logins import KEY, NO_LOGIN, Login, split_address
from assessor.services.parallel import Item, Result, Users, in_parallel

ATTEMPTS = 6
FIRST_PAUSE = 0.5
"""Seconds before the second attempt. Each further pause is twice as long."""
LONGEST_PAUSE = 120
"""A service that asks for more patience is not waited for."""
LARGEST_RESPONSE = 256 * 2**20

BUSY = (408, 429, 502, 503, 504)
THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
_MOST_REDIRECTS = 3


class TryAgain(ServiceError):
    """A failure that may pass. A `read` function raises it to have its request sent again."""

    def __init__(self, message: str, status: int | None = None, pause: float = 0) -> None:
        super().__init__(message, status)
        self.pause = pause


@dataclass(frozen=True)
class Reply:
    json: Any
    seconds: float
    """From sending the request to its last byte, for the attempt that succeeded."""


class Client:
    """Use it in a `with`. `send` may be called from several threads, which `each` starts."""

    def __init__(
        self,
        address: str,
        login: Login = NO_LOGIN,
        *,
        ca_file: str | PathLike[str] | None = None,
        timeout: float = 30,
        parallel: int = 4,
        passing: Iterable[int] = (),
    ) -> None:
        """`passing` has the statuses that are worth trying again at this service, besides the usual ones."""
        self.address, self._login = split_address(address, login)
        if not timeout > 0:
            raise AssessorError(Message(Option("timeout"), " must be more than 0 seconds."))
        if parallel < 1:
            raise AssessorError(Message(Option("parallel"), " must be at least 1."))
        self._home = _url(self.address.partition("?")[0])
        self.host = self._home.netloc.decode()
        self._target = lru_cache(1)(_url)  # Requests with a body all have one address.
        self._timeout = timeout
        self._passing = {*BUSY, *passing}
        self._parallel = parallel
        self._users = Users(self._close)
        self._reached = False
        self._not_before = 0.0
        headers = {"Accept": "application/json", "User-Agent": "Assessor", **self._login.headers()}
        # Without TLS, nothing needs the usual authorities, which take long to load.
        usual = self._home.scheme == "https" or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        verify = _authority(ca_file) if ca_file else usual
        is_local = self._home.host in THIS_MACHINE
        self._http = httpx.Client(
            # Within one machine, compressing an answer takes longer than sending it, and a proxy is not meant.
            headers=headers | {"Accept-Encoding": "identity"} if is_local else headers,
            transport=httpx.HTTPTransport(verify=verify) if is_local else None,
            verify=verify,
            timeout=timeout,
        )
        logging.getLogger("httpx").addFilter(self._hide_in_log)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._users.end()

    def send(self, url: str, body: Any, read: Callable[[Reply], Result]) -> Result:
        """POST `body` as JSON, or GET if it is None, and give what `read` makes of the reply.

        `url` must be at the client's host. `read` raises `ServiceError` for a reply that is of no use, or `TryAgain`.
        """
        target = self._target(url.replace(KEY, quote(self._login.key.strip(), safe="")))
        content = None if body is None else json.dumps(body).encode()
        attempt = 0
        while True:
            attempt += 1
            try:
                return read(self._attempt(target, content))
            except TryAgain as error:
                if attempt == ATTEMPTS:
                    raise self._failure(error, f"It was tried {ATTEMPTS} times.") from None
                if error.pause > LONGEST_PAUSE:
                    raise self._failure(error, f"It asks to wait {error.pause / 60:,.0f} minutes.") from None
                pause = max(error.pause, FIRST_PAUSE * 2 ** (attempt - 1) * random.uniform(0.75, 1.25))
                # All requests wait, not only this one: the service is busy.
                self._not_before = max(self._not_before, time.monotonic() + pause)
            except ServiceError as error:
                raise self._failure(error) from None

    def each(
        self,
        task: Callable[[Item], Result],
        items: Iterable[Item],
        waiting: Callable[[], object] = lambda: None,
        ahead: int = 0,
    ) -> Iterator[tuple[Item, Result]]:
        """`in_parallel`, for a task that calls `send`."""
        return in_parallel(task, items, self._parallel, waiting, ahead)

    def one(self, task: Callable[[], Result], step: str, progress: Progress = no_progress) -> Result:
        """Run a single task so that it can be cancelled."""
        ((_, result),) = self.each(lambda _: task(), [None], lambda: progress(step, None))
        return result

    def _attempt(self, url: httpx.URL, content: bytes | None) -> Reply:
        while (pause := self._not_before - time.monotonic()) > 0 and not self._users.ended.wait(pause):
            pass
        headers = {"Content-Type": "application/json"} if content else {}
        request = self._http.build_request("POST" if content else "GET", url, content=content, headers=headers)
        self._users.enter()
        started = time.perf_counter()
        try:
            response, received = self._exchange(request, started + self._timeout)
        except httpx.TimeoutException:
            late = f"No answer came within {self._timeout:g} seconds; "
            raise TryAgain(Message(late, Option("timeout"), " allows more.")) from None
        except httpx.ConnectError as error:
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                remedy = Message("If it comes from a private authority, give that with ", Option("ca_file"), ".")
                raise ServiceError(sentences(f"Its certificate is not trusted: {error}.", remedy)) from None
            # A wrong address fails at once; a service that has answered before may be restarting.
            failure = TryAgain if self._reached else ServiceError
            raise failure(f"It cannot be reached: {error}. Check the address, and that it is running.") from None
        except httpx.RequestError as error:
            hint = "" if self._reached or url.scheme == "https" else " Does it need https://?"
            raise TryAgain(f"The answer broke off: {str(error).rstrip('.')}.{hint}") from None
        finally:
            self._users.leave()
        seconds = time.perf_counter() - started
        self._reached = True
        if not response.is_success:
            raise self._refusal(response, received)
        try:
            return Reply(json.loads(received), seconds)
        except (ValueError, RecursionError):
            raise ServiceError(f'Its answer is not JSON: "{self._excerpt(received)}". Check the address.') from None

    def _close(self) -> None:
        self._http.close()
        logging.getLogger("httpx").removeFilter(self._hide_in_log)

    def _exchange(self, request: httpx.Request, deadline: float) -> tuple[httpx.Response, bytes]:
        for _ in range(_MOST_REDIRECTS + 1):
            if _origin(request.url) != _origin(self._home):
                break
            with closing(self._http.send(request, stream=True)) as response:
                if response.next_request is None:
                    return response, receive(response, deadline, _check_size)
            # Most redirects turn a POST into a GET, which would search for nothing in particular.
            method, request = request.method, response.next_request
            if request.method != method:
                break
        elsewhere = request.url.copy_with(query=None, userinfo=b"")
        raise ServiceError(f"It redirects to {elsewhere}, which was not followed. If that is right, give that address.")

    def _refusal(self, response: httpx.Response, received: bytes) -> ServiceError:
        status = response.status_code
        said = sentences(f"It answered {status} {response.reason_phrase}".rstrip() + ".", self._excerpt(received))
        if status in (401, 403):
            given = self._login.user or self._login.key
            return LoginNeeded(sentences("It refused the login." if given else "It needs a login.", said), status)
        if status in self._passing:
            return TryAgain(said, status, asked_pause(response))
        return ServiceError(said, status)

    def _excerpt(self, received: bytes) -> str:
        text = received[:100_000].decode(errors="replace")
        with suppress(ValueError, RecursionError):
            text = error_reason(json.loads(text)) or text
        # Hidden before it is cut, or half a secret would be left.
        text = " ".join(storable(self._login.hide(text)).split())
        return "".join(filter(str.isprintable, text[:400])) + "…" * (len(text) > 400)

    def _failure(self, error: ServiceError, further: str = "") -> ServiceError:
        parts = [self._login.hide(part) if isinstance(part, str) else part for part in error.message.parts]
        kind = LoginNeeded if isinstance(error, LoginNeeded) else ServiceError
        return kind(sentences(f"{self.host}:", Message(*parts), further), error.status)

    def _hide_in_log(self, record: logging.LogRecord) -> bool:
        record.msg, record.args = self._login.hide(record.getMessage()), ()
        return True


def receive(response: httpx.Response, deadline: float, check_size: Callable[[int], None]) -> bytes:
    received = bytearray()
    for chunk in response.iter_bytes():
        received += chunk
        check_size(len(received))
        # httpx times each read, so an answer that trickles would never end.
        if time.perf_counter() > deadline:
            raise httpx.ReadTimeout("")
    return bytes(received)


def _check_size(size: int) -> None:
    if size > LARGEST_RESPONSE:
        raise ServiceError(f"Its answer is larger than {LARGEST_RESPONSE / 2**20:g} MB. Ask it for less.")


def _url(text: str) -> httpx.URL:
    try:
        return httpx.URL(text)
    except (httpx.InvalidURL, UnicodeError) as error:
        raise AssessorError(f"The address cannot be used: {str(error).rstrip('.')}.") from None


def _origin(url: httpx.URL) -> tuple[str, str, int | None]:
    return url.scheme, url.host, url.port


def _authority(ca_file: str | PathLike[str]) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=ca_file)
    except ssl.SSLError:
        raise InputError(ca_file, "It holds no certificate.", "Give the authority's, as a PEM file.") from None
    except OSError as error:
        raise InputError(ca_file, f"{error.strerror}.") from None


def asked_pause(response: httpx.Response) -> float:
    """The header gives seconds or a date."""
    retry_after = response.headers.get("Retry-After", "")
    with suppress(ValueError):
        return max(0, float(retry_after))
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    return 0
