"""The pictures that a field of the documents names: which are lacking, and fetching them."""

import random
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from assessor.campaign.state.context import Context
from assessor.errors import AssessorError, Cancelled, InputError, Message, Option, PictureError
from assessor.formats.options import Source
from assessor.model import (
    PICTURE,
    CorpusFolder,
    Original,
    Progress,
    counted,
    examples,
    id_order,
    no_progress,
    picture_of,
)
from assessor.store.bulk import batches
from assessor.store.queries import documents
from assessor.store.queries import pictures as stored
from assessor.store.queries.pictures import Lacking, Outcome, is_address
from assessor.store.queries.settings import load_settings

_MOST_CAUSES = 8
_LONGEST_ON_A_CARD = 200
_SAVE_SECONDS, _SAVE_COUNT = 5, 200
"""Fetched pictures are saved this often, and not singly, since every open desk then loads its topic again."""


@dataclass(frozen=True)
class PictureStatus:
    """All numbers count documents. As text, it says where the lacking pictures would be fetched from."""

    here: int
    lacking: int
    hosts: Mapping[str, int]
    """Those that earlier addresses led on to are among them."""
    folders: Mapping[str, int]
    """With "" for the paths of documents that came from no file."""
    failures: Mapping[str, Sequence[str]]
    """The documents' ids by the cause, the commonest first."""

    @property
    def untried(self) -> int:
        return self.lacking - sum(map(len, self.failures.values()))

    @property
    def count(self) -> str:
        if not (total := self.here + self.lacking):
            return "No pooled document names a picture."
        return f"{self.here:,} of {counted(total, 'picture')} {'is' if self.here == 1 else 'are'} here."

    @property
    def notes(self) -> list[str]:
        notes = [f"{len(ids):,} failed ({examples(ids)}): {cause}" for cause, ids in self.failures.items()]
        rest = sum(map(len, list(self.failures.values())[_MOST_CAUSES:]))
        return notes[:_MOST_CAUSES] + [f"{rest:,} failed for other causes."] * bool(rest)

    @property
    def sources(self) -> list[str]:
        places = {**self.hosts, **{f"the folder {path}": count for path, count in self.folders.items() if path}}
        return [f"{count:,} to fetch from {place}" for place, count in places.items()]

    def __str__(self) -> str:
        return "\n".join([self.count, *self.notes, *self.sources])


@dataclass(frozen=True)
class FetchSummary:
    fetched: int
    stopped: bool
    status: PictureStatus

    def __str__(self) -> str:
        again = " Fetch again for the rest." if self.status.lacking else ""
        return f"{'Stopped. ' * self.stopped}Fetched {counted(self.fetched, 'picture')}. {self.status.count}{again}"


class Card(NamedTuple):
    """A document in a list."""

    picture: Original | None
    title: str
    details: str
    """Its other shown fields, on one line."""


class Pictures:
    """Those of the pooled documents, or with `unpooled` those of all. `Settings.picture_field` names them."""

    def __init__(self, context: Context) -> None:
        self._context = context

    def status(self, *, unpooled: bool = False) -> PictureStatus:
        """It asks nothing of any host."""
        here, lacking = self._survey(unpooled)
        hosts, folders, failures = Counter[str](), Counter[str](), defaultdict(list)
        for each in lacking:
            if is_address(each.place):
                hosts.update(filter(None, {_host(each.place), *(each.redirect or "").split()}))
            elif not _is_inline(each.place):
                folders[each.folder.path if each.folder else ""] += 1
            if each.failure:
                failures[each.failure].append(each.document)
        by_count = sorted(failures.items(), key=lambda cause: -len(cause[1]))
        return PictureStatus(here, len(lacking), dict(hosts.most_common()), dict(folders), dict(by_count))

    def fetch(
        self,
        hosts: Iterable[str] = (),
        *,
        folder: Source | None = None,
        unpooled: bool = False,
        progress: Progress = no_progress,
    ) -> FetchSummary:
        """Get the lacking pictures that are in the corpus's folder or at one of these hosts, as `status` names them.

        `folder` stands in for the corpus's. Pictures are saved as they arrive; if `progress` cancels, they stay.
        """
        from assessor.services.parallel import in_parallel
        from assessor.services.pictures import PARALLEL, PictureClient

        self._context.refuse_assessors()
        if folder is not None and not Path(folder).is_dir():
            raise InputError(folder, "There is no such folder.", "Name the one that the pictures' paths start at.")
        agreed = {host.lower() for host in ([hosts] if isinstance(hosts, str) else hosts)}
        before, lacking = self._survey(unpooled)
        wanted = _within_reach(lacking, agreed, folder)
        unsaved: dict[str, Outcome] = {}
        done, saved_at, stopped = 0, time.monotonic(), False

        def waiting() -> None:
            nonlocal saved_at
            if len(unsaved) >= _SAVE_COUNT or time.monotonic() - saved_at > _SAVE_SECONDS:
                self._save(unsaved)
                saved_at = time.monotonic()
            progress(f"Fetching pictures: {done:,} of {len(wanted):,}", done / max(len(wanted), 1))

        try:
            with (
                PictureClient(agreed) as client,
                closing(in_parallel(lambda each: _outcome(each, client.get), wanted, PARALLEL, waiting)) as outcomes,
            ):
                for each, outcome in outcomes:
                    unsaved[each.source] = outcome
                    done += 1
        except Cancelled:
            stopped = True
        finally:
            self._save(unsaved)
        status = self.status(unpooled=unpooled)
        return FetchSummary(max(status.here - before, 0), stopped, status)

    def cards(self, ids: Iterable[str]) -> dict[str, Card]:
        """For the front ends. With no picture field, only the documents that are pictures have one."""
        cards = {}
        for batch in batches(ids):
            with self._context.database.read() as transaction:
                settings = load_settings(transaction)
                wanted = batch if settings.picture_field else stored.pictured(transaction, batch)
                found = documents.load_documents(transaction, wanted)
            for key, whole in found.items():
                shown = whole.only(settings.shown_fields)
                if (picture := picture_of(shown)) or settings.picture_field:
                    names = sorted(settings.shown_fields, key=lambda name: name != "title")
                    lines = (" ".join(shown.content(name)[:_LONGEST_ON_A_CARD].split()) for name in names)
                    title, *others = [*filter(None, lines)] or [key]
                    cards[key] = Card(picture, title, "  ·  ".join(others))
        return cards

    def _survey(self, unpooled: bool) -> tuple[int, list[Lacking]]:
        """How many documents have their picture, and those that lack it."""
        with self._context.database.read() as transaction:
            if not (field := load_settings(transaction).picture_field):
                raise AssessorError(
                    Message("No field is marked as the picture. Name one with ", Option("picture_field"), ".")
                )
            has_it = stored.ids_with_pictures(transaction, pooled_only=not unpooled)
        lacking: list[Lacking] = []
        for batch in batches(key for key in has_it if not has_it[key]):
            with self._context.database.read() as transaction:
                lacking += stored.load_lacking(transaction, batch, field)
        return sum(has_it.values()), sorted(lacking, key=lambda each: id_order(each.document))

    def _save(self, outcomes: dict[str, Outcome]) -> None:
        """And empty them."""
        if outcomes:
            with self._context.change() as transaction:
                stored.save_outcomes(transaction, outcomes)
                shown = load_settings(transaction).shown_fields
                arrived = (source for source, each in outcomes.items() if each.original)
                for batch in batches(stored.documents_naming(transaction, arrived)):
                    documents.renew_fingerprints(
                        transaction, documents.load_documents(transaction, batch).values(), shown
                    )
            outcomes.clear()


def _host(address: str) -> str:
    """Empty if the address is not valid."""
    from assessor.services.pictures import host_of

    with suppress(PictureError):
        return host_of(address)
    return ""


def _is_inline(place: str) -> bool:
    return place.startswith("data:")


def _within_reach(lacking: Iterable[Lacking], hosts: Collection[str], folder: Source | None) -> list[Lacking]:
    """One for each picture, shuffled, so that those which a host hangs on do not hold up the same others each time."""
    wanted = {e.source: e for e in lacking if not is_address(e.place) or _host(e.place) in ("", *hosts)}.values()
    placed = [each._replace(folder=CorpusFolder(str(folder))) if folder else each for each in wanted]
    return random.sample(placed, len(placed))


def _outcome(lacking: Lacking, get: Callable[[str], bytes]) -> Outcome:
    from assessor.formats.pictures import FIELD_SIDE, read_inline, read_within, scaled_down
    from assessor.services.pictures import Redirected

    place, led_to = lacking.place, (lacking.redirect or "").split()
    try:
        if is_address(place):
            data = get(place)
        else:
            data = read_inline(place) if _is_inline(place) else read_within(lacking.folder, place)
        return Outcome(Original.of(PICTURE, scaled_down(data, FIELD_SIDE)))
    except PictureError as error:
        further = [error.host] if isinstance(error, Redirected) else []
        return Outcome(None, str(error), " ".join(dict.fromkeys(led_to + further)))
