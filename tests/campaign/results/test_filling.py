import pytest

from assessor import AssessorError

pytestmark = pytest.mark.engines("file")


@pytest.fixture
def filled(small):
    """People have graded the first document of run `up` for topic 1; the model disagrees, and has two more."""
    small.pool.add_depth(4, models_only=True)
    small.qrels.append({("1", "d0"): 0}, assessor="ana")
    small.qrels.append({("1", "d0"): 3, ("1", "d3"): 2, ("2", "d1"): 1}, assessor="gpt", model=True)
    return small


def test_a_model_fills_only_the_holes_and_only_when_named(filled):
    assert filled.qrels.grades(fill_from="GPT") == {"1": {"d0": 0, "d3": 2}, "2": {"d1": 1}}
    assert filled.qrels.grades() == {"1": {"d0": 0}}
    table = filled.results.table(["RR"], fill_from="gpt")
    assert table[table.run == "up"].value.tolist() == [(1 / 4 + 1 / 2) / 2]


def test_the_scores_say_how_many_grades_are_the_models(filled):
    line = str(filled.results.coverage(fill_from="gpt"))
    assert "(3 of 16 pooled pairs graded); pool depth 4;" in line
    assert "2 of 3 grades are model-labelled (gpt)" in line
    assert "1 of 2 grades is model-labelled" in str(filled.results.coverage(fill_from="gpt", topics=["1"]))
    assert "(1 of 6 pooled pairs graded); pool depth 3;" in str(filled.results.coverage())


def test_only_a_model_can_fill(filled):
    with pytest.raises(AssessorError, match=r"ana is not a model\. There are: gpt"):
        filled.results.scores(fill_from="ana")


def test_the_commands_fill_and_say_so(filled, cli):
    exported = cli("export", "qrels", filled.location, "--fill-from", "gpt")
    assert exported.out == "1 0 d0 0\n1 0 d3 2\n2 0 d1 1\n"
    assert exported.err.startswith("2 of 3 grades are model-labelled (gpt).\n13 pooled pairs without a grade")
    for command in ("evaluate", "compare"):
        assert "2 of 3 grades are model-labelled" in cli(command, filled.location, "--fill-from", "gpt").err
    assert "cannot fill them too" in cli("evaluate", filled.location, "--fill-from", "gpt", "--forecast").err
    assert "Only qrels" in cli("export", "pool", filled.location, "--fill-from", "gpt").err
