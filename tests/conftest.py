import os
from collections import namedtuple
from pathlib import Path

import pytest
from hypothesis import settings

from assessor import Campaign
from assessor.cli.main import main
from tests.building import fill_small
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


@pytest.fixture
def location(tmp_path):
    """Where a new campaign can be created."""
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
def cli(capsys):
    """Runs `assessor` with these arguments, and returns its exit code and what it printed."""

    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        return Printed(ended.value.code, *capsys.readouterr())

    return run
