"""Create the campaign"""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "assessor",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("kind", TEXT, nullable=False),
        sa.Column("share", sa.Double(), nullable=False),
        sa.Column("set_aside", sa.Boolean(), nullable=False),
        sa.Column("current_topic_id", TEXT, nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_assessor")),
    )
    op.create_table(
        "campaign",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("seed", sa.BigInteger(), nullable=False),
        sa.Column("revision", TEXT, nullable=False),
        sa.Column("packet_for", TEXT, nullable=True),
        sa.Column("level", sa.Integer(), nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("guidelines", TEXT, nullable=False),
        sa.Column("language", TEXT, nullable=False),
        sa.Column("matching", TEXT, nullable=False),
        sa.Column("shown_fields", sa.JSON(), nullable=False),
        sa.Column("judge_duplicates_once", sa.Boolean(), nullable=False),
        sa.Column("overlap", sa.Double(), nullable=False),
        sa.Column("base_sample", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_campaign")),
    )
    op.create_table(
        "corpus",
        sa.Column("source", TEXT, nullable=False),
        sa.Column("options", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("source", name=op.f("pk_corpus")),
    )
    op.create_table(
        "document",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("fingerprint", TEXT, nullable=True),
        sa.Column("title", TEXT, nullable=False),
        sa.Column("fields", sa.JSON(), nullable=False),
        sa.Column("text", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_document")),
    )
    op.create_table(
        "document_field",
        sa.Column("name", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_document_field")),
    )
    op.create_table(
        "grade",
        sa.Column("value", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("label", TEXT, nullable=False),
        sa.Column("description", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("value", name=op.f("pk_grade")),
    )
    op.create_table(
        "pool_round",
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("strategy", TEXT, nullable=False),
        sa.Column("depth", sa.Integer(), nullable=True),
        sa.Column("budget", sa.Integer(), nullable=True),
        sa.Column("runs", sa.JSON(), nullable=False),
        sa.Column("topics", sa.JSON(), nullable=False),
        sa.Column("created_at", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("number", name=op.f("pk_pool_round")),
    )
    op.create_table(
        "qrels_release",
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("created_at", TEXT, nullable=False),
        sa.Column("gzipped_qrels", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("number", name=op.f("pk_qrels_release")),
    )
    op.create_table(
        "run",
        sa.Column("name", TEXT, nullable=False),
        sa.Column("tag", TEXT, nullable=False),
        sa.Column("group_name", TEXT, nullable=False),
        sa.Column("priority", sa.Integer(), nullable=False),
        sa.Column("topic_count", sa.Integer(), nullable=False),
        sa.Column("line_count", sa.Integer(), nullable=False),
        sa.Column("misranked_topics", sa.Integer(), nullable=False),
        sa.Column("digest", TEXT, nullable=False),
        sa.Column("parquet", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_run")),
    )
    op.create_table(
        "topic",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("title", TEXT, nullable=False),
        sa.Column("description", TEXT, nullable=False),
        sa.Column("narrative", TEXT, nullable=False),
        sa.Column("fields", sa.JSON(), nullable=False),
        sa.Column("set_aside", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_topic")),
    )
    op.create_table(
        "assignment",
        sa.Column("topic_id", TEXT, nullable=False),
        sa.Column("document_id", TEXT, nullable=False),
        sa.Column("primary_id", TEXT, nullable=False),
        sa.Column("second_id", TEXT, nullable=True),
        sa.Column("former_ids", TEXT, nullable=False),
        sa.ForeignKeyConstraint(
            ["primary_id"], ["assessor.id"], name=op.f("fk_assignment_primary_id"), ondelete="RESTRICT"
        ),
        sa.ForeignKeyConstraint(
            ["second_id"], ["assessor.id"], name=op.f("fk_assignment_second_id"), ondelete="RESTRICT"
        ),
        sa.PrimaryKeyConstraint("topic_id", "document_id", name=op.f("pk_assignment")),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "desk_step",
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("assessor_id", TEXT, nullable=False),
        sa.Column("undone", sa.Boolean(), nullable=False),
        sa.Column("changes", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["assessor_id"], ["assessor.id"], name=op.f("fk_desk_step_assessor_id"), ondelete="RESTRICT"
        ),
        sa.PrimaryKeyConstraint("number", name=op.f("pk_desk_step")),
    )
    with op.batch_alter_table("desk_step", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_desk_step_assessor_id_undone_number"), ["assessor_id", "undone", "number"], unique=False
        )

    op.create_table(
        "judgment",
        sa.Column("sequence", sa.Integer(), nullable=False),
        sa.Column("id", TEXT, nullable=False),
        sa.Column("assessor_id", TEXT, nullable=False),
        sa.Column("topic_id", TEXT, nullable=False),
        sa.Column("document_id", TEXT, nullable=False),
        sa.Column("answer", TEXT, nullable=False),
        sa.Column("grade", sa.Integer(), nullable=True),
        sa.Column("note", TEXT, nullable=False),
        sa.Column("evidence", TEXT, nullable=False),
        sa.Column("seconds", sa.Double(), nullable=False),
        sa.Column("created_at", TEXT, nullable=False),
        sa.Column("replaces", TEXT, nullable=False),
        sa.Column("saw", TEXT, nullable=False),
        sa.Column("checksum", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["assessor_id"], ["assessor.id"], name=op.f("fk_judgment_assessor_id"), ondelete="RESTRICT"
        ),
        sa.ForeignKeyConstraint(["grade"], ["grade.value"], name=op.f("fk_judgment_grade"), ondelete="RESTRICT"),
        sa.PrimaryKeyConstraint("sequence", name=op.f("pk_judgment")),
        sa.UniqueConstraint("id", name=op.f("uq_judgment_id")),
    )
    with op.batch_alter_table("judgment", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_judgment_assessor_id"), ["assessor_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_judgment_topic_id_document_id"), ["topic_id", "document_id"], unique=False)

    op.create_table(
        "pool_pair",
        sa.Column("topic_id", TEXT, nullable=False),
        sa.Column("document_id", TEXT, nullable=False),
        sa.Column("round_number", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["round_number"], ["pool_round.number"], name=op.f("fk_pool_pair_round_number"), ondelete="RESTRICT"
        ),
        sa.ForeignKeyConstraint(["topic_id"], ["topic.id"], name=op.f("fk_pool_pair_topic_id"), ondelete="RESTRICT"),
        sa.PrimaryKeyConstraint("topic_id", "document_id", name=op.f("pk_pool_pair")),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "topic_notes",
        sa.Column("assessor_id", TEXT, nullable=False),
        sa.Column("topic_id", TEXT, nullable=False),
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("edits", sa.JSON(), nullable=False),
        sa.Column("terms", sa.JSON(), nullable=False),
        sa.Column("notes", TEXT, nullable=False),
        sa.ForeignKeyConstraint(
            ["assessor_id"], ["assessor.id"], name=op.f("fk_topic_notes_assessor_id"), ondelete="RESTRICT"
        ),
        sa.PrimaryKeyConstraint("assessor_id", "topic_id", "number", name=op.f("pk_topic_notes")),
    )
    op.create_table(
        "topic_owner",
        sa.Column("topic_id", TEXT, nullable=False),
        sa.Column("primary_id", TEXT, nullable=False),
        sa.Column("second_id", TEXT, nullable=True),
        sa.ForeignKeyConstraint(
            ["primary_id"], ["assessor.id"], name=op.f("fk_topic_owner_primary_id"), ondelete="RESTRICT"
        ),
        sa.ForeignKeyConstraint(
            ["second_id"], ["assessor.id"], name=op.f("fk_topic_owner_second_id"), ondelete="RESTRICT"
        ),
        sa.ForeignKeyConstraint(["topic_id"], ["topic.id"], name=op.f("fk_topic_owner_topic_id"), ondelete="RESTRICT"),
        sa.PrimaryKeyConstraint("topic_id", name=op.f("pk_topic_owner")),
    )
