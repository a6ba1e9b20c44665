import os
from pathlib import Path

import pytest
from hypothesis import settings

from tests.needs import need

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The real TREC data, which lives beside the checkout because most of it may not be redistributed."""
    folder = Path(os.environ.get("ASSESSOR_DATA", Path(__file__).parents[2] / "shared" / "data"))
    need((folder / "dl19").is_dir(), f"the TREC data is not in {folder}; set ASSESSOR_DATA")
    return folder
