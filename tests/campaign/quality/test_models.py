import pytest

pytestmark = pytest.mark.engines("file")


@pytest.fixture
def compared(small):
    """People find the top of `up` relevant, and the model the top of `down`."""
    people = {"d0": 3, "d1": 1, "d8": 0, "d9": 0}
    model = {"d0": 0, "d1": 1, "d8": 2, "d9": 3, "d7": 3}
    small.qrels.append({("1", d): grade for d, grade in people.items()}, assessor="ana")
    small.qrels.append(
        {("1", d): grade for d, grade in model.items()}, assessor="gpt", model=True, notes={("1", "d9"): "Looks fine."}
    )
    return small


def test_a_model_is_compared_on_the_pairs_that_people_graded_too(compared):
    report = compared.agreement.models(measure="P@2")
    # One of four agrees; by chance 4/16 would on the grades, and 8/16 on relevance.
    assert report.table().values.tolist() == [["gpt", 5, 0, 4, 0.0, -0.5, 0.5, -1.0]]
    assert report.confusion("gpt").values[:, 1:].tolist() == [[0, 0, 1, 1], [0, 1, 0, 0], [0] * 4, [1, 0, 0, 0]]
    assert report.runs("gpt").values.tolist() == [["down", 0, 1, 2, 1, 1], ["up", 1, 0.5, 1, 2, -1]]
    assert report.disagreements("gpt")[["document", "reason"]].values.tolist() == [
        ["d0", ""],
        ["d9", "Looks fine."],
        ["d8", ""],
    ]


def test_a_model_that_nobody_has_checked_has_a_row_without_figures(small):
    small.qrels.append({("1", "d0"): 1}, assessor="gpt", model=True)
    report = small.agreement.models()
    assert report.table().iloc[0].isna().tolist() == [False] * 4 + [True] * 4
    assert report.runs("gpt").empty
    assert "Let them check a sample" in report.summary


def test_the_command_prints_the_table_and_one_models_details(compared, cli):
    assert "gpt,5,0,4," in cli("agreement", compared.location, "--models", "--format", "csv").out
    assert "Looks fine." in cli("agreement", compared.location, "--models", "--assessor", "gpt").out


def test_the_report_says_what_was_model_labelled(compared, tmp_path, no_charts):
    compared.models.judge(
        "mine", function=lambda _: {"grade": 1, "reason": "Secret."}, prompt="<Q> {{topic}} {{document}}"
    )
    compared.release.write_report(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert "17 grades are model-labelled, and none of them is in the qrels" in page
    assert "&lt;Q&gt; {{topic}}" in page
    assert "Secret." not in page
