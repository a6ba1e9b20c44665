"""Making one assessor of two. What the joined one wrote stays as it is: queries for it go through `team.ids_of`."""

from sqlalchemy import insert, or_, select, update

from assessor.store.database import Transaction
from assessor.store.queries.packets import join_packets
from assessor.store.queries.team import PERSON, Assignment, save_assignments
from assessor.store.revisions import touch_everything
from assessor.store.tables import assessor, assignment, topic, topic_owner


def join_assessor(transaction: Transaction, who: str, into: str) -> None:
    touch_everything(transaction)
    if transaction.scalar(select(assessor.c.id).where(assessor.c.id == who)) is None:
        transaction.execute(insert(assessor).values(id=who, name="", kind=PERSON, share=1.0, set_aside=False))
    # Those who were joined to `who` follow, so that no query has to walk a chain.
    transaction.execute(
        update(assessor).where(or_(assessor.c.id == who, assessor.c.joined_to == who)), {"joined_to": into}
    )
    transaction.execute(update(topic).where(topic.c.author_id == who).values(author_id=into))
    for role in ("primary_id", "second_id"):
        transaction.execute(update(topic_owner).where(topic_owner.c[role] == who).values({role: into}))
    transaction.execute(
        update(topic_owner).where(topic_owner.c.primary_id == topic_owner.c.second_id), {"second_id": None}
    )
    join_packets(transaction, who, into)
    roles = (assignment.c[role] == who for role in ("primary_id", "second_id", "former_second_id"))
    rows = transaction.execute(select(assignment).where(or_(*roles, assignment.c.former_ids.contains(who))))
    save_assignments(transaction, [_joined(Assignment(*row), who, into) for row in rows.all()])


def _joined(earlier: Assignment, who: str, into: str) -> Assignment:
    """Nobody is their own second, or took a pair over from themselves."""
    primary = into if earlier.primary_id == who else earlier.primary_id

    def other(each: str | None) -> str | None:
        now = into if each == who else each
        return None if now == primary else now

    former = " ".join(dict.fromkeys(filter(None, map(other, earlier.former_ids.split()))))
    return Assignment(*earlier[:2], primary, other(earlier.second_id), former, other(earlier.former_second_id))
