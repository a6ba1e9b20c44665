import csv
import json

import pytest

from assessor import AssessorError
from assessor.errors import ReplaceNeeded
from tests.building import write, write_qrels

pytestmark = pytest.mark.engines("file")


def notes(campaign, name):
    rows = csv.DictReader(campaign.export_lines("judgments", assessor=name))
    return {(row["topic"], row["document"]): row["note"] for row in rows}


def test_exported_pairs_come_back_with_an_outside_judges_grades_and_reasons(small, tmp_path):
    small.pool.add_depth(4, topics=["1"], models_only=True)
    pairs = [json.loads(line) for line in small.export_lines("pairs")]
    judged = [each | {"grade": 2, "reason": f"=It says\n{each['document_text']}"} for each in pairs]
    file = write(tmp_path / "labels.jsonl", "".join(json.dumps(each) + "\n" for each in judged))
    assert small.qrels.add(file, assessor="gpt", model=True).added == 14
    assert small.qrels.add(file, assessor="gpt", model=True).unchanged == 14
    assert notes(small, "gpt")["1", "d3"] == "'=It says\nText of d3."
    small.export("judgments", tmp_path / "judgments.csv")
    assert small.qrels.add(tmp_path / "judgments.csv", assessor="gpt", model=True).unchanged == 14


def test_reasons_that_come_after_their_grades_replace_them(small, tmp_path):
    small.qrels.add(write_qrels(tmp_path / "plain", {"1": {"d0": 1}}), assessor="gpt", model=True)
    explained = write(tmp_path / "table.csv", "qid,docno,label,Explanation\n1,d0,1,Close enough.\n")
    with pytest.raises(ReplaceNeeded, match="or reasons"):
        small.qrels.add(explained, assessor="gpt", model=True)
    small.qrels.add(explained, assessor="gpt", model=True, replace=True)
    assert notes(small, "gpt") == {("1", "d0"): "Close enough."}


def test_a_folder_comes_in_as_one_model_for_each_file_or_not_at_all(small, tmp_path, cli):
    (folder := tmp_path / "labels" / "team").mkdir(parents=True)
    write_qrels(folder.parent / "llama-3.2.qrels", {"1": {"d0": 1}})
    write_qrels(folder / "qrels.txt", {"1": {"d0": 9}})
    command = ("import", "qrels", small.location, folder.parent)
    assert "qrels.txt" in cli(*command, "--model").err
    assert small.assessors() == []
    write_qrels(folder / "qrels.txt", {"1": {"d0": 3}})
    assert "Say whose grades these are" in cli(*command).err
    assert "2 models, named after the files: llama-3.2, team." in cli(*command, "--model").err
    assert [small.qrels.grades(name) for name in ("llama-3.2", "team", None)] == [
        {"1": {"d0": 1}},
        {"1": {"d0": 3}},
        {},
    ]
    write_qrels(folder.parent / "Team.tsv", {"1": {"d0": 3}})
    assert "Rename one of them" in cli(*command, "--model").err


def test_imported_grades_do_not_mix_with_those_of_a_recorded_prompt(small, tmp_path):
    small.models.judge("gpt", function=lambda _: 1, limit=1)
    with pytest.raises(AssessorError, match="another name"):
        small.qrels.add(write_qrels(tmp_path / "q", {"2": {"d5": 1}}), assessor="gpt", model=True, replace=True)
