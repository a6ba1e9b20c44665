from assessor.formats.readers.guidelines import formatted_guidelines
from assessor.structure import PLAIN


def parts(typed, *kinds):
    text, structure = formatted_guidelines(typed)
    return [text[span.start : span.end] for span in structure if span.kind in kinds]


def test_plain_lines_keep_their_breaks_and_characters():
    typed = "3. Best\n2. Good\n  + a <b>*c*</b> &amp; C:\\*\n\n\n> 50%: 2**3**4 `tis'\n# of __hits__\nRule\n----"
    assert formatted_guidelines(typed) == (typed, PLAIN)


def test_markdown_gets_its_shape_and_keeps_line_ends_tags_and_addresses():
    lines = "One <b>\n[Two](http://a.example/) C:\\* &amp;"
    typed = f"## Grades\n{lines}\n\n3. **Best**\n2. Good\n\n| a | b |\n|-|-|\n| c | d |"
    assert formatted_guidelines(typed)[0] == f"Grades\n\n{lines}\n\n3. Best\n2. Good\n\na\tb\nc\td"
    assert parts(typed, "heading", "item", "table") == ["Grades", "3. Best", "2. Good", "a\tb\nc\td"]
    assert parts("a | b\n-|-\nc | d", "cell") == ["a", "b", "c", "d"]
