"""Gymnasium's environments: making one, and checking that its table tells the whole truth."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from rltrace.model.errors import InputError, quoted, suggestion

# Gymnasium's own classes whose `step` and `reset` pass rewards, actions and endings on unchanged.
_TRANSPARENT = (
    "Wrapper",
    "ObservationWrapper",
    "TimeLimit",
    "OrderEnforcing",
    "PassiveEnvChecker",
    "RecordEpisodeStatistics",
    "RecordVideo",
    "RenderCollection",
    "HumanRendering",
)


def _check_switches(maker: Callable[..., Any], options: Mapping[str, Any]) -> None:
    """Python takes any word for true, and so would the environment."""
    for name, parameter in inspect.signature(maker).parameters.items():
        if isinstance(parameter.default, bool) and isinstance(options.get(name), str):
            raise InputError(f"{name} is true or false, not {quoted(options[name])}")


def make_environment(name: str, options: Mapping[str, Any]) -> Any:
    """Only what is registered: Gymnasium itself would import the module in 'module:Id'."""
    try:
        import gymnasium
    except ImportError:
        mend = "It comes with the extra 'gym'. In rltrace's folder, run: python -m pip install '.[gym]'"
        raise InputError("Gymnasium is not installed", None, mend) from None
    versions = [
        spec
        for spec in gymnasium.registry.values()
        if name.casefold() in (spec.id.casefold(), spec.name.casefold())
    ]
    if ":" in name or not versions:
        mend = "No module is imported for an id." if ":" in name else suggestion(name, gymnasium.registry)
        raise InputError(
            f"there is no registered environment {quoted(name)}",
            None,
            f"{mend} Try FrozenLake, CliffWalking or Taxi.".replace("  ", " "),
        )
    newest = max(versions, key=lambda spec: spec.version or 0)
    try:
        if isinstance(maker := newest.entry_point, str):
            maker = gymnasium.envs.registration.load_env_creator(maker)
        _check_switches(maker, options)
        return gymnasium.make(newest, **options)
    except InputError:
        raise
    except Exception as error:  # an environment may raise anything about its options
        raise InputError(f"Gymnasium cannot make {name}: {type(error).__name__}: {error}") from None


def check_wrappers(environment: Any) -> None:
    """The table belongs to the innermost environment, and knows nothing of what is wrapped round it."""
    layer = environment
    while layer is not getattr(layer, "unwrapped", layer):
        for method in filter(None, (getattr(type(layer), name, None) for name in ("step", "reset"))):
            owner = method.__qualname__.partition(".")[0]
            if owner not in _TRANSPARENT or not method.__module__.startswith("gymnasium."):
                raise InputError(
                    f"the wrapper {type(layer).__name__} may change rewards or moves, "
                    "and the transition table does not show that",
                    None,
                    "Pass env.unwrapped to go without it, or give the changed table to world_from_arrays.",
                )
        layer = getattr(layer, "env", layer.unwrapped)
