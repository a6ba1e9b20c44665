import csv


def test_listing_deciding_and_requeueing(small, cli):
    where, pair = small.location, ("--topic", "1", "--document", "d0")
    small.desk("ana").grade(0, pair=("1", "d0"), note="=Why?", seconds=1)
    small.desk("ben").grade(3, pair=("1", "d0"), seconds=20)

    (row,) = csv.DictReader(cli("judgments", where, "--doubt", "quick", "--format", "csv").out.splitlines())
    assert (row["assessor"], row["grade"], row["note"]) == ("ana", "0", "'=Why?")
    assert "ben" in cli("judgments", where, "--grade", "3").out
    assert cli("judgments", where, "--grade", "1")[1:] == ("", "0 answers.\n")
    assert "=Why?" in cli("team", where, "--show", "notes").out
    assert "ana 0, ben 3" in cli("adjudicate", where).out

    assert "now has grade 2 for topic 1. It had grade 0" in cli("adjudicate", where, *pair, "--grade", "2").err
    assert cli("adjudicate", where).err == "0 open disagreements.\n"
    assert "now has grade 0" in cli("adjudicate", where, *pair, "--withdraw").err
    for wrong in (pair, (*pair, "--withdraw"), (*pair, "--grade", "9"), ("--grade", "1")):
        assert cli("adjudicate", where, *wrong).code == 1

    assert cli("requeue", where).code == 1
    assert "This sends 2 answers" in cli("requeue", where, *pair, "--dry-run").err
    assert "Sent 1 answer back to ana" in cli("requeue", where, "--grade", "0", "--reason", "Too quick").err
    assert small.qrels.grades() == {"1": {"d0": 3}}
    assert "already in the queue" in cli("requeue", where, "--assessor", "ana").err
