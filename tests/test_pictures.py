"""What the pictures show, and where."""

from itertools import combinations
from random import Random

import pytest

import rltrace
from rltrace.drawing.routing import layout_of
from rltrace.drawing.scenes import scenes_of
from rltrace.drawing.shapes import Label
from rltrace.slides.blocks import READ, WRITTEN, Role
from rltrace.slides.deck import slides_of
from rltrace.slides.view import Medium, View
from tests.running import SCENARIOS, cli, write


def slide(scenario, title, **settings):
    slides = slides_of(rltrace.load(scenario, **settings), View(medium=Medium.PAGE, is_staged=True))
    return next(each for each in slides if each.title.startswith(title))


def boards(*arguments, **settings):
    """The tables of each stage."""
    blocks = slide(*arguments, **settings).blocks
    return [content.tables for block in blocks if block.role is Role.BOARD for *_, content in block.versions]


def places(scenario, **settings):
    graph = boards(scenario, "", **settings)[0][0].picture.graph
    return [(node.name, node.centre) for node in layout_of(graph).nodes]


def planning(rows, **world):
    return {
        "world": {"transitions": rows, **world},
        "algorithm": "value-iteration",
        "gamma": 0.5,
        "sweeps": 1,
    }


def test_a_step_marks_what_it_writes_and_what_it_reads():
    diagram = boards("sarsa-lecture", "Step 3")[3][0].picture
    marked = {(*arrow, emphasis.ink) for arrow, emphasis in diagram.arrows.items() if emphasis}
    assert marked == {("b", "c", "right, +1", WRITTEN), ("c", "b", "left, +1", READ)}
    assert diagram.agent == "c" and len(diagram.arrows) == 12


def test_a_sweeps_probabilities_are_on_its_arrows():
    diagram = boards("racecar-value-iteration", "Sweep 1")[1][0].picture
    assert {arrow.label for arrow, marked in diagram.arrows.items() if marked} == {
        "slow, +1",
        "fast, +2 (0.5)",
    }


def test_a_ring_has_its_end_in_the_middle_and_a_line_has_it_at_both_ends():
    ring = dict(places("sarsa-lecture"))
    assert ring["END"] == pytest.approx(sum(ring[s] for s in "bcde") / 4)
    line = sorted(places("random-walk"), key=lambda place: place[1].real)
    assert [name for name, _ in line] == ["END", *"ABCDE", "END"] and len({at.imag for _, at in line}) == 1


def test_a_scenario_may_give_positions():
    at = dict(places(planning(["a, x, 1, b", "b, x, 1, END"], positions={"a": "(0, 5)", "b": [0, 0]})))
    assert at["a"].real == at["b"].real and at["a"].imag < at["b"].imag and len(set(at.values())) == 3


@pytest.mark.parametrize(
    ("positions", "said"),
    [
        ("{a: [0, 0]}", "no position for b"),
        ("{a: [0, 0], b: [0, 0.0]}", "the same position"),
        ("{a: [0], b: [1, 1]}", "two numbers"),
        ("{a: [0, 0], b: [1, 1], c: [2, 2]}", "unknown state"),
    ],
)
def test_faulty_positions_are_refused(positions, said):
    world = f"world: {{transitions: ['a, x, 1, b', 'b, x, 1, END'], positions: {positions}}}"
    assert said in cli("run", write("s.yaml", f"{world}\nalgorithm: value-iteration\ngamma: 0.5")).refusal


@pytest.mark.parametrize("seed", range(12))
def test_a_random_world_is_drawn_with_its_states_apart_or_gets_a_table(seed):
    random = Random(seed)
    states = [f"s{i}" for i in range(random.randint(1, 7))]
    rows = [
        f"{s}, {a}, {random.randint(-3, 3)}, {random.choice([*states, 'END'])}" for s in states for a in "xy"
    ]
    (scene,) = scenes_of(slide(planning(rows), "Value").blocks)
    assert len(scene.pictures) + len(scene.tables) == 1
    for picture in scene.pictures:
        texts = [shape.text for shape in picture.last.shapes if isinstance(shape, Label)]
        assert set(states) <= set(texts) and sum("," in text for text in texts) == len(rows)
        assert all(abs(p - q) > 2 for (_, p), (_, q) in combinations(places(planning(rows)), 2))


def test_without_a_model_what_has_been_seen_is_drawn():
    counts = [len(boards("mars-rover-td", f"Step {t}")[-1][0].picture.arrows) for t in (1, 2, 4)]
    assert counts == [1, 2, 4]


def test_a_large_world_gets_the_transitions_of_the_state_that_is_backed_up():
    rows = [f"s{i}, go, {9 if i == 17 else 0}, s{(i + 1) % 30}" for i in range(30)]
    world = boards(planning(rows), "Sweep 1")[-1][0]
    assert world.picture is None and [[box.text for box in row] for row in world.rows] == [["s17", "s18, +9"]]


def test_a_backup_has_the_old_map_with_the_cells_read_beside_the_new_one():
    old, new = (table.picture for table in boards("gridworld-4x3", "Sweep 2")[-1])

    def marked(picture, style):
        return {
            t.state: t.value.text for row in picture.tiles for t in row if t.value and t.value.style == style
        }

    assert marked(old, READ) == {"(3,3)": "-0.04", "(4,3)": "1", "(3,2)": "-0.04"}
    assert marked(new, WRITTEN) == {"(3,3)": "0.752"} and not marked(new, READ)
    assert {flow.target: flow.label for flow in old.flows} == {"(4,3)": "0.8", "(3,3)": "0.1", "(3,2)": "0.1"}


def test_in_place_a_fresh_value_is_read_from_the_new_map():
    grid = {"world": {"grid": "1 . . . S"}, "algorithm": "value-iteration", "gamma": 0.5, "sweeps": 1}
    stages = boards(grid, "Sweep 1", order="in-place")
    read = [
        [t.state for t in table.picture.tiles[0] if t.value and t.value.style == READ] for table in stages[2]
    ]
    assert read == [["(0,2)", "(0,3)"], ["(0,1)"]]


def test_a_grid_has_triangles_wind_and_at_last_its_path():
    picture = boards("windy-gridworld", "Step 1")[-1][0].picture
    assert picture.agent == "(3,3)" and picture.wind[6] == 2
    assert [(way, box.text) for way, box in picture.tiles[3][2].moves if box.style == WRITTEN] == [
        ("→", "-0.5")
    ]
    path = boards("cliff-learned", "Result")[0][0].picture.path
    assert path == ["(3,0)", *(f"(2,{column})" for column in range(12)), "(3,11)"]


def test_a_bandit_has_bars_with_the_true_means_where_they_are_known():
    bars = boards("bandit-exercise", "Step 1")[-1][0].picture.bars
    assert [(bar.estimate, bar.mean, bar.is_pulled) for bar in bars] == [(0.2, 0.25, True), (0, 0.3, False)]
    unknown = {"world": {"actions": "x, y"}, "algorithm": "bandit", "episodes": ["x, -1"]}
    assert [bar.mean for bar in boards(unknown, "Step 1")[-1][0].picture.bars] == [None, None]


@pytest.mark.parametrize("name", SCENARIOS)
def test_every_bundled_result_has_a_picture(name):
    assert all(scene.pictures for scene in scenes_of(slide(name, "Result").blocks))


def test_an_outcome_is_not_drawn_before_it_is_seen_and_only_the_one_that_follows_is_marked():
    world = {"states": "A, B", "actions": "go"}
    scenario = {
        "world": world,
        "algorithm": "q-learning",
        "gamma": 1,
        "alpha": 1,
        "episodes": ["A, go, 1, A, go, 2, B"],
    }
    before, *_, after = (tables[0].picture.arrows for tables in boards(scenario, "Step 2"))
    assert [arrow.label for arrow in before] == ["go, +1"]
    assert {arrow.label: bool(marked) for arrow, marked in after.items()} == {"go, +1": False, "go, +2": True}


def test_beside_a_sources_sweep_no_new_value_is_marked_as_read():
    errata = {"sweep 2": {"V(cool)": 3}}
    tables = boards("racecar-value-iteration", "Sweep 2", errata=errata)[-1]
    assert not [box for table in tables for row in table.rows for box in row if box.style == READ]


def test_traces_are_worked_out_before_the_first_value_changes():
    _, traces, values = boards("ladybug-sarsa-lambda", "Step 2")[3]
    marked = [
        {box.cell for row in table.rows for box in row if box.style == WRITTEN} for table in (traces, values)
    ]
    assert marked == [{"E(c,right)", "E(d,right)"}, set()]
