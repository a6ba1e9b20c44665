from assessor.gui.table import Table, TableModel


def test_a_column_that_was_hidden_when_the_rows_came_is_wide_enough_once_shown(qtbot):
    table = Table("Topics")
    qtbot.addWidget(table)
    table.set_rows(["name", "relevant"], [])
    table.hideColumn(1)
    table.set_rows(["name", "relevant"], [["kites", 3]])
    assert table.isColumnHidden(1)
    table.showColumn(1)
    assert table.columnWidth(1) >= table.horizontalHeader().sectionSizeHint(1)


def test_a_large_selection_survives_new_rows_and_is_painted_without_visiting_them(qtbot):
    class Counting(TableModel):
        asked = 0

        def rowCount(self, *parent):
            self.asked += 1
            return super().rowCount(*parent)

    table = Table("Many", model=Counting())
    qtbot.addWidget(table)
    table.set_rows(("a", "b"), [(number, 0) for number in range(20_000)])
    table.selectAll()
    table.set_rows(("a", "b"), [(number, 1) for number in (-1, *range(10_000), -2, *range(10_000, 20_000))])
    table.grab()
    assert table.selected_rows() == [*range(1, 10_001), *range(10_002, 20_002)]
    assert table.content.asked < 10_000
