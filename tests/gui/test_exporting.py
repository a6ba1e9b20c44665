from pathlib import Path

import pytest
from PySide6.QtWidgets import QFileDialog

from tests.building import write_qrels
from tests.gui.organizing import choose_from_menu


@pytest.mark.parametrize(("additions", "name"), [(False, "extended-qrels.txt"), (True, "added-qrels.txt")])
def test_an_export_does_not_offer_to_overwrite_the_base_qrels(user, small, tmp_path, monkeypatch, additions, name):
    def save(form):
        user.find("Only what is added to the base qrels").setChecked(additions)
        user.click("Save…")

    small.qrels.add(write_qrels(tmp_path / "qrels.txt", {"1": {"d0": 1}}), assessor="nist", base=True)
    small.desk("ana").grade(2)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *asked: (str(tmp_path / Path(asked[2]).name), ""))
    user.open(small, "Results")
    user.on_dialog(save)
    choose_from_menu(user, "Export…")
    assert (tmp_path / name).exists()
