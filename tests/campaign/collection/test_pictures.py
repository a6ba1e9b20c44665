from base64 import b64encode

import pytest

from assessor import Campaign, Engine
from assessor.campaign.backups import back_up
from assessor.errors import AssessorError, Cancelled
from assessor.model import PICTURE, Document, Original
from tests.building import write
from tests.engines import MATCH, act_as_opensearch
from tests.mock_service import Answer, mock_service
from tests.painting import BLUE, GREEN, RED, has_colour, host, plain, write_products

COLOURS = {"red": RED, "crimson": RED, "green": GREEN, "blue": BLUE}


def painter(asked):
    colour = COLOURS.get(asked.path.strip("/"))
    return Answer(plain(colour)) if colour else Answer(status=404)


def stock(campaign, folder, places, pooled=None, title="Mug"):
    campaign.topics.add(write(folder / "topics.tsv", "1\tmug\n2\tcup\n"))
    campaign.documents.add(write_products(folder / "products.jsonl", places, title))
    campaign.pool.add_pairs({"1": list(pooled or places)})
    campaign.configure(picture_field="image")


def shown(campaign, document):
    picture = campaign.documents.get(document).picture
    return picture and picture.original and picture.original.read()


def test_pictures_are_fetched_from_the_hosts_told_and_failures_are_tried_again(campaign, tmp_path, service):
    with mock_service(painter) as store, mock_service(painter) as other:
        service.answer = lambda asked: (
            Answer(status=301, headers={"Location": f"{store.url}/green"}) if asked.path == "/moved" else painter(asked)
        )
        names = {"a": "red", "same": "red", "b": "moved", "c": "late", "unpooled": "blue"}
        places = {key: f"{service.url}/{name}" for key, name in names.items()}
        places |= {"d": [f"{other.url}/blue", f"{other.url}/red"], "bad": "http://", "none": ""}
        stock(campaign, tmp_path, places, set(places) - {"unpooled"})
        assert campaign.pictures.status().hosts == {host(service): 4, host(other): 1}
        assert (campaign.pictures.fetch().fetched, service.received) == (0, [])

        summary = campaign.pictures.fetch([host(service)])
        assert str(summary) == "Fetched 2 pictures. 2 of 6 pictures are here. Fetch again for the rest."
        assert summary.status.failures == {
            f"The address leads on to {host(store)}, which was not asked.": ["b"],
            f"{host(service)} answered 404 Not Found.": ["c"],
            "The address is not a valid http or https address.": ["bad"],
        }
        assert sorted(each.path for each in service.received) == ["/late", "/moved", "/red"]
        assert store.received == other.received == []

        service.received.clear()
        before, service.answer = service.answer, lambda e: Answer(plain(BLUE)) if e.path == "/late" else before(e)
        assert f"1 to fetch from {host(store)}" in str(summary.status)
        assert campaign.pictures.fetch(summary.status.hosts).fetched == 3
        assert sorted(each.path for each in service.received) == ["/late", "/moved"]
    for key, colour in {"a": RED, "same": RED, "b": GREEN, "c": BLUE, "d": BLUE}.items():
        assert has_colour(shown(campaign, key), colour)
    assert not shown(campaign, "unpooled")
    assert campaign.pictures.fetch([host(service)], unpooled=True).fetched == 1

    assert campaign.documents.add(tmp_path / "products.jsonl").unchanged == len(places)
    changed = write_products(tmp_path / "new.jsonl", {"a": f"{service.url}/new", "c": places["c"]}, "Cup")
    campaign.documents.add(changed, replace=True)
    assert not shown(campaign, "a")
    assert has_colour(shown(campaign, "c"), BLUE)
    with Campaign.open(campaign.copy_to(tmp_path / "copy.assessor")) as copy:
        assert has_colour(shown(copy, "same"), RED)
        assert copy.pictures.status().hosts == {host(service): 1}


@pytest.mark.engines("file")
def test_what_was_fetched_stays_when_it_is_stopped(campaign, tmp_path, service):
    service.answer = lambda _: Answer(plain(RED))
    stock(campaign, tmp_path, {f"d{number}": f"{service.url}/{number}" for number in range(20)})

    def stopping(reason):
        def progress(step, share):
            if share >= 0.2:
                raise reason

        return progress

    summary = campaign.pictures.fetch([host(service)], progress=stopping(Cancelled))
    assert (summary.stopped, summary.fetched, summary.status.untried) == (True, 4, 16)
    with pytest.raises(KeyboardInterrupt):
        campaign.pictures.fetch([host(service)], progress=stopping(KeyboardInterrupt))
    assert campaign.pictures.status().here == 8


@pytest.mark.engines("file")
def test_a_path_is_read_from_the_folder_of_its_own_corpus(campaign, tmp_path):
    for folder, colour in (("first", RED), ("second/part", GREEN), ("elsewhere", BLUE)):
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "1.png").write_bytes(plain(colour))
    inline = f"data:image/png;base64,{b64encode(plain(BLUE)).decode()}"
    stock(campaign, tmp_path / "first", {"a": "1.png", "out": "../elsewhere/1.png", "inline": inline})
    write_products(tmp_path / "second/part/products.jsonl", {"b": "1.png", "c": "part/1.png"})
    assert campaign.documents.add(tmp_path / "second").added == 2
    campaign.documents.save("a script", [Document("d", "Mug", fields={"image": "1.png"})])
    summary = campaign.pictures.fetch(unpooled=True)
    assert sorted(summary.status.failures.values()) == [["d"], ["out"]]
    campaign.pool.add_pairs({"1": ["d"]})
    assert summary.status.folders == {str(tmp_path / "first"): 1, "": 1}
    campaign.pictures.fetch(folder=tmp_path / "elsewhere")
    for key, colour in {"a": RED, "b": GREEN, "c": GREEN, "d": BLUE, "inline": BLUE}.items():
        assert has_colour(shown(campaign, key), colour)
    for field in ("", "image"):
        campaign.configure(picture_field=field)
        assert bool(shown(campaign, "a")) == bool(field)


@pytest.mark.engines("file")
def test_pictures_count_when_telling_duplicates_before_and_after_they_arrive(campaign, tmp_path, service):
    service.answer = painter
    names = {"red": "red", "twin": "red", "copy": "crimson", "blue": "blue", "lost": "x", "gone": "y", "late": "red"}
    places = {key: f"{service.url}/{name}" for key, name in names.items()}
    late = {"late": places.pop("late")}
    stock(campaign, tmp_path, places | {"bare": ""})
    campaign.qrels.add({"1": {"red": 3, "lost": 1}}, assessor="Ana")

    def grades():
        return {line.split()[2]: int(line.split()[3]) for line in campaign.export_lines("qrels")}

    assert grades() == {"red": 3, "twin": 3, "lost": 1}
    campaign.pictures.fetch([host(service)])
    campaign.documents.add(write_products(tmp_path / "late.jsonl", late))
    campaign.pool.add_pairs({"1": ["late"]})
    assert grades() == {"red": 3, "twin": 3, "copy": 3, "late": 3, "lost": 1}


def test_a_packet_carries_its_own_pictures_and_no_address(campaign, tmp_path, service):
    service.answer = painter
    stock(
        campaign, tmp_path, {key: f"{service.url}/{key}" for key in ("red", "blue", "green", "lost")}, ["red", "lost"]
    )
    campaign.configure(shown_fields=["title", "image"])
    campaign.pool.add_pairs({"2": ["blue"]})
    campaign.team.assign("Ana", "Ben")
    owner = next(name for name in ("Ana", "Ben") if campaign.desk(name).topic.id == "1")
    campaign.pictures.fetch([host(service)], unpooled=True)
    assert campaign.find("127.0.0.1 red http").hits == ()

    file = campaign.packets.write(owner, tmp_path / "packet.assessor").file
    with Campaign.open(file) as packet:
        assert has_colour(shown(packet, "red"), RED)
        desk = packet.desk(owner)
        desk.grade(1), desk.grade(1)
        with pytest.raises(AssessorError, match="is a packet"):
            packet.pictures.fetch([host(service)])
        back = packet.packets.write(owner, tmp_path / "answers.assessor").file
    content = file.read_bytes()
    assert shown(campaign, "red") in content
    for secret in (shown(campaign, "blue"), shown(campaign, "green"), b"127.0.0.1", bytes(tmp_path)):
        assert secret not in content
    assert shown(campaign, "red") not in back.read_bytes()
    assert "different" not in str(campaign.packets.merge(back))


@pytest.mark.engines("file")
def test_a_backup_holds_the_pictures(campaign, tmp_path):
    (tmp_path / "1.png").write_bytes(plain(RED))
    stock(campaign, tmp_path, {"a": "1.png"})
    campaign.pictures.fetch()
    with Campaign.open(back_up(campaign).path) as backup:
        assert has_colour(shown(backup, "a"), RED)


@pytest.mark.engines("file")
def test_a_model_gets_no_address_and_is_not_asked_about_a_mere_picture(campaign, tmp_path):
    stock(campaign, tmp_path, {"mug": "mug.png"})
    campaign.documents.add(write_products(tmp_path / "more.jsonl", {"bare": "bare.png"}, title=""))
    campaign.documents.save("a script", [Document("photo", "IMG 1", original=Original.of(PICTURE, plain(RED)))])
    campaign.pool.add_pairs({"1": ["bare", "photo"]})
    job = campaign.models.plan("model", function=lambda question: 0)
    assert "Left out as pictures with no text: 2 pairs." in str(job)
    assert [".png" in each.prompt for each in job.questions()] == [False]
    assert str(job.run()) == "model graded 1 pair."
    assert [line.split()[2] for line in campaign.export_lines("qrels", assessor="model")] == ["mug"]
    assert len(list(campaign.export_lines("pairs"))) == 1


@pytest.mark.engines("file")
def test_an_engines_products_have_pictures_and_a_judged_one_keeps_its_own(campaign, tmp_path, service):
    with mock_service(painter) as store:
        products = {key: {"title": "Mug", "image": f"{store.url}/{key}"} for key in ("red", "blue")}
        engine = Engine(act_as_opensearch(service, {"mug": list(products)}, products), MATCH)
        campaign.topics.add(write(tmp_path / "topics.tsv", "1\tmug\n"))
        campaign.engines.run(engine, "first")
        campaign.pool.add_depth(2)
        campaign.configure(picture_field="image")
        assert campaign.pictures.fetch([host(store)]).fetched == 2
        campaign.qrels.add({"1": {"red": 2}}, assessor="Ana")
        for product in products.values():
            product["image"] = f"{store.url}/green"
        campaign.engines.run(engine, "second", replace=True)
        assert campaign.pictures.fetch([host(store)]).fetched == 1
    assert has_colour(shown(campaign, "red"), RED)
    assert has_colour(shown(campaign, "blue"), GREEN)


@pytest.mark.engines("server")
def test_an_assessors_account_sees_pictures_and_cannot_fetch(campaign, location, server, tmp_path):
    (tmp_path / "1.png").write_bytes(plain(RED))
    stock(campaign, tmp_path, {"a": "1.png"})
    campaign.pictures.fetch()
    server.execute(f"CREATE ROLE viewer LOGIN PASSWORD '{server.password}'")
    campaign.accounts.grant("viewer", assessor="Ana")
    with Campaign.open(location.replace("organizer", "viewer")) as limited:
        assert has_colour(limited.desk("Ana").document.picture.original.read(), RED)
        assert has_colour(limited.find("mug").hits[0].picture.read(), RED)
        with pytest.raises(AssessorError, match="account"):
            limited.pictures.fetch()


def test_a_round_says_which_of_its_pictures_are_yet_to_be_fetched(campaign, tmp_path):
    (tmp_path / "a.png").write_bytes(plain(RED))
    stock(campaign, tmp_path, {"a": "a.png", "b": "b.png", "none": ""}, ["a"])
    campaign.pictures.fetch()
    assert str(campaign.pool.add_all()).endswith("Fetch the pictures of 1 document before judging.")
