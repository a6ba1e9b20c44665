-- Generated from the migrations by scripts/schema.py.

CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);

CREATE TABLE assessor (
	id TEXT NOT NULL,
	name TEXT NOT NULL,
	kind TEXT NOT NULL,
	share DOUBLE NOT NULL,
	set_aside BOOLEAN NOT NULL,
	current_topic_id TEXT, joined_to TEXT,
	CONSTRAINT pk_assessor PRIMARY KEY (id)
);

CREATE TABLE assignment (
	topic_id TEXT NOT NULL,
	document_id TEXT NOT NULL,
	primary_id TEXT NOT NULL,
	second_id TEXT,
	former_ids TEXT NOT NULL, former_second_id TEXT,
	CONSTRAINT pk_assignment PRIMARY KEY (topic_id, document_id),
	CONSTRAINT fk_assignment_primary_id FOREIGN KEY(primary_id) REFERENCES assessor (id) ON DELETE RESTRICT,
	CONSTRAINT fk_assignment_second_id FOREIGN KEY(second_id) REFERENCES assessor (id) ON DELETE RESTRICT
)
 WITHOUT ROWID;

CREATE TABLE campaign (
	id TEXT NOT NULL,
	seed BIGINT NOT NULL,
	revision TEXT NOT NULL,
	packet_for TEXT,
	level INTEGER NOT NULL,
	name TEXT NOT NULL,
	guidelines TEXT NOT NULL,
	language TEXT NOT NULL,
	matching TEXT NOT NULL,
	shown_fields JSON NOT NULL,
	judge_duplicates_once BOOLEAN NOT NULL,
	overlap DOUBLE NOT NULL,
	base_sample DOUBLE NOT NULL, allow_search BOOLEAN DEFAULT 0 NOT NULL, allow_topics BOOLEAN DEFAULT 0 NOT NULL, shown_topic_fields JSON, topic_fields_to_check BOOLEAN DEFAULT 0 NOT NULL, official_measures JSON, picture_field TEXT DEFAULT '' NOT NULL, pace DOUBLE DEFAULT 0 NOT NULL,
	CONSTRAINT pk_campaign PRIMARY KEY (id)
);

CREATE TABLE corpus (
	source TEXT NOT NULL,
	options JSON NOT NULL,
	CONSTRAINT pk_corpus PRIMARY KEY (source)
);

CREATE TABLE corpus_folder (
	number INTEGER NOT NULL,
	path TEXT NOT NULL,
	subfolder TEXT NOT NULL,
	CONSTRAINT pk_corpus_folder PRIMARY KEY (number)
);

CREATE TABLE desk_step (
	number INTEGER NOT NULL,
	assessor_id TEXT NOT NULL,
	undone BOOLEAN NOT NULL,
	changes JSON NOT NULL,
	CONSTRAINT pk_desk_step PRIMARY KEY (number),
	CONSTRAINT fk_desk_step_assessor_id FOREIGN KEY(assessor_id) REFERENCES assessor (id) ON DELETE RESTRICT
);

CREATE INDEX ix_desk_step_assessor_id_undone_number ON desk_step (assessor_id, undone, number);

CREATE TABLE document (
	id TEXT NOT NULL,
	fingerprint TEXT,
	title TEXT NOT NULL,
	fields JSON NOT NULL,
	text TEXT NOT NULL, structure TEXT, original TEXT, folder INTEGER, picture TEXT,
	CONSTRAINT pk_document PRIMARY KEY (id)
);

CREATE INDEX ix_document_picture ON document (picture) WHERE picture IS NOT NULL;

CREATE TABLE document_field (
	name TEXT NOT NULL,
	CONSTRAINT pk_document_field PRIMARY KEY (name)
);

CREATE TABLE document_revision (
	revision TEXT NOT NULL,
	from_engines INTEGER DEFAULT 0 NOT NULL,
	CONSTRAINT pk_document_revision PRIMARY KEY (revision)
);

CREATE TABLE drawn_pair (
	topic_id TEXT NOT NULL,
	document_id TEXT NOT NULL,
	round_number INTEGER NOT NULL,
	chance DOUBLE NOT NULL,
	CONSTRAINT pk_drawn_pair PRIMARY KEY (topic_id, document_id),
	CONSTRAINT fk_drawn_pair_topic_id FOREIGN KEY(topic_id) REFERENCES topic (id) ON DELETE RESTRICT,
	CONSTRAINT fk_drawn_pair_round_number FOREIGN KEY(round_number) REFERENCES pool_round (number) ON DELETE RESTRICT
)
 WITHOUT ROWID;

CREATE TABLE grade (
	value INTEGER NOT NULL,
	label TEXT NOT NULL,
	description TEXT NOT NULL,
	CONSTRAINT pk_grade PRIMARY KEY (value)
);

CREATE TABLE judgment (
	sequence INTEGER NOT NULL,
	id TEXT NOT NULL,
	assessor_id TEXT NOT NULL,
	topic_id TEXT NOT NULL,
	document_id TEXT NOT NULL,
	answer TEXT NOT NULL,
	grade INTEGER,
	note TEXT NOT NULL,
	evidence TEXT NOT NULL,
	seconds DOUBLE NOT NULL,
	created_at TEXT NOT NULL,
	replaces TEXT NOT NULL,
	saw TEXT NOT NULL,
	checksum BIGINT NOT NULL, made_in TEXT DEFAULT '' NOT NULL, wording TEXT DEFAULT '' NOT NULL,
	CONSTRAINT pk_judgment PRIMARY KEY (sequence),
	CONSTRAINT fk_judgment_assessor_id FOREIGN KEY(assessor_id) REFERENCES assessor (id) ON DELETE RESTRICT,
	CONSTRAINT fk_judgment_grade FOREIGN KEY(grade) REFERENCES grade (value) ON DELETE RESTRICT,
	CONSTRAINT uq_judgment_id UNIQUE (id)
);

CREATE INDEX ix_judgment_assessor_id ON judgment (assessor_id);

CREATE INDEX ix_judgment_topic_id_document_id ON judgment (topic_id, document_id);

CREATE TABLE model_pair (
	topic_id TEXT NOT NULL,
	document_id TEXT NOT NULL,
	round_number INTEGER NOT NULL,
	CONSTRAINT pk_model_pair PRIMARY KEY (topic_id, document_id),
	CONSTRAINT fk_model_pair_topic_id FOREIGN KEY(topic_id) REFERENCES topic (id) ON DELETE RESTRICT,
	CONSTRAINT fk_model_pair_round_number FOREIGN KEY(round_number) REFERENCES pool_round (number) ON DELETE RESTRICT
)
 WITHOUT ROWID;

CREATE TABLE model_prompt (
	assessor_id TEXT NOT NULL,
	model TEXT NOT NULL,
	endpoint TEXT NOT NULL,
	prompt TEXT NOT NULL,
	max_characters INTEGER NOT NULL,
	CONSTRAINT pk_model_prompt PRIMARY KEY (assessor_id),
	CONSTRAINT fk_model_prompt_assessor_id FOREIGN KEY(assessor_id) REFERENCES assessor (id) ON DELETE RESTRICT
);

CREATE TABLE original (
	reference TEXT NOT NULL,
	data BLOB NOT NULL,
	CONSTRAINT pk_original PRIMARY KEY (reference)
);

CREATE TABLE packet (
	assessor_id TEXT NOT NULL,
	written_at TEXT,
	returned_at TEXT,
	digests JSON,
	CONSTRAINT pk_packet PRIMARY KEY (assessor_id),
	CONSTRAINT fk_packet_assessor_id FOREIGN KEY(assessor_id) REFERENCES assessor (id) ON DELETE RESTRICT
);

CREATE TABLE passage (
	id TEXT NOT NULL,
	parent_id TEXT NOT NULL,
	number BIGINT NOT NULL,
	start INTEGER,
	most_words INTEGER,
	CONSTRAINT pk_passage PRIMARY KEY (id)
);

CREATE INDEX ix_passage_parent_id_number ON passage (parent_id, number);

CREATE TABLE picture (
	source TEXT NOT NULL,
	original TEXT,
	failure TEXT NOT NULL,
	redirect TEXT NOT NULL,
	CONSTRAINT pk_picture PRIMARY KEY (source)
);

CREATE TABLE pool_pair (
	topic_id TEXT NOT NULL,
	document_id TEXT NOT NULL,
	round_number INTEGER NOT NULL, was_answered BOOLEAN DEFAULT 0 NOT NULL,
	CONSTRAINT pk_pool_pair PRIMARY KEY (topic_id, document_id),
	CONSTRAINT fk_pool_pair_round_number FOREIGN KEY(round_number) REFERENCES pool_round (number) ON DELETE RESTRICT,
	CONSTRAINT fk_pool_pair_topic_id FOREIGN KEY(topic_id) REFERENCES topic (id) ON DELETE RESTRICT
)
 WITHOUT ROWID;

CREATE TABLE pool_round (
	number INTEGER NOT NULL,
	strategy TEXT NOT NULL,
	depth INTEGER,
	budget INTEGER,
	runs JSON NOT NULL,
	topics JSON NOT NULL,
	created_at TEXT NOT NULL, models_only BOOLEAN DEFAULT 0 NOT NULL,
	CONSTRAINT pk_pool_round PRIMARY KEY (number)
);

CREATE TABLE qrels_release (
	number INTEGER NOT NULL,
	created_at TEXT NOT NULL,
	gzipped_qrels BLOB NOT NULL,
	CONSTRAINT pk_qrels_release PRIMARY KEY (number)
);

CREATE TABLE rewording (
	number INTEGER NOT NULL,
	id TEXT NOT NULL,
	kind TEXT NOT NULL,
	subject_id TEXT NOT NULL,
	old_wording TEXT NOT NULL,
	new_wording TEXT NOT NULL,
	meaning_changed BOOLEAN NOT NULL,
	assessor_id TEXT,
	old_texts JSON NOT NULL,
	CONSTRAINT pk_rewording PRIMARY KEY (number),
	CONSTRAINT uq_rewording_id UNIQUE (id)
);

CREATE TABLE run (
	name TEXT NOT NULL,
	tag TEXT NOT NULL,
	group_name TEXT NOT NULL,
	priority INTEGER NOT NULL,
	topic_count INTEGER NOT NULL,
	line_count INTEGER NOT NULL,
	misranked_topics INTEGER NOT NULL,
	digest TEXT NOT NULL,
	parquet BLOB NOT NULL, checksum BIGINT,
	CONSTRAINT pk_run PRIMARY KEY (name)
);

CREATE TABLE run_engine (
	run_name TEXT NOT NULL,
	number INTEGER NOT NULL,
	settings JSON NOT NULL,
	CONSTRAINT pk_run_engine PRIMARY KEY (run_name),
	CONSTRAINT fk_run_engine_run_name FOREIGN KEY(run_name) REFERENCES run (name) ON DELETE RESTRICT
);

CREATE TABLE run_label (
	run_name TEXT NOT NULL,
	group_name TEXT NOT NULL,
	type TEXT NOT NULL,
	description TEXT NOT NULL,
	position INTEGER NOT NULL,
	CONSTRAINT pk_run_label PRIMARY KEY (run_name)
);

CREATE TABLE run_making (
	run_name TEXT NOT NULL,
	method TEXT NOT NULL,
	milliseconds JSON NOT NULL,
	CONSTRAINT pk_run_making PRIMARY KEY (run_name),
	CONSTRAINT fk_run_making_run_name FOREIGN KEY(run_name) REFERENCES run (name) ON DELETE RESTRICT
);

CREATE TABLE table_checksum (
	name TEXT NOT NULL,
	definition BIGINT NOT NULL,
	content BIGINT NOT NULL,
	CONSTRAINT pk_table_checksum PRIMARY KEY (name)
);

CREATE TABLE topic (
	id TEXT NOT NULL,
	title TEXT NOT NULL,
	description TEXT NOT NULL,
	narrative TEXT NOT NULL,
	fields JSON NOT NULL,
	set_aside BOOLEAN NOT NULL, author_id TEXT,
	CONSTRAINT pk_topic PRIMARY KEY (id)
);

CREATE TABLE topic_edit (
	id TEXT NOT NULL,
	assessor_id TEXT NOT NULL,
	topic_id TEXT NOT NULL,
	part TEXT NOT NULL,
	text TEXT NOT NULL,
	by_organizer BOOLEAN NOT NULL,
	number INTEGER NOT NULL,
	replaces TEXT NOT NULL,
	CONSTRAINT pk_topic_edit PRIMARY KEY (id),
	CONSTRAINT fk_topic_edit_assessor_id FOREIGN KEY(assessor_id) REFERENCES assessor (id) ON DELETE RESTRICT
);

CREATE TABLE topic_notes (
	assessor_id TEXT NOT NULL,
	topic_id TEXT NOT NULL,
	number INTEGER NOT NULL,
	edits JSON NOT NULL,
	terms JSON NOT NULL,
	notes TEXT NOT NULL,
	CONSTRAINT pk_topic_notes PRIMARY KEY (assessor_id, topic_id, number),
	CONSTRAINT fk_topic_notes_assessor_id FOREIGN KEY(assessor_id) REFERENCES assessor (id) ON DELETE RESTRICT
);

CREATE TABLE topic_owner (
	topic_id TEXT NOT NULL,
	primary_id TEXT NOT NULL,
	second_id TEXT,
	CONSTRAINT pk_topic_owner PRIMARY KEY (topic_id),
	CONSTRAINT fk_topic_owner_primary_id FOREIGN KEY(primary_id) REFERENCES assessor (id) ON DELETE RESTRICT,
	CONSTRAINT fk_topic_owner_second_id FOREIGN KEY(second_id) REFERENCES assessor (id) ON DELETE RESTRICT,
	CONSTRAINT fk_topic_owner_topic_id FOREIGN KEY(topic_id) REFERENCES topic (id) ON DELETE RESTRICT
);

CREATE TABLE training_answer (
	assessor_id TEXT NOT NULL,
	topic_id TEXT NOT NULL,
	document_id TEXT NOT NULL,
	grade INTEGER NOT NULL,
	CONSTRAINT pk_training_answer PRIMARY KEY (assessor_id, topic_id, document_id, grade),
	CONSTRAINT fk_training_answer_assessor_id FOREIGN KEY(assessor_id) REFERENCES assessor (id) ON DELETE RESTRICT
);

CREATE TABLE training_pair (
	topic_id TEXT NOT NULL,
	document_id TEXT NOT NULL,
	grade INTEGER NOT NULL,
	reason TEXT NOT NULL,
	wording TEXT NOT NULL,
	position INTEGER NOT NULL,
	CONSTRAINT pk_training_pair PRIMARY KEY (topic_id, document_id)
);
