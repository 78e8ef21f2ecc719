"""Scenarios and worlds, written as YAML that reads back the same."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import yaml

from rltrace.model.episode import Ending, Episode
from rltrace.model.errors import InputError
from rltrace.model.numbers import in_full
from rltrace.model.scenario import Scenario

_FLOW_SAFE = re.compile(r"[\w.+/-]+")


class _Dumper(yaml.CSafeDumper):
    """The loader never retypes a scalar, so numbers need no quotes to stay as they are typed."""

    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        return "tag:yaml.org,2002:str" if kind is yaml.ScalarNode else super().resolve(kind, value, implicit)

    def ignore_aliases(self, data: Any) -> bool:
        return True


def _text(dumper: _Dumper, text: str) -> yaml.Node:
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style="|" if "\n" in text else None)


def _list(dumper: _Dumper, items: list[Any]) -> yaml.Node:
    is_row = all(isinstance(item, str) and _FLOW_SAFE.fullmatch(item) for item in items)
    return dumper.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=is_row)


_Dumper.add_representer(str, _text)
_Dumper.add_representer(list, _list)


def as_yaml(document: Mapping[str, Any]) -> str:
    """The document holds only text, lists and dicts."""
    return yaml.dump(dict(document), Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=100)


def _written(episode: Episode, scenario: Scenario) -> str | dict[str, str]:
    """The episode must leave nothing to chance."""
    algorithm = scenario.algorithm
    items = [episode.start]
    for action, reward, next_state, _ in episode.turns:
        items += [action, in_full(reward or 0), None if algorithm.is_bandit else next_state]
    items.append(episode.next_action)
    if episode.ending is Ending.CUT and algorithm.averages_returns:
        if not scenario.world.transitions:
            raise InputError("Monte Carlo needs an episode that has ended", None, "Play it to its end first.")
        items.append("...")
    row = ", ".join(filter(None, items))
    return {"episode": row, "ending": "cut-off"} if episode.ending is Ending.LIMIT else row


def with_episodes(scenario: Scenario, episodes: Iterable[Episode]) -> dict[str, Any]:
    """The scenario's document with other experience, and without what was said about its own."""
    dropped = ("about", "sample", "experiment", "notes", "expect", "errata")
    document = {key: value for key, value in scenario.document.items() if key not in dropped}
    for draw in scenario.algorithm.draws:
        if forced := scenario[draw.key]:
            document[draw.key.name] = list(map(draw.write, forced))
        else:
            document.pop(draw.key.name, None)
    rows = [_written(episode, scenario) for episode in episodes]
    return document | {"episodes": rows} if rows else document
