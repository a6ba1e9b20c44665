"""The schema. A change here needs a migration in db/versions."""

from zlib import crc32

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    false,
    text,
)

from assessor.store.text_type import Text

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_N_name)s",
        "pk": "pk_%(table_name)s",
    }
)


def _assessor() -> ForeignKey:
    # Never CASCADE: a migration that rebuilds the parent table would silently empty the child.
    return ForeignKey("assessor.id", ondelete="RESTRICT")


campaign = Table(
    "campaign",
    metadata,
    Column("id", Text, primary_key=True),
    Column("seed", BigInteger, nullable=False),
    Column("revision", Text, nullable=False),
    Column("packet_for", Text),
    Column("level", Integer, nullable=False),
    Column("name", Text, nullable=False),
    Column("guidelines", Text, nullable=False),
    Column("language", Text, nullable=False),
    Column("matching", Text, nullable=False),
    Column("shown_fields", JSON, nullable=False),
    Column("judge_duplicates_once", Boolean, nullable=False),
    Column("overlap", Double, nullable=False),
    Column("base_sample", Double, nullable=False),
    Column("allow_search", Boolean, nullable=False, server_default=false()),
    Column("allow_topics", Boolean, nullable=False, server_default=false()),
    Column("shown_topic_fields", JSON),
    Column("topic_fields_to_check", Boolean, nullable=False, server_default=false()),
    Column("official_measures", JSON),
    Column("picture_field", Text, nullable=False, server_default=text("''")),
    Column("pace", Double, nullable=False, server_default=text("0")),
)

grade = Table(
    "grade",
    metadata,
    Column("value", Integer, primary_key=True, autoincrement=False),
    Column("label", Text, nullable=False),
    Column("description", Text, nullable=False),
)

topic = Table(
    "topic",
    metadata,
    Column("id", Text, primary_key=True),
    Column("title", Text, nullable=False),
    Column("description", Text, nullable=False),
    Column("narrative", Text, nullable=False),
    Column("fields", JSON, nullable=False),
    Column("set_aside", Boolean, nullable=False),
    # The assessor who wrote it, if one did. Then `topic_edit` has its history.
    Column("author_id", Text),
)

document = Table(
    "document",
    metadata,
    Column("id", Text, primary_key=True),
    # Null when every shown field is empty. It precedes the text so that SQLite reads it without the overflow pages.
    Column("fingerprint", Text),
    Column("title", Text, nullable=False),
    Column("fields", JSON, nullable=False),
    Column("text", Text, nullable=False),
    Column("structure", Text),
    # A reference to the table of that name.
    Column("original", Text),
    # A number in `corpus_folder`, and a source in `picture`, which has a row for it once it has been asked for.
    Column("folder", Integer),
    Column("picture", Text),
    Index(None, "picture", sqlite_where=text("picture IS NOT NULL"), postgresql_where=text("picture IS NOT NULL")),
)

corpus_folder = Table(
    "corpus_folder",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("path", Text, nullable=False),
    Column("subfolder", Text, nullable=False),
)

picture = Table(
    "picture",
    metadata,
    Column("source", Text, primary_key=True),
    # A reference to the table of that name; null after a failure.
    Column("original", Text),
    Column("failure", Text, nullable=False),
    Column("redirect", Text, nullable=False),
)

original = Table(
    "original",
    metadata,
    Column("reference", Text, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

# Of the documents that are passages. A parent need not be stored.
passage = Table(
    "passage",
    metadata,
    Column("id", Text, primary_key=True),
    Column("parent_id", Text, nullable=False),
    Column("number", BigInteger, nullable=False),
    # Both null if the passage was made elsewhere.
    Column("start", Integer),
    Column("most_words", Integer),
    Index(None, "parent_id", "number"),
)

document_field = Table(
    "document_field",
    metadata,
    Column("name", Text, primary_key=True),
)

# One row, renewed whenever the documents change. The index is good for as long as it stays.
document_revision = Table(
    "document_revision",
    metadata,
    Column("revision", Text, primary_key=True),
    # How many of the documents are here only because an engine found them.
    Column("from_engines", Integer, nullable=False, server_default=text("0")),
)

corpus = Table(
    "corpus",
    metadata,
    Column("source", Text, primary_key=True),
    Column("options", JSON, nullable=False),
)

run = Table(
    "run",
    metadata,
    Column("name", Text, primary_key=True),
    Column("tag", Text, nullable=False),
    Column("group_name", Text, nullable=False),
    Column("priority", Integer, nullable=False),
    Column("topic_count", Integer, nullable=False),
    Column("line_count", Integer, nullable=False),
    Column("misranked_topics", Integer, nullable=False),
    Column("digest", Text, nullable=False),
    Column("parquet", LargeBinary, nullable=False),
    # Null if the lines were found damaged at the upgrade from the first format.
    Column("checksum", BigInteger, default=lambda insert: crc32(insert.get_current_parameters()["parquet"])),
)

# Apart from the run, whose row SQLite would have to read to its end.
run_making = Table(
    "run_making",
    metadata,
    Column("run_name", Text, ForeignKey("run.name", ondelete="RESTRICT"), primary_key=True),
    Column("method", Text, nullable=False),
    Column("milliseconds", JSON, nullable=False),
)

# How a run from an engine was asked for, without any secret. A later run has a higher number.
run_engine = Table(
    "run_engine",
    metadata,
    Column("run_name", Text, ForeignKey("run.name", ondelete="RESTRICT"), primary_key=True),
    Column("number", Integer, nullable=False),
    Column("settings", JSON, nullable=False),
)

# What the organizer has said of a run. No foreign key: a groups file also names runs that arrive later.
run_label = Table(
    "run_label",
    metadata,
    Column("run_name", Text, primary_key=True),
    Column("group_name", Text, nullable=False),
    Column("type", Text, nullable=False),
    Column("description", Text, nullable=False),
    Column("position", Integer, nullable=False),
)

pool_round = Table(
    "pool_round",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("strategy", Text, nullable=False),
    Column("depth", Integer),
    Column("budget", Integer),
    Column("runs", JSON, nullable=False),
    Column("topics", JSON, nullable=False),
    Column("created_at", Text, nullable=False),
    Column("models_only", Boolean, nullable=False, server_default=false()),
)

pool_pair = Table(
    "pool_pair",
    metadata,
    Column("topic_id", Text, ForeignKey("topic.id", ondelete="RESTRICT"), primary_key=True),
    Column("document_id", Text, primary_key=True),
    Column("round_number", Integer, ForeignKey("pool_round.number", ondelete="RESTRICT"), nullable=False),
    Column("was_answered", Boolean, nullable=False, server_default=false()),
    sqlite_with_rowid=False,
)

# Of the rounds for models only. A pair stays here when a round for people takes it, so withdrawing that gives it back.
model_pair = Table(
    "model_pair",
    metadata,
    Column("topic_id", Text, ForeignKey("topic.id", ondelete="RESTRICT"), primary_key=True),
    Column("document_id", Text, primary_key=True),
    Column("round_number", Integer, ForeignKey("pool_round.number", ondelete="RESTRICT"), nullable=False),
    sqlite_with_rowid=False,
)

# Of the rounds of `check`. A chance hints at the pair's ranks, so it is kept apart from the pool, which assessors read.
drawn_pair = Table(
    "drawn_pair",
    metadata,
    Column("topic_id", Text, ForeignKey("topic.id", ondelete="RESTRICT"), primary_key=True),
    Column("document_id", Text, primary_key=True),
    Column("round_number", Integer, ForeignKey("pool_round.number", ondelete="RESTRICT"), nullable=False),
    Column("chance", Double, nullable=False),
    sqlite_with_rowid=False,
)

assessor = Table(
    "assessor",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("share", Double, nullable=False),
    Column("set_aside", Boolean, nullable=False),
    Column("current_topic_id", Text),
    # Set if they turned out to be that assessor. What they wrote keeps this id, and is read as the other's.
    Column("joined_to", Text),
)

# Of each assessor's latest packet. One that an earlier release wrote is known only by its return.
packet = Table(
    "packet",
    metadata,
    Column("assessor_id", Text, _assessor(), primary_key=True),
    Column("written_at", Text),
    Column("returned_at", Text),
    Column("digests", JSON),
)

# How a model is asked. One whose grades were imported has no row.
model_prompt = Table(
    "model_prompt",
    metadata,
    Column("assessor_id", Text, _assessor(), primary_key=True),
    Column("model", Text, nullable=False),
    Column("endpoint", Text, nullable=False),
    Column("prompt", Text, nullable=False),
    Column("max_characters", Integer, nullable=False),
)

# Who gets the pairs that later rounds add to a topic.
topic_owner = Table(
    "topic_owner",
    metadata,
    Column("topic_id", Text, ForeignKey("topic.id", ondelete="RESTRICT"), primary_key=True),
    Column("primary_id", Text, _assessor(), nullable=False),
    Column("second_id", Text, _assessor()),
)

# Apart from the pool, so that withdrawing a round does not change whose grade counts.
assignment = Table(
    "assignment",
    metadata,
    Column("topic_id", Text, primary_key=True),
    Column("document_id", Text, primary_key=True),
    Column("primary_id", Text, _assessor(), nullable=False),
    Column("second_id", Text, _assessor()),
    Column("former_ids", Text, nullable=False),
    Column("former_second_id", Text),
    sqlite_with_rowid=False,
)

# Append-only. Topics and documents are no foreign keys: qrels may arrive before either.
judgment = Table(
    "judgment",
    metadata,
    Column("sequence", Integer, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("assessor_id", Text, _assessor(), nullable=False, index=True),
    Column("topic_id", Text, nullable=False),
    Column("document_id", Text, nullable=False),
    Column("answer", Text, nullable=False),
    Column("grade", Integer, ForeignKey("grade.value", ondelete="RESTRICT")),
    Column("note", Text, nullable=False),
    Column("evidence", Text, nullable=False),
    Column("seconds", Double, nullable=False),
    Column("created_at", Text, nullable=False),
    Column("replaces", Text, nullable=False),
    Column("saw", Text, nullable=False),
    Column("checksum", BigInteger, nullable=False),
    # Later formats add columns only here, at the end and with an empty default, so that older checksums still fit.
    Column("made_in", Text, nullable=False, server_default=text("''")),
    Column("wording", Text, nullable=False, server_default=text("''")),
    Index(None, "topic_id", "document_id"),
)

# Append-only: each change to the shown text of a topic, a document or the guidelines.
rewording = Table(
    "rewording",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("id", Text, nullable=False, unique=True),
    Column("kind", Text, nullable=False),
    Column("subject_id", Text, nullable=False),
    Column("old_wording", Text, nullable=False),
    Column("new_wording", Text, nullable=False),
    Column("meaning_changed", Boolean, nullable=False),
    Column("assessor_id", Text),
    Column("old_texts", JSON, nullable=False),
)

training_pair = Table(
    "training_pair",
    metadata,
    Column("topic_id", Text, primary_key=True),
    Column("document_id", Text, primary_key=True),
    Column("grade", Integer, nullable=False),
    Column("reason", Text, nullable=False),
    Column("wording", Text, nullable=False),
    Column("position", Integer, nullable=False),
)

# A set, so that copies merge. A pair has several grades only if it was answered on several machines.
training_answer = Table(
    "training_answer",
    metadata,
    Column("assessor_id", Text, _assessor(), primary_key=True),
    Column("topic_id", Text, primary_key=True),
    Column("document_id", Text, primary_key=True),
    Column("grade", Integer, primary_key=True, autoincrement=False),
)

desk_step = Table(
    "desk_step",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("assessor_id", Text, _assessor(), nullable=False),
    Column("undone", Boolean, nullable=False),
    Column("changes", JSON, nullable=False),
    Index(None, "assessor_id", "undone", "number"),
)

# Several rows for a topic were edited apart, on different machines. The next edit makes them one.
topic_notes = Table(
    "topic_notes",
    metadata,
    Column("assessor_id", Text, _assessor(), primary_key=True),
    Column("topic_id", Text, primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("edits", JSON, nullable=False),
    Column("terms", JSON, nullable=False),
    Column("notes", Text, nullable=False),
)

# Append-only.
topic_edit = Table(
    "topic_edit",
    metadata,
    Column("id", Text, primary_key=True),
    Column("assessor_id", Text, _assessor(), nullable=False),
    Column("topic_id", Text, nullable=False),
    Column("part", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("by_organizer", Boolean, nullable=False),
    Column("number", Integer, nullable=False),
    Column("replaces", Text, nullable=False),
)

release = Table(
    "qrels_release",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("created_at", Text, nullable=False),
    Column("gzipped_qrels", LargeBinary, nullable=False),
)

# See checksums.py. Empty on a server.
table_checksum = Table(
    "table_checksum",
    metadata,
    Column("name", Text, primary_key=True),
    Column("definition", BigInteger, nullable=False),
    Column("content", BigInteger, nullable=False),
)
