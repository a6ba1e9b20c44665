"""Who the assessors of a returned file are here. Ids decide, since either side may have renamed or joined somebody."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from assessor.campaign.state.assessors import Assessor, assessor_named
from assessor.campaign.state.topic_state import Setup
from assessor.errors import InputError
from assessor.store.packets import Returned, damaged
from assessor.store.queries.log import Entry
from assessor.store.queries.notes import Edition
from assessor.store.queries.team import free_name


class Matching:
    """Gathers, file by file, the assessors and the joins that are new here."""

    def __init__(self, setup: Setup, joined: Mapping[str, str]) -> None:
        self.new: dict[str, Assessor] = {}
        self.joins: dict[str, str] = {}
        """In the order in which they are to be made."""
        self.notes: list[str] = []
        self._setup, self._joined = setup, joined

    def id_here(self, who: str) -> str:
        while into := self._joined.get(who) or self.joins.get(who):
            who = into
        return who

    def assessor(self, who: str) -> Assessor | None:
        return self._setup.assessors.get(who) or self.new.get(who)

    def entry_here(self, entry: Entry) -> Entry:
        who = self.id_here(entry.assessor_id)
        return entry if who == entry.assessor_id else entry._replace(assessor_id=who)

    def take(self, returned: Returned) -> Returned:
        """The file under this campaign's ids. Its `assessors` are those whose work is taken: in a packet, the owner."""
        identity, theirs = self._setup.identity, returned.identity.packet_for
        if returned.identity.id != identity.id:
            cause = f'It belongs to another campaign, "{returned.settings.name}".'
            raise InputError(returned.file, cause, "Merge it into the one that it came from.")
        if theirs is not None and returned.assessors.keys() != {theirs}:
            raise damaged(returned.file)
        taken = list(self._match_all(returned))
        if identity.packet_for and theirs and not taken:
            owner = self._setup.assessors[identity.packet_for]
            cause = f"It is the packet of {returned.assessors[theirs].name}, and this one is for {owner.name}."
            raise InputError(returned.file, cause, "Only the organizer can merge the two, into the campaign.")
        notes: dict[str, dict[str, list[Edition]]] = {self.id_here(each.id): {} for each in taken}
        for each in taken:
            for topic, editions in returned.notes[each.id].items():
                notes[self.id_here(each.id)].setdefault(topic, []).extend(editions)
        return replace(
            returned,
            assessors={self.id_here(each.id): replace(each, id=self.id_here(each.id)) for each in taken},
            entries=list(map(self.entry_here, returned.entries)),
            notes=notes,
            training_answers={e._replace(assessor_id=self.id_here(e.assessor_id)) for e in returned.training_answers},
        )

    def _match_all(self, returned: Returned) -> Iterator[Assessor]:
        owner = self._setup.identity.packet_for
        for who, assessor in returned.assessors.items():
            ids = [self.id_here(each) for each in (who, *(old for old, into in returned.joined.items() if into == who))]
            if owner is None or owner in ids:
                here = next(filter(None, map(self.assessor, ids)), None) or self._add(returned, assessor)
                self._check(returned, assessor, here)
                for other in dict.fromkeys(ids):
                    if other != here.id:
                        self._join(returned, other, here)
                yield assessor

    def _add(self, returned: Returned, assessor: Assessor) -> Assessor:
        known = {**self._setup.assessors, **self.new}
        added = self.new[assessor.id] = replace(assessor, name=free_name(assessor.name, known), set_aside=False)
        if holder := assessor_named(known, assessor.name):
            self.notes.append(
                f"{returned.file.name} has another {holder.name}, who is {added.name} here. "
                "Join the two if they are one person."
            )
        return added

    def _check(self, returned: Returned, assessor: Assessor, here: Assessor) -> None:
        if here.kind != assessor.kind:
            cause = f'"{assessor.name}" is a {assessor.kind} assessor there, but a {here.kind} assessor here.'
            raise InputError(returned.file, cause, "Export those grades, and import them under another name.")

    def _join(self, returned: Returned, who: str, into: Assessor) -> None:
        self.joins[who] = into.id
        if other := self.assessor(who):
            self.notes.append(f"{other.name} is now part of {into.name}, because {returned.file.name} has them joined.")
