from contextlib import closing

import pytest

from assessor import Campaign
from assessor.campaign.backups import back_up, restore
from assessor.formats.pdf.drawing import draw_page
from tests.building import write
from tests.printing import line, pdf, scan

FILES = {"rye.pdf": pdf(line("Cover."), line("Rye bread keeps.")), "a.pdf": pdf(scan(0.2)), "b.pdf": pdf(scan(0.8))}


def test_pdfs_are_searched_packed_judged_and_merged_and_a_model_gets_no_scan(campaign, tmp_path):
    (tmp_path / "files").mkdir()
    for name, data in FILES.items():
        (tmp_path / "files" / name).write_bytes(data)
    campaign.topics.add(write(tmp_path / "topics.tsv", "1\tbread\n"))
    campaign.documents.add(tmp_path / "files")
    assert campaign.documents.add(tmp_path / "files").unchanged == 3
    ids = {each.fields["file"]: each.id for each in campaign.documents}
    assert list(campaign.search("bread").document) == [ids["rye.pdf"]]
    campaign.runs.add({"1": dict.fromkeys(ids.values(), 1.0)}, name="run")
    campaign.pool.add_depth(depth=10)

    asked = []
    campaign.models.judge("model", function=lambda question: asked.append(question.document.text) or 0)
    assert asked == ["Cover.\n\nRye bread keeps."]

    campaign.packets.write("Ann", tmp_path / "ann.assessor")
    with closing(Campaign.open(tmp_path / "ann.assessor")) as packet:
        desk = packet.desk("Ann")
        while document := desk.document:
            following = desk.following()
            assert document.original.read() == FILES[next(name for name in ids if ids[name] == document.id)]
            assert min(draw_page(document.original.read(), 0, "", 300, 400).pixels) < 255
            desk.grade(1)
            assert desk.document == following
    campaign.packets.merge(tmp_path / "ann.assessor")
    assert campaign.qrels.grades() == {"1": dict.fromkeys(ids.values(), 1)}


@pytest.mark.engines("file")
def test_a_backup_brings_back_the_pages(campaign, location, tmp_path):
    (tmp_path / "a.pdf").write_bytes(FILES["a.pdf"])
    campaign.documents.add(tmp_path / "a.pdf")
    backup = back_up(campaign)
    (tmp_path / "a.pdf").write_bytes(FILES["b.pdf"])
    campaign.documents.add(tmp_path / "a.pdf", replace=True)
    campaign.close()
    restore(location, backup.path)
    with Campaign.open(location) as restored:
        assert [each.original.read() for each in restored.documents] == [FILES["a.pdf"]]
