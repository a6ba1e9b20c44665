import pytest

from tests.gui.desk.seat import Seat


@pytest.fixture
def sit(user):
    """Opens a campaign at an assessor's desk."""
    return lambda campaign, name="ana": Seat(user, campaign, name)


@pytest.fixture
def ana(sit, small):
    return sit(small)
