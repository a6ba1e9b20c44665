import random
import shutil
import sqlite3
from contextlib import ExitStack, closing
from dataclasses import replace

import pytest

from assessor import Campaign, paths
from assessor.errors import AssessorError, Cancelled, InputError
from assessor.model import Grade, Scale, Topic
from assessor.store import opening
from assessor.store.queries import log
from tests.building import fill_small, write, write_documents, write_qrels
from tests.teamwork import exported, flat, judge, judge_packet, packet_for, queue_of

PAIR = ("1", "d0")


def grade_in(path, grade, pair=PAIR):
    with Campaign.open(path) as packet:
        packet.desk(packet.packet_owner).grade(grade, pair=pair)


def alter(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement)


def test_a_summary_says_what_was_new(small, tmp_path):
    ana, ben = (packet_for(small, name, tmp_path / name) for name in ("ana", "ben"))
    first, second, _ = judge_packet(ana, most=3)
    judge_packet(ben, most=1)
    assert str(small.packets.merge(ana, ben, ana)) == "Merged 3 files.\nana: 3 new answers.\nben: 1 new answer."
    version = small.version()
    assert str(small.packets.merge(ana)) == "Nothing was new in that file."
    assert small.version() == version
    with Campaign.open(ana) as packet:
        packet.desk("ana").grade(3, pair=first)
        packet.desk("ana").send_back([second])
    assert "ana: 0 new answers, 1 changed, 1 withdrawn." in str(small.packets.merge(ana))


def test_an_older_copy_never_overrides_a_newer_answer(small, tmp_path):
    grade_in(path := packet_for(small, "ana", tmp_path / "ana"), 1)
    stale = shutil.copy(path, tmp_path / "stale")
    grade_in(path, 3)
    small.packets.merge(path)
    assert small.packets.merge(stale).entries == 0
    assert flat(small.qrels.grades()) == {PAIR: 3}


def test_different_answers_from_two_machines_go_to_adjudication(small, tmp_path):
    home, work = (packet_for(small, "ana", tmp_path / name) for name in ("home", "work"))
    for path, grade in ((home, 0), (work, 3)):
        grade_in(path, grade)
        grade_in(path, 2, ("1", "d1"))
    assert small.packets.merge(home, work).conflicts == 1
    assert small.qrels.grades() == {"1": {"d1": 2}}
    (dispute,) = small.adjudication.disputes()
    assert sorted(opinion.entry.grade for opinion in dispute.opinions) == [0, 3]
    small.adjudication.decide(dispute, 3)
    assert small.qrels.grades() == {"1": {"d0": 3, "d1": 2}}
    assert small.adjudication.open_count() == 0


@pytest.mark.engines("file")
def test_a_copy_of_the_campaign_brings_its_new_assessors_and_decisions(small, tmp_path):
    with Campaign.open(shutil.copy(small.path, tmp_path / "copy")) as copy:
        copy.desk("ana").grade(0, pair=PAIR)
        copy.desk("ben").grade(3, pair=PAIR)
        copy.qrels.add(write_qrels(tmp_path / "m", {"2": {"d0": 1}}), assessor="llm", model=True)
        copy.adjudication.decide(copy.adjudication.disputes()[0], 2)
        small.packets.merge(copy.path)
        assert exported(small) == exported(copy)
    assert flat(small.qrels.grades()) == {PAIR: 2}
    assert small.adjudication.open_count() == 0


@pytest.mark.engines("file")
def test_a_name_that_is_a_model_in_one_copy_and_a_person_in_another_is_refused(small, tmp_path):
    with Campaign.open(shutil.copy(small.path, tmp_path / "copy")) as copy:
        copy.qrels.add(write_qrels(tmp_path / "m", {"2": {"d0": 1}}), assessor="kim", model=True)
    small.desk("kim")
    with pytest.raises(InputError, match='"kim" is a model'):
        small.packets.merge(tmp_path / "copy")


def test_one_bad_file_is_refused_by_name_and_nothing_is_merged_or_modified(small, tmp_path):
    judge_packet(good := packet_for(small, "ana", tmp_path / "good"), most=3)
    grade_in(good, 2)
    grade_in(good, 3)
    with Campaign.create(tmp_path / "elsewhere", name="Elsewhere") as other:
        packet_for(fill_small(other, tmp_path), "ana", tmp_path / "foreign")
    (tmp_path / "cut").write_bytes(good.read_bytes()[:-5000])
    write(tmp_path / "text", "1 0 d0 1\n")
    write(tmp_path / "empty", "")
    alter(tmp_path / "unrelated", "CREATE TABLE bookmarks (url)")
    changes = {
        "regraded": "UPDATE judgment SET grade = 0 WHERE sequence = 1",
        "gap": "DELETE FROM judgment WHERE grade = 2",
        "renamed": "UPDATE assessor SET name = 'anb'",
        "tableless": "DROP TABLE topic_notes",
        "newer": "UPDATE alembic_version SET version_num = '9999'",
    }
    for name, statement in changes.items():
        alter(shutil.copy(good, tmp_path / name), statement)
    causes = dict.fromkeys(["cut", *changes], "damaged") | dict.fromkeys(["text", "empty", "unrelated"], "not a packet")
    for name, cause in (causes | {"foreign": 'another campaign, "Elsewhere"', "newer": "newer Assessor"}).items():
        before = (tmp_path / name).read_bytes()
        with pytest.raises(AssessorError, match=cause) as refusal:
            small.packets.merge(good, tmp_path / name)
        assert str(tmp_path / name) in str(refusal.value)
        assert (tmp_path / name).read_bytes() == before
    for missing, cause in {tmp_path / "missing": "cannot be read", tmp_path: "is a folder. Name the files"}.items():
        with pytest.raises(InputError, match=cause):
            small.packets.merge(good, missing)
    assert small.qrels.grades() == {}


@pytest.mark.engines("file")
def test_a_changed_byte_is_refused_or_harmless(small, tmp_path):
    judge_packet(good := packet_for(small, "ana", tmp_path / "good"), lambda _, document: int(document[1]) % 4)
    raw, chance, refused = good.read_bytes(), random.Random(1), 0
    small.packets.merge(good)
    assert good.read_bytes() == raw
    expected = exported(small)
    for place in chance.sample([place for place, byte in enumerate(raw) if byte], 250):
        (tmp_path / "bad").write_bytes(raw[:place] + bytes([raw[place] ^ 1 << chance.randrange(8)]) + raw[place + 1 :])
        try:
            small.packets.merge(tmp_path / "bad")
        except AssessorError:
            refused += 1
        assert exported(small) == expected
    assert refused > 50


@pytest.mark.engines("file")
def test_a_packet_in_an_older_format_is_merged_without_being_upgraded(small, tmp_path, monkeypatch):
    given = judge_packet(path := packet_for(small, "ana", tmp_path / "ana"), most=2)
    before, migrations = path.read_bytes(), shutil.copytree(paths.MIGRATIONS, tmp_path / "db")
    script = f"revision = '9000'\ndown_revision = '{opening.SCHEMA_VERSION}'\ndef upgrade(): pass"
    write(migrations / "versions" / "9000_next.py", script)
    monkeypatch.setattr(paths, "MIGRATIONS", migrations)
    monkeypatch.setattr(opening, "SCHEMA_VERSION", "9000")
    small.packets.merge(path)
    assert flat(small.qrels.grades()) == given
    assert path.read_bytes() == before
    assert list(tmp_path.glob("ana*")) == [path]


def test_cancelling_at_the_last_moment_merges_nothing(small, tmp_path):
    def cancel(step, share):
        if share == 1:
            raise Cancelled

    judge_packet(path := packet_for(small, "ana", tmp_path / "ana"), most=2)
    with pytest.raises(Cancelled):
        small.packets.merge(path, progress=cancel)
    assert small.qrels.grades() == {}


def test_a_scale_that_changed_while_the_packet_was_out_is_noticed(small, tmp_path):
    grade_in(path := packet_for(small, "ana", tmp_path / "ana"), 3)
    scale = small.settings.scale
    small.configure(scale=Scale.parse("binary"))
    with pytest.raises(InputError, match="grade 3, which this scale lacks"):
        small.packets.merge(path)
    small.configure(scale=replace(scale, grades=(*scale.grades[:3], Grade(3, "Spam"))))
    assert 'Grade 3 was called "Highly relevant" in ana, and is "Spam" here.' in str(small.packets.merge(path))


def test_what_was_reworded_while_the_packet_was_out_is_named_if_new_answers_rest_on_it(small, tmp_path):
    grade_in(path := packet_for(small, "ana", tmp_path / "ana"), 3)
    grade_in(path, 1, ("1", "d1"))
    grade_in(path, 1, ("1", "d2"))
    for topic in ("1", "2"):
        small.topics.edit(Topic(topic, "something else"))
    texts = {"d0": "Mended.", "d1": "Text   of d1.", "d9": "Mended too."}
    small.documents.add(write_documents(tmp_path / "mended.jsonl", texts), replace=True)
    small.configure(guidelines="Be strict.")
    assert small.packets.merge(path).notes == [
        "The text of topic 1 “something else” was different in ana. That concerns 3 answers, which may no longer fit.",
        "The text of document d0 was different in ana. That concerns 1 answer, which may no longer fit.",
        "The guidelines were different in ana.",
    ]
    assert len(flat(small.qrels.grades())) == 3
    assert small.packets.merge(path).notes == []


@pytest.mark.parametrize("successors", [["ben"], ["ana", "ben"]])
def test_assigning_again_after_a_late_file_spares_the_successor_what_it_graded(small, tmp_path, successors):
    small.team.assign("cy")
    given = judge_packet(late := packet_for(small, "cy", tmp_path / "late"), most=8)
    for name in successors:
        small.team.assign(name)
    small.desk("ben").grade(3, pair=(twice := next(iter(given))))
    assert "cy has graded 8 pairs that went to ben meanwhile. Assign again" in str(small.packets.merge(late))
    assert small.team.assign("ben").lost == {"ben": 7}
    assert queue_of(small, "ben") == set(small.pool.pairs()) - given.keys()
    assert flat(small.qrels.grades()) == given | {twice: 3}
    assert str(small.team.assign("ben")) == "Nothing had to move."
    small.team.assign("ben", again=True)
    small.team.assign("ben")
    assert len(queue_of(small, "ben")) == 11


def test_a_late_second_opinion_takes_no_pair_from_its_primary(small, tmp_path):
    small.team.assign_topics("ana", ["1", "2"], second="cy", overlap=1)
    judge_packet(late := packet_for(small, "cy", tmp_path / "late"))
    small.team.assign_topics("ana", ["1", "2"], second="ben")
    assert small.packets.merge(late).notes == []
    small.team.assign_topics("ana", ["1", "2"], second="ben")
    given = judge(small, "ana", lambda *_: 3)
    assert flat(small.qrels.grades()) == given == dict.fromkeys(small.pool.pairs(), 3)


def test_answers_to_a_topic_that_was_set_aside_are_said_not_to_count(small, tmp_path):
    grade_in(path := packet_for(small, "ana", tmp_path / "ana"), 3)
    small.topics.set_aside("1")
    assert "The answers to topic 1 “garden ponds” are kept, but do not count" in str(small.packets.merge(path))


def test_the_answers_of_somebody_set_aside_are_kept_but_do_not_count(small, tmp_path):
    grade_in(path := packet_for(small, "ana", tmp_path / "ana"), 3)
    small.team.set_aside("ana")
    assert "do not count until restored" in str(small.packets.merge(path))
    assert small.qrels.grades() == {}
    small.team.restore("ana")
    assert flat(small.qrels.grades()) == {PAIR: 3}


def write_notes(path, terms, *drafts):
    with Campaign.open(path) as packet:
        notes = packet.desk("ana").notes
        for draft in drafts:
            notes.save("1", terms=terms, notes=draft)


def test_terms_and_notes_from_two_machines_are_both_kept_until_the_next_edit(small, tmp_path):
    write_notes(home := packet_for(small, "ana", tmp_path / "home"), ["pond"], "Not lakes.")
    work = shutil.copy(home, tmp_path / "work")
    write_notes(home, ["pond", "koi"], "Not lakes.\nFrogs", "Not lakes.\nFrogs count.")
    write_notes(work, ["pond", "liner"], "Not lakes.\nPumps do not.")
    small.packets.merge(home)
    before = small.desk("ana").notes.get("1")
    with pytest.raises(AssessorError, match="has not been merged"):
        small.packets.write("ana", work)
    small.packets.merge(work)
    both = small.desk("ana").notes.get("1")
    assert sorted(both.terms) == ["koi", "liner", "pond"]
    assert sorted(both.notes.splitlines()) == ["Frogs count.", "Not lakes.", "Pumps do not."]
    assert both.version > before.version
    write_notes(new := packet_for(small, "ana", tmp_path / "new"), ["koi"], "Only fish.")
    small.packets.merge(home, new, work)
    assert "Nothing was new" in str(small.packets.merge(work, home, new))
    last = small.desk("ana").notes.get("1")
    assert (last.terms, last.notes) == (("koi",), "Only fish.")


def test_an_open_desk_moves_past_what_a_merge_answered(small, tmp_path):
    judge_packet(path := packet_for(small, "ana", tmp_path / "ana"), most=11)
    desk = small.desk("ana")
    small.packets.merge(path)
    desk.refresh()
    assert sum(topic.left for topic in desk.topics()) == len(judge(small, "ana")) == 1


class Machine:
    """A packet, beside a plain model of it: every answer that it knows, with all that its author knew then."""

    def __init__(self, packet, known):
        self.packet, self.known = packet, dict(known)

    def answer(self, pair, grade, number):
        if heads(self.known, self.packet.packet_owner, pair) in ({grade}, set() if grade is None else None):
            return
        desk = self.packet.desk(self.packet.packet_owner)
        desk.send_back([pair]) if grade is None else desk.grade(grade, pair=pair)
        self.known[number] = (desk.assessor.name, pair, grade, set(self.known))


def heads(known, name, pair):
    answers = {number: each for number, each in known.items() if each[:2] == (name, pair)}
    return {each[2] for number, each in answers.items() if not any(number in later[3] for later in answers.values())}


@pytest.mark.engines("file")
@pytest.mark.parametrize("seed", range(5))
@pytest.mark.slow
def test_merging_is_order_independent_and_idempotent_whatever_the_clocks(small, tmp_path, monkeypatch, seed):
    chance, pairs, files, known = random.Random(seed), small.pool.pairs()[4:9], [], {}
    monkeypatch.setattr(log, "timestamp", lambda: f"{chance.randint(1971, 2099)}-01-01T00:00:00+00:00")
    small.team.assign("ana", "ben", overlap=1)
    with ExitStack() as stack:
        paths = [packet_for(small, name, tmp_path / f"{name}{n}") for name in ("ana", "ben") for n in (1, 2)]
        machines = [Machine(stack.enter_context(Campaign.open(path)), {}) for path in paths]
        for number in range(50):
            index, what = chance.randrange(4), chance.random()
            machine, same_person = machines[index], machines[index ^ 1]
            if what < 0.65:
                machine.answer(chance.choice(pairs), chance.choice([0, 1, 2, 3, None]), number)
            elif what < 0.75:
                machine.packet.desk(machine.packet.packet_owner).notes.save("1", terms=[], notes=f"Note {number}")
            elif what < 0.87:
                machine.packet.packets.merge(same_person.packet.path)
                machine.known |= same_person.known
            else:
                files.append(shutil.copy(machine.packet.path, tmp_path / f"stale{number}"))
        for machine in machines:
            known |= machine.known
    outcomes = []
    for attempt in range(3):
        arriving = files + paths + chance.choices(files + paths, k=4)
        chance.shuffle(arriving)
        with Campaign.open(shutil.copy(small.path, tmp_path / f"merged{attempt}")) as merged:
            while arriving:
                merged.packets.merge(*(arriving.pop() for _ in range(chance.randint(1, min(3, len(arriving))))))
            version = merged.version()
            merged.packets.merge(*files, *paths)
            assert merged.version() == version
            notes = [merged.desk(name).notes.get("1") for name in ("ana", "ben")]
            outcomes.append((exported(merged), exported(merged, "qrels"), merged.adjudication.disputes(), notes))
            for name in ("ana", "ben"):
                said = {pair: heads(known, name, pair) for pair in pairs}
                expected = {pair: min(each) for pair, each in said.items() if len(each) == 1 and None not in each}
                assert flat(merged.qrels.grades(name)) == expected
    assert outcomes[0] == outcomes[1] == outcomes[2]


def test_answers_to_a_topic_that_only_a_copy_has_are_said_not_to_count(small, tmp_path):
    with Campaign.open(small.copy_to(tmp_path / "copy")) as copy:
        copy.topics.write(Topic("3", "kites"))
        assert "Only copy has topic 3" in str(small.packets.merge(copy.path))
        for document in ("d1", "d2", "d3"):
            copy.desk("ana").grade(2, pair=("3", document))
        copy.desk("ana").grade(1, pair=PAIR)
        copy.export("topics", tmp_path / "topics.jsonl")
    said = str(small.packets.merge(tmp_path / "copy"))
    assert "topic 3 are kept, but do not count, because the campaign has no such topic (3 answers)" in said
    assert flat(small.qrels.grades()) == {PAIR: 1}
    small.topics.add(tmp_path / "topics.jsonl")
    assert small.qrels.grades()["3"] == {"d1": 2, "d2": 2, "d3": 2}


def test_a_models_grades_and_overruled_ones_are_said_not_to_count(small, tmp_path):
    small.qrels.add(write_qrels(tmp_path / "base", {"1": {"d0": 0, "d1": 2}}), assessor="nist", base=True)
    with Campaign.open(small.copy_to(tmp_path / "copy")) as copy:
        copy.qrels.add(write_qrels(tmp_path / "model", {"2": {"d0": 1, "d1": 2}}), assessor="llm", model=True)
        for document in ("d0", "d1", "d2"):
            copy.desk("ana").grade(2, pair=("1", document))
    said = str(small.packets.merge(tmp_path / "copy"))
    assert "llm are a model's, and count only when asked for by name (2 answers)" in said
    assert "“garden ponds” do not count, because an adjudication or the base qrels give those pairs another (1 " in said
