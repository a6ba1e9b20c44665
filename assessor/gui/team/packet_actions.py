"""What an assessor does with their packet at the desk."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from assessor.campaign.backups import list_backups
from assessor.campaign.campaign import Campaign
from assessor.errors import InputError
from assessor.gui.dialogs import CAMPAIGN_FILES, choose_files, choose_save_path, confirm
from assessor.gui.page import Page
from assessor.gui.preferences import recent_campaigns
from assessor.gui.work import run_task
from assessor.model import Progress


def save_for_organizer(page: Page) -> None:
    with page.acting():
        packets, owner = page.campaign.packets, page.campaign.packet_owner or ""
        name = f"answers-{packets.file_name(owner)}"
        if path := choose_save_path(page, "Save for the organizer", name, CAMPAIGN_FILES):
            run_task(page, "Saving your answers", lambda progress: packets.write(owner, path, progress=progress))
            page.notice.tell(f"Saved {path}. Send that file to the organizer. You can go on judging here.")


def offer_older_packets(page: Page) -> None:
    """Looks beside this packet, among its backups and among the recent files, for answers that this one lacks."""
    packets, here, recent = page.campaign.packets, page.campaign.path, recent_campaigns()
    if here is None:
        return
    with page.acting():
        found = run_task(page, "Looking for your earlier answers", lambda _: packets.with_news(_nearby(here, recent)))
        listed = "\n".join(map(str, found))
        question = f"Some of your earlier work is not in this packet yet. It is in:\n\n{listed}\n\nBring it in?"
        if found and confirm(page, question, "Bring it in", by_default=True):
            _take_over(page, found)


def choose_older_packets(page: Page) -> None:
    """Let the assessor pick earlier packets that `offer_older_packets` did not find."""
    if files := choose_files(page, "Bring in the answers from an earlier packet", CAMPAIGN_FILES):
        with page.acting():
            _take_over(page, files)


def _take_over(page: Page, files: list[Path]) -> None:
    """Merge the files one by one, so that a damaged one does not hold up the rest."""
    told, problems = [], []
    for file in files:
        try:
            summary = run_task(page, "Bringing in your answers", partial(_merge, page.campaign, file))
        except InputError as error:
            problems.append(f"{error.file}: {error.cause} Tell the organizer, and keep the file.")
        else:
            told.append(f"{file.name}: {' '.join(str(summary).splitlines())}")
    page.notice.warn(*told, *problems) if problems else page.notice.tell("\n".join(told))


def _merge(packet: Campaign, file: Path, progress: Progress) -> object:
    return packet.packets.merge(file, progress=progress)


def _nearby(packet: Path, recent: list[str]) -> list[Path]:
    files = [Path(each) for each in recent if "://" not in each]
    with suppress(OSError):
        files += sorted(each for each in packet.parent.iterdir() if each.suffix in (packet.suffix, ".assessor"))
    # A new packet may have been saved over the old one, whose last backup is then all that is left of it.
    return files + list({each.revision: each.path for each in reversed(list_backups(packet))}.values())
