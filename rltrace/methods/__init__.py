"""The methods, a file each: the loop as a slide has it, and beside it the method's declaration."""

from importlib import import_module

from rltrace.model.method import Method

_FILES = (
    "sarsa",
    "q_learning",
    "mc_control",
    "bandit",
    "td0",
    "mc_evaluation",
    "batch_td",
    "expected_sarsa",
    "double_q",
    "n_step_td",
    "n_step_sarsa",
    "td_lambda",
    "sarsa_lambda",
    "dyna_q",
    "policy_evaluation",
    "value_iteration",
    "policy_iteration",
)
METHODS: dict[str, Method] = {
    method.name: method for method in (import_module(f"{__name__}.{file}").METHOD for file in _FILES)
}
