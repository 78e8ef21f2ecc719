"""The keys of the format: what each means and what shape it has. The loader and the schema both use these."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from rltrace.model.errors import InputError, Problems, quoted, suggestion
from rltrace.parsing.nodes import Node, Scalar, entries
from rltrace.parsing.values import as_keyword


class Key(NamedTuple):
    shape: str  # a name in reading/schema.py
    meaning: str
    choices: tuple[str, ...] = ()


SCENARIO_KEYS = {
    "title": Key("text", "The heading."),
    "source": Key("text", "Where the example comes from."),
    "course": Key("text", "The heading that 'rltrace list' puts the scenario under."),
    "about": Key("text", "Text for the reader, shown first."),
    "world": Key("world", "States, actions and transitions; or the path of a file that holds them."),
    "algorithm": Key("algorithm", "What is run."),
    "gamma": Key("number", "The discount, in [0, 1]."),
    "alpha": Key("row", "The step size: arithmetic over t, k and n, or one value a step."),
    "epsilon": Key("row", "The chance of exploring: arithmetic over t, k and n, or one value a step."),
    "policy": Key("table", "A fixed policy: uniform, state → action, or state → action → probability."),
    "initial_policy": Key("table", "The first policy of policy iteration or of Monte Carlo control."),
    "ties": Key("row", "random, first, or all actions ranked, best liked first."),
    "init": Key("table", "One number for every cell, or quantities with an optional default."),
    "visits": Key("word", "Which visits Monte Carlo counts.", ("first", "every", "first-state")),
    "coin": Key("row", "The table, 1 or 2, that each step of double Q-learning updates."),
    "n": Key("number", "The number of rewards in an n-step target."),
    "lambda": Key("number", "The decay of traces, in [0, 1]."),
    "traces": Key("word", "What a visit does to a trace.", ("accumulating", "replacing")),
    "sweeps": Key("number", "Stop after this many sweeps."),
    "tolerance": Key("number", "Stop after the first sweep whose largest change is below this."),
    "order": Key(
        "word", "Whether a sweep reads the values that it has written.", ("synchronous", "in-place")
    ),
    "episodes": Key("episodes", "Forced experience: rows of s, a, r, s', a', r', …"),
    "sample": Key("sample", "Episodes or steps to draw after the forced ones."),
    "max_steps": Key("number", "A drawn episode is cut off after this many steps."),
    "seed": Key("number", "Fixes every draw."),
    "digits": Key("number", "Decimals shown."),
    "experiment": Key("experiment", "What 'rltrace simulate' does where its flags are silent."),
    "notes": Key("mapping", "Moment → a remark shown there."),
    "expect": Key("mapping", "Moment → quantity → the value that 'rltrace check' requires."),
    "errata": Key("mapping", "Moment → quantity → the value that the source prints wrongly."),
}
LISTED_WORLD_KEYS = {
    "about": Key("text", "Text for the reader, such as what is assumed."),
    "states": Key("row", "Names, in table order."),
    "terminal": Key("row", "States that end an episode and are worth 0. END if left out."),
    "actions": Key("table", "A list, or state → list. [] makes a reward process."),
    "start": Key("table", "A state, a list of equally likely states, or state → probability."),
    "transitions": Key("rows", "Rows of s, a, r, s' or s, a, r, s', p."),
}
GRID_KEYS = {
    "grid": Key("text", "A | block: . open, # wall, S start, G or T terminal, a number, C cliff."),
    "step_reward": Key("number", "Paid for each move."),
    "bump_reward": Key("number", "Paid instead when a wall or the edge leaves the agent where it was."),
    "cliff_reward": Key("number", "Paid instead for entering C."),
    "slip": Key("number", "The chance of moving sideways, half to each side."),
    "wind": Key("row", "Cells pushed upward after the move, by the column left."),
    "payoff": Key("word", "When a numbered cell pays.", ("enter", "enter-plus-step", "exit")),
    "cells": Key("word", "How cells are named.", ("row-col", "x-y", "x-y-from-1", "index")),
}
WORLD_KEYS = LISTED_WORLD_KEYS | GRID_KEYS
EPISODE_KEYS = {
    "episode": Key("row", "s, a, r, s', …"),
    "times": Key("number", "How often it is repeated."),
    "ending": Key("word", "It stops as a drawn episode does at max_steps.", ("cut-off",)),
}
SAMPLE_KEYS = ("episodes", "steps")
EXPERIMENT_KEYS = {
    "runs": Key("number", "Runs of each setting."),
    **{unit: Key("number", f"How many {unit} each run draws.") for unit in SAMPLE_KEYS},
    "vary": Key("mapping", "Key → the values to try."),
    "watch": Key("row", "Cells to follow."),
    "curves": Key("row", "The curves to draw."),
}

_OTHER_NAMES = {
    "discount": "gamma",
    "learning_rate": "alpha",
    "lr": "alpha",
    "step_size": "alpha",
    "eps": "epsilon",
    "noise": "slip",
    "living_reward": "step_reward",
}


def key_name(text: str) -> str:
    name = as_keyword(text).replace("-", "_")
    return "alpha" if name == "eta" else name


class Fields(dict[str, Node]):
    """The values of a mapping, by the format's names for its keys."""

    def __init__(
        self, node: Node, known: Iterable[str], problems: Problems, misplaced: Mapping[str, str] = {}
    ) -> None:
        self.typed: dict[str, Scalar] = {}
        self.place = node.place
        self.misspelt: set[str] = set()  # so that they are not reported as missing too
        names = list(known)
        for key, value in entries(node, f"{names[0]}: …"):
            name = key_name(key.text)
            if name in self:
                cause = f"{name} is given twice; the first is on line {self.typed[name].place.line}"
                problems.add(InputError(cause, key.place, "Remove one of them."))
            elif name in names:
                self[name], self.typed[name] = value, key
            else:
                close = suggestion(_OTHER_NAMES.get(name, name), names)
                self.misspelt.update(known for known in names if f"'{known}'" in close)
                mend = misplaced.get(name) or close or f"The keys here are {', '.join(names)}."
                problems.add(InputError(f"unknown key {quoted(key.text)}", key.place, mend))
