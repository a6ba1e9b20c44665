from PySide6.QtCore import Qt


def test_notes_reach_the_organizer_and_rows_open_their_document(small, user):
    desk = small.desk("ana")
    desk.cannot_judge("In Dutch", pair=("2", "d7"))
    tabs = user.open(small, "Team").tabs

    def shown_tabs():
        return {tabs.tabText(index): index for index in range(tabs.count()) if tabs.isTabVisible(index)}

    def open_row(table, row, document, said):
        def read(dialog):
            user.settle()
            assert user.find("Document").toPlainText() == f"Text of {document}."
            assert said in user.text()
            user.click("Close")

        table.selectRow(row)
        user.on_dialog(read)
        user.qtbot.keyClick(table, Qt.Key.Key_Return)

    assert not any("Notes" in name for name in shown_tabs())
    tabs.setCurrentIndex(shown_tabs()["Cannot judge (1)"])
    open_row(user.find("Cannot judge"), 0, "d7", "In Dutch")

    desk.notes.save("1", terms=[], notes="Do lakes count?\nI say <no>.")
    desk.grade(1, pair=("1", "d0"), note="Only the title fits")
    user.wait_until(lambda: "Notes (2)" in shown_tabs())
    tabs.setCurrentIndex(shown_tabs()["Notes (2)"])
    assert "ana, on the topic\nDo lakes count?\nI say <no>." in user.find("The whole note").toPlainText()
    open_row(user.find("Notes"), 1, "d0", "Only the title fits")
