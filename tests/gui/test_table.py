from assessor.gui.table import Table, TableModel


def test_a_column_that_was_hidden_when_the_rows_came_is_wide_enough_once_shown(qtbot):
    table = Table("Topics", empty="No topics yet.")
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

    table = Table("Many", empty="None.", model=Counting())
    qtbot.addWidget(table)
    table.set_rows(("a", "b"), [(number, 0) for number in range(20_000)])
    table.selectAll()
    table.set_rows(("a", "b"), [(number, 1) for number in (-1, *range(10_000), -2, *range(10_000, 20_000))])
    table.grab()
    assert table.selected_rows() == [*range(1, 10_001), *range(10_002, 20_002)]
    assert table.content.asked < 10_000


def test_an_empty_table_tells_a_filter_without_a_match_from_having_no_rows(qtbot):
    table = Table("Topics", empty="No topics yet.")
    qtbot.addWidget(table)
    table.set_rows(["name"], [])
    assert table.accessibleDescription() == "No topics yet."
    table.set_rows(["name"], [["kites"]])
    assert table.accessibleDescription() == ""
    table.filter_box().setText("ponds")
    assert table.accessibleDescription() == "No row matches the filter “ponds”."


def test_numbers_within_ids_sort_as_numbers(qtbot):
    ids = ["9", "10", "a#2", "A#10", "a#010.1", "a#11", "b"]
    table = Table("Documents", empty="None.", by_ids=["document"])
    qtbot.addWidget(table)
    table.set_rows(["document"], [[each] for each in sorted(ids)])
    assert [each["document"] for each in table.records()] == ids
    table.sort_by("document", descending=True)
    assert [each["document"] for each in table.records()] == ids[::-1]


def test_topics_whose_ids_are_made_up_go_by_their_titles(qtbot):
    qtbot.addWidget(table := Table("Topics", empty="None.", by_ids=["topic"]))
    table.set_rows(["topic", "title"], [("q" + "0" * 12, "tv"), ("q" + "f" * 12, "kettle")])
    assert [each["title"] for each in table.records()] == ["kettle", "tv"]
    table.set_rows(["topic", "title"], [("10", "kettle"), ("9", "tv")])
    assert [each["title"] for each in table.records()] == ["tv", "kettle"]
