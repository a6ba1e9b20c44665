import numpy as np

from assessor.forecast.gaps import gap_shares


def test_a_pair_is_in_a_gap_as_often_as_those_of_its_kind_that_came_up():
    # Of kind 1, the skipped pair stands for 1 and the graded one for 4. Of kind 0, the only one is skipped.
    state = np.array(list("sg.s..."))
    kinds, chances = np.array([1, 1, 1, 0, 0, -1, 2]), np.array([1, 0.25, 1, 1, 1, 1, 1])
    assert gap_shares(state == "s", state == "g", kinds, chances)[state != "g"].tolist() == [1, 0.2, 1, 1, 2 / 6, 0]
