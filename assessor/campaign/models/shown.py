"""Pairs as an assessor is shown them, for a judge that does not sit at the desk."""

from collections.abc import Iterable, Iterator

from assessor.campaign.state.context import Context
from assessor.campaign.state.topic_state import Setup
from assessor.model import Document, Pair, Topic
from assessor.store.bulk import batches
from assessor.store.database import Database
from assessor.store.queries.documents import load_documents
from assessor.store.queries.originals import any_originals
from assessor.store.queries.pictures import pictured

_PAIRS_AT_A_TIME = 200


def shown_pairs(context: Context, setup: Setup, pairs: Iterable[Pair]) -> Iterator[tuple[Topic, Document]]:
    """Those that have their text and are more than a picture, with no field but the chosen ones."""
    for batch in batches(pairs, _PAIRS_AT_A_TIME):
        with context.database.read() as transaction:
            documents = load_documents(transaction, {document for _, document in batch})
        for topic, document in batch:
            if document in documents and not _is_only_picture(
                shown := documents[document].only(setup.settings.shown_fields)
            ):
                yield setup.topics[topic], shown


def only_pictures(database: Database, setup: Setup, ids: Iterable[str]) -> set[str]:
    """The documents of which a judge who gets only text would see nothing, and so give the lowest grade."""
    found: set[str] = set()
    with database.read() as transaction:
        if not (setup.settings.picture_field or any_originals(transaction)):
            return found
    for batch in batches(ids, _PAIRS_AT_A_TIME):
        with database.read() as transaction:
            documents = load_documents(transaction, pictured(transaction, batch))
        found.update(key for key, each in documents.items() if _is_only_picture(each.only(setup.settings.shown_fields)))
    return found


def _is_only_picture(shown: Document) -> bool:
    """The title and the name of a picture file or a scan say too little of what it shows."""
    if shown.original:
        return not shown.text.strip()
    return bool(shown.picture) and not "".join([shown.title, shown.text, *shown.fields.values()]).strip()
