from assessor.gui.table import Table


def test_a_column_that_was_hidden_when_the_rows_came_is_wide_enough_once_shown(qtbot):
    table = Table("Topics")
    qtbot.addWidget(table)
    table.set_rows(["name", "relevant"], [])
    table.hideColumn(1)
    table.set_rows(["name", "relevant"], [["kites", 3]])
    assert table.isColumnHidden(1)
    table.showColumn(1)
    assert table.columnWidth(1) >= table.horizontalHeader().sectionSizeHint(1)
