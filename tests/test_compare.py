from tests.running import cli


def test_the_tie_rule_parts_the_lecture_at_step_2():
    text = cli("compare", "sarsa-lecture", "--vary", "ties=first,random").text
    assert "They first part at step 2" in text and "π(left|b) is 2/3 against 1/3" in text
    assert "What differs is the tie rule" in text


def test_sarsa_and_q_learning_part_at_the_next_value():
    flags = ("--vary", "algorithm=sarsa,q-learning", "--format", "json")
    assert cli("compare", "sarsa-vs-q-learning", *flags).json["parting"] == {
        "at": "step 4",
        "quantity": "Q(c,left)",
        "values": [0.19, 0.19525],
        "operands": {"next_value": [0, 0.105]},
    }
    assert cli("compare", "sarsa-lecture", *flags).json["parting"] is None


def test_what_the_first_draws_is_forced_on_the_others():
    flags = ("--set", "sample.steps=60", "--vary", "epsilon=0.1,1", "--format", "json")
    first, second = cli("compare", "experiment-cliff", *flags).json["variants"]
    assert first["final"] == second["final"]


def test_vary_splits_only_outside_brackets():
    variants = cli("compare", "sarsa-lecture", "--vary", "alpha=0.1,max(0.1,1/n)", "--format=json").json[
        "variants"
    ]
    assert [variant["final"]["Q"]["d"]["left"] for variant in variants] == [0.1, 1]


def test_ways_to_explore_are_set_side_by_side():
    varied = ["--vary=epsilon=0.1,0.2", "--vary=temperature=1"]
    assert "What differs is the way to explore" in cli("compare", "ladybug-softmax", *varied).text
    header, *rows = cli("simulate", "ladybug-softmax", *varied, "--runs=1", "--format=csv").out.splitlines()
    assert header.startswith("epsilon,temperature,curve")
    assert {tuple(row.split(",")[:2]) for row in rows} == {("0.1", '""'), ("0.2", '""'), ('""', "1")}


def test_features_are_not_dropped_for_a_learner_that_has_no_use_for_them():
    refused = cli("compare", "ladybug-features", "--vary=algorithm=q-learning,double-q")
    assert "double-q does not use weights" in refused.refusal


def test_a_replay_is_a_further_update():
    assert (
        "q-learning: no further update"
        in cli("compare", "ladybug-dyna-q", "--vary=algorithm=q-learning,dyna-q").text
    )
