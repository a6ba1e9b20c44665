from tests.building import write_qrels


def left_for(campaign, name):
    return sum(each.left for each in campaign.desk(name).topics())


def test_a_new_desk_queues_what_the_round_counted(small, tmp_path):
    small.pool.withdraw_last_round()
    small.qrels.add(write_qrels(tmp_path / "ratings", {"1": {"d0": 1, "d9": 0}, "2": {"d1": 3}}), assessor="rater")
    assert small.pool.add_depth(3).to_judge == left_for(small, "ana") == left_for(small, "rater") == 12 - 3
    small.desk("ana").grade(1)
    assert left_for(small, "ben") == 12 - 3
    small.team.set_aside("rater")
    assert left_for(small, "ben") == 12
