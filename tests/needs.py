import os

import pytest


def need(present, reason):
    """Skip where something outside the project is absent. Under CI that is a failure."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
