"""--set and --vary: changes to a document, made before the loader reads it."""

from collections.abc import Mapping, Sequence
from itertools import product
from math import prod
from typing import Any

from rltrace.exploration import EXPLORATION_KEYS
from rltrace.methods import METHODS
from rltrace.model import limits
from rltrace.model.errors import InputError, Place, Source, quoted
from rltrace.parsing.document import parse
from rltrace.parsing.fields import key_name
from rltrace.parsing.nodes import Entries, Node, Scalar, from_python, is_empty, plain
from rltrace.parsing.rows import varied_values
from rltrace.parsing.text import with_plain_spaces
from rltrace.parsing.values import as_keyword, as_name, lone_number
from rltrace.reading.inner_keys import SAMPLE_KEYS
from rltrace.reading.keys import SCENARIO_KEYS, keys_of

# A value is YAML text, as on the command line, or Python data. An empty one removes the key.
Settings = Mapping[str, object]

_ABOUT_THE_RUN = ("expect", "errata", "notes")
_ONLY_SHOWN = (
    "title",
    "source",
    "course",
    "about",
    "digits",
    "notation",
    "symbols",
    "experiment",
    *_ABOUT_THE_RUN,
)
_WAYS_TO_ACT = {"policy", *(key.name for key in EXPLORATION_KEYS)}  # Setting one puts the others aside.


def assignments(options: Sequence[str], flag: str) -> dict[str, str]:
    settings = {}
    for option in options:
        key, sign, value = option.partition("=")
        if not sign or not key.strip():
            raise InputError(
                f"{flag} takes KEY=VALUE, not {quoted(option)}", None, f"For example: {flag} alpha=0.2"
            )
        settings[key.strip()] = value.strip()
    return settings


def varied_settings(options: Sequence[str]) -> dict[str, list[str]]:
    """The values given to --vary, by key."""
    varied = assignments(options, "--vary")
    if len({key_name(key) for key in varied}) < len(options):
        raise InputError(
            "--vary names a key twice", None, "Give all of its values at once: --vary alpha=0.1,0.5"
        )
    return {key: varied_values(text) for key, text in varied.items()}


def combinations(varied: Mapping[str, Sequence[object]]) -> list[dict[str, object]]:
    """Ways to act exclude each other, so they are set side by side."""
    ways = [key for key in varied if key_name(key) in _WAYS_TO_ACT]
    if len(ways) > 1 and all(value not in ("", None) for way in ways for value in varied[way]):
        each_way = ({key: varied[key] for key in varied if key == way or key not in ways} for way in ways)
        every = [combination for own in each_way for combination in combinations(own)]
        limits.within(len(every), limits.SETTINGS, "settings from --vary")
        return every
    limits.within(prod(map(len, varied.values())), limits.SETTINGS, "settings from --vary")
    if empty := [key for key, values in varied.items() if not len(values)]:
        raise InputError(f"no values are given for {empty[0]}")
    return [dict(zip(varied, chosen, strict=True)) for chosen in product(*varied.values())]


def label_of(varied: Mapping[str, object]) -> str:
    return ", ".join(
        str(value) if key_name(key) == "algorithm" else f"{key}={value}" for key, value in varied.items()
    )


def _node(key: str, value: object) -> Node:
    name = f"--set {key}"
    if not isinstance(value, str):
        return from_python(value, name)
    known = SCENARIO_KEYS.get(key_name(key))
    if (known and known.shape == "text") or key_name(key) == "world.grid":
        return from_python(value, name)
    return parse(Source(name, with_plain_spaces(value), is_file=False))


def _same_key(typed: str, wanted: str, are_names: bool) -> bool:
    return as_name(typed) == as_name(wanted) if are_names else key_name(typed) == key_name(wanted)


def _with(document: Node | None, path: Sequence[str], value: Node, are_names: bool = False) -> Entries:
    """The mapping with one value replaced, added or removed."""
    head, *rest = path
    place = Place(Source(value.place.source.name, is_file=False))
    old = document.entries if isinstance(document, Entries) else []
    if (
        not are_names
        and key_name(head) in SAMPLE_KEYS
        and {key_name(k.text) for k, _ in old} <= set(SAMPLE_KEYS)
    ):
        old = []  # a sample counts either episodes or steps
    key, inner = next(
        ((k, v) for k, v in old if _same_key(k.text, head, are_names)), (Scalar(head, place), None)
    )
    if rest:
        if key_name(head) == "init" and isinstance(inner, Scalar):
            inner = Entries([(Scalar("default", inner.place), inner)], inner.place)
        holds_names = are_names or key_name(head) not in ("world", "sample", *_ABOUT_THE_RUN)
        value = _with(inner, rest, value, holds_names)
    kept = [(k, value if k is key else v) for k, v in old] if inner is not None else [*old, (key, value)]
    return Entries(
        [(k, v) for k, v in kept if not (k is key and is_empty(v))], document.place if document else place
    )


def _meaning(data: Any, key: str) -> Any:
    """Equal for two spellings of one value, where that is cheap to tell."""
    if isinstance(data, list) and all(isinstance(item, str) for item in data) and key == "ties":
        data = ",".join(data)
    if not isinstance(data, str):
        return data
    if (value := lone_number(data)) is not None and "," not in data:
        return value
    return as_keyword(data) if key == "algorithm" or SCENARIO_KEYS[key].choices else as_name(data)


def changed_keys(before: Entries, after: Entries) -> set[str]:
    old, new = ({key_name(key.text): value for key, value in d.entries} for d in (before, after))
    return {
        key
        for key in (old.keys() | new.keys()) & (SCENARIO_KEYS.keys() - set(_ONLY_SHOWN))
        if old.get(key) is not new.get(key)
        and not (
            key in old and key in new and _meaning(plain(old[key]), key) == _meaning(plain(new[key]), key)
        )
    }


def apply_settings(
    document: Entries, settings: Settings, varies_algorithm: bool = False
) -> tuple[Entries, set[str]]:
    """The changed document, and those of its keys that change the run."""

    def applied(base: Entries) -> Entries:
        for key, value in settings.items():
            base = _with(base, key.split(".", 2), _node(key, value))
        return base

    result = applied(document)
    changed = changed_keys(document, result)
    given = {key_name(key.partition(".")[0]) for key in settings}
    aside = (
        {*_ABOUT_THE_RUN, *(_WAYS_TO_ACT - changed if changed & _WAYS_TO_ACT else ())} if changed else set()
    )
    if changed & {"world", "episodes"}:
        aside |= {draw.key.name for method in METHODS.values() for draw in method.draws if draw.impossible}
    aside -= given - set(_ABOUT_THE_RUN)
    result = applied(_without(document, aside)) if aside else result

    named = next((value for key, value in result.entries if key_name(key.text) == "algorithm"), None)
    algorithm = METHODS.get(as_keyword(named.text)) if isinstance(named, Scalar) else None
    if algorithm and ("algorithm" in changed or varies_algorithm):
        unused = SCENARIO_KEYS.keys() - keys_of(algorithm).keys() - (set() if varies_algorithm else given)
        # Without its features, a learner would go back to a table unnoticed.
        kept = {key for key in unused if SCENARIO_KEYS[key].changes_stores and not algorithm.plans}
        result = _without(result, unused - kept)
    return result, changed


def _without(document: Entries, keys: set[str]) -> Entries:
    return document._replace(entries=[(k, v) for k, v in document.entries if key_name(k.text) not in keys])
