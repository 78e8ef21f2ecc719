"""The JSON Schema of a scenario, for editors. It checks shapes; the loader checks meaning."""

from collections.abc import Iterable, Mapping
from typing import Any

from rltrace.methods import METHODS
from rltrace.model.keys import Key
from rltrace.reading.inner_keys import EPISODE_KEYS, EXPERIMENT_KEYS, SAMPLE_KEYS, WORLD_KEYS
from rltrace.reading.keys import SCENARIO_KEYS

Schema = dict[str, Any]
_ALSO_SPELT = {"gamma": "γ", "alpha": "α eta η", "epsilon": "ε", "lambda": "λ", "temperature": "τ"}


def _any_case(words: Iterable[str]) -> str:
    """A pattern for words in which case does not count, and - _ and a space are alike."""

    def letter(character: str) -> str:
        if character in "-_":
            return "[-_ ]"
        return f"[{character}{character.upper()}]" if character.isalpha() else character

    return f"^({'|'.join(''.join(map(letter, word)) for word in words)})$"


def _either(*shapes: Schema | str) -> Schema:
    return {"anyOf": [{"type": shape} if isinstance(shape, str) else shape for shape in shapes]}


def _word(choices: Iterable[str]) -> Schema:
    return _either(
        {"type": "string", "enum": list(choices)}, {"type": "string", "pattern": _any_case(choices)}
    )


def _mapping(keys: Mapping[str, Key], shapes: Mapping[str, Schema]) -> Schema:
    properties = {
        name: (_word(key.choices) if key.choices else shapes[key.shape]) | {"description": key.meaning}
        for name, key in keys.items()
    }
    spellings = {_any_case([name, *_ALSO_SPELT.get(name, "").split()]): properties[name] for name in keys}
    return {
        "type": "object",
        "properties": properties,
        "patternProperties": spellings,
        "additionalProperties": False,
    }


def json_schema() -> Schema:
    item = _either("string", "number", "boolean")  # An editor's YAML reads `on` and `010` as it likes.
    row = _either(item, {"type": "array", "items": item})
    shapes = {
        "text": item,
        "number": _either("number", "string"),
        "row": row,
        "rows": _either("string", {"type": "array", "items": row}),
        "mapping": _either("object", "null"),
        "table": _either(row, "object"),
        "algorithm": _word(METHODS),
    }
    repeated = _mapping(EPISODE_KEYS, shapes)
    shapes["episodes"] = _either("string", "null", {"type": "array", "items": _either(row, repeated)})
    shapes["sample"] = _mapping({unit: EXPERIMENT_KEYS[unit] for unit in SAMPLE_KEYS}, shapes)
    shapes["experiment"] = _mapping(EXPERIMENT_KEYS, shapes)
    shapes["world"] = _either("string", _mapping(WORLD_KEYS, shapes))
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "rltrace scenario",
        **_mapping(SCENARIO_KEYS, shapes),
        "required": ["world", "algorithm"],
    }
