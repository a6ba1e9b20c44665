"""What a campaign remembers of each assessor's latest packet."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import insert, select, update

from assessor.model import timestamp
from assessor.store.database import Transaction
from assessor.store.tables import packet

Digests = Mapping[str, Sequence[int]]
"""Of each thing in a packet, by the kind of thing."""


class PacketTimes(NamedTuple):
    written_at: str | None
    returned_at: str | None


def load_times(transaction: Transaction) -> dict[str, PacketTimes]:
    """By assessor id."""
    rows = transaction.execute(select(*packet.c["assessor_id", "written_at", "returned_at"]))
    return {who: PacketTimes(*times) for who, *times in rows}


def load_digests(transaction: Transaction, assessor_id: str) -> Digests:
    return transaction.scalar(select(packet.c.digests).where(packet.c.assessor_id == assessor_id)) or {}


def record_written(transaction: Transaction, assessor_id: str, digests: Digests) -> None:
    _save(transaction, assessor_id, written_at=timestamp(), digests=digests)


def record_returned(transaction: Transaction, assessor_ids: Iterable[str]) -> None:
    for who in assessor_ids:
        _save(transaction, who, returned_at=timestamp())


def join_packets(transaction: Transaction, who: str, into: str) -> None:
    """The packet that was written last is the one that counts."""
    times = load_times(transaction)
    if theirs := times.get(who):
        others = times.get(into, PacketTimes(None, None))
        _save(transaction, into, returned_at=max(theirs.returned_at or "", others.returned_at or "") or None)
        if (theirs.written_at or "") > (others.written_at or ""):
            _save(transaction, into, written_at=theirs.written_at, digests=load_digests(transaction, who))


def _save(transaction: Transaction, assessor_id: str, **values: object) -> None:
    if not transaction.execute(update(packet).where(packet.c.assessor_id == assessor_id).values(values)).rowcount:
        transaction.execute(insert(packet).values(assessor_id=assessor_id, **values))
