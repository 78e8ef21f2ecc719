"""Each takes any text, and must give a result or raise InputError."""

from contextlib import suppress
from itertools import islice
from pathlib import Path

import rltrace
from rltrace.analysis.growth import CannotTell, growth_of
from rltrace.coursework.answer_sheets import UnreadSheet
from rltrace.engine.run import Run
from rltrace.marking.marker import Marker
from rltrace.mistakes.expectations import failures
from rltrace.mistakes.verdicts import CREDITED
from rltrace.model.coursework import AnswerSheet, Owner
from rltrace.model.errors import InputError
from rltrace.output.formats import SLIDE_FORMATS, render_run
from rltrace.parsing.document import parse
from rltrace.parsing.nodes import typed
from rltrace.parsing.rows import Row
from rltrace.parsing.schedules import read_schedule
from rltrace.parsing.text import as_typed_for_yaml
from rltrace.parsing.values import lone_number, number
from rltrace.reading.loader import read_scenario
from rltrace.reading.quantities import QuantityReader, read_moment
from rltrace.slides.marks import feedback_slide
from rltrace.slides.view import View
from tests.running import ROOT

LECTURE, GRID = rltrace.load("sarsa-lecture"), rltrace.load("cliff-walking")
MARKERS = [Marker(rltrace.load(name), CREDITED) for name in ("sarsa-lecture", "mc-lecture", "student-mdp")]
_SHORT = 60  # frames


def rows(text):
    assert all(Row(typed(text)).items)
    rltrace.replay({**LECTURE.document, "episodes": [text], "max_steps": 5, "errata": "", "notes": ""})


def numbers(text):
    assert number(typed(text), "it") == lone_number(text)


def schedules(text):
    schedule = read_schedule(typed(text), "α")
    with suppress(CannotTell):
        growth_of(schedule.expression)
    for exact in (True, False):
        assert all(0 <= schedule.formula(exact)(*at) <= 1 for at in ((2, 1, 1), (90, 7, 13), (10**7,) * 3))


def quantities(text):
    with suppress(InputError):
        read_moment(typed(text))
    for scenario in (LECTURE, GRID):
        with suppress(InputError):
            reader = QuantityReader(scenario)
            quantity = reader.quantity(text, typed(text).place)
            assert reader.quantity(str(quantity), typed(text).place) == quantity


def grids(text):
    world = {"grid": f"{text}\n", "slip": "0.2", "step_reward": "-1"}
    loaded = rltrace.load({"world": world, "algorithm": "value-iteration", "gamma": "0.5", "sweeps": 1})
    assert all(sum(o.probability for o in outcomes) == 1 for outcomes in loaded.world.transitions.values())


def scenarios(text):
    scenario = read_scenario(parse(as_typed_for_yaml("s.yaml", text)), Path("nowhere"))
    if scenario.sample.amount < _SHORT and len(list(islice(Run(scenario), _SHORT))) < _SHORT:
        failures(scenario)
        formats = (*SLIDE_FORMATS, "json", "csv")
        assert "".join(render_run(scenario, View(), formats[len(text) % len(formats)]))


def answer_sheets(text):
    sheet = UnreadSheet("a.yaml", text)
    for marker in MARKERS:
        with suppress(InputError):
            answers = sheet.read(marker.scenario, marker.questions)
            assert feedback_slide(marker.mark(AnswerSheet("a.yaml", Owner(""), *answers))).title


_FILES = sorted((ROOT / "scenarios").glob("*.yaml"))
SEEDS = {
    rows: ["d, left, 1, c, ?, ?, ?, ...", "e, eat, 10, END", "(0, 1), 0,5, [a]"],
    numbers: ["0.1", "−1/3", "1e-3", "0,5", "+.5"],
    schedules: ["max(0.1, 1/n)", "1/sqrt(k)^2*exp(-t)", "1/log(n+2)", "1, 0.5, 0", "(t-1)/t"],
    quantities: ["Q(b,left)", "pi(up|(3,0))", "V(3,0)", "step 3", "greedy(b)"],
    grids: [". . +1\nS # -1", "S..\n.CG"],
    scenarios: [path.read_text("utf-8") for path in _FILES if "4x" not in path.name],
    answer_sheets: [
        "Hello!\n## Step 1\nQ(d,left) = 0.1 (I think), δ = 1\n"
        "t=2: ?\n| step 3 | Q(b,right) |\n 0.11\nQ:\n b: [0, -]",
        "step 1:\n  Q(d,left): 1\n  target: 2\nstep 3:\n  Q: {b: [0, 0.15, -]}\n  greedy(b): left\n",
        "episode 1: {G(d,left): 3, return: 1/3, Q(d,left): 0, N(d,left): 2}\nend: {V: [1, 2, 3, 4]}\n",
        "sweep 1: {V(C1): 3, Q(C1,study): 1, greedy(C1): study}\nsweep 2: {V: [1, 2, 3, 4]}\n",
    ],
}


def is_taken(target, text):
    try:
        target(text)
    except InputError as error:
        assert str(error)
        return False
    return True
