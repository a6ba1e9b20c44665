"""PostgreSQL accounts that have one assessor's rights, and no more. The server itself enforces them.

Nothing about them is stored in the campaign's tables: an account is limited if a policy on the log names it.
"""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from sqlalchemy import Table, bindparam, column, select, table, text

from assessor.errors import AssessorError
from assessor.store import tables
from assessor.store.bulk import batches
from assessor.store.database import Transaction, create_beside_campaign
from assessor.store.queries.team import ids_of

_READABLE = (
    "alembic_version",
    "campaign",
    "grade",
    "topic",
    "document",
    "document_field",
    "original",
    "picture",
    "document_revision",
    "passage",
    "pool_pair",
    "assessor",
    "topic_owner",
    "assignment",
    "answered_pair",
    "rewording",
    "training_pair",
)
"""All that a desk needs to read. Any other table is closed, a new one too."""

_OWN_ROWS = {
    tables.judgment: "SELECT",
    tables.desk_step: "SELECT, UPDATE (undone), DELETE",
    tables.topic_notes: "SELECT, DELETE",
    tables.topic_edit: "SELECT",
    tables.training_answer: "SELECT",
}
"""Tables in which an account sees only its assessor's rows, and what it may do with those besides adding some."""

# The desk must know which pairs are done, but not by whom or how. A view reads with its owner's rights.
_ANSWERED_PAIR = """
    CREATE OR REPLACE VIEW answered_pair AS
    SELECT DISTINCT entry.topic_id, entry.document_id, assessor.kind, entry.answer != 'later' AS is_final,
        document.fingerprint, coalesce(entry.grade != taught.grade, false) AS overrules_training
    FROM judgment AS entry
    JOIN assessor AS writer ON writer.id = entry.assessor_id
    JOIN assessor ON assessor.id = coalesce(writer.joined_to, writer.id) AND NOT assessor.set_aside
    LEFT JOIN document ON document.id = entry.document_id
    LEFT JOIN training_pair AS taught
        ON (taught.topic_id, taught.document_id, 'adjudicator') = (entry.topic_id, entry.document_id, assessor.kind)
    WHERE assessor.kind != 'model' AND entry.answer != 'withdrawn' AND NOT EXISTS (
        SELECT FROM judgment AS later
        WHERE (later.topic_id, later.document_id) = (entry.topic_id, entry.document_id)
            AND strpos(later.replaces, entry.id) > 0
    )
"""
_ANSWERED = table(
    "answered_pair", *map(column, ("topic_id", "document_id", "kind", "is_final", "fingerprint", "overrules_training"))
)

# A policy is named `assessor ASSESSOR_ID ROLE_NUMBER`.
_ACCOUNTS = """
    SELECT pg_get_userbyid(polroles[1]) AS role, split_part(polname, ' ', 2) AS assessor_id FROM pg_policy
    WHERE polrelid = 'judgment'::regclass AND starts_with(polname, 'assessor ')
"""
_OWN_ACCOUNT = text(f"{_ACCOUNTS} AND row_security_active('judgment') AND pg_has_role(polroles[1], 'USAGE')")

_RELATIONS = "FROM pg_class WHERE relnamespace = quote_ident(current_schema())::regnamespace"
_FURTHER_RIGHTS = text(f"""
    SELECT rolname FROM pg_roles AS other WHERE pg_has_role(CAST(:role AS name), other.oid, 'MEMBER') AND (
        rolsuper OR rolbypassrls OR rolcreaterole OR rolreplication
        OR rolname IN ('pg_read_server_files', 'pg_write_server_files', 'pg_execute_server_program')
        OR other.oid = (SELECT nspowner FROM pg_namespace WHERE nspname = current_schema())
        OR EXISTS (
            SELECT {_RELATIONS} AND relkind IN ('r', 'v') AND relname IN :names AND (
                relowner = other.oid
                OR has_any_column_privilege(other.oid, pg_class.oid, 'SELECT, INSERT, UPDATE, REFERENCES')
                OR has_table_privilege(other.oid, pg_class.oid, 'DELETE, TRUNCATE, TRIGGER')
            )
        )
    ) ORDER BY rolname = :role
""").bindparams(bindparam("names", expanding=True))


class HiddenAnswer(NamedTuple):
    topic: str
    document: str
    kind: str
    """Of the assessor."""
    is_final: bool
    """A grade or *cannot judge*, and not *later*."""
    fingerprint: str | None
    overrules_training: bool
    """Whether it is a decision on a training pair, with another grade than the one that is explained."""


def load_accounts(transaction: Transaction) -> dict[str, str]:
    """The assessor's id for each limited role."""
    return {row.role: row.assessor_id for row in transaction.execute(text(f"{_ACCOUNTS} ORDER BY 1"))}


def own_assessor(transaction: Transaction) -> str | None:
    """The id of the assessor to whose rights this connection is limited, if it is."""
    row = transaction.execute(_OWN_ACCOUNT).first() if transaction.dialect.name == "postgresql" else None
    return row.assessor_id if row else None


def load_hidden(transaction: Transaction, topics: Collection[str]) -> list[HiddenAnswer]:
    queries = (select(_ANSWERED).where(_ANSWERED.c.topic_id.in_(batch)) for batch in batches(topics))
    return [HiddenAnswer._make(row) for query in queries for row in transaction.execute(query)]


def grant(transaction: Transaction, role: str, assessor_id: str) -> None:
    """In place of whatever rights the role had in this campaign."""
    number = revoke(transaction, role)
    _run(transaction, _ANSWERED_PAIR)
    further = transaction.scalar(_FURTHER_RIGHTS, {"role": role, "names": _relations(transaction)})
    if further is not None:
        through = "" if further == role else f' as a member of "{further}"'
        raise AssessorError(
            f'The role "{role}" has further rights{through}, with which it could get round an assessor\'s. '
            "Use a plain role that owns nothing here and is in no group, and grant nothing to PUBLIC."
        )
    who, policy = _quoted(role), _quoted(f"assessor {assessor_id} {number}")
    ids = transaction.scalars(ids_of(assessor_id))
    own = "IN ({})".format(", ".join("'{}'".format(each.replace("'", "''")) for each in ids))
    schema = transaction.scalar(text("SELECT current_schema()"))
    _run(transaction, f"GRANT USAGE ON SCHEMA {_quoted(schema)} TO {who}")
    _run(transaction, f"GRANT SELECT ON {', '.join(_READABLE)} TO {who}")
    _run(transaction, f"GRANT UPDATE (current_topic_id) ON assessor TO {who}")
    _restrict(transaction, tables.assessor, policy, f"FOR UPDATE TO {who} USING (id {own})")
    for each, rights in _OWN_ROWS.items():
        # Not the counter: whoever chose its values could make other windows skip entries.
        written = ", ".join(name.name for name in each.c if name is not each.autoincrement_column)
        _run(transaction, f"GRANT {rights}, INSERT ({written}) ON {each.name} TO {who}")
        _restrict(transaction, each, policy, f"TO {who} USING (assessor_id {own})")
    _let_write_topics(transaction, who, f"assessor {assessor_id} {number}", own)
    for counter in _counters(transaction, _OWN_ROWS):
        _run(transaction, f"GRANT USAGE ON SEQUENCE {counter} TO {who}")


def revoke(transaction: Transaction, role: str) -> int:
    """Take away all of the role's rights in this campaign. Returns the role's number."""
    create_beside_campaign(transaction)
    found = text(
        "SELECT pg_roles.oid AS number, pg_has_role(relowner, 'USAGE') AS we_own, relowner = pg_roles.oid AS it_owns "
        "FROM pg_roles, pg_class WHERE rolname = :role AND pg_class.oid = 'judgment'::regclass"
    )
    row, who = transaction.execute(found, {"role": role}).first(), _quoted(role)
    if row is None:
        raise AssessorError(
            f"The server has no role \"{role}\". Ask whoever runs it for one: CREATE ROLE {who} LOGIN PASSWORD '…'"
        )
    if not row.we_own:
        raise AssessorError("Only the account that created the campaign can change who has rights in it.")
    if row.it_owns:
        raise AssessorError(f'The role "{role}" owns the campaign. Give each assessor a role of their own.')
    _run(transaction, f"REVOKE ALL ON {', '.join(map(_quoted, _relations(transaction)))} FROM {who}")
    for counter in _counters(transaction, tables.metadata.sorted_tables):
        _run(transaction, f"REVOKE ALL ON SEQUENCE {counter} FROM {who}")
    policies = text(
        "SELECT polname, polrelid::regclass::text FROM pg_policy WHERE polroles = ARRAY[CAST(:number AS oid)] "
        f"AND starts_with(polname, 'assessor ') AND polrelid IN (SELECT oid {_RELATIONS})"
    )
    for policy, name in transaction.execute(policies, {"number": row.number}).all():
        _run(transaction, f"DROP POLICY {_quoted(policy)} ON {name}")
    return int(row.number)


def extend_rights(transaction: Transaction, new_tables: Iterable[str]) -> None:
    """After an upgrade, so that every account can go on doing what it did."""
    # A limited account never has a right on the runs, so those who do were given the whole campaign by hand.
    on_runs = text(
        "SELECT privilege_type, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END "
        "FROM pg_class, aclexplode(relacl) WHERE pg_class.oid = 'run'::regclass AND grantee != relowner"
    )
    if listed := ", ".join(map(_quoted, new_tables)):
        for right, who in transaction.execute(on_runs).all():
            _run(transaction, f"GRANT {right} ON {listed} TO {who}")
    for role, assessor_id in load_accounts(transaction).items():
        grant(transaction, role, assessor_id)


def _let_write_topics(transaction: Transaction, who: str, policy: str, own: str) -> None:
    """Only their own, and only while the campaign allows it."""
    allowed, adding = "(SELECT allow_topics FROM campaign)", _quoted(f"{policy} i")
    # A new revision is how other windows learn of a topic.
    _run(transaction, f"GRANT UPDATE (revision) ON campaign TO {who}")
    _restrict(transaction, tables.campaign, _quoted(policy), f"FOR UPDATE TO {who} USING (allow_topics)")
    _run(transaction, f"GRANT INSERT, UPDATE (title, description, narrative, set_aside, author_id) ON topic TO {who}")
    _restrict(transaction, tables.topic, _quoted(policy), f"FOR UPDATE TO {who} USING (author_id {own} AND {allowed})")
    _restrict(transaction, tables.topic, adding, f"FOR INSERT TO {who} WITH CHECK (author_id {own} AND {allowed})")
    foreign = f"EXISTS (SELECT FROM topic WHERE topic.id = topic_id AND (author_id {own}) IS NOT TRUE)"
    check = f"NOT by_organizer AND NOT {foreign} AND {allowed}"
    _restrict(transaction, tables.topic_edit, adding, f"FOR INSERT TO {who} WITH CHECK ({check})")
    _run(transaction, f"GRANT INSERT ON rewording TO {who}")
    theirs = f"kind = 'topic' AND EXISTS (SELECT FROM topic WHERE topic.id = subject_id AND author_id {own})"
    check = f"assessor_id {own} AND {theirs} AND {allowed}"
    _restrict(transaction, tables.rewording, adding, f"FOR INSERT TO {who} WITH CHECK ({check})")


def _restrict(transaction: Transaction, target: Table, policy: str, rule: str) -> None:
    """Other accounts keep all rows, as far as their rights go."""
    _run(transaction, f"ALTER TABLE {target.name} ENABLE ROW LEVEL SECURITY")
    _run(transaction, f"DROP POLICY IF EXISTS everybody ON {target.name}")
    _run(transaction, f"CREATE POLICY everybody ON {target.name} USING (true)")
    _run(transaction, f"CREATE POLICY {policy} ON {target.name} AS RESTRICTIVE {rule}")


def _relations(transaction: Transaction) -> list[str]:
    """The campaign's tables and views, with the copies that upgrades made."""
    names = transaction.scalars(text(f"SELECT relname {_RELATIONS} AND relkind IN ('r', 'v')"))
    return [name for name in names if name in {*tables.metadata.tables, *_READABLE} or name.startswith("backup_")]


def _counters(transaction: Transaction, among: Iterable[Table]) -> list[str]:
    found = text("SELECT pg_get_serial_sequence(:table, :column)")
    counted = ((each.name, each.autoincrement_column) for each in among)
    return [transaction.scalar(found, {"table": name, "column": own.name}) for name, own in counted if own is not None]


def _quoted(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))


def _run(transaction: Transaction, statement: str) -> None:
    # With no parameters, the driver leaves a % in a role's name alone.
    transaction.exec_driver_sql(statement, execution_options={"no_parameters": True})
