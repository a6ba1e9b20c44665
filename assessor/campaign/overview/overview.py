"""The overview of a campaign, in three stages, since the last two take seconds in a large one."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from zlib import crc32

from assessor.campaign.overview import attention
from assessor.campaign.overview.facts import Contents, Start, Work, load_contents, load_work
from assessor.campaign.overview.milestones import Milestone, milestones
from assessor.campaign.overview.next_step import first_steps, later_steps
from assessor.campaign.overview.tasks import Task
from assessor.campaign.quality.judgments import Judgments, load_notes
from assessor.campaign.state.context import Context
from assessor.campaign.team.packets import Packets


@dataclass(frozen=True)
class Standing:
    milestones: list[Milestone]
    next_step: Task | None
    """None until the judgments have been read, if it depends on them."""
    attention: tuple[Task, ...] = ()
    """Without the next step."""


class Overview:
    def __init__(self, context: Context, packets: Packets, judgments: Judgments) -> None:
        self._context, self._packets, self._judgments = context, packets, judgments
        self._late: tuple[str, Task | None] = "", None

    def outline(self, start: Start | None = None) -> Standing:
        """Reads no judgment, and so is quick at any size."""
        contents = load_contents(self._context, start)
        return Standing(milestones(contents, None), first_steps(contents))

    def standing(self, start: Start | None = None) -> Standing:
        contents, work = load_contents(self._context, start), load_work(self._context)
        next_step = first_steps(contents) or later_steps(contents, work)
        waiting = tuple(each for each in _of_work(contents, work) if each and each != next_step)
        return Standing(milestones(contents, work), next_step, waiting)

    def inspected(self, standing: Standing, read_notes: Collection[int] = ()) -> Standing:
        """With what only shows in the packets, pictures, notes and runs."""
        packets = self._packets
        found = (
            attention.stale_answers(self._judgments.requeue_stale(dry_run=True).total),
            attention.needed_packets(packets.states() if packets.are_out() else ()),
            attention.lacking_pictures(self._untried_pictures()),
            self._late_runs(),
            attention.unread_notes(len(self.notes().difference(read_notes))),
        )
        return replace(standing, attention=(*standing.attention, *filter(None, found)))

    def notes(self) -> set[int]:
        """A digest of each of the assessors' notes, to give as `read_notes` once they have been read."""
        return {crc32(repr(each).encode()) for each in load_notes(self._context)}

    def _untried_pictures(self) -> int:
        if not self._context.snapshots.current().setup.settings.picture_field:
            return 0
        from assessor.campaign.collection.pictures import Pictures

        return Pictures(self._context).status().untried

    def _late_runs(self) -> Task | None:
        """Judging can make no run late, so the runs are read again only after an organizer's change, or if one is."""
        revision = self._context.snapshots.current().version.revision
        if self._late != (revision, None):
            self._late = revision, attention.late_runs(self._context)
        return self._late[1]


def _of_work(contents: Contents, work: Work) -> Iterator[Task | None]:
    yield attention.missing_text(contents, work)
    yield attention.unassigned(work)
    yield attention.cannot_judge(work)
    yield attention.disputes(work)
    yield from attention.unfinished_models(work)
