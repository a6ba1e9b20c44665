import pytest


@pytest.mark.engines("file")
def test_pairs_are_added_listed_with_the_results_and_removed(cli, small):
    pair = "training", small.location, "--topic", "garden ponds", "--document", "d0"
    assert "either --explanation or --remove" in cli(*pair).err
    assert "Give one with --grade" in cli(*pair, "--explanation", "A lake.").err
    assert "A lake." in cli(*pair, "--explanation", "A lake.", "--grade", 0).out
    small.desk("ana").training.answer(("1", "d0"), 2)
    assert cli("training", small.location).out.splitlines()[-1].split() == ["ana", "1", "0", "0", "1", "0", "done"]
    assert cli(*pair, "--remove").err == "There are no training pairs.\n"
