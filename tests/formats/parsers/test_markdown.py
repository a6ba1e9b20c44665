from tests.formats.reading import read
from tests.structures import spans

NOTES = """# Bread *notes*

It **firms**
slowly: [see](http://a.example/) ![a loaf](file:///b.png) List<String> 2*3*4 `x`<script>y()</script>

1. Mix
1. Bake

| Loaf | Days |
|---|---|
| Rye | 7 |

```
  toast()
```
"""


def test_markdown_keeps_its_shape_and_loses_its_markup(write):
    (found,) = read("documents", write(NOTES.replace("\n", "\r\n"), "notes.md"))
    prose = "It firms slowly: see [a loaf] List<String> 2*3*4 x"
    assert found.text == f"Bread notes\n\n{prose}\n\n1. Mix\n2. Bake\n\nLoaf\tDays\nRye\t7\n\n  toast()"
    assert (found.id, found.title) == ("notes", "Bread notes")
    assert spans(found, "heading", "item") == [("Bread notes", 1), ("1. Mix", 1), ("2. Bake", 1)]
    assert spans(found, "cell", "code")[-2:] == [("7", 1, 1, 1, 1), ("  toast()",)]


def test_front_matter_gives_the_title_and_is_kept_as_a_field(write):
    (found,) = read("documents", write('---\ntitle: "Tea"\ngrade: 3\n---\n3. Best\n2. Good', "a.md"))
    assert (found.title, found.text) == ("Tea", "3. Best\n2. Good")
    assert found.fields == {"front matter": 'title: "Tea"\ngrade: 3'}


def test_text_stays_plain_whatever_it_looks_like(write):
    for (found,) in read("documents", write(NOTES, "a.txt")), read("documents", write(NOTES, "a.md"), format="text"):
        assert (found.text, bool(found.structure)) == (NOTES.strip(), False)


def test_what_is_nested_too_deep_for_the_parser_is_not_lost(write):
    lists = "\n".join("  " * depth + f"- item{depth}" for depth in range(30))
    for lines in range(8, 16):
        (found,) = read("documents", write("\n".join(lists.splitlines()[:lines]), "a.md"))
        assert found.text.endswith(f"item{lines - 1}")


def test_trailing_spaces_make_no_difference(write):
    clean = f"---\ntags: a\n---\n{NOTES}\n```\na\nb\n```\n"
    assert read("documents", write(clean.replace("\n", " \n"), "a.md")) == read("documents", write(clean, "a.md"))
