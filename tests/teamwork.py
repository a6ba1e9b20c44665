"""Assessors at work, for the tests of teams."""

from assessor import Campaign
from tests.building import write, write_documents


def fill_topics(campaign, folder, sizes):
    """Topics 1, 2, 3... with this many pooled documents each."""
    pairs = [(topic, f"t{topic}d{number:03}") for topic, size in enumerate(sizes, 1) for number in range(size)]
    campaign.topics.add(write(folder / "topics.tsv", "".join(f"{n + 1}\tquery {n + 1}\n" for n in range(len(sizes)))))
    campaign.documents.add(write_documents(folder / "documents.jsonl", {d: f"Text of {d}." for _, d in pairs}))
    add_pairs(campaign, folder, pairs)
    return campaign


def add_pairs(campaign, folder, pairs):
    campaign.pool.add_pairs(write(folder / "pool.txt", "".join(f"{topic} {document}\n" for topic, document in pairs)))


def judge(campaign, name, grade_of=lambda topic, document: 1, most=None):
    """Grade what the desk brings up, and return the grades by pair."""
    desk, given = campaign.desk(name), {}
    while most is None or len(given) < most:
        if desk.document is None:
            if (topic := desk.next_topic()) is None:
                break
            desk.open_topic(topic.id)
        pair = desk.topic.id, desk.document.id
        given[pair] = grade_of(*pair)
        desk.grade(given[pair], seconds=10)
    return given


def judge_packet(path, grade_of=lambda topic, document: 1, most=None):
    with Campaign.open(path) as packet:
        return judge(packet, packet.packet_owner, grade_of, most)


def packet_for(campaign, name, path):
    campaign.packets.write(name, path)
    return path


def queue_of(campaign, name):
    """The pairs that are still to be answered, without answering any."""
    snapshot = campaign._context.snapshots.current()
    who = snapshot.assessor(name).id
    states = snapshot.states.items()
    return {(topic, each) for topic, state in states for each in state.share_of(who) if state.answer(each, who).is_open}


def flat(qrels):
    return {(topic, document): grade for topic in qrels for document, grade in qrels[topic].items()}


def exported(campaign, kind="judgments"):
    return "".join(campaign.export_lines(kind))
