import zipfile

import docx
import pytest

from assessor.formats.parsers import word
from tests.formats.reading import read, refusal
from tests.structures import spans

NAMES = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:mc="mc" xmlns:m="m"'


@pytest.fixture
def by_hand(tmp_path):
    def by_hand(body, **parts):
        def relations(targets):
            listed = "".join(f'<Relationship Type="x/{kind}" Target="{to}"/>' for kind, to in targets.items())
            return f"<Relationships>{listed}</Relationships>"

        with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("_rels/.rels", relations({"officeDocument": "/word/main.xml"}))
            archive.writestr("word/_rels/main.xml.rels", relations({"styles": "NULL"} | {name: name for name in parts}))
            for name, xml in {"main.xml": f"<w:body>{body}</w:body>", **parts}.items():
                archive.writestr(f"word/{name}", f"<w:root {NAMES}>{xml}</w:root>")
        return tmp_path / "a.docx"

    return by_hand


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def test_headings_lists_tables_and_headers_from_words_own_styles(tmp_path):
    made = docx.Document()
    made.add_heading("Bread", 0)
    made.add_heading("Steps", 2)
    made.add_paragraph("Mix", "List Number").add_run(" well").bold = True
    made.add_paragraph("Wait")
    made.add_paragraph("Bake", "List Number")
    made.add_paragraph("Hot", "List Bullet")
    table = made.add_table(2, 3)
    table.cell(0, 0).merge(table.cell(1, 0)).text = "Rye"
    table.cell(0, 1).merge(table.cell(0, 2)).text = "Days"
    table.cell(1, 2).text = "7"
    made.sections[0].header.paragraphs[0].text = "Draft"
    made.sections[0].footer.paragraphs[0].text = "1"
    made.save(tmp_path / "a b.docx")
    (found,) = read("documents", tmp_path / "a b.docx")
    assert (found.id, found.title, found.fields) == ("a%20b.docx", "Bread", {"file": "a b.docx"})
    assert found.text == "Bread\n\nSteps\n\n1. Mix well\n\nWait\n\n2. Bake\n• Hot\n\nRye\tDays\n\t\t7\n\nDraft"
    assert spans(found, "heading", "bold") == [("Bread", 1), ("Steps", 2), ("well",)]
    assert spans(found, "cell") == [("Rye", 0, 0, 2, 1), ("Days", 0, 1, 1, 2), ("7", 1, 2, 1, 1)]


def test_changes_are_accepted_and_notes_boxes_and_formulas_come_once(by_hand):
    box = f"<w:txbxContent><w:p>{run('Tip')}</w:p></w:txbxContent>"
    body = (
        f"<w:p>{run('It is ')}<w:del>{run('old')}</w:del><w:ins>{run('new')}</w:ins>{run('hidden', '<w:vanish/>')}"
        '<w:r><w:footnoteReference w:id="7"/><w:instrText>PAGE</w:instrText>'
        f"<mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent></w:r>"
        f"</w:p><w:sdt><w:sdtContent><w:p><m:f><m:num>{run('a+b')}</m:num><m:den>{run('2')}</m:den></m:f></w:p>"
        "</w:sdtContent></w:sdt>"
    )
    path = by_hand(body, footnotes=f'<w:footnote w:id="7"><w:p>{run("Source")}</w:p></w:footnote>')
    assert read("documents", path)[0].text == "It is new[1]\n\nTip\n\n(a+b)/2\n\n[1] Source"


def test_numbers_follow_the_lists_own_rules(by_hand):
    def level(number, style, text):
        return f'<w:lvl w:ilvl="{number}"><w:numFmt w:val="{style}"/><w:lvlText w:val="{text}"/></w:lvl>'

    def item(list_id, depth):
        numbered = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>'
        return f"<w:p><w:pPr>{numbered}</w:pPr>{run('x')}</w:p>"

    numbering = (
        f'<w:abstractNum w:abstractNumId="0">{level(0, "upperRoman", "%1.")}{level(1, "lowerLetter", "%1(%2)")}'
        '</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="2">'
        '<w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="9"/></w:lvlOverride></w:num>'
    )
    body = "".join(item(*each) for each in [(1, 0), (1, 1), (1, 1), (1, 0), (1, 1), (2, 0), (2, 0), (0, 0)])
    (found,) = read("documents", by_hand(body, numbering=numbering))
    assert [marker for (marker,) in spans(found, "marker")] == ["I.", "I(a)", "I(b)", "II.", "II(a)", "IX.", "X."]


def test_a_locked_broken_or_swollen_file_is_refused_as_that(by_hand, write, monkeypatch):
    assert "locked with a password" in refusal("documents", write(b"\xd0\xcf\x11\xe0" + bytes(500), "locked.docx"))
    path = by_hand("<w:p/>" * 1000)
    assert "truncated or damaged" in refusal("documents", write(path.read_bytes()[:-40], "cut.docx"))
    for limit, value in ("MAX_RECORD", 5000), ("_MOST_ELEMENTS", 900):
        with monkeypatch.context() as patch:
            patch.setattr(word, limit, value)
            assert "unpacks to more than the limit" in refusal("documents", path)
