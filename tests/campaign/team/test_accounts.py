from uuid import uuid4

import psycopg
import pytest

from assessor import AssessorError, Campaign, Topic
from tests.building import write, write_documents, write_qrels
from tests.printing import line, pdf
from tests.store.inspecting import log_of, sql

pytestmark = pytest.mark.engines("server")


@pytest.fixture
def new_role(server):
    def create(options=""):
        role = f"r{uuid4().hex[:8]}"
        server.execute(f"CREATE ROLE {role} LOGIN PASSWORD '{server.password}' {options}")
        return role

    return create


@pytest.fixture
def as_ana(small, location, new_role):
    """Ana's own address, in a campaign in which Ben has a grade, an undo step and notes."""
    ben = small.desk("ben")
    ben.grade(3, note="Ben's note")
    ben.notes.save("1", terms=["frog"], notes="Ben's notes")
    small.accounts.grant(role := new_role(), assessor="Ana")
    return location.replace("organizer", role)


def queue_of(campaign, name):
    return [(each.topic.id, each.total, each.left) for each in campaign.desk(name).topics()]


def test_an_assessors_account_does_all_that_a_desk_does(small, as_ana):
    with Campaign.open(as_ana) as campaign:
        assert campaign.account_owner == "Ana"
        desk = campaign.desk("ana")
        first = desk.document.id
        desk.grade(1)
        desk.undo()
        desk.redo()
        desk.undo()
        desk.grade(2, note="Mine")
        desk.later()
        for notes in ("first", "second"):
            desk.notes.save("1", terms=["reed"], notes=notes)
        desk.open_topic("2")
        assert [row.answer.kind for row in desk.review.answers()] == ["later", "grade"]
        assert campaign.desk("Ana").topic.id == "2"
    assert small.qrels.grades("Ana") == {"1": {first: 2}}
    assert small.desk("Ana").notes.get("1").notes == "second"


def test_the_server_shows_it_nobody_elses_work_and_no_runs(as_ana):
    for table in ("judgment", "desk_step", "topic_notes"):
        assert sql(as_ana, f"SELECT * FROM {table}") == []
    for table in ("run", "pool_round", "qrels_release", "corpus"):
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            sql(as_ana, f"SELECT * FROM {table}")


def test_the_server_lets_it_write_only_under_its_own_name(small, as_ana, location):
    ids = {name: who for who, name in sql(location, "SELECT id, name FROM assessor")}
    columns = "id, assessor_id, topic_id, document_id, answer, grade, note, evidence, seconds, created_at, "
    columns += "replaces, saw, checksum"
    entry = "'x', '{}', '1', 'd0', 'grade', 0, '', '', 0, '', '', '', 0"
    before = [sql(location, f"SELECT * FROM {table}") for table in ("judgment", "desk_step", "topic_notes", "assessor")]
    for statement in (
        f"INSERT INTO judgment ({columns}) VALUES ({entry.format(ids['ben'])})",
        f"INSERT INTO judgment ({columns}) VALUES ({entry.format(ids['adjudication'])})",
        f"INSERT INTO judgment (sequence, {columns}) VALUES (999, {entry.format(ids['Ana'])})",
        f"INSERT INTO desk_step (assessor_id, undone, changes) VALUES ('{ids['ben']}', false, '[]')",
        f"INSERT INTO topic_notes VALUES ('{ids['ben']}', '2', 1, '[]', '[]', 'forged')",
        "UPDATE judgment SET grade = 0",
        "DELETE FROM judgment",
        "UPDATE assessor SET set_aside = true",
        "DELETE FROM assignment",
    ):
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            sql(as_ana, statement)
    for statement in (
        "DELETE FROM desk_step",
        "UPDATE desk_step SET undone = true",
        "DELETE FROM topic_notes",
        "UPDATE assessor SET current_topic_id = '2' WHERE name = 'ben'",
    ):
        sql(as_ana, statement)
    assert [sql(location, f"SELECT * FROM {t}") for t in ("judgment", "desk_step", "topic_notes", "assessor")] == before


def test_it_gets_a_refusal_and_no_figures_from_its_own_grades_alone(as_ana, tmp_path):
    with Campaign.open(as_ana) as campaign:
        campaign.desk("Ana").grade(0)
        for action in (
            campaign.qrels.grades,
            campaign.results.table,
            campaign.status,
            campaign.team.table,
            campaign.agreement.table,
            lambda: campaign.export("qrels", tmp_path / "qrels"),
            lambda: campaign.copy_to(tmp_path / "copy"),
            lambda: campaign.desk("ben"),
            lambda: campaign.configure(name="Mine"),
        ):
            with pytest.raises(AssessorError, match="account"):
                action()


def test_its_queue_is_the_one_that_the_organizer_sees(campaign, location, new_role, tmp_path):
    campaign.topics.write(Topic("1", "ponds"))
    texts = {"a": "one", "b": "two", "b2": "two", "c": "three", "c2": "three", "d": "four", "e": "five", "f": "six"}
    campaign.documents.add(write_documents(tmp_path / "documents.jsonl", texts))
    campaign.qrels.add(write_qrels(tmp_path / "base", {"1": {"a": 1, "b2": 0}}), assessor="old", base=True)
    campaign.qrels.add(write_qrels(tmp_path / "ben", {"1": {"d": 1, "e": 1}}), assessor="ben")
    campaign.pool.add_pairs(write(tmp_path / "pool", "".join(f"1 {each}\n" for each in texts if each != "b2")))
    ben = campaign.desk("ben")
    ben.later(pair=("1", "c2"))
    ben.send_back([("1", "e")])
    campaign.accounts.grant(role := new_role(), assessor="ana")
    with Campaign.open(location.replace("organizer", role)) as limited:
        desk = limited.desk("ana")
        while desk.document:
            desk.grade(0)
    assert {entry[2] for entry in log_of(location)[-3:]} == {"c2", "e", "f"}
    assert queue_of(campaign, "ana") == [("1", 3, 0)]


def test_it_reads_the_pages_of_a_pdf(small, as_ana, tmp_path):
    (tmp_path / "a.pdf").write_bytes(data := pdf(line("Ponds.")))
    small.documents.add(tmp_path / "a.pdf")
    (key,) = (each.id for each in small.documents if each.original)
    with Campaign.open(as_ana) as campaign:
        assert campaign.desk("Ana").review.document(key).original.read() == data


def test_rights_replace_wider_ones_and_can_be_moved_and_taken_away(small, location, new_role, cli):
    role, schema = new_role(), location.rpartition("%3D")[2]
    sql(location, f"GRANT ALL ON ALL TABLES IN SCHEMA {schema} TO {role}")
    limited = location.replace("organizer", role)
    assert cli("accounts", location, "--grant", role).out.split()[-2:] == [role, role]
    assert cli("accounts", location, "--grant", role, "--assessor", "cy").out.split()[-2:] == [role, "cy"]
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        sql(limited, "SELECT * FROM run")
    with Campaign.open(limited) as campaign:
        campaign.desk("cy").grade(1)
    assert "No role" in cli("accounts", location, "--revoke", role).err
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        sql(limited, "SELECT * FROM judgment")


def test_a_role_that_could_get_round_the_limits_is_refused(small, location, new_role):
    group = new_role()
    sql(location, f"GRANT SELECT ON run TO {group}")
    for role, cause in (
        ("nobody", "has no role"),
        ("organizer", "owns the campaign"),
        (new_role("BYPASSRLS"), "further rights"),
        (new_role("IN ROLE pg_read_all_data"), "pg_read_all_data"),
        (new_role(f"NOINHERIT IN ROLE {group}"), group),
    ):
        with pytest.raises(AssessorError, match=cause):
            small.accounts.grant(role, assessor="ana")
    assert (small.accounts.table().empty, small.assessors()) == (True, [])


def test_a_roles_name_stays_text(small, server):
    server.execute(f'CREATE ROLE "Ana ""%s"" :x; {(tail := uuid4().hex[:8])}"')
    small.accounts.grant(role := f'Ana "%s" :x; {tail}', assessor="ana")
    assert small.accounts.table().to_numpy().tolist() == [[role, "ana"]]


def test_an_account_writes_and_searches_only_for_its_own_topics_and_only_when_allowed(small, as_ana):
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        sql(as_ana, "INSERT INTO topic SELECT 'x', '', '', '', '{}', false, id FROM assessor WHERE name = 'Ana'")
    small.configure(allow_search=True, allow_topics=True)
    small.desk("ben").own_topics.write("boats")
    with Campaign.open(as_ana) as campaign:
        desk = campaign.desk("ana")
        kites = desk.own_topics.write("kites")
        desk.own_topics.edit(Topic(kites.id, "box kites"))
        desk.open_topic(kites.id)
        desk.grade_found((kites.id, "d5"), 2)
        assert desk.progress().answered == 1
    assert small.qrels.grades()[kites.id] == {"d5": 2}
    sql(as_ana, "UPDATE topic SET title = 'mine'")
    assert {topic.title for topic in small.topics.in_use()} == {"garden ponds", "bread ovens", "boats", "mine"}
    assert len({row[0] for row in sql(as_ana, "SELECT topic_id FROM topic_edit")}) == 1
    for topic, by_organizer in ((kites.id, "true"), ("1", "false")):
        values = f"'x', assessor_id, '{topic}', part, 'forged', {by_organizer}, 9, ''"
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            sql(as_ana, f"INSERT INTO topic_edit SELECT {values} FROM topic_edit LIMIT 1")


def test_with_topics_not_allowed_it_changes_nothing_of_the_campaign(small, as_ana):
    before = small.version()
    sql(as_ana, "UPDATE campaign SET revision = 'stale'")
    assert small.version() == before


def test_every_table_but_those_of_a_desk_is_closed_to_it(as_ana):
    readable = sql(as_ana, "SELECT table_name FROM information_schema.tables WHERE table_schema = current_schema()")
    assert {name for (name,) in readable} == {
        *("original", "picture", "passage"),
        *("alembic_version", "campaign", "grade", "topic", "document", "document_field", "document_revision"),
        *("pool_pair", "assessor", "topic_owner", "assignment", "answered_pair"),
        *("judgment", "desk_step", "topic_notes", "topic_edit"),
        *("rewording", "training_pair", "training_answer"),
    }


def test_an_account_takes_the_training_and_records_wordings_but_rewords_only_its_own_topics(small, as_ana):
    small.configure(allow_topics=True)
    small.training.add("2", "d0", "All about ovens.", grade=3)
    small.desk("cy").training.answer(("2", "d0"), 0)
    small.topics.edit(Topic("1", "lakes"), meaning_changed=True)
    with Campaign.open(as_ana) as campaign:
        desk = campaign.desk("ana")
        assert desk.training.state().is_due
        assert desk.training.answer(("2", "d0"), 2).expected == 3
        assert queue_of(campaign, "ana") == [("1", 6, 6), ("2", 5, 5)]
        desk.grade(1)
        own = desk.own_topics.write("cats")
        desk.own_topics.edit(Topic(own.id, "dogs"), meaning_changed=True)
        small.adjudication.decide(small.adjudication.dispute("2", "d0"), 1)
        assert desk.training.state().exercises == ()
    assert sql(as_ana, "SELECT grade FROM training_answer") == [(2,)]
    assert [each.assessor for each in small.judgments.find(doubt="stale")] == ["ben"]
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        sql(
            as_ana,
            "INSERT INTO rewording SELECT 9, 'x', kind, '1', '', '', true, assessor_id, '{}' "
            "FROM rewording WHERE number = 2",
        )


def test_an_account_follows_a_join_and_sees_the_answers_under_both_names(small, as_ana):
    small.desk("Ana").grade(1, pair=("2", "d0"))
    small.desk("Ana Lima").grade(2, pair=("2", "d1"))
    small.team.join("Ana", "Ana Lima")
    with Campaign.open(as_ana) as campaign:
        desk = campaign.desk(campaign.account_owner)
        assert sorted(row.answer.grade for row in desk.review.answers()) == [1, 2]
        desk.grade(3, pair=("2", "d0"))
    assert small.qrels.grades("Ana Lima") == {"2": {"d0": 3, "d1": 2}}
