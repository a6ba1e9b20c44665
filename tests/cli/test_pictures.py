import io

from assessor import Campaign
from tests.building import write
from tests.mock_service import Answer
from tests.painting import RED, host, plain, write_products


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_the_hosts_are_told_before_any_is_asked(cli, tmp_path, service, monkeypatch):
    service.answer = lambda asked: Answer(plain(RED)) if asked.path == "/a" else Answer(status=404)
    (tmp_path / "c.png").write_bytes(plain(RED))
    places = {"a": f"{service.url}/a", "b": f"{service.url}/b", "c": "c.png"}
    with Campaign.create(file := tmp_path / "shop.assessor") as campaign:
        campaign.topics.add(write(tmp_path / "topics.tsv", "1\tmug\n"))
        campaign.documents.add(write_products(tmp_path / "products.jsonl", places))
        campaign.pool.add_pairs({"1": list(places)})
    assert "Name one with --field" in cli("pictures", file).err
    assert "No document has the field photo" in cli("pictures", file, "--field", "photo").err
    sources = f"2 to fetch from {host(service)}\n1 to fetch from the folder {tmp_path}\n"
    assert cli("pictures", file, "--field", "image").out == f"0 of 3 pictures are here.\n{sources}"

    with monkeypatch.context() as patched:
        patched.setattr("sys.stdin", Terminal("n\n"))
        refused = cli("pictures", file, "--fetch")
    assert (refused.code, refused.err.startswith(sources)) == (1, True)
    assert f"Not asked: {host(service)}." in cli("pictures", file, "--fetch", "--host", "127.0.0.1:1").err
    assert service.received == []

    assert cli("pictures", file, "--fetch").err.splitlines() == [
        f"2 to fetch from {host(service)}",
        "Fetched 1 picture. 2 of 3 pictures are here. Fetch again for the rest.",
        f"1 failed (b): {host(service)} answered 404 Not Found.",
    ]
    assert "No picture yet for 1 document" in cli("pack", file, "--assessor", "Ana", "-o", tmp_path / "ana").err
