"""Any game as a PettingZoo environment, with no server. It needs the `pettingzoo` extra."""

from importlib.util import find_spec

if find_spec("pettingzoo") is None:
    raise ImportError("parallel_env needs PettingZoo. Install it with: pip install '.[pettingzoo]'")
