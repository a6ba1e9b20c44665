"""The documents that have a picture or a scan to show, and no text for a model."""

from collections.abc import Iterable

from assessor.campaign.state.topic_state import Setup
from assessor.model import Document
from assessor.store.bulk import batches
from assessor.store.database import Database
from assessor.store.queries.documents import load_documents
from assessor.store.queries.originals import any_originals
from assessor.store.queries.pictures import pictured


def only_pictures(database: Database, setup: Setup, ids: Iterable[str]) -> set[str]:
    """The documents of which a judge who gets only text would see nothing, and so give the lowest grade."""
    found: set[str] = set()
    with database.read() as transaction:
        if not (setup.settings.picture_field or any_originals(transaction)):
            return found
    for batch in batches(ids):
        with database.read() as transaction:
            documents = load_documents(transaction, pictured(transaction, batch))
        found.update(key for key, each in documents.items() if is_only_picture(each.only(setup.settings.shown_fields)))
    return found


def is_only_picture(shown: Document) -> bool:
    """The title and the name of a picture file or a scan say too little of what it shows."""
    if shown.original:
        return not shown.text.strip()
    return bool(shown.picture) and not "".join([shown.title, shown.text, *shown.fields.values()]).strip()
