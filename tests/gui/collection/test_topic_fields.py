from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget

from tests.building import write
from tests.gui.organizing import drop


def test_fields_are_chosen_in_the_import_dialog_and_on_the_page(user, campaign, tmp_path):
    def tick(control, place, action):
        def fill(form):
            user.settle()
            user.find(control, QListWidget).item(place).setCheckState(Qt.CheckState.Checked)
            user.click(action)

        user.on_dialog(fill)

    user.open(campaign)
    assert "Fields that assessors see" not in user.text()
    tick("Fields that assessors see", 1, "Import")
    drop(user, write(tmp_path / "topics.csv", "qid,query,owner,intent\n1,ponds,Ann,Dig one.\n"))
    assert campaign.settings.shown_topic_fields == ("intent",)
    assert "1 field owner" in user.text()
    assert "owner (hidden from assessors)\nAnn" in user.find("Topic").toPlainText()
    tick("Fields", 1, "Save")
    user.click("Fields that assessors see…")
    assert campaign.settings.shown_topic_fields == ("intent", "owner")
