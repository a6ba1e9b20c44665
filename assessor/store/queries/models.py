"""How each model is asked."""

from typing import NamedTuple

from sqlalchemy import delete, insert, select

from assessor.store.database import Transaction
from assessor.store.tables import model_prompt as table


class Prompting(NamedTuple):
    model: str
    """Its name at the endpoint."""
    endpoint: str
    """With no key or password in it; empty for a Python function."""
    prompt: str
    max_characters: int
    """Of a document, that the model is shown."""

    def difference(self, other: "Prompting") -> str:
        """What makes `other` another assessor, if anything does. The same model may move to another address."""
        names = {"model": "model", "prompt": "prompt", "max_characters": "length of documents"}
        return " and ".join(words for name, words in names.items() if getattr(self, name) != getattr(other, name))


def load_promptings(transaction: Transaction) -> dict[str, Prompting]:
    """By assessor id."""
    return {row[0]: Prompting(*row[1:]) for row in transaction.execute(select(table))}


def save_prompting(transaction: Transaction, assessor_id: str, prompting: Prompting) -> None:
    transaction.execute(delete(table).where(table.c.assessor_id == assessor_id))
    transaction.execute(insert(table).values(assessor_id=assessor_id, **prompting._asdict()))
