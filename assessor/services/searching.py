"""Asking an engine for rankings and for documents."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from assessor.errors import LoginNeeded, Message, ServiceError
from assessor.formats.cells import quoted
from assessor.formats.hits import BadResponse, Hit, PartialResponse, matches, read_hits
from assessor.model import Progress, Topic
from assessor.services.client import Client, Reply, TryAgain
from assessor.services.engine import VARIABLES, Engine
from assessor.services.logins import KEY
from assessor.services.parallel import Item, Result
from assessor.services.templates import Request, Template

_IDS_PER_REQUEST = 100
_AHEAD = 32
"""So many searches may be done before their hits are read, which keeps the engine busy meanwhile."""


@dataclass(frozen=True)
class Ranking:
    hits: Sequence[Hit]
    """In the engine's order, each document once, down to the depth."""
    repeats: int
    """Hits that were left out because their document came higher up."""
    held_back: bool
    """The engine sent fewer hits than were asked for, though it says that more match."""
    seconds: float


class Searcher:
    """Use it in a `with`."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self.template = Template(engine)
        login = self.template.login
        if KEY in engine.address + engine.template and not login.key:
            raise LoginNeeded(f"The request has a {KEY}, but no key is given, and {VARIABLES}_KEY is not set.")
        if login.user and not (login.password or login.key):
            raise self._asking(LoginNeeded(f"The password of {login.user} is needed. Passwords are never stored."))
        self._client = Client(
            engine.address, login, ca_file=engine.ca_file, timeout=engine.timeout, parallel=engine.parallel
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._client.__exit__(*exception)

    def rankings(self, topics: Sequence[Topic], progress: Progress) -> Iterator[tuple[Topic, Ranking]]:
        """In the order of their arrival. It raises at the first topic that has no whole answer."""
        return self._each(self._rank, topics, f"Searching {self._client.host}", progress)

    def documents(self, ids: Sequence[str], progress: Progress) -> Iterator[Hit]:
        """Those that the engine has."""
        batches = [ids[start : start + _IDS_PER_REQUEST] for start in range(0, len(ids), _IDS_PER_REQUEST)]
        for batch, hits in self._each(self._fetch, batches, f"Fetching text from {self._client.host}", progress):
            yield from (hit for hit in hits if hit.id in batch)

    def _each(
        self, task: Callable[[Item], Result], items: Sequence[Item], step: str, progress: Progress
    ) -> Iterator[tuple[Item, Result]]:
        done = 0

        def waiting() -> None:
            progress(step, done / max(len(items), 1))

        # The first goes alone, so that a wrong password is tried once and locks no account.
        for some in (items[:1], items[1:]):
            for found in self._client.each(task, some, waiting, _AHEAD):
                done += 1
                yield found

    def _rank(self, topic: Topic) -> Ranking:
        try:
            reply, hits = self._send(self.template.request(topic.title))
        except LoginNeeded:
            raise
        except ServiceError as error:
            raise ServiceError(
                Message(f"Searching for {quoted(topic.title)} at ", error.message), error.status
            ) from None
        depth = self.template.depth
        firsts: dict[str, Hit] = {}
        for hit in hits:
            firsts.setdefault(hit.id, hit)
        held_back = len(hits) < min(depth, matches(reply.json) or 0)
        return Ranking(list(firsts.values())[:depth], len(hits) - len(firsts), held_back, reply.seconds)

    def _fetch(self, ids: Sequence[str]) -> list[Hit]:
        return self._send(self.template.request_for_documents(ids))[1]

    def _send(self, request: Request) -> tuple[Reply, list[Hit]]:
        def read(reply: Reply) -> tuple[Reply, list[Hit]]:
            try:
                return reply, read_hits(reply.json, self._engine.hits_path, self._engine.id_path)
            except BadResponse as error:
                raise (TryAgain if isinstance(error, PartialResponse) else ServiceError)(error.message) from None

        try:
            return self._client.send(request.url, request.body, read)
        except LoginNeeded as needed:
            raise self._asking(needed) from None

    def _asking(self, needed: LoginNeeded) -> LoginNeeded:
        needed.user = self.template.login.user
        return needed
