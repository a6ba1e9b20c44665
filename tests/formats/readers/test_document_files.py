import pytest

from assessor.errors import InputError
from assessor.formats.io.file_ids import file_ids
from assessor.formats.options import ReadOptions
from assessor.formats.preview import preview
from assessor.formats.readers.documents import read_documents
from tests.formats.reading import read, refusal


def test_ids_of_version_1_stay_and_no_two_files_share_one():
    expected = {
        "a.pdf": "a%2Epdf",
        "a.pdf.txt": "a.pdf",
        "a.docx": "a.docx",
        "a.html": "a",
        "a.md": "a.md",
        "b c.txt": "b%20c.txt",
        "b_c.txt": "b_c",
        "b%20c.txt": "b%20c",
        "My files/5% é\u00a0.png": "My%20files/5%25%20é%C2%A0.png",
        "d e.pdf": "d%2520e%2Epdf",
        "d%20e.pdf": "d%20e.pdf",
    }
    assert file_ids(expected) == expected


def test_a_name_with_spaces_is_kept_and_other_files_are_named(write):
    for name in ("~$port.docx", ".~lock.a.docx#", ".DS_Store", "Thumbs.db", "talk.pptx", "old/a.odt", "p_files/i.png"):
        write(b"\0", f"all/{name}")
    write("<p>Tea", "all/p.html")
    notes, folder = [], write("1.\tMix\n2.\tBake", "all/My steps.txt").parent
    steps, page = read("documents", folder, notes)
    assert (steps.id, steps.title, steps.fields) == ("My%20steps.txt", "My steps", {"file": "My steps.txt"})
    assert (steps.text, page.id) == ("1.\tMix\n2.\tBake", "p")
    assert notes == [f"{folder}: passed over 3 other files: talk.pptx, old/a.odt, p_files/i.png."]


@pytest.mark.parametrize("as_folder", [True, False])
def test_every_broken_file_is_named_and_can_be_skipped(write, as_folder):
    contents = {"a.docx": b"\xd0\xcf\x11\xe0", "b.docx": b"PK\x03\x04", "c.csv": b"x,y\n1,2"}
    broken = [write(content, f"all/{name}") for name, content in contents.items()]
    sound, notes = write("Tea", "all/d.md"), []
    sources = [sound.parent] if as_folder else [*broken, sound]
    with pytest.raises(InputError, match=r"a\.docx: The file is locked.*To leave out such files, use --skip-broken"):
        list(read_documents(sources, ReadOptions(), []))
    assert [each.id for each in read_documents(sources, ReadOptions(skip_broken=True), notes)] == ["d"]
    assert [note.partition(": ")[0] for note in notes] == [f"Skipped {path}" for path in broken]
    sound.unlink()
    assert "locked" in refusal("documents", sound.parent, skip_broken=True)


def test_what_version_1_passed_over_does_not_stop_a_folder_that_it_imported(write):
    for folder in ("pages", "corpus"):
        write(b"%PDF-1.4 cut", f"{folder}/paper.pdf")
        write(b"", f"{folder}/logo.gif")
    pages, corpus = write("Tea", "pages/a.txt").parent, write('{"id": "b", "text": "Jam"}', "corpus/c.jsonl").parent
    for folder, options, expected in ((pages, {}, "a"), (pages, {"format": "text"}, "a"), (corpus, {}, "b")):
        notes = []
        assert [each.id for each in read_documents([folder], ReadOptions(**options), notes)] == [expected]
        assert all(name in str(notes) for name in ("paper.pdf", "logo.gif"))
    assert not preview(pages, "documents", ReadOptions()).problem


def test_a_stray_spreadsheet_is_named_but_a_catalogue_with_odd_columns_is_refused(write):
    folder, notes = write("month,cost\nMay,3\n", "all/budget.csv").parent, []
    write("Tea", "all/a.md")
    assert "No column is recognised" in refusal("documents", folder)
    write("Jam", "all/b.md")
    assert [each.id for each in read("documents", folder, notes)] == ["a", "b"]
    assert "budget.csv: No column is recognised" in notes[0]
    assert "There is no column" in refusal("documents", folder, id_column="key")
