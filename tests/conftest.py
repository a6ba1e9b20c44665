import gc
import os
from collections import namedtuple
from pathlib import Path

import pytest
from hypothesis import settings

from assessor import Campaign
from assessor.cli.main import main
from tests.building import fill_small, write
from tests.needs import need

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

Printed = namedtuple("Printed", "code out err")


@pytest.fixture(scope="session")
def data():
    """The real TREC data, which lives beside the checkout because most of it may not be redistributed."""
    folder = Path(os.environ.get("ASSESSOR_DATA", Path(__file__).parents[2] / "shared" / "data"))
    need((folder / "dl19").is_dir(), f"the TREC data is not in {folder}; set ASSESSOR_DATA")
    return folder


def pytest_runtest_logfinish():
    """After the window's tests garbage is collected by a timer, for which the other tests have no event loop."""
    if not gc.isenabled():
        from assessor.gui.garbage import collect_if_due

        collect_if_due()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        on_server = getattr(getattr(item, "callspec", None), "params", {}).get("location") == "server"
        if on_server or "data" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


def pytest_collection_finish():
    """All libraries are loaded by now, and going through them in every full collection would slow the tests."""
    gc.freeze()


def pytest_generate_tests(metafunc):
    if "location" not in metafunc.fixturenames:
        return
    if marker := metafunc.definition.get_closest_marker("engines"):
        metafunc.parametrize("location", marker.args, indirect=True)
    elif metafunc.definition.path.relative_to(Path(__file__).parent).parts[0] in ("store", "campaign"):
        metafunc.parametrize("location", ["file", "server"], indirect=True)


@pytest.fixture(scope="session")
def server():
    from tests.postgres import running_server

    with running_server() as server:
        yield server


@pytest.fixture
def location(request, tmp_path, monkeypatch):
    """Where a new campaign can be created.

    Tests in tests/store and tests/campaign run twice: with a path, and with a PostgreSQL URL.
    One that needs a file, or is too slow to run twice, says `@pytest.mark.engines("file")`.
    """
    if getattr(request, "param", "file") == "server":
        server = request.getfixturevalue("server")
        # So that `campaign.location`, which has no password, opens it again.
        monkeypatch.setenv("PGPASSWORD", server.password)
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        return server.new_location()
    return tmp_path / "test.assessor"


@pytest.fixture
def campaign(location):
    """An empty campaign with the four-point scale."""
    with Campaign.create(location, seed=7) as campaign:
        yield campaign


@pytest.fixture
def small(campaign, tmp_path):
    return fill_small(campaign, tmp_path)


@pytest.fixture
def service(monkeypatch):
    """A `MockService`, whose failures are tried again without a pause."""
    from tests.mock_service import mock_service

    monkeypatch.setattr("assessor.services.client.FIRST_PAUSE", 0)
    with mock_service() as service:
        yield service


@pytest.fixture
def no_charts(monkeypatch):
    """Reports without their charts, which take most of the time."""
    monkeypatch.setattr("assessor.reports.page.Picture.of", lambda caption, *_: caption)


@pytest.fixture
def cli(capsys):
    """Runs `assessor` with these arguments, and returns its exit code and what it printed."""

    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        return Printed(ended.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def dataset(tmp_path, monkeypatch):
    """The name of a data set that ir_datasets reads from local files."""
    monkeypatch.setenv("IR_DATASETS_HOME", str(tmp_path / "home"))
    import ir_datasets

    local = ir_datasets.create_dataset(
        docs_tsv=str(write(tmp_path / "docs.tsv", "007\ttea\nd2\tcake\nd3\tjam\n")),
        queries_tsv=str(write(tmp_path / "queries.tsv", "1\thot drinks\n")),
        qrels_trec=str(write(tmp_path / "qrels", "1 0 007 2\n")),
    )
    name = f"local/{tmp_path.parent.name}/{tmp_path.name}"
    ir_datasets.registry.register(name, local)
    return f"irds:{name}"
