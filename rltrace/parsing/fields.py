"""A mapping whose keys are the format's own, however they are spelt."""

from collections.abc import Iterable, Mapping

from rltrace.model.errors import InputError, Problems, quoted, suggestion
from rltrace.parsing.nodes import Node, Scalar, entries
from rltrace.parsing.values import as_keyword

_OTHER_NAMES = {
    "discount": "gamma",
    "learning_rate": "alpha",
    "lr": "alpha",
    "step_size": "alpha",
    "eps": "epsilon",
    "tau": "temperature",
    "planning_steps": "planning",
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
