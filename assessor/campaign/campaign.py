"""The one door to a campaign, for the window, the command line and scripts."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from assessor.campaign.judging.desk import Desk
from assessor.campaign.state.assessors import ADJUDICATION, PERSON, Assessor, assessor_named, ensure_assessor
from assessor.campaign.state.context import Context
from assessor.campaign.state.settings import change_settings, check_settings
from assessor.campaign.state.status import Status, load_status
from assessor.errors import AssessorError
from assessor.model import Progress, Scale, no_progress
from assessor.store.addresses import without_password
from assessor.store.database import Database, Location, Transaction
from assessor.store.opening import create_database, open_campaign
from assessor.store.queries import settings as stored
from assessor.store.queries.settings import Identity, Settings, Version
from assessor.store.queries.team import load_assessors, save_assessor

# The parts are imported on first use, so that a desk or a small command loads only what it needs.
if TYPE_CHECKING:
    from pandas import DataFrame

    from assessor.campaign.collection.concerns import Concern
    from assessor.campaign.collection.documents import Documents
    from assessor.campaign.collection.engines import Engines
    from assessor.campaign.collection.pictures import Pictures
    from assessor.campaign.collection.qrels import CampaignQrels
    from assessor.campaign.collection.runs import Runs
    from assessor.campaign.collection.topics import Topics
    from assessor.campaign.judging.new_names import NewName
    from assessor.campaign.models.models import Models
    from assessor.campaign.overview.overview import Overview
    from assessor.campaign.pool.pool import Pool
    from assessor.campaign.quality.adjudication import Adjudication
    from assessor.campaign.quality.agreement import CampaignAgreement
    from assessor.campaign.quality.judgments import Judgments
    from assessor.campaign.quality.soundness import Soundness
    from assessor.campaign.quality.training import Training
    from assessor.campaign.release.exports import ExportKind, Layout
    from assessor.campaign.release.release import Release
    from assessor.campaign.results.results import Results
    from assessor.campaign.team.accounts import Accounts
    from assessor.campaign.team.packets import Packets
    from assessor.campaign.team.team import Team
    from assessor.search.hits import Found

__all__ = ["Campaign", "Settings"]

MAX_SEED = 2**63 - 1


class Campaign:
    """One test collection being built. Get one from `create` or `open`, and close it or use it in a `with`."""

    def __init__(self, database: Database) -> None:
        try:
            self._context = Context(database)
        except BaseException:
            database.close()
            raise

    @classmethod
    def create(
        cls,
        location: Location,
        *,
        scale: Scale | str = "four-point",
        level: int | None = None,
        seed: int | None = None,
        name: str = "",
        guidelines: str = "",
        language: str = "en",
        matching: str = "stems",
    ) -> Self:
        """A new campaign in a file that does not exist yet, or in an empty PostgreSQL database."""
        if isinstance(scale, str):
            scale = Scale.parse(scale, 1 if level is None else level)
        elif level is not None:
            scale = replace(scale, level=level)
        if seed is not None and not 0 <= seed <= MAX_SEED:
            raise AssessorError(f"The seed must lie between 0 and {MAX_SEED}.")
        identity = Identity(secrets.token_hex(16), secrets.randbelow(MAX_SEED) if seed is None else seed)
        default_name = Path(without_password(str(location)).partition("?")[0]).stem
        settings = Settings(name or default_name, scale, guidelines, language, matching)
        check_settings(settings)

        def fill(transaction: Transaction) -> None:
            stored.initialize(transaction, identity, settings)
            save_assessor(transaction, ADJUDICATION)

        return cls(create_database(location, fill))

    @classmethod
    def open(cls, location: Location) -> Self:
        """A campaign or a packet. One from an older Assessor is backed up, then upgraded."""
        return cls(open_campaign(location))

    def close(self) -> None:
        self._context.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def location(self) -> str:
        """The file's path, or the server's URL without its password."""
        return self._context.database.location

    @property
    def path(self) -> Path | None:
        return self._context.database.original or self._context.database.path

    @property
    def notices(self) -> list[str]:
        """What befell the file since opening, oldest first: it lacked judgments and took them back, say."""
        watch = self._context.database.watch
        return list(watch.notices) if watch else []

    @property
    def settings(self) -> Settings:
        with self._context.database.read() as transaction:
            return stored.load_settings(transaction)

    def configure(self, **changes: Any) -> list[str]:
        """Change settings, by the names that `settings` has.

        For new guidelines, it returns notes on what they concern, and `meaning_changed=True` makes answers stale.
        """
        from assessor.campaign.collection.concerns import concern_of_guidelines

        meaning_changed = changes.pop("meaning_changed", None)
        if isinstance(changes.get("shown_fields"), Sequence):
            changes["shown_fields"] = tuple(dict.fromkeys(changes["shown_fields"]))
        if "guidelines" in changes:
            self._load_for_concern(changes["guidelines"])
        with self._context.change() as transaction:
            settings = replace(stored.load_settings(transaction), **changes)
            concern = concern_of_guidelines(self._context, transaction, settings.guidelines)
            notes = concern.record(transaction, meaning_changed)
            change_settings(transaction, settings)
        return [f"The new guidelines concern {concern}.", *notes] if concern.asks_meaning else notes

    def guidelines_concern(self, guidelines: str) -> "Concern":
        """What changing the guidelines to these would concern."""
        from assessor.campaign.collection.concerns import concern_of_guidelines

        self._load_for_concern(guidelines)
        with self._context.database.read() as transaction:
            return concern_of_guidelines(self._context, transaction, guidelines)

    def _load_for_concern(self, guidelines: str) -> None:
        """Before the transaction, which then has little to catch up with."""
        if guidelines != self.settings.guidelines:
            self._context.snapshots.for_desk()

    def copy_to(self, location: Location, *, progress: Progress = no_progress) -> str:
        """Copy everything into a new file or an empty PostgreSQL database. Returns the copy's `location`."""
        from assessor.store.copying import copy_database

        return copy_database(self._context.database, location, progress)

    def version(self) -> Version:
        """Cheap to ask, and different after any change or judgment, by whomever."""
        with self._context.database.read() as transaction:
            return stored.load_version(transaction)

    def topic_names(self) -> Mapping[str, str]:
        """What the window and the commands show for each topic id."""
        return self._context.topic_names()

    def status(self) -> Status:
        return load_status(self._context)

    def assessors(self) -> list[Assessor]:
        """People, models and base qrels, by name."""
        with self._context.database.read() as transaction:
            return [each for each in load_assessors(transaction).values() if each != ADJUDICATION]

    @property
    def packet_owner(self) -> str | None:
        """The name of the assessor whose packet this is; None in a whole campaign."""
        owner = self._context.identity.packet_for
        return next(each.name for each in self.assessors() if each.id == owner) if owner else None

    @property
    def account_owner(self) -> str | None:
        """The name of the assessor to whose rights this database account is limited, if it is."""
        owner = self._context.account_for
        return next((each.name for each in self.assessors() if each.id == owner), None) if owner else None

    def doubt_name(self, name: str) -> "NewName | None":
        """For the front ends: what to ask before `desk` makes a new assessor in a campaign that is assigned."""
        from assessor.campaign.judging.new_names import doubt_name

        return doubt_name(self._context, name)

    def desk(self, name: str, *, as_organizer: bool = False) -> Desk:
        """An assessor's desk, at the place where they left it. A new name creates the assessor.

        `as_organizer` lets it grade what a search finds, whether or not assessors may search.
        """
        if as_organizer:
            self._context.refuse_assessors()
        identity = self._context.identity
        assessor = assessor_named({each.id: each for each in self.assessors() if each.kind == PERSON}, name)
        wanted = assessor.id if assessor else ""
        if identity.packet_for not in (None, wanted):
            raise AssessorError(f"This packet is for {self.packet_owner}. Ask the organizer for one of your own.")
        if self._context.account_for not in (None, wanted):
            raise AssessorError(f"This account may judge only as {self.account_owner}. Ask the organizer for your own.")
        if assessor is None:
            with self._context.change() as transaction:
                assessor = ensure_assessor(transaction, identity, name)
        if assessor.set_aside:
            raise AssessorError(f"{assessor.name} is set aside. An organizer can restore them on the Team page.")
        return Desk(self._context, assessor, as_organizer=as_organizer)

    def search(
        self, query: str, ranker: str = "bm25", k: int = 10, *, progress: Progress = no_progress, **choices: Any
    ) -> "DataFrame":
        """The best `k` documents: rank, document, score and title. A "quoted phrase" must be there word for word.

        `choices` are `matching`, `keep_stop_words`, `rm3`, and the parameters of the ranker and of RM3.
        """
        from assessor.campaign.state.frames import frame
        from assessor.search.hits import COLUMNS, hit_rows

        return frame(COLUMNS, hit_rows(self.find(query, ranker, k, snippets=False, progress=progress, **choices).hits))

    def find(
        self,
        query: str,
        ranker: str = "bm25",
        k: int = 10,
        *,
        snippets: bool = True,
        progress: Progress = no_progress,
        **choices: Any,
    ) -> "Found":
        """For the front ends: `search` with marked snippets, and with the reason if nothing matches."""
        from assessor.search.rankers import Ranker

        return self._context.searcher.find(query, Ranker.of(ranker, **choices), k, snippets=snippets, progress=progress)

    def soundness(
        self, measure: str | None = None, *, depth: int | None = None, assessor: str | None = None
    ) -> "Soundness":
        """Checks of the qrels as they are now. With `depth`, the pool is taken to be every run's top `depth`."""
        from assessor.campaign.quality.soundness import Soundness

        return Soundness(self._context, self._context.snapshots.current(), measure, depth, assessor)

    def export_lines(
        self,
        kind: "ExportKind",
        *,
        assessor: str | None = None,
        layout: "Layout | None" = None,
        additions_only: bool = False,
        fill_from: str | None = None,
        run: str | None = None,
    ) -> Iterator[str]:
        from assessor.campaign.release.exports import export_lines

        return export_lines(self._context, kind, assessor, layout, additions_only, fill_from, run)

    def export(
        self,
        kind: "ExportKind",
        file: Location,
        *,
        assessor: str | None = None,
        layout: "Layout | None" = None,
        additions_only: bool = False,
        fill_from: str | None = None,
        run: str | None = None,
    ) -> None:
        """Write qrels, pool, pairs, judgments, topics, documents or a run. If that fails, an older file stays whole."""
        from assessor.formats.io.output import write_text

        lines = self.export_lines(
            kind, assessor=assessor, layout=layout, additions_only=additions_only, fill_from=fill_from, run=run
        )
        write_text(file, lines)

    def topic_export_caveats(self, layout: "Layout | None") -> list[str]:
        """For the front ends: what an export of the topics in this layout would not hold."""
        from assessor.campaign.release.exports import topic_caveats

        return topic_caveats(self._context, layout)

    @cached_property
    def overview(self) -> "Overview":
        """For the front ends: where the campaign stands, what needs attention, and the next thing to do."""
        from assessor.campaign.overview.overview import Overview

        return Overview(self._context, self.packets, self.judgments)

    @cached_property
    def topics(self) -> "Topics":
        from assessor.campaign.collection.topics import Topics

        return Topics(self._context)

    @cached_property
    def documents(self) -> "Documents":
        from assessor.campaign.collection.documents import Documents

        return Documents(self._context)

    @cached_property
    def pictures(self) -> "Pictures":
        from assessor.campaign.collection.pictures import Pictures

        return Pictures(self._context)

    @cached_property
    def runs(self) -> "Runs":
        from assessor.campaign.collection.runs import Runs

        return Runs(self._context)

    @cached_property
    def engines(self) -> "Engines":
        from assessor.campaign.collection.engines import Engines

        return Engines(self._context, self.runs, self.documents)

    @cached_property
    def pool(self) -> "Pool":
        from assessor.campaign.pool.pool import Pool

        return Pool(self._context)

    @cached_property
    def qrels(self) -> "CampaignQrels":
        from assessor.campaign.collection.qrels import CampaignQrels

        return CampaignQrels(self._context)

    @cached_property
    def team(self) -> "Team":
        from assessor.campaign.team.team import Team

        return Team(self._context)

    @cached_property
    def accounts(self) -> "Accounts":
        from assessor.campaign.team.accounts import Accounts

        return Accounts(self._context)

    @cached_property
    def models(self) -> "Models":
        from assessor.campaign.models.models import Models

        return Models(self._context)

    @cached_property
    def packets(self) -> "Packets":
        from assessor.campaign.team.packets import Packets

        return Packets(self._context)

    @cached_property
    def agreement(self) -> "CampaignAgreement":
        from assessor.campaign.quality.agreement import CampaignAgreement

        return CampaignAgreement(self._context)

    @cached_property
    def adjudication(self) -> "Adjudication":
        from assessor.campaign.quality.adjudication import Adjudication

        return Adjudication(self._context)

    @cached_property
    def judgments(self) -> "Judgments":
        from assessor.campaign.quality.judgments import Judgments

        return Judgments(self._context)

    @cached_property
    def training(self) -> "Training":
        from assessor.campaign.quality.training import Training

        return Training(self._context)

    @cached_property
    def release(self) -> "Release":
        from assessor.campaign.release.release import Release

        return Release(self._context)

    @cached_property
    def results(self) -> "Results":
        from assessor.campaign.results.results import Results

        return Results(self._context)
