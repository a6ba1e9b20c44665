import pytest

from assessor.errors import InputError
from assessor.formats.options import ReadOptions
from assessor.formats.readers.documents import read_documents
from tests.painting import BLUE, GREEN, RED, has_colour, plain, write_products


def read(source, **options):
    notes = []
    return {each.id: each for each in read_documents([source], ReadOptions(**options), notes)}, notes


def test_a_folders_pictures_are_documents_and_a_broken_one_can_be_skipped(tmp_path):
    (tmp_path / "Red mug.JPG").write_bytes(plain(RED, format="JPEG"))
    (tmp_path / "misnamed.jpg").write_bytes(plain(GREEN, format="WEBP"))
    (tmp_path / "unnamed").write_bytes(plain(BLUE))
    (tmp_path / "cut.png").write_bytes(plain(RED)[:50])
    with pytest.raises(InputError, match=r"cut\.png: The picture is truncated or damaged"):
        read(tmp_path)
    (tmp_path / "notes.txt").write_text("GIF89a is a format.")
    (tmp_path / "budget.csv").write_text("month,cost\nMay,3\n")
    found, notes = read(tmp_path, skip_broken=True)
    assert found.pop("notes").original is None
    for key, colour in {"Red%20mug.JPG": RED, "misnamed.jpg": GREEN, "unnamed": BLUE}.items():
        assert has_colour(found[key].original.read(), colour)
    assert (len(found), found["Red%20mug.JPG"].title, found["Red%20mug.JPG"].text) == (3, "Red mug", "")
    assert [note.split()[0] for note in notes] == ["Skipped", "Skipped"]


def test_the_pictures_beside_a_catalogue_are_not_documents(tmp_path):
    write_products(tmp_path / "products.jsonl", {"mug": "a.png"})
    (tmp_path / "a.png").write_bytes(plain(RED))
    found, notes = read(tmp_path)
    assert (list(found), "passed over 1 other file: a.png" in notes[0]) == (["mug"], True)
