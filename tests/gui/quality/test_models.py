from tests.building import write_qrels
from tests.gui.organizing import drop, select, show_quality_tab


def test_the_tab_appears_with_models_and_shows_the_selected_one_against_people(user, small, tmp_path):
    small.qrels.append({("1", "d0"): 3, ("1", "d9"): 0}, assessor="ana")
    tabs = user.open(small, "Quality").tabs
    assert "Models" not in [tabs.tabText(index) for index in range(tabs.count()) if tabs.isTabVisible(index)]
    (folder := tmp_path / "labels").mkdir()
    write_qrels(folder / "alike-1.5.qrels", {"1": {"d0": 3, "d9": 0}})
    write_qrels(folder / "unlike.qrels", {"1": {"d0": 0, "d9": 2}})

    def one_model_each(form):
        user.find("Kind of grades").setCurrentIndex(3)
        user.click("Import")

    user.on_dialog(one_model_each)
    drop(user, folder)
    show_quality_tab(user, "Models")
    assert tabs.isTabVisible(tabs.currentIndex())
    rows = user.find("Models against people").records()
    assert [(each["model"], each["bias"], each["Kendall's τ"]) for each in rows] == [
        ("alike-1.5", 0, 1),
        ("unlike", -0.5, -1),
    ]
    select(user, "Models against people", "unlike")
    assert user.find("Confusion matrix").records()[0]["2"] == 1
    assert user.find("Runs that the model favours").record(0)["run"] == "down"
    legend = user.find("Run scores under people and under the model").figure.axes[0].get_legend()
    assert legend.get_texts()[1].get_text() == "down: rank 2 → 1"
    user.find("The selected model").setCurrentIndex(1)
    assert user.find("Reason and document").toPlainText().endswith("garden ponds\n\nText of d0.")
