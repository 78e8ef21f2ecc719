"""The keys that several methods list."""

from collections.abc import Iterator
from fractions import Fraction

from rltrace.model import limits
from rltrace.model.errors import InputError
from rltrace.model.keys import Fault, Key, MixUp
from rltrace.model.scenario import Scenario
from rltrace.parsing.chances import read_policy
from rltrace.parsing.nodes import Node
from rltrace.parsing.schedules import read_schedule
from rltrace.parsing.values import keyword, number, probability, whole_number

GAMMA = Key(
    "gamma",
    "number",
    "The discount, in [0, 1].",
    read=lambda node: probability(node, "gamma"),
    example="0.9",
    symbol="γ",
)
ALPHA = Key(
    "alpha",
    "row",
    "The step size: arithmetic over t, k and n, or one value a step.",
    read=lambda node: read_schedule(node, "α"),
    example="0.1",
)
POLICY = Key(
    "policy",
    "table",
    "A fixed policy: uniform, state → action, or state → action → probability.",
    read_in=lambda node, scenario: read_policy(node, scenario.world),
    applies_to=lambda method: not method.plans,
)
INITIAL_POLICY = Key(
    "initial_policy",
    "table",
    "The first policy of policy iteration or of Monte Carlo control.",
    read_in=POLICY.read_in,
)
N_STEPS = Key(
    "n",
    "number",
    "The number of rewards in an n-step target.",
    read=lambda node: whole_number(node, "n"),
    example="2",
    symbol="n",
)


def _trace_faults(scenario: Scenario) -> Iterator[Fault]:
    if scenario.alpha and "n" in scenario.alpha.counters:
        cause = "with traces one step updates many cells, so α cannot use n"
        yield Fault("alpha", cause, "Use t or k, or a constant.")


LAMBDA = Key(
    "lambda",
    "number",
    "The decay of traces, in [0, 1].",
    read=lambda node: probability(node, "lambda"),
    example="0.5",
    symbol="λ",
    faults=_trace_faults,
)
_TRACES = ("accumulating", "replacing")
TRACES: Key = Key(
    "traces",
    "word",
    "What a visit does to a trace.",
    read=lambda node: keyword(node, "traces", _TRACES) == "replacing",
    default=False,
    choices=_TRACES,
    stored_as="replacing",
    conventions=lambda s: ["A visit sets a trace to 1." if s[TRACES] else "A visit adds 1 to a trace."],
)


def _read_tolerance(node: Node) -> Fraction:
    if (tolerance := number(node, "tolerance")) <= 0:
        raise InputError(
            "tolerance must be above 0", node.place, "Leave it out to get the fixed point itself."
        )
    return tolerance


def _order_conventions(scenario: Scenario) -> Iterator[str]:
    if scenario.makes_sweeps and scenario.in_place:
        yield "Sweeps are in place: in state order, each reading the values just written."
    elif scenario.makes_sweeps:
        yield "Sweeps are synchronous: each reads only the last one's values."


def _other_order(scenario: Scenario) -> list[MixUp]:
    if scenario.in_place:
        return [MixUp("sweep-order", "by reading only the last sweep's values", False)]
    return [MixUp("sweep-order", "by sweeping in place, reading values just written", True)]


def _order_faults(scenario: Scenario) -> Iterator[Fault]:
    if "order" in scenario.places and not scenario.makes_sweeps:
        yield Fault("order", "the linear system has no order", "Add sweeps or tolerance, or remove order.")


_ORDERS = ("synchronous", "in-place")
SWEEP_KEYS = (
    Key(
        "sweeps",
        "number",
        "Stop after this many sweeps.",
        read=lambda node: whole_number(node, "sweeps", most=limits.SWEEPS),
    ),
    Key(
        "tolerance",
        "number",
        "Stop after the first sweep whose largest change is below this.",
        read=_read_tolerance,
        symbol="tolerance",
    ),
    Key(
        "order",
        "word",
        "Whether a sweep reads the values that it has written.",
        read=lambda node: keyword(node, "order", _ORDERS) == "in-place",
        choices=_ORDERS,
        stored_as="in_place",
        faults=_order_faults,
        conventions=_order_conventions,
        mix_ups=_other_order,
    ),
)
