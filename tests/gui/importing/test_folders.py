from assessor.gui.importing import jobs
from tests.building import write
from tests.gui.organizing import drop


def test_a_dropped_folder_goes_in_whole_but_for_its_broken_files(user, campaign, tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "LARGE_CORPUS_BYTES", 100)
    (folder := tmp_path / "ours").mkdir()
    write(folder / "Tea notes.md", "# Tea")
    write(folder / "cake.html", "<p>Cake")
    for name in ("Locked.docx", "Old.docx", "Sealed.docx"):
        (folder / name).write_bytes(b"\xd0\xcf\x11\xe0" + bytes(500))

    def skip(form):
        user.settle()
        assert "Locked.docx: The file is locked" in user.text()
        user.click("Import without the broken files")

    user.open(campaign)
    user.on_dialog(skip)
    drop(user, folder)
    assert [each.id for each in campaign.documents] == ["Tea%20notes.md", "cake"]
    assert f"Skipped {folder / 'Locked.docx'}, {folder / 'Old.docx'}" in user.text()
