import shutil
import sqlite3
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import permutations

import pytest

from assessor import AssessorError, Campaign, Topic
from assessor.campaign.backups import back_up, restore
from assessor.errors import InputError
from tests.building import write, write_documents, write_run
from tests.teamwork import add_pairs, exported, flat, judge, judge_packet, packet_for, queue_of

in_a_file = pytest.mark.engines("file")


@pytest.fixture
def course(campaign, tmp_path):
    """Documents d0 to d9 with a field that is not shown, and nothing else."""
    records = (f'{{"id": "d{n}", "text": "Text of d{n}.", "clicks": "secret{n}"}}\n' for n in range(10))
    campaign.documents.add(write(tmp_path / "documents.jsonl", "".join(records)))
    campaign.configure(allow_search=True, allow_topics=True)
    return campaign


@contextmanager
def desk_in(path):
    with Campaign.open(path) as packet:
        yield packet.desk(packet.packet_owner)


def write_in(path, title, **grades):
    with desk_in(path) as desk:
        topic = desk.own_topics.write(title, f"About {title}")
        for document, grade in grades.items():
            desk.grade_found((topic.id, document), grade)
    return topic


def edit_in(path, topic, **changes):
    with desk_in(path) as desk:
        desk.own_topics.edit(replace(next(e for e in desk.own_topics.all() if e.id == topic.id), **changes))


@in_a_file
def test_nobody_writes_a_topic_unless_it_is_allowed_or_changes_anothers(small):
    with pytest.raises(AssessorError, match="not allowed"):
        small.desk("ana").own_topics.write("kites")
    assert small.packets.corpus_size() is None
    small.configure(allow_topics=True)
    kites = small.desk("ana").own_topics.write("kites")
    assert small.desk("ana").own_topics.write(" kites ") == kites
    for topic in (kites, Topic("1", "ponds")):
        with pytest.raises(AssessorError, match="not one that you wrote"):
            small.desk("ben").own_topics.edit(topic)
    with pytest.raises(AssessorError, match="needs a title"):
        small.desk("ana").own_topics.write(" ")


def test_topics_come_back_with_their_authors_pairs_and_grades(course, tmp_path):
    ana, ben = (packet_for(course, name, tmp_path / name) for name in ("ana", "ben"))
    twin = shutil.copyfile(ana, tmp_path / "twin")
    kites, boats, ovens = write_in(ana, "kites", d1=2, d2=0), write_in(twin, "boats", d1=1), write_in(ben, "ovens")
    summary = course.packets.merge(ana, twin, ben)
    assert str(summary) == "Merged 3 files.\nana: 2 new topics, 3 new answers.\nben: 1 new topic, 0 new answers."
    assert sorted(course.topics.in_use(), key=lambda each: each.title) == [boats, kites, ovens]
    assert course.qrels.grades() == {kites.id: {"d1": 2, "d2": 0}, boats.id: {"d1": 1}}
    assert set(course.pool.pairs()) == flat(course.qrels.grades()).keys()
    assert dict(course.topics.table()[["title", "author"]].to_numpy()) == {
        "kites": "ana",
        "boats": "ana",
        "ovens": "ben",
    }
    version = course.version()
    assert str(course.packets.merge(ben, twin, ana)) == "Nothing was new in these files."
    assert course.version() == version


@in_a_file
def test_a_packet_carries_the_shown_corpus_and_what_goes_back_does_not(course, tmp_path):
    texts = {f"x{n}": f"word{n} " * (n % 300) for n in range(2500)}
    course.documents.add(write_documents(tmp_path / "more.jsonl", texts))
    expected, written = course.packets.corpus_size(), course.packets.write("ana", tmp_path / "ana")
    assert expected.documents == written.corpus == 2510
    assert expected.size == pytest.approx((tmp_path / "ana").stat().st_size, rel=0.1)
    assert b"secret" not in (tmp_path / "ana").read_bytes()
    kites = write_in(tmp_path / "ana", "kites", d1=2)
    with Campaign.open(tmp_path / "ana") as packet:
        assert packet.packets.write("ana", tmp_path / "answers").size < written.size / 10
    course.packets.merge(tmp_path / "answers")
    assert course.qrels.grades() == {kites.id: {"d1": 2}}


def test_a_topic_goes_to_its_author_and_stays_there(course, tmp_path):
    course.topics.write(Topic("1", "the organizer's"))
    written = [course.desk("ana").own_topics.write(title).id for title in ("kites", "boats", "ovens")]
    course.desk("ana").grade_found((written[0], "d0"), 3)
    course.desk("ben")
    course.runs.add(write_run(tmp_path / "one.run", {topic: ["d0", "d1"] for topic in ("1", *written)}))
    course.pool.add_depth(2)
    own = {(topic, document) for topic in written for document in ("d0", "d1")} - {(written[0], "d0")}
    shared = {("1", "d0"), ("1", "d1")}
    assert (queue_of(course, "ana"), queue_of(course, "ben")) == (own | shared, shared)
    progress = course.team.progress()
    assert progress.summary.endswith("graded. Authors have their topics; in the others, anyone may judge 2 pairs.")
    assert "unassigned" not in set(progress.topics["role"])
    assert course.team.assign_topics("ana", written[:1]).unassigned == 0
    course.team.assign("ana", "ben", "cy")
    assert queue_of(course, "ana") == own
    course.team.assign_topics("ben", written[:1])
    add_pairs(course, tmp_path, [(written[0], "d7")])
    assert (written[0], "d7") in queue_of(course, "ben")
    assert b"ana" not in packet_for(course, "ben", tmp_path / "ben").read_bytes()


@in_a_file
def test_later_edits_merge_alike_in_any_order(course, tmp_path):
    first = packet_for(course, "ana", tmp_path / "first")
    kites = write_in(first, "kites")
    second, third = (shutil.copyfile(first, tmp_path / name) for name in ("second", "third"))
    edit_in(second, kites, title="box kites", narrative="No birds.")
    edit_in(third, kites, title="stunt kites")
    edit_in(third, kites, title="sport kites")
    for number, files in enumerate(permutations([first, second, third])):
        with Campaign.open(course.copy_to(tmp_path / f"copy{number}")) as copy:
            said = "\n".join(str(copy.packets.merge(file)) for file in files)
            assert copy.topics.in_use() == [Topic(kites.id, "sport kites", "About kites", "No birds.")]
            assert 'stands: "sport kites". The other was: "box kites"' in said


def test_the_organizers_edit_is_never_overwritten_in_silence(course, tmp_path):
    kites = write_in(old := packet_for(course, "ana", tmp_path / "old"), "kites")
    course.packets.merge(old)
    course.topics.edit(replace(kites, title="kite designs"))
    for title in ("kyte", "kytes"):
        edit_in(old, kites, title=title, narrative="No birds.")
    assert """The organizer's wording stands: "kite designs". The other was: "kytes".""" in str(
        course.packets.merge(old)
    )
    assert course.topics.get(kites.id) == Topic(kites.id, "kite designs", "About kites", "No birds.")
    edit_in(new := packet_for(course, "ana", tmp_path / "new"), kites, title="kite plans")
    assert 'after the organizer had made it "kite designs"' in str(course.packets.merge(new, old))
    assert course.topics.get(kites.id).title == "kite plans"


@in_a_file
def test_an_author_drops_and_keeps_a_topic_unless_the_organizer_set_it_aside(course, tmp_path):
    kites = write_in(path := packet_for(course, "ana", tmp_path / "old"), "kites", d1=1)
    course.packets.merge(path)
    for act, verb, grades in (("drop", "dropped", {}), ("keep", "restored", {kites.id: {"d1": 1}})):
        with desk_in(path) as desk:
            getattr(desk.own_topics, act)(kites.id)
        assert f"ana {verb} topic {kites.id} “kites”." in str(course.packets.merge(path))
        assert course.qrels.grades() == grades
    course.topics.set_aside(kites.id)
    with desk_in(path) as desk:
        desk.own_topics.drop(kites.id)
        desk.own_topics.keep(kites.id)
    course.packets.merge(path)
    assert course.topics.in_use() == []
    with desk_in(packet_for(course, "ana", tmp_path / "new")) as desk, pytest.raises(AssessorError, match="only they"):
        desk.own_topics.keep(kites.id)


@in_a_file
def test_a_newer_packet_takes_over_the_topics_of_an_older_one(course, tmp_path):
    kites = write_in(old := packet_for(course, "ana", tmp_path / "old"), "kites", d1=1)
    course.packets.merge(old)
    boats = write_in(old, "boats")
    add_pairs(course, tmp_path, [(kites.id, "d1"), (kites.id, "d2")])
    with Campaign.open(new := packet_for(course, "ana", tmp_path / "new")) as packet:
        assert packet.packets.with_news([old]) == [old]
        packet.packets.merge(old)
        assert {each.topic.title for each in packet.desk("ana").topics()} == {"kites", "boats"}
    with pytest.raises(AssessorError, match="not been merged"):
        course.packets.write("ana", old)
    assert judge_packet(new) == {(kites.id, "d2"): 1}
    course.packets.merge(new)
    assert course.topics.get(boats.id) == boats


@in_a_file
def test_a_topic_that_was_imported_first_keeps_the_organizers_words(course, tmp_path):
    kites = write_in(path := packet_for(course, "ana", tmp_path / "ana"), "kites")
    course.topics.write(replace(kites, title="kite designs"))
    course.packets.merge(path)
    assert course.topics.table()[["title", "author"]].to_numpy().tolist() == [["kite designs", "ana"]]


@in_a_file
def test_a_damaged_topic_is_refused(course, tmp_path):
    write_in(path := packet_for(course, "ana", tmp_path / "ana"), "kites")
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE topic_edit SET text = 'bites' WHERE part = 'title'")
    with pytest.raises(InputError, match="damaged"):
        course.packets.merge(path)


def test_a_copy_keeps_topics_and_their_authors(course, tmp_path):
    kites = course.desk("ana").own_topics.write("kites")
    with Campaign.open(course.copy_to(tmp_path / "copy")) as copy:
        copy.desk("ana").own_topics.edit(replace(kites, title="box kites"))
        add_pairs(copy, tmp_path, [(kites.id, "d1")])
        judge(copy, "ana")
        assert f"ana edited topic {kites.id} “box kites”." in str(course.packets.merge(copy.path))
        assert exported(course, "topics") == exported(copy, "topics")


@in_a_file
@pytest.mark.parametrize("grades", [{"d1": 2}, {}])
@pytest.mark.parametrize("accident", ["overwritten while open", "overwritten while closed", "restored"])
def test_topics_and_found_pairs_come_back_after_an_accident(course, tmp_path, accident, grades):
    sent = packet_for(course, "ana", tmp_path / "sent")
    with Campaign.open(path := shutil.copyfile(sent, tmp_path / "ana")) as packet:
        before, desk = back_up(packet), packet.desk("ana")
        kites = replace(desk.own_topics.write("kytes"), title="kites")
        desk.own_topics.edit(kites)
        for document, grade in grades.items():
            desk.grade_found((kites.id, document), grade)
        if accident == "overwritten while open":
            path.write_bytes(sent.read_bytes())
            assert desk.own_topics.all() == [kites]
        elif accident == "overwritten while closed":
            back_up(packet)
    if accident == "overwritten while closed":
        path.write_bytes(sent.read_bytes())
    elif accident == "restored":
        restore(path, before.path)
    with Campaign.open(path) as packet:
        assert [each.topic for each in packet.desk("ana").topics()] == [kites]
        assert packet.pool.pairs() == [(kites.id, document) for document in grades]


@in_a_file
def test_a_topic_that_comes_after_the_runs_is_named_by_the_merge_and_beside_the_scores(course, tmp_path):
    packet = packet_for(course, "ana", tmp_path / "ana")
    first = write_in(packet, "d1", d1=1)
    assert "runs" not in str(course.packets.merge(packet))
    course.runs.make("bm25")
    late = write_in(packet, "d2", d2=1)
    assert f"The runs are older than the wording of topic {late.id} “d2”." in str(course.packets.merge(packet))
    assert str(course.results.evaluation().coverage).startswith("2 topics, 0 unfinished, 1 in no run (scored 0);")
    course.runs.make("bm25", replace=True)
    assert str(course.results.evaluation().coverage).startswith("2 topics, 0 unfinished;")
    edit_in(packet, first, narrative="No ranker reads this.")
    assert "runs" not in str(course.packets.merge(packet))
    edit_in(packet, first, title="d3")
    assert f"The runs are older than the wording of topic {first.id} “" in str(course.packets.merge(packet))


@in_a_file
def test_a_topic_that_was_written_again_in_another_copy_is_pointed_out(course, tmp_path):
    packet = packet_for(course, "ana", tmp_path / "ana")
    copy = shutil.copy(packet, tmp_path / "copy")
    ids = sorted([write_in(packet, "kites").id, write_in(copy, "Kites").id])
    said = str(course.packets.merge(packet, copy)).casefold()
    assert f"the title is the same for topics {ids[0]} “kites”, {ids[1]} “kites”." in said
    write_in(packet, "boats")
    assert "title is the same" not in str(course.packets.merge(packet))


@in_a_file
def test_the_organizer_is_told_if_assessors_would_search_only_a_part_of_the_corpus(course, tmp_path):
    assert "whole corpus" not in str(course.packets.corpus_size())
    course.topics.write(Topic("1", "kites"))
    course.runs.add(write_run(tmp_path / "one.run", {"1": ["d0", "elsewhere"]}))
    assert "so a search will seldom find one that no run did" in str(course.packets.corpus_size())
