"""A scenario's keys: the common ones, and those that methods, stores and exploration declare."""

from collections.abc import Callable
from types import SimpleNamespace

from rltrace.exploration import EXPLORATION_KEYS
from rltrace.methods import METHODS
from rltrace.methods.keys import ALPHA, GAMMA, POLICY
from rltrace.model import limits
from rltrace.model.keys import Key, by_name
from rltrace.model.method import Method
from rltrace.model.quantities import Claim
from rltrace.model.scenario import Scenario
from rltrace.parsing.chances import read_ties
from rltrace.parsing.nodes import Node, entries
from rltrace.parsing.values import prose, whole_number
from rltrace.reading.claims import ClaimReader, read_notes
from rltrace.reading.defaults import read_defaults
from rltrace.reading.episodes import read_episodes, read_sample
from rltrace.reading.initial import read_init
from rltrace.reading.symbols import NOTATION, SYMBOLS
from rltrace.stores.features import FEATURES, WEIGHTS


def _one_line(node: Node) -> str:
    return prose(node).replace("\n", " ")


def _claims(purpose: str) -> Callable[[Node, Scenario], list[Claim]]:
    return lambda node, scenario: ClaimReader(scenario, purpose).by_moment(entries(node, "step 1: …"))


def _applying(test: Callable[[Method], bool], *keys: Key) -> list[Key]:
    return [key._replace(applies_to=test) for key in keys]


# The loader reads `world` and `algorithm` itself, and then the others in this order.
SCENARIO_KEYS = by_name(
    *_applying(
        lambda _: True,
        Key("title", "text", "The heading.", _one_line),
        Key("source", "text", "Where the example comes from.", _one_line),
        Key("course", "text", "The heading that 'rltrace list' puts the scenario under.", _one_line),
        Key("about", "text", "Text for the reader, shown first.", prose),
        Key("world", "world", "States, actions and transitions; or the path of a file that holds them."),
        Key("algorithm", "algorithm", "What is run."),
        Key(
            "digits",
            "number",
            "Decimals shown.",
            lambda node: whole_number(node, "digits", 0, limits.SHOWN_DIGITS),
        ),
        NOTATION,
    ),
    GAMMA,
    ALPHA,
    *EXPLORATION_KEYS,
    POLICY,
    Key(
        "ties",
        "row",
        "random, first, or all actions ranked, best liked first.",
        read_in=lambda node, scenario: read_ties(node, scenario.world),
        applies_to=lambda method: not method.predicts,
    ),
    *(key for method in METHODS.values() for key in method.own_keys.values()),
    WEIGHTS,
    FEATURES,
    *_applying(
        lambda method: not method.plans,
        Key(
            "episodes", "episodes", "Forced experience: rows of s, a, r, s', a', r', …", read_in=read_episodes
        ),
        Key("sample", "sample", "Episodes or steps to draw after the forced ones.", read_in=read_sample),
        Key("seed", "number", "Fixes every draw.", lambda node: whole_number(node, "seed", least=0)),
        Key(
            "experiment",
            "experiment",
            "What 'rltrace simulate' does where its flags are silent.",
            read_defaults,
        ),
    ),
    Key(
        "max_steps",
        "number",
        "A drawn episode is cut off after this many steps.",
        lambda node: whole_number(node, "max_steps"),
        symbol="max_steps",
        applies_to=lambda method: not (method.plans or method.is_bandit),
    ),
    *_applying(
        lambda _: True,
        SYMBOLS,
        Key(
            "init",
            "table",
            "One number for every cell, or quantities with an optional default.",
            read_in=read_init,
            stored_as="starting_values",
        ),
        Key("notes", "mapping", "Moment → a remark shown there.", read_notes),
        Key(
            "expect",
            "mapping",
            "Moment → quantity → the value that 'rltrace check' requires.",
            read_in=_claims("expect"),
        ),
        Key(
            "errata",
            "mapping",
            "Moment → quantity → the value that the source prints wrongly.",
            read_in=_claims("errata"),
        ),
    ),
)
DECLARED = SimpleNamespace(**SCENARIO_KEYS)  # where a pickled scenario finds its keys


def keys_of(method: Method) -> dict[str, Key]:
    """The keys that a scenario of this method may have. The method's own declaration of one counts."""
    own = method.own_keys
    return {
        name: own.get(name, key)
        for name, key in SCENARIO_KEYS.items()
        if name in own or key.applies_to(method)
    }
