"""Database accounts for assessors, in a campaign on a server."""

from typing import TYPE_CHECKING

from assessor.campaign.state.assessors import ensure_assessor
from assessor.campaign.state.context import Context
from assessor.campaign.state.frames import frame
from assessor.errors import AssessorError
from assessor.store import accounts as stored
from assessor.store.queries.team import load_assessors

if TYPE_CHECKING:
    from pandas import DataFrame


class Accounts:
    def __init__(self, context: Context) -> None:
        self._context = context

    def grant(self, role: str, *, assessor: str) -> None:
        """Let a PostgreSQL role judge as this assessor, and nothing else. A new name creates the assessor."""
        self._require_server()
        with self._context.change() as transaction:
            stored.grant(transaction, role, ensure_assessor(transaction, self._context.identity, assessor).id)

    def revoke(self, role: str) -> None:
        """Take away all of a role's rights in the campaign. The assessor and their judgments stay."""
        self._require_server()
        with self._context.change() as transaction:
            stored.revoke(transaction, role)

    def table(self) -> "DataFrame":
        self._require_server()
        with self._context.database.read() as transaction:
            accounts, assessors = stored.load_accounts(transaction), load_assessors(transaction)
        return frame(("role", "assessor"), ((role, assessors[who].name) for role, who in accounts.items()))

    def _require_server(self) -> None:
        if self._context.database.path:
            raise AssessorError("Only a campaign on a server has accounts. For a file, give each assessor a packet.")
