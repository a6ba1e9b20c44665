"""Add search, engines and models"""

from uuid import uuid4

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "document_revision",
        sa.Column("revision", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("revision", name=op.f("pk_document_revision")),
    )
    op.execute(f"INSERT INTO document_revision (revision) SELECT '{uuid4().hex}' FROM campaign")
    op.create_table(
        "run_making",
        sa.Column("run_name", TEXT, nullable=False),
        sa.Column("method", TEXT, nullable=False),
        sa.Column("milliseconds", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["run_name"], ["run.name"], name=op.f("fk_run_making_run_name"), ondelete="RESTRICT"),
        sa.PrimaryKeyConstraint("run_name", name=op.f("pk_run_making")),
    )
    op.add_column("judgment", sa.Column("made_in", TEXT, nullable=False, server_default=""))
    op.add_column("pool_round", sa.Column("models_only", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.create_table(
        "model_pair",
        sa.Column("topic_id", TEXT, sa.ForeignKey("topic.id", ondelete="RESTRICT"), primary_key=True),
        sa.Column("document_id", TEXT, primary_key=True),
        sa.Column(
            "round_number", sa.Integer(), sa.ForeignKey("pool_round.number", ondelete="RESTRICT"), nullable=False
        ),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "model_prompt",
        sa.Column("assessor_id", TEXT, sa.ForeignKey("assessor.id", ondelete="RESTRICT"), primary_key=True),
        sa.Column("model", TEXT, nullable=False),
        sa.Column("endpoint", TEXT, nullable=False),
        sa.Column("prompt", TEXT, nullable=False),
        sa.Column("max_characters", sa.Integer(), nullable=False),
    )
    op.add_column("pool_pair", sa.Column("was_answered", sa.Boolean(), nullable=False, server_default=sa.false()))
    for setting in ("allow_search", "allow_topics"):
        op.add_column("campaign", sa.Column(setting, sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("topic", sa.Column("author_id", TEXT))
    op.create_table(
        "topic_edit",
        sa.Column("id", TEXT, primary_key=True),
        sa.Column("assessor_id", TEXT, sa.ForeignKey("assessor.id", ondelete="RESTRICT"), nullable=False),
        sa.Column("topic_id", TEXT, nullable=False),
        sa.Column("part", TEXT, nullable=False),
        sa.Column("text", TEXT, nullable=False),
        sa.Column("by_organizer", sa.Boolean(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("replaces", TEXT, nullable=False),
    )
