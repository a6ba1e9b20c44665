import sys
import traceback
from contextlib import closing
from multiprocessing.connection import wait

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict
from sqlalchemy.exc import DBAPIError

from assessor import AssessorError, Campaign
from assessor.campaign.servers import reachable_url
from assessor.errors import ConnectionLost, StorageError, without_secrets
from assessor.store.addresses import without_password
from assessor.store.database import Database
from assessor.store.engines import server_engine
from assessor.store.failures import explaining
from tests.building import write, write_documents
from tests.postgres import free_port, running_server
from tests.store.inspecting import log_of, sql
from tests.store.workers import judge_through_failures, received

pytestmark = pytest.mark.engines("server")


def drop_connections(server):
    server.execute("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename = 'organizer'")


def refusal(action, *arguments):
    """The message, once it is clear that no traceback would show the password."""
    with pytest.raises(AssessorError) as refused:
        action(*arguments)
    assert "s3cret" not in "".join(traceback.format_exception(refused.value))
    return str(refused.value)


def test_a_connection_dropped_between_judgments_goes_unnoticed(small, server, location):
    desk = small.desk("ana")
    desk.grade(1)
    drop_connections(server)
    desk.grade(2)
    assert [entry[3] for entry in log_of(location)] == [1, 2]


@pytest.mark.parametrize("committed", [False, True])
@pytest.mark.parametrize("action", ["grade", "later", "undo"])
def test_a_retry_after_a_drop_in_the_commit_makes_no_double_entry(
    small, server, location, monkeypatch, action, committed
):
    def commit_and_drop(connection, commit=psycopg.Connection.commit):
        if committed:
            commit(connection)
        drop_connections(server)
        connection.execute("SELECT 1")

    desk = small.desk("ana")
    desk.grade(0)
    desk.grade(1)
    shown, act = desk.document, (lambda: desk.grade(2)) if action == "grade" else getattr(desk, action)
    with monkeypatch.context() as patch:
        patch.setattr(psycopg.Connection, "commit", commit_and_drop)
        with pytest.raises(ConnectionLost, match="cannot be reached"):
            act()
    assert (desk.document, len(log_of(location))) == (shown, 2 + committed)
    act()
    assert len(log_of(location)) == 3
    assert desk.document != shown


@pytest.mark.slow
def test_twenty_processes_judge_through_a_restart_and_every_judgment_is_there_once(tmp_path, start_process):
    people, each = 20, 100
    with running_server() as server:
        location = server.new_database()
        with Campaign.create(location) as campaign:
            campaign.topics.add(write(tmp_path / "topics.tsv", "".join(f"{t}\tTopic {t}\n" for t in range(10))))
            campaign.documents.add(write_documents(tmp_path / "texts.jsonl", {f"d{d}": f"Text {d}" for d in range(10)}))
            campaign.pool.add_all()
        pipes = [start_process(judge_through_failures, location, f"p{n}", each)[1] for n in range(people)]
        assert wait(pipes, timeout=600)
        server.stop()
        server.start()
        results = [list(received(pipe))[-1] for pipe in pipes]
        columns = "name, topic_id, document_id, grade"
        stored = sql(location, f"SELECT {columns} FROM judgment JOIN assessor ON assessor.id = assessor_id")
    assert len(stored) == len({entry[:3] for entry in stored}) == people * each
    assert sorted(stored) == sorted(entry for acknowledged, _ in results for entry in acknowledged)
    assert sum(failures > 0 for _, failures in results) > people / 2, "the restart did not come in the middle"


def test_a_server_that_is_down_is_a_lost_connection_and_work_goes_on_when_it_is_back(small, server, location):
    desk = small.desk("ana")
    server.stop()
    try:
        with pytest.raises(ConnectionLost):
            desk.grade(1)
        assert "cannot be reached" in refusal(Campaign.open, location)
    finally:
        server.start()
    desk.grade(1)
    assert len(log_of(location)) == 1


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("organizer:s3cret-not@{host}/postgres", "password authentication failed"),
        ("organizer@{host}/postgres?password=s3cret-not", "password authentication failed"),
        ("{account}@{host}/absent", 'database "absent" does not exist'),
        ("{account}@{host}/postgres?colour=red", 'invalid connection option "colour"'),
    ],
)
def test_a_refusal_is_no_lost_connection_and_shows_no_password(server, address, cause):
    account, host = server.url().removeprefix("postgresql://").removesuffix("/postgres").split("@")
    url = f"postgresql://{address.format(account=account, host=host)}"
    message = refusal(Campaign.open, url)
    assert cause in message
    assert "cannot be reached" not in message


@pytest.mark.parametrize(
    "address",
    [
        "postgresql://ana:x@s3cret@{host}/news",
        "postgresql://ana:x@s3cret?a=b@{host}/news",
        "postgresql://ana:s3cret/news",
        "postgresql:/ana:s3cret@{host}/news",
        "mysql://ana:s3cret@{host}/news",
        "dbname=news password=s3cret",
    ],
)
def test_a_mistyped_address_is_not_repeated(server, address, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for action in (Campaign.open, Campaign.create):
        assert "not a PostgreSQL URL" in refusal(action, address.format(host=f"127.0.0.1:{server.port}"))


def test_a_campaigns_location_and_name_have_no_password(server):
    url = server.new_database()
    name = url.rpartition("/")[2]
    with Campaign.create(url) as campaign:
        assert campaign.location == f"postgresql://organizer@127.0.0.1:{server.port}/{name}"
        assert campaign.settings.name == name
    assert without_password("postgres://a@h/d?sslpassword=x&sslmode=require") == "postgresql://a@h/d?sslmode=require"


@pytest.mark.parametrize(
    "text",
    [
        "at postgresql://ana:s3cret@host/news",
        "at postgresql+psycopg://ana:a@s3cret b@host",
        "/home/postgresql:/ana:s3cret@host/news is no file",
        "postgresql://host/news?password=s3cret",
        "{'user': 'ana', 'password': 's3cret'}",
    ],
)
def test_a_password_is_taken_out_of_any_text(text):
    assert "s3cret" not in without_secrets(text)
    assert without_secrets(text).startswith(text[:14])


def test_a_password_typed_apart_needs_no_encoding(server):
    Campaign.create(reachable_url(without_password(server.new_location()), server.password)).close()


def test_a_database_with_other_tables_is_left_alone(location):
    sql(location, "CREATE TABLE wages (amount integer)")
    assert "already holds tables" in refusal(Campaign.create, location)
    assert "is not a campaign" in refusal(Campaign.open, location)
    assert sql(location, "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()") == [("wages",)]


def test_a_database_that_cannot_hold_all_text_is_refused(server):
    url = server.new_database("TEMPLATE template0 ENCODING 'LATIN1' LOCALE_PROVIDER libc")
    assert "encoding UTF8" in refusal(Campaign.create, url)


def test_the_missing_extra_is_named(server, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    assert "needs Assessor's `postgres` extra" in refusal(Campaign.open, server.url())


def test_an_account_with_a_schema_of_its_own_waits_for_the_same_lock(campaign, server, location):
    schema = location.rpartition("%3D")[2]
    server.execute(f"CREATE SCHEMA own_{schema} AUTHORIZATION organizer")
    locks = "SELECT objid FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()"
    taken = []
    for url in (location, location.replace(schema, f"own_{schema},{schema}")):
        with closing(Database(url)) as database, database.write() as transaction:
            taken.append(transaction.exec_driver_sql(locks).scalar_one())
    assert taken[0] == taken[1]


def test_a_url_may_list_several_hosts(campaign, server, location):
    url = location.replace("@127.0.0.1", f"@127.0.0.1:{free_port()},127.0.0.1")
    with Campaign.open(url) as opened, Campaign.open(opened.location) as again:
        assert again.settings == campaign.settings
        assert "s3cret" not in opened.location


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://ana:p%40ss@%2Fvar%2Frun%2Fpostgresql/news",
        "postgresql://%2Ftmp:5433/news?user=ana",
        "postgresql://ana@[::1]:5432,db.example:5433/news?target_session_attrs=any",
        "postgresql://one,two:5433/news",
        "postgresql://one,two",
    ],
)
def test_a_url_means_what_it_means_to_libpq(url):
    engine = server_engine(url)
    ours = engine.dialect.create_connect_args(engine.url)[1]
    theirs = conninfo_to_dict(url)
    assert {key: str(ours.get(key, "")).strip(",") for key in theirs} == {key: theirs[key].strip(",") for key in theirs}


def test_a_certificate_error_keeps_its_advice():
    error = psycopg.OperationalError(
        'connection failed: connection to server at "db", port 5432 failed: root certificate file "root.crt" does not '
        "exist\nEither provide the file or change sslmode to disable server certificate verification."
    )
    with pytest.raises(StorageError, match=r"does not exist\. Either provide the file") as refused, explaining("db"):
        raise DBAPIError(None, None, error)
    assert not isinstance(refused.value, ConnectionLost)
