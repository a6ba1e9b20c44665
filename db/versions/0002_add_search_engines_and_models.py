"""Add search, engines and models"""

import json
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
        sa.Column("from_engines", sa.Integer(), server_default=sa.text("0"), nullable=False),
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
    op.create_table(
        "run_engine",
        sa.Column("run_name", TEXT, sa.ForeignKey("run.name", ondelete="RESTRICT"), primary_key=True),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("settings", sa.JSON(), nullable=False),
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
        "drawn_pair",
        sa.Column("topic_id", TEXT, sa.ForeignKey("topic.id", ondelete="RESTRICT"), primary_key=True),
        sa.Column("document_id", TEXT, primary_key=True),
        sa.Column(
            "round_number", sa.Integer(), sa.ForeignKey("pool_round.number", ondelete="RESTRICT"), nullable=False
        ),
        sa.Column("chance", sa.Double(), nullable=False),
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
    op.add_column("document", sa.Column("structure", TEXT))
    op.add_column("document", sa.Column("original", TEXT))
    op.create_table(
        "original",
        sa.Column("reference", TEXT, primary_key=True),
        sa.Column("data", sa.LargeBinary(), nullable=False),
    )
    op.create_table(
        "passage",
        sa.Column("id", TEXT, primary_key=True),
        sa.Column("parent_id", TEXT, nullable=False),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.Column("start", sa.Integer()),
        sa.Column("most_words", sa.Integer()),
    )
    op.create_index("ix_passage_parent_id_number", "passage", ["parent_id", "number"])
    _add_wordings_and_training()
    _choose_topic_fields()
    op.add_column("run", sa.Column("checksum", sa.BigInteger()))
    op.create_table(
        "table_checksum",
        sa.Column("name", TEXT, primary_key=True),
        sa.Column("definition", sa.BigInteger(), nullable=False),
        sa.Column("content", sa.BigInteger(), nullable=False),
    )
    op.add_column("campaign", sa.Column("official_measures", sa.JSON()))
    _add_pictures()
    op.create_table(
        "run_label",
        sa.Column("run_name", TEXT, primary_key=True),
        sa.Column("group_name", TEXT, nullable=False),
        sa.Column("type", TEXT, nullable=False),
        sa.Column("description", TEXT, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
    )


def _add_wordings_and_training() -> None:
    op.add_column("judgment", sa.Column("wording", TEXT, nullable=False, server_default=""))
    op.create_table(
        "rewording",
        sa.Column("number", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("id", TEXT, nullable=False, unique=True),
        sa.Column("kind", TEXT, nullable=False),
        sa.Column("subject_id", TEXT, nullable=False),
        sa.Column("old_wording", TEXT, nullable=False),
        sa.Column("new_wording", TEXT, nullable=False),
        sa.Column("meaning_changed", sa.Boolean(), nullable=False),
        sa.Column("assessor_id", TEXT),
        sa.Column("old_texts", sa.JSON(), nullable=False),
    )
    op.create_table(
        "training_pair",
        sa.Column("topic_id", TEXT, primary_key=True),
        sa.Column("document_id", TEXT, primary_key=True),
        sa.Column("grade", sa.Integer(), nullable=False),
        sa.Column("reason", TEXT, nullable=False),
        sa.Column("wording", TEXT, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
    )
    op.create_table(
        "training_answer",
        sa.Column("assessor_id", TEXT, sa.ForeignKey("assessor.id", ondelete="RESTRICT"), primary_key=True),
        sa.Column("topic_id", TEXT, primary_key=True),
        sa.Column("document_id", TEXT, primary_key=True),
        sa.Column("grade", sa.Integer(), primary_key=True, autoincrement=False),
    )


def _add_pictures() -> None:
    op.add_column("campaign", sa.Column("picture_field", TEXT, nullable=False, server_default=""))
    op.add_column("document", sa.Column("folder", sa.Integer()))
    op.add_column("document", sa.Column("picture", TEXT))
    named = sa.text("picture IS NOT NULL")
    op.create_index("ix_document_picture", "document", ["picture"], sqlite_where=named, postgresql_where=named)
    op.create_table(
        "corpus_folder",
        sa.Column("number", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("path", TEXT, nullable=False),
        sa.Column("subfolder", TEXT, nullable=False),
    )
    op.create_table(
        "picture",
        sa.Column("source", TEXT, primary_key=True),
        sa.Column("original", TEXT),
        sa.Column("failure", TEXT, nullable=False),
        sa.Column("redirect", TEXT, nullable=False),
    )
    op.add_column("campaign", sa.Column("pace", sa.Double(), nullable=False, server_default=sa.text("0")))
    op.add_column("assessor", sa.Column("joined_to", TEXT))
    op.add_column("assignment", sa.Column("former_second_id", TEXT))
    op.create_table(
        "packet",
        sa.Column("assessor_id", TEXT, sa.ForeignKey("assessor.id", ondelete="RESTRICT"), primary_key=True),
        sa.Column("written_at", TEXT),
        sa.Column("returned_at", TEXT),
        sa.Column("digests", sa.JSON()),
    )


def _choose_topic_fields() -> None:
    """Every field of a topic used to be shown. Those that hold JSON, such as earlier ratings, no longer are."""
    shown, to_check = "shown_topic_fields", "topic_fields_to_check"
    op.add_column("campaign", sa.Column(shown, sa.JSON()))
    op.add_column("campaign", sa.Column(to_check, sa.Boolean(), nullable=False, server_default=sa.false()))
    topic = sa.table("topic", sa.column("id"), sa.column("fields", sa.JSON()))
    is_plain: dict[str, bool] = {}
    for fields in op.get_bind().scalars(sa.select(topic.c.fields).order_by(topic.c.id)):
        for name, text in fields.items():
            is_plain[name] = is_plain.get(name, True) and not _is_nested(text)
    campaign = sa.table("campaign", sa.column(shown, sa.JSON()), sa.column(to_check, sa.Boolean()))
    names = [name for name, plain in is_plain.items() if plain]
    op.execute(sa.update(campaign).values(shown_topic_fields=names, topic_fields_to_check=bool(is_plain)))


def _is_nested(text: str) -> bool:
    try:
        return isinstance(json.loads(text), list | dict)
    except (ValueError, RecursionError):
        return False
