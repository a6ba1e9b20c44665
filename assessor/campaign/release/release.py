"""Publishing a campaign: the report, and the folder of a release."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from assessor.campaign.release.preview import Draft, make_draft
from assessor.campaign.state.context import Context
from assessor.errors import AssessorError, StorageError
from assessor.formats.io.output import atomic_path, write_text
from assessor.formats.options import Source
from assessor.model import Progress, no_progress
from assessor.store.queries.releases import StoredRelease, insert_release, is_taken

if TYPE_CHECKING:
    from assessor.campaign.release.report import Report

REPORT_MEASURES = ("MAP", "P@10", "nDCG", "nDCG@10", "R@100")


class Release:
    """The measures are by default the official ones. The first ranks the runs."""

    def __init__(self, context: Context) -> None:
        self._context = context

    def draft(self) -> Draft:
        """The next release's number, qrels, warnings and changed grades. It writes nothing."""
        return make_draft(self._context, self._context.snapshots.current())

    def write_report(
        self, file: Source, measures: Sequence[str] | None = None, *, progress: Progress = no_progress
    ) -> Draft:
        """Write one self-contained HTML page. It does not count as a release."""
        report = self._report(measures, progress)
        write_text(file, [report.html(released=False)])
        return report.draft

    def write(
        self,
        folder: Source,
        measures: Sequence[str] | None = None,
        *,
        participants: bool = False,
        progress: Progress = no_progress,
    ) -> Draft:
        """Fill a new or empty folder and record the release, or do neither. `participants` adds each group's folder."""
        from assessor.campaign.release.files import release_files

        folder = Path(folder)
        _require_empty(folder)
        report = self._report(measures, progress)
        draft = report.draft
        if not draft.qrels:
            raise AssessorError(
                "There are no grades to release. Judge some pairs, or import qrels that are no model's."
            )
        if participants and not report.evaluation.groups:
            raise AssessorError("There are no runs, and so no participants to write to. Import the runs first.")
        files = release_files(report, participants=participants)
        with _written(folder, files, progress), self._context.change() as transaction:
            if is_taken(transaction, draft.number):
                raise AssessorError(f"Somebody else has just made release {draft.number}. Try again.")
            insert_release(transaction, StoredRelease(draft.number, draft.created_at, draft.qrels))
        return draft

    def _report(self, measures: Sequence[str] | None, progress: Progress) -> "Report":
        from assessor.campaign.release.report import Report
        from assessor.campaign.results.evaluation import Evaluation
        from assessor.scoring.measures import parse_measures

        if self._context.identity.packet_for:
            raise AssessorError(f"{self._context.database.location} is a packet. Do this in the campaign.")
        parsed = parse_measures(measures or self._context.setup().settings.official_measures or REPORT_MEASURES)
        progress("Loading the qrels", None)
        snapshot = self._context.snapshots.current()
        evaluation, draft = Evaluation(self._context, snapshot), make_draft(self._context, snapshot)
        return Report(self._context, snapshot, evaluation, draft, parsed, progress)


def _require_empty(folder: Path) -> None:
    try:
        if os.path.lexists(folder) and (not folder.is_dir() or any(folder.iterdir())):
            raise AssessorError(
                f"{folder} is there already, and a release replaces nothing. Give a new or empty folder."
            )
    except OSError as error:
        raise StorageError(f"{folder} cannot be read: {error.strerror}. Choose another folder.") from error


@contextmanager
def _written(folder: Path, files: Mapping[str, bytes], progress: Progress) -> Iterator[None]:
    """Takes the files away again if they, or the block, fail."""
    _require_empty(folder)
    made: list[Path] = []
    try:
        for done, (name, content) in enumerate(files.items()):
            progress("Writing the files", done / len(files))
            path = folder / name
            for parent in reversed([each for each in path.parents if not os.path.lexists(each)]):
                _make_folder(parent)
                made.append(parent)
            with atomic_path(path) as temporary:
                temporary.write_bytes(content)
            made.append(path)
        yield
    except BaseException:
        for path in reversed(made):
            with suppress(OSError):
                path.rmdir() if path.is_dir() else path.unlink()
        raise


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir()
    except OSError as error:
        raise StorageError(f"{folder} cannot be created: {error.strerror}. Choose another folder.") from error
