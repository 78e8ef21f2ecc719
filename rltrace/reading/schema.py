"""The JSON Schema of a scenario, for editors. It checks shapes; the loader checks meaning."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, create_model

from rltrace.algorithms.registry import ALGORITHMS
from rltrace.reading.keys import EPISODE_KEYS, EXPERIMENT_KEYS, SAMPLE_KEYS, SCENARIO_KEYS, WORLD_KEYS, Key

_Item = str | float | bool  # an editor's YAML reads `on` and `010` as it likes
_Row = _Item | list[_Item]
_ALSO_SPELT = {"gamma": ["γ"], "alpha": ["α", "eta", "η"], "epsilon": ["ε"], "lambda": ["λ"]}


def _any_case(words: list[str]) -> str:
    """A pattern for words in which case does not count, and - _ and a space are alike."""

    def letter(character: str) -> str:
        if character in "-_":
            return "[-_ ]"
        return f"[{character}{character.upper()}]" if character.isalpha() else character

    return f"^({'|'.join(''.join(map(letter, word)) for word in words)})$"


def _word(choices: list[str]) -> Any:
    listed = Annotated[str, Field(json_schema_extra={"enum": [*choices]})]
    return listed | Annotated[str, Field(pattern=_any_case(choices))]


def _model(title: str, keys: Mapping[str, Key], shapes: Mapping[str, Any]) -> type[BaseModel]:
    def allow_other_spellings(schema: dict[str, Any]) -> None:
        properties = schema["properties"]
        for described in properties.values():
            del described["default"]
            described.pop("title", None)
        schema["patternProperties"] = {
            _any_case([key, *_ALSO_SPELT.get(key, [])]): properties[key] for key in keys
        }

    fields: dict[str, Any] = {
        f"{name}_": (
            _word([*key.choices]) if key.choices else shapes[key.shape],
            Field(None, alias=name, description=key.meaning),
        )
        for name, key in keys.items()
    }
    config = ConfigDict(extra="forbid", json_schema_extra=allow_other_spellings)
    return create_model(title, __config__=config, **fields)


def json_schema() -> dict[str, Any]:
    shapes: dict[str, Any] = {
        "text": _Item,
        "number": float | str,
        "row": _Row,
        "rows": str | list[_Row],
        "mapping": dict[str, Any] | None,
        "table": _Row | dict[str, Any],
        "algorithm": _word(list(ALGORITHMS)),
    }
    repeat: Any = _model("RepeatedEpisode", EPISODE_KEYS, shapes)
    shapes["episodes"] = str | list[_Row | repeat] | None
    shapes["sample"] = _model(
        "Sample", {unit: Key("number", f"How many {unit} to draw.") for unit in SAMPLE_KEYS}, shapes
    )
    shapes["experiment"] = _model("Experiment", EXPERIMENT_KEYS, shapes)
    shapes["world"] = str | _model("World", WORLD_KEYS, shapes)
    schema = _model("rltrace scenario", SCENARIO_KEYS, shapes).model_json_schema()
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **schema,
        "required": ["world", "algorithm"],
    }
