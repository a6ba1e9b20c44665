"""Pairs as an assessor is shown them, for a judge that does not sit at the desk."""

from collections.abc import Iterable, Iterator

from assessor.campaign.state.context import Context
from assessor.campaign.state.only_pictures import is_only_picture
from assessor.campaign.state.topic_state import Setup
from assessor.model import Document, Pair, Topic
from assessor.store.bulk import batches
from assessor.store.queries.documents import load_documents

_PAIRS_AT_A_TIME = 200


def shown_pairs(context: Context, setup: Setup, pairs: Iterable[Pair]) -> Iterator[tuple[Topic, Document]]:
    """Those that have their text and are more than a picture, with no field but the chosen ones."""
    for batch in batches(pairs, _PAIRS_AT_A_TIME):
        with context.database.read() as transaction:
            documents = load_documents(transaction, {document for _, document in batch})
        for topic, document in batch:
            if document in documents and not is_only_picture(
                shown := documents[document].only(setup.settings.shown_fields)
            ):
                yield setup.topics[topic], shown
