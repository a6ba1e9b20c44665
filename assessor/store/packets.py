"""Reading the files that come back, without changing them and without trusting them."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy.exc import SQLAlchemyError

from assessor.errors import Damaged, InputError
from assessor.model import Topic
from assessor.paths import is_open_in_sqlite
from assessor.store.database import Transaction, driver
from assessor.store.opening import APPLICATION_ID, create_database, open_unchanged
from assessor.store.queries import documents, log, settings, team, topics
from assessor.store.queries.models import Prompting, load_promptings
from assessor.store.queries.notes import Edition, load_editions
from assessor.store.queries.rewordings import Rewording, Texts, load_old_texts, load_rewordings
from assessor.store.queries.topic_edits import TopicEdit, load_edits
from assessor.store.queries.training import TrainingAnswer, load_training_answers
from assessor.store.recovery.integrity import check_whole

_APPLICATION_ID_PLACE = slice(68, 72)
_ASK_AGAIN = "Ask for the file again."


@dataclass(frozen=True)
class Returned:
    """The work in a packet, or in a copy of the campaign."""

    file: Path
    identity: settings.Identity
    settings: settings.Settings
    assessors: Mapping[str, team.Assessor]
    entries: list[log.Entry]
    notes: Mapping[str, Mapping[str, list[Edition]]]
    """By assessor id, then by topic."""
    topics: Mapping[str, Topic]
    fingerprints: Mapping[str, str | None]
    """Of the documents that have an entry."""
    topic_edits: list[TopicEdit]
    promptings: Mapping[str, Prompting]
    joined: Mapping[str, str]
    rewordings: list[Rewording]
    old_texts: Mapping[str, Texts]
    """Of the topics' rewordings."""
    training_answers: set[TrainingAnswer]


def read_identity(file: Path) -> settings.Identity:
    with _reading(file) as transaction:
        return settings.load_identity(transaction)


def read_returned(file: Path) -> Returned:
    with _reading(file) as transaction:
        check_whole(driver(transaction), judgments_and_runs=False)
        assessors, entries = team.load_assessors(transaction), log.entries_after(transaction)
        if any(entry.assessor_id not in assessors for entry in entries):
            raise damaged(file)
        edits = load_edits(transaction)
        if not {edit.id for edit in edits}.issuperset(each for edit in edits for each in edit.replaces.split()):
            raise damaged(file)
        notes = {who: load_editions(transaction, who) for who in assessors}
        rewordings = load_rewordings(transaction)
        return Returned(
            file,
            settings.load_identity(transaction),
            settings.load_settings(transaction),
            assessors,
            entries,
            notes,
            topics.load_shown_topics(transaction, settings.load_settings(transaction).shown_topic_fields),
            documents.load_fingerprints(transaction, {entry.document_id for entry in entries}),
            edits,
            load_promptings(transaction),
            team.load_joined(transaction),
            rewordings,
            load_old_texts(transaction, [each.id for each in rewordings]),
            load_training_answers(transaction),
        )


def bytes_taken(fill: Callable[[Transaction], None]) -> tuple[int, int]:
    """The size of an empty packet, and how much `fill` adds to it."""
    sizes = []

    def measure(transaction: Transaction) -> None:
        size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        sizes.append(transaction.exec_driver_sql(size).scalar_one())
        fill(transaction)
        sizes.append(transaction.exec_driver_sql(size).scalar_one())

    with TemporaryDirectory() as folder:
        create_database(Path(folder, "sample"), measure).close()
    return sizes[0], sizes[1] - sizes[0]


def damaged(file: Path) -> InputError:
    return InputError(file, "It is damaged.", _ASK_AGAIN)


@contextmanager
def _reading(file: Path) -> Iterator[Transaction]:
    _check_header(file)
    try:
        with closing(open_unchanged(file)) as database, database.read() as transaction:
            yield transaction
    # A changed byte can turn any value into one of another type, or into text that is not UTF-8 or not JSON.
    except (Damaged, SQLAlchemyError, ValueError, TypeError, AttributeError, OverflowError):
        raise damaged(file) from None


def _check_header(file: Path) -> None:
    """Before SQLite sees the file, because merely opening another program's database can rewrite it."""
    if is_open_in_sqlite(file):
        return
    try:
        if file.is_dir():
            raise InputError(file, "It is a folder.", "Name the files that came back, such as returned/*.assessor.")
        with file.open("rb") as opened:
            header = opened.read(100)
    except OSError as error:
        raise InputError(file, f"It cannot be read: {error.strerror}.", "Check the name.") from None
    if int.from_bytes(header[_APPLICATION_ID_PLACE]) != APPLICATION_ID:
        raise InputError(file, "It is not a packet or a campaign, or it is damaged.", _ASK_AGAIN)
