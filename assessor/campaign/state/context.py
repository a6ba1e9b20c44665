"""What the parts of an open campaign share."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from assessor.campaign.state.snapshots import Snapshots, refuse_account
from assessor.campaign.state.topic_state import Setup, load_setup
from assessor.errors import AssessorError
from assessor.store.accounts import own_assessor
from assessor.store.database import Database, Transaction
from assessor.store.opening import check_name
from assessor.store.queries.settings import load_identity, load_version
from assessor.store.recovery.integrity import check_database
from assessor.store.recovery.watching import Watch

if TYPE_CHECKING:
    from assessor.campaign.state.folded_runs import FoldedRuns
    from assessor.campaign.state.run_cache import RunCache
    from assessor.campaign.state.searching import Searcher


class Context:
    def __init__(self, database: Database) -> None:
        self.database = database
        self._topic_names: tuple[str, Mapping[str, str]] = "", {}
        self.folded_runs: FoldedRuns | None = None
        self.snapshots = Snapshots(database)
        if database.path:
            database.watch = Watch(database, database.path)
        with database.read() as transaction:
            self.identity = load_identity(transaction)
            self.account_for = own_assessor(transaction)
        if self.identity.packet_for:
            # A packet is soon checked, and its owner should hear of a fault before a day's work, not after.
            check_name(Path(database.location))
            check_database(database, with_pages=True)
        if database.watch:
            database.watch.take_back_from_backups()

    @cached_property
    def run_cache(self) -> "RunCache":
        # Imported late: a desk loads neither runs nor the array libraries.
        from assessor.campaign.state.run_cache import RunCache

        return RunCache(self.database)

    @cached_property
    def searcher(self) -> "Searcher":
        from assessor.campaign.state.searching import Searcher

        return Searcher(self.database)

    def setup(self) -> Setup:
        with self.database.read() as transaction:
            return load_setup(transaction)

    def topic_names(self) -> Mapping[str, str]:
        """Loaded again only after an organizer's change, so that a window can ask after every judgment."""
        with self.database.read() as transaction:
            if (revision := load_version(transaction).revision) != self._topic_names[0]:
                self._topic_names = revision, load_setup(transaction).topic_names
        return self._topic_names[1]

    def change(self) -> AbstractContextManager[Transaction]:
        """An organizer's write."""
        self.refuse_assessors()
        return self.database.change()

    def refuse_assessors(self) -> None:
        """Raises in a packet, and for an assessor's database account."""
        self.refuse_packet()
        refuse_account(self.database, self.account_for)

    def refuse_packet(self) -> None:
        if self.identity.packet_for:
            raise AssessorError(f"{self.database.location} is a packet, for judging only. Do this in the campaign.")
