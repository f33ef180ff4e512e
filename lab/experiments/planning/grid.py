"""Reads a plan file, and makes a plan of each combination of the values under `[vary]`."""

import math
from difflib import get_close_matches
from itertools import product
from typing import Any

from attrs import fields_dict, frozen

from ....protocol.shapes import ShapeError, shape
from ....protocol.wire import encode
from ...models import Endpoint
from .plan import CHOOSE, NamedEntrant, Plan

Table = dict[str, Any]
BASE = "base"  # the one condition of a plan that varies nothing
MOST_CONDITIONS = 256
_LONGEST_LABEL = 32
_FIXED = {"repeats", "parallel", "seed", "turn_seconds", "budget", "vary", "entrants"}
_PLAN_KEYS = fields_dict(Plan).keys() - _FIXED
_NOT_OF_MODELS = {"strategy", "axelrod", "command", "folder", "confined", "depends_on"}
_ENTRANT_KEYS = fields_dict(NamedEntrant).keys() - _NOT_OF_MODELS - {"name", "chooses_pledge"}
_ENDPOINT_KEYS = fields_dict(Endpoint).keys() - {"name"}
# Their keys are varied one by one, as in `model.temperature = [0, 1]`.
_TABLES = ("model", "settings")
_AT_THE_TOP, _IN_AN_ENTRANT = "at the top, above every [heading]", "under [[entrants]]"
_PLACES = (
    dict.fromkeys(fields_dict(Plan), _AT_THE_TOP)
    | dict.fromkeys(_ENTRANT_KEYS, _IN_AN_ENTRANT)
    | dict.fromkeys(_ENDPOINT_KEYS, "inside an entrant's model = { ... }")
)


@frozen
class Cell:
    """One condition. `labels` and `values` go by the key that is varied."""

    labels: dict[str, str]
    values: Table
    plan: Plan

    @property
    def name(self) -> str:
        return ", ".join(f"{key}={label}" for key, label in self.labels.items()) or BASE


def expand(file: Table) -> list[Cell]:
    """The conditions of a decoded plan file, the last key changing fastest. Raises `ShapeError`."""
    _check_places(file)
    base = _plan(file)
    factors = {key: _levels(key, given) for key, given in _flat(base.vary).items()}
    if (count := math.prod(map(len, factors.values()))) > MOST_CONDITIONS:
        raise ShapeError(f"vary: that makes {count:,} conditions; the most is {MOST_CONDITIONS}")
    cells: list[Cell] = []
    for chosen in product(*factors.values()):
        labels = dict(zip(factors, chosen, strict=True))
        values = {key: factors[key][label] for key, label in labels.items()}
        varied = file
        for key in sorted(values, key=lambda key: key not in _TABLES):
            varied = _with(varied, key, values[key])
        try:
            cells.append(Cell(labels, values, _plan(varied)))
        except ShapeError as error:
            raise ShapeError(f"vary: under {Cell(labels, values, base).name}: {error}") from None
    return cells


def _check_places(file: Table) -> None:
    """Says where a key belongs that is known, but stands in the wrong table."""
    entrants = file.get("entrants")
    tables: list[tuple[str, Any, str]] = [("", file, _AT_THE_TOP)] + [
        (f"entrants[{at}].", entrant, _IN_AN_ENTRANT)
        for at, entrant in enumerate(entrants if isinstance(entrants, list) else ())
    ]
    for path, table, place in tables:
        for key in table if isinstance(table, dict) else ():
            if _PLACES.get(key, place) != place:
                raise ShapeError(f"{path}{key}: this key goes {_PLACES[key]}")


def _plan(file: Table) -> Plan:
    """Two keys take either of two types, which `shape` does not."""
    if isinstance(word := file.get("opponents"), str):
        is_keyword = word.strip().lower() in ("entrants", "house")
        file = file | {"opponents": [word.strip().lower() if is_keyword else word]}
    if isinstance(entrants := file.get("entrants"), list):
        file = file | {"entrants": [_with_pledge_read(entrant) for entrant in entrants]}
    return shape(file, Plan)


def _with_pledge_read(entrant: Any) -> Any:
    if isinstance(entrant, dict) and str(entrant.get("pledge")).strip().lower() == CHOOSE:
        return entrant | {"pledge": False, "chooses_pledge": True}
    return entrant


def _flat(vary: Table) -> Table:
    flat: Table = {}
    for key, given in vary.items():
        if key in _TABLES and isinstance(given, dict) and _are_lists(given):
            flat |= {f"{key}.{inner}": values for inner, values in given.items()}
        else:
            flat[key] = given
    return flat


def _are_lists(table: Table) -> bool:
    return all(isinstance(value, list) for value in table.values())


def _levels(key: str, given: Any) -> Table:
    """A key's values by label. A table names them, and a list is labelled by its values."""
    known = _PLAN_KEYS | _ENTRANT_KEYS | _ENDPOINT_KEYS
    if key in _FIXED:
        raise ShapeError(f"vary: {key} is the same for all conditions, so it cannot be varied")
    if key not in known and key.partition(".")[0] not in _TABLES:
        near = get_close_matches(key, known, n=1, cutoff=0)[0]
        raise ShapeError(f"vary: unknown key {key[:40]!r} (did you mean {near!r}?)")
    if not given or not isinstance(given, list | dict):
        raise ShapeError(f"vary.{key}: expected a list of values, as in {key} = [..., ...]")
    values = list(given.values()) if isinstance(given, dict) else given
    if any(value in values[:at] for at, value in enumerate(values[:MOST_CONDITIONS])):
        raise ShapeError(f"vary.{key}: a value is given twice")
    if isinstance(given, dict):
        return given
    labels = [value if isinstance(value, str) else encode(value).decode() for value in values]
    if len(set(labels)) < len(labels) or any(len(label) > _LONGEST_LABEL for label in labels):
        labels = [f"#{number}" for number in range(1, len(values) + 1)]
    return {label or '""': value for label, value in zip(labels, values, strict=True)}


def _with(file: Table, key: str, value: Any) -> Table:
    """The file with one value changed: its own, or that of each of its models."""
    outer, _, inner = f"model.{key}".partition(".") if key in _ENDPOINT_KEYS else key.partition(".")

    def changed(table: Table) -> Table:
        return table | {outer: table.get(outer, {}) | {inner: value} if inner else value}

    if outer in _PLAN_KEYS:
        return changed(file)
    if not any("model" in entrant for entrant in file["entrants"]):
        raise ShapeError(f"vary: {key} goes with model, and no entrant is a model")
    entrants = [changed(entrant) if "model" in entrant else entrant for entrant in file["entrants"]]
    return file | {"entrants": entrants}
