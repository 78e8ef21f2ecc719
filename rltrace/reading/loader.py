"""A document to a Scenario: the one loader behind every command."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from rltrace.methods import METHODS
from rltrace.model import limits
from rltrace.model.errors import InputError, Problems
from rltrace.model.method import Method
from rltrace.model.scenario import Scenario
from rltrace.model.world import World
from rltrace.parsing.document import read_document
from rltrace.parsing.fields import Fields, key_name
from rltrace.parsing.nodes import Entries, Node, Scalar, entries, from_python, is_empty, plain
from rltrace.parsing.schedules import read_schedule
from rltrace.parsing.values import as_keyword, keyword
from rltrace.reading.coherence import check_keys, check_scenario
from rltrace.reading.files import find_scenario, read_world_file, world_in
from rltrace.reading.inner_keys import WORLD_KEYS
from rltrace.reading.keys import SCENARIO_KEYS, keys_of
from rltrace.reading.settings import Settings, apply_settings, combinations
from rltrace.reading.worlds import read_world

Origin = str | os.PathLike[str] | Mapping[str, Any]

_MISPLACED = dict.fromkeys(WORLD_KEYS, "It is a key of the world: indent it under 'world:'.")


_ABOUT_QUANTITIES = ("init", "expect", "errata")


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
    method, world = _method_and_world(fields, problems)
    keys = keys_of(method) if method else dict(SCENARIO_KEYS)
    if "alpha" in fields and _spelling("alpha", fields) == "eta":
        keys["alpha"] = keys["alpha"]._replace(read=lambda node: read_schedule(node, "η"))
    values = {name: key.default for name, key in keys.items() if key.default is not None}
    for name, key in keys.items():
        if name in fields and key.read:
            with problems.gathered():
                values[name] = key.read(fields[name])
    if method and world and method.controls and not world.has_actions:
        mend = "Give the world actions, or use td0 or mc-evaluation for a reward process."
        problems.stop_if_any()  # A key that is misspelt or misplaced is the likelier cause.
        raise InputError(f"{method.name} learns Q(s,a), but the world has no actions", world.place, mend)
    if method is None or world is None:
        problems.stop_if_any()
    assert method and world

    places = {name: typed.place for name, typed in fields.typed.items()}
    scenario = Scenario(world, method, keys=tuple(keys.values()), places=places)
    scenario = scenario.with_values({keys[name].attribute: value for name, value in values.items()})
    # Which quantities there are depends on the other keys, so a fault in those would be reported twice.
    is_misread = fields.misspelt or any(keys[name].read and name not in values for name in fields)
    for name, key in keys.items():
        if name in fields and key.read_in and not (is_misread and name in _ABOUT_QUANTITIES):
            with problems.gathered():
                scenario = scenario.with_values({key.attribute: key.read_in(fields[name], scenario)})
    problems.stop_if_any()
    check_scenario(scenario, fields)
    return _completed(scenario, fields)


def _method_and_world(fields: Fields, problems: Problems) -> tuple[Method | None, World | None]:
    method, world = None, None
    for key in {"algorithm", "world"} - fields.keys() - fields.misspelt:
        example = "algorithm: sarsa" if key == "algorithm" else "world: ladybug"
        problems.add(
            InputError(f"the key {key} is missing", fields.place, f"Add a line such as '{example}'.")
        )
    if "algorithm" in fields:
        with problems.gathered():
            method = METHODS[keyword(fields["algorithm"], "algorithm", METHODS)]
            check_keys(fields, method, problems)
    if "world" in fields:
        with problems.gathered():
            world = read_world(fields["world"], is_bandit=bool(method and method.is_bandit))
    return method, world


def _completed(scenario: Scenario, fields: Fields) -> Scenario:
    """With what follows from its keys."""
    method = scenario.algorithm
    # Where nothing is chosen by it, a mean of no returns needs no value.
    is_undefined = method.averages_returns and method.predicts and not scenario.alpha
    default, cells = scenario.others.get("starting_values", (None if is_undefined else Fraction(0), {}))
    claims = (*scenario.notes, *scenario.expect, *scenario.errata)
    mentioned = [claim.moment.number for claim in claims if claim.moment.kind == "sweep"]
    return replace(
        scenario,
        default_value=default,
        init=cells,
        first_sweeps=min(max([scenario.first_sweeps, *mentioned]), limits.SWEEPS),
        document={_spelling(key, fields): plain(node) for key, node in fields.items()},
    )


def _spelling(key: str, fields: Fields) -> str:
    return "eta" if as_keyword(fields.typed[key].text) == "eta" else key
