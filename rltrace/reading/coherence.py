"""Keys that are each well formed, but would be ignored or would mislead together."""

from collections.abc import Iterator

from rltrace.exploration import EXPLORATION_KEYS
from rltrace.methods import METHODS
from rltrace.model.errors import InputError, Problems, listed
from rltrace.model.keys import Fault
from rltrace.model.method import Method
from rltrace.model.scenario import Scenario
from rltrace.parsing.fields import Fields
from rltrace.reading.keys import keys_of


def check_keys(fields: Fields, method: Method, problems: Problems) -> None:
    """Report the keys that the method lacks or would ignore. The latter are taken out."""
    usable = keys_of(method)
    for name in [name for name in fields if name not in usable]:
        users = [other for other in METHODS.values() if name in keys_of(other)]
        kin = [other.name for other in [each for each in users if each.task is method.task] or users]
        cause = f"{method.name} does not use {name}; {listed(kin, 4)} {'does' if len(kin) == 1 else 'do'}"
        problems.add(InputError(cause, fields.typed[name].place, "Remove the key, or change the algorithm."))
        del fields[name]
    for key in method.required:
        if key.name not in fields and key.name not in fields.misspelt:
            mend = f"Add a line such as '{key.name}: {key.example}'."
            problems.add(InputError(f"{method.name} needs {key.name}", fields["algorithm"].place, mend))


def _faults(scenario: Scenario, fields: Fields) -> Iterator[Fault]:
    method, exploring = scenario.algorithm, [key.name for key in EXPLORATION_KEYS if key.name in fields]
    yield from method.faults(scenario)
    yield from (fault for key in scenario.keys if key.name in fields for fault in key.faults(scenario))
    if len(exploring) > 1:
        yield Fault(exploring[-1], f"{' and '.join(exploring)} each say how to explore", "Keep one of them.")
    elif scenario.policy and scenario.exploration and not method.averages_next_action:
        rule = scenario.exploration.rule
        cause = f"the policy is followed in place of {rule.title}, so {rule.key} would be ignored"
        yield Fault(rule.key, cause, "Remove one of the two.")
    if method.plans and not scenario.world.transitions:
        cause = f"{method.name} needs the world's transitions"
        yield Fault("algorithm", cause, "Add rows of s, a, r, s', p to the world.")


def check_scenario(scenario: Scenario, fields: Fields) -> None:
    problems = Problems()
    for key, cause, mend in dict.fromkeys(_faults(scenario, fields)):
        problems.add(InputError(cause, fields.get(key, fields["algorithm"]).place, mend))
    problems.stop_if_any()
