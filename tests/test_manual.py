import gzip
import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from assessor import Campaign
from tests.chatting import completion, prompt_of
from tests.engines import response

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SAMPLE = ROOT / "resources" / "sample"
JOBS = ["shared-task", "holes", "class", "live-engine", "checked-model"]


def page_text(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def test_the_python_example_judges_a_topic_and_scores_it(tmp_path, monkeypatch, capsys):
    shutil.copytree(SAMPLE, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    exec(re.search("```python(.*?)```", page_text("python"), re.S)[1], {})
    assert {line[-1] for line in (tmp_path / "qrels.txt").read_text().splitlines()} == {"0", "2"}
    assert "nDCG" in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if heading:
            titles = re.findall("^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert heading in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_python_page_lists_only_parts_that_have_those_members(tmp_path):
    rows = re.findall(
        r"^\| `(?:campaign|\.(\w+))` \| (.*?)(?:, which (?:has|lists) .*)? \|$", page_text("python"), re.M
    )
    assert len(rows) > 10
    with Campaign.create(tmp_path / "a.assessor") as campaign:
        for part, members in rows:
            found = dir(getattr(campaign, part) if part else campaign)
            assert [name for name in re.findall(r"`(\w+)`", members) if name not in found] == [], part


def test_names_in_bold_on_the_job_pages_are_in_the_window():
    folders = ROOT / "assessor" / "gui", ROOT / "assessor" / "campaign" / "overview"
    source = "".join(file.read_text(encoding="utf-8") for folder in folders for file in folder.rglob("*.py"))
    # The bold words that open a step are its heading.
    texts = [re.sub(r"^\d+\. \*\*.*?\*\*", "", page_text(job), flags=re.M) for job in JOBS]
    names = {name for text in texts for bold in re.findall(r"\*\*(.+?)\*\*", text) for name in bold.split(" > ")}
    assert len(names) > 30
    assert sorted(name for name in names if f'"{name}' not in source.replace("&", "")) == []


def do_the_judging(location, name):
    """As a person would, in a campaign or a packet. A student with no topic yet writes some instead."""
    with Campaign.open(location) as campaign:
        desk = campaign.desk(name)
        if campaign.settings.allow_topics and not desk.own_topics.all():
            for topic in sample_records("topics")[:2]:
                desk.own_topics.write(topic["title"], "", "")
        while desk.document or (topic := desk.next_topic()):
            if desk.document:
                desk.grade(len(desk.document.text) % 3)
            else:
                desk.open_topic(topic.id)


def sample_records(kind):
    return [json.loads(line) for line in (SAMPLE / f"{kind}.jsonl").read_text(encoding="utf-8").splitlines()]


def act_as_model_or_engine(received):
    if "messages" in received.json:
        return completion(json.dumps({"reason": "By its length.", "grade": len(prompt_of(received)) % 4}))
    return response({"k1": {"title": "Steel kettle"}, "k2": {"title": "Kettle cord"}})


@pytest.mark.slow
@pytest.mark.parametrize("job", JOBS)
def test_the_commands_of_a_job_page_run_as_they_are_written(job, cli, service, no_charts, tmp_path, monkeypatch):
    shutil.copytree(SAMPLE, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    text, service.answer = page_text(job), act_as_model_or_engine
    files = {
        "topics.tsv": "".join(f"{each['id']}\t{each['title']}\n" for each in sample_records("topics")),
        "qrels.txt": (SAMPLE / "model-labelled.qrels").read_text(encoding="utf-8"),
        "ratings.csv": "query,docid,rating\nkettle,k1,3\ncord,k2,2\n",
    } | dict.fromkeys(("before.json", "after.json"), "".join(re.findall(r"^    ({.*)", text, re.M)))
    for name, content in files.items():
        Path(name).write_text(content, encoding="utf-8")
    Path("corpus.jsonl.gz").write_bytes(gzip.compress((SAMPLE / "documents.jsonl").read_bytes()))
    Path("returned").mkdir()

    commands = re.findall("^    assessor (.*)", re.sub(r"http://localhost:\d+", service.url, text), re.M)
    assert len(commands) > 5
    for words in map(shlex.split, commands):
        if words[0] == "open":
            do_the_judging(words[1], words[3])
            continue
        printed = cli(*(each for word in words for each in (sorted(Path().glob(word)) if "*" in word else [word])))
        assert not printed.code, (words, printed.err)
        if words[0] == "pack":
            do_the_judging(words[-1], words[3])
            shutil.copy(words[-1], "returned")
