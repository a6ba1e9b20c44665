import pytest

from tests.formats.reading import read
from tests.structures import spans


@pytest.fixture
def page(write):
    return lambda html: read("documents", write(html, "a.html"))[0]


def test_lists_are_numbered_and_nested_as_in_a_browser(page):
    found = page("<h2>Steps</h2><ol start=3 type=a><li>Mix<ul><li>flour</ul>well<li value=9>Bake<li></ol>Eat")
    assert found.text == "Steps\n\nc. Mix\n◦ flour\nwell\ni. Bake\n\nEat"
    assert spans(found, "heading", "item") == [("Steps", 2), ("c. Mix", 1), ("◦ flour", 2), ("well", 1), ("i. Bake", 1)]


def test_a_table_keeps_its_grid_and_one_that_lays_out_the_page_does_not(page):
    inner = "<table><tr><th rowspan=2>a<td colspan=2>b<tr><td><td>c</table>"
    found = page(f"<table><tr><td><td>Before{inner}After</table>")
    assert found.text == "Before\n\na\tb\n\t\tc\n\nAfter"
    assert spans(found, "cell") == [("a", 0, 0, 2, 1), ("b", 0, 1, 1, 2), ("c", 1, 2, 1, 1)]
    assert spans(found, "table", "bold") == [("a\tb\n\t\tc",), ("a",)]
    assert not spans(page(f"<table><tr><td>Menu<td>{'word ' * 600}</table>"), "table")


def test_code_keeps_its_spaces_and_words_their_emphasis(page):
    found = page("<p>A <b>very <i>hot</i></b> H<sub>2</sub>O <pre>\n  if x:\n\n    <b>y</b> &lt; 1\n</pre>")
    assert found.text == "A very hot H2O\n\n  if x:\n\n    y < 1"
    assert spans(found, "bold", "italic", "lowered") == [("very hot",), ("hot",), ("2",)]
    assert spans(found, "code") == [("  if x:\n\n    y < 1",)]


def test_no_address_script_or_style_is_kept(page):
    found = page('<style>p{}</style><a href="file:///x">Tea</a> <img src="y.png" alt="pot"><script>z()</script>')
    assert (found.text, list(found.structure)) == ("Tea [pot]", [])


def test_absurd_tables_and_lists_are_still_read(page):
    assert page("<table><tr><td>a<td>" * 300).text.split() == ["a"] * 300
    found = page("<table><td colspan=999999999 rowspan=-1>a<td rowspan=x>b</table><li>c<ol type=I start=99999><li>d")
    assert found.text.split() == ["a", "b", "•", "c", "99999.", "d"]
