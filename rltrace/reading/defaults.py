"""The key `experiment`: what `simulate` does where its flags are silent."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rltrace.model import limits
from rltrace.model.errors import InputError, Problems
from rltrace.parsing.fields import Fields
from rltrace.parsing.nodes import Items, Node, Scalar, entries, plain
from rltrace.parsing.rows import Row, varied_values
from rltrace.parsing.values import keyword, whole_number
from rltrace.reading.inner_keys import EXPERIMENT_KEYS, SAMPLE_KEYS

CURVES = ("return", "length", "pulls", "distance", "optimal")


class Defaults(NamedTuple):
    runs: int | None
    length: dict[str, int]
    vary: Mapping[str, Sequence[object]]
    watch: Sequence[Node]
    curves: Sequence[str]


def read_defaults(node: Node | None) -> Defaults:
    if node is None:
        return Defaults(None, {}, {}, (), ())
    problems = Problems()
    fields = Fields(node, EXPERIMENT_KEYS, problems)
    problems.stop_if_any()
    length = {
        unit: whole_number(fields[unit], unit, most=limits.STEPS) for unit in SAMPLE_KEYS if unit in fields
    }
    if len(length) > 1:
        raise InputError("an experiment takes either episodes or steps", fields.typed["steps"].place)
    varied = entries(fields["vary"], "alpha: 0.1, 0.5") if "vary" in fields else []
    curves = Row(fields["curves"]).items if "curves" in fields else []
    return Defaults(
        whole_number(fields["runs"], "runs", most=limits.RUNS) if "runs" in fields else None,
        length,
        {key.text: _values(values) for key, values in varied},
        [fields["watch"]] if "watch" in fields else [],
        [keyword(Scalar(name, fields["curves"].place), "curve", CURVES) for name in curves],
    )


def _values(node: Node) -> Sequence[object]:
    if isinstance(node, Scalar):
        return varied_values(node.text)
    return [plain(item) for item in node.items] if isinstance(node, Items) else [plain(node)]
