"""Add search, engines and models"""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.add_column("judgment", sa.Column("made_in", TEXT, nullable=False, server_default=""))
