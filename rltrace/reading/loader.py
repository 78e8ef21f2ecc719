"""A document to a Scenario: the one loader behind every command."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from rltrace.algorithms.registry import ALGORITHMS
from rltrace.model import limits
from rltrace.model.errors import InputError, Problems
from rltrace.model.scenario import Algorithm, Scenario
from rltrace.model.schedule import SAMPLE_MEAN, Schedule
from rltrace.model.world import World
from rltrace.parsing.chances import read_policy, read_ties
from rltrace.parsing.document import read_document
from rltrace.parsing.nodes import Entries, Node, Scalar, entries, from_python, is_empty, plain
from rltrace.parsing.rows import Row
from rltrace.parsing.schedules import read_schedule
from rltrace.parsing.values import as_keyword, keyword, number, probability, prose, whole_number
from rltrace.reading.claims import ClaimReader, read_notes
from rltrace.reading.coherence import check_keys, check_scenario
from rltrace.reading.defaults import read_defaults
from rltrace.reading.episodes import read_episodes, read_sample
from rltrace.reading.files import find_scenario, read_world_file, world_in
from rltrace.reading.initial import read_init
from rltrace.reading.keys import SCENARIO_KEYS, WORLD_KEYS, Fields, key_name
from rltrace.reading.settings import Settings, apply_settings, combinations
from rltrace.reading.worlds import read_world

Origin = str | os.PathLike[str] | Mapping[str, Any]

_MISPLACED = dict.fromkeys(WORLD_KEYS, "It is a key of the world: indent it under 'world:'.")


class Unread(NamedTuple):
    document: Node
    folder: Path  # in which its world file is looked for


def source_of(origin: Origin) -> Unread:
    """From a path, the name of a bundled scenario, or a document as Python data."""
    if isinstance(origin, Mapping):
        return Unread(from_python(origin, "scenario"), Path())
    path = find_scenario(origin)
    return Unread(read_document(path), path.parent)


def load(origin: Origin, settings: Settings | None = None) -> Scenario:
    return read_scenario(*source_of(origin), settings)


def load_variants(
    source: Unread, settings: Settings, vary: Mapping[str, Sequence[object]]
) -> list[tuple[dict[str, object], Scenario]]:
    """A scenario for each combination of the varied values."""
    return [
        (varied, read_scenario(*source, {**settings, **varied}, "algorithm" in map(key_name, varied)))
        for varied in combinations(vary)
    ]


def read_scenario(
    node: Node, folder: Path, settings: Settings | None = None, varies_algorithm: bool = False
) -> Scenario:
    if is_empty(node) or world_in(node):
        what = "the file is empty" if is_empty(node) else "this is a world with no algorithm, not a scenario"
        raise InputError(
            what,
            node.place,
            "'rltrace new my.yaml' starts a scenario; its key 'world' can name a world file.",
        )
    document = _with_world_inside(Entries(entries(node, "algorithm: sarsa"), node.place), folder)
    changes = {}
    if settings:
        document, changed = apply_settings(document, settings, varies_algorithm)
        document = _with_world_inside(document, Path() if "world" in map(key_name, settings) else folder)
        changes = {k: str(v) for k, v in settings.items() if key_name(k.partition(".")[0]) in changed}
    return replace(_read(document), changes=changes)


def _with_world_inside(document: Entries, folder: Path) -> Entries:
    def inlined(key: Scalar, value: Node) -> Node:
        names_file = key_name(key.text) == "world" and isinstance(value, Scalar) and not is_empty(value)
        return read_world_file(value, folder) if names_file and isinstance(value, Scalar) else value

    return document._replace(entries=[(key, inlined(key, value)) for key, value in document.entries])


def _read(document: Entries) -> Scenario:
    problems = Problems()
    fields = Fields(document, SCENARIO_KEYS, problems, _MISPLACED)
    algorithm, world = None, None
    for key in {"algorithm", "world"} - fields.keys() - fields.misspelt:
        example = "algorithm: sarsa" if key == "algorithm" else "world: ladybug"
        problems.add(
            InputError(f"the key {key} is missing", document.place, f"Add a line such as '{example}'.")
        )
    if "algorithm" in fields:
        with problems.gathered():
            algorithm = ALGORITHMS[keyword(fields["algorithm"], "algorithm", ALGORITHMS)]
            check_keys(fields, algorithm, problems)
    if "world" in fields:
        with problems.gathered():
            world = read_world(fields["world"], is_bandit=bool(algorithm and algorithm.name == "bandit"))

    values: dict[str, Any] = {}

    def read(readers: Mapping[str, Callable[[Node], object]]) -> None:
        for key in readers:
            if key in fields:
                with problems.gathered():
                    values[{"lambda": "lambda_", "order": "in_place"}.get(key, key)] = readers[key](
                        fields[key]
                    )

    read(_plain_readers(fields, algorithm))
    with problems.gathered():
        read_defaults(fields.get("experiment"))
    if algorithm and world and algorithm.family == "control" and not world.has_actions:
        mend = "Give the world actions, or use td0 or mc-evaluation for a reward process."
        problems.stop_if_any()  # a key that is misspelt or misplaced is the likelier cause
        raise InputError(f"{algorithm.name} learns Q(s,a), but the world has no actions", world.place, mend)
    if algorithm is None or world is None:
        problems.stop_if_any()
    assert algorithm and world
    read(_world_readers(world, algorithm, lambda: values.get("episodes", [])))
    if algorithm.name == "bandit":
        values.setdefault("alpha", Schedule("α", "1/n", SAMPLE_MEAN))
    places = {key: typed.place for key, typed in fields.typed.items()}
    scenario = Scenario(world, algorithm, places=places, **values)

    values.clear()
    is_misread = ("alpha" in fields and not scenario.alpha) or ("epsilon" in fields and not scenario.epsilon)
    if not is_misread and not fields.misspelt:
        read(_claim_readers(scenario))
    problems.stop_if_any()
    check_scenario(scenario, fields)
    is_undefined = algorithm.name == "mc-evaluation" and not scenario.alpha
    default, cells = values.pop("init", (None if is_undefined else Fraction(0), {}))
    mentioned = [
        claim.moment.number for claims in values.values() for claim in claims if claim.moment.kind == "sweep"
    ]
    return replace(
        scenario,
        default_value=default,
        init=cells,
        first_sweeps=min(max([scenario.first_sweeps, *mentioned]), limits.SWEEPS),
        document={_spelling(key, fields): plain(node) for key, node in fields.items()},
        **values,
    )


def _spelling(key: str, fields: Fields) -> str:
    return "eta" if as_keyword(fields.typed[key].text) == "eta" else key


def _plain_readers(fields: Fields, algorithm: Algorithm | None) -> dict[str, Callable[[Node], object]]:
    def choice(key: str) -> Callable[[Node], str]:
        of_pairs = not algorithm or algorithm.family == "control"
        choices = [word for word in SCENARIO_KEYS[key].choices if of_pairs or word != "first-state"]
        return lambda node: keyword(node, key, choices)

    return {
        **dict.fromkeys(("title", "source", "course"), lambda node: prose(node).replace("\n", " ")),
        "about": prose,
        "gamma": lambda node: probability(node, "gamma"),
        "lambda": lambda node: probability(node, "lambda"),
        "alpha": lambda node: read_schedule(node, "η" if _spelling("alpha", fields) == "eta" else "α"),
        "epsilon": lambda node: read_schedule(node, "ε"),
        "visits": choice("visits"),
        "traces": choice("traces"),
        "order": lambda node: choice("order")(node) == "in-place",
        "coin": _coin,
        "tolerance": _tolerance,
        "n": lambda node: whole_number(node, "n"),
        "sweeps": lambda node: whole_number(node, "sweeps", most=limits.SWEEPS),
        "max_steps": lambda node: whole_number(node, "max_steps"),
        "seed": lambda node: whole_number(node, "seed", least=0),
        "digits": lambda node: whole_number(node, "digits", least=0, most=limits.SHOWN_DIGITS),
    }


def _world_readers(
    world: World, algorithm: Algorithm, forced: Callable[[], Any]
) -> dict[str, Callable[[Node], object]]:
    return {
        "policy": lambda node: read_policy(node, world),
        "initial_policy": lambda node: read_policy(node, world),
        "ties": lambda node: read_ties(node, world),
        "episodes": lambda node: read_episodes(node, world, algorithm),
        "sample": lambda node: read_sample(node, forced()),
    }


def _claim_readers(scenario: Scenario) -> dict[str, Callable[[Node], object]]:
    return {
        "init": lambda node: read_init(node, scenario),
        "notes": read_notes,
        "expect": lambda node: ClaimReader(scenario, "expect").by_moment(entries(node, "step 1: …")),
        "errata": lambda node: ClaimReader(scenario, "errata").by_moment(entries(node, "step 1: …")),
    }


def _coin(node: Node) -> list[int]:
    row = Row(node)
    return [int(row.known(index, "table", ("1", "2"))) for index in range(len(row))]


def _tolerance(node: Node) -> Fraction:
    if (tolerance := number(node, "tolerance")) <= 0:
        raise InputError(
            "tolerance must be above 0", node.place, "Leave it out to get the fixed point itself."
        )
    return tolerance
