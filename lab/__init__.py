"""What runs beside an arena, not in one: models, the sandbox, players, experiments and studies."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .environment.env import parallel_env
    from .experiments.api import run_experiment

__all__ = ["parallel_env", "run_experiment"]
# Each is imported at its first use, so that a command which needs one part loads no other.
_HOMES = {"parallel_env": ".environment.env", "run_experiment": ".experiments.api"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
