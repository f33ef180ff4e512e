"""Reads a plan file, and makes a plan of each combination of the values under `[vary]`."""

import math
from difflib import get_close_matches
from itertools import combinations, product
from typing import Any

from attrs import fields_dict, frozen
from msgspec import json

from ....protocol.shapes import ShapeError, shape
from ...models import Endpoint
from .plan import CHOOSE, NamedEntrant, Plan

Table = dict[str, Any]
BASE = "base"  # the one condition of a plan that varies nothing
MOST_CONDITIONS = 256
_LONGEST_LABEL = 32
_FIXED = {"repeats", "parallel", "seed", "turn_seconds", "budget", "vary", "entrants"}
_PLAN_KEYS = fields_dict(Plan).keys() - _FIXED
_ENTRANT_KEYS = fields_dict(NamedEntrant).keys() - {"name", "chooses_pledge", "function"}
_MODEL_KEYS = _ENTRANT_KEYS - {"strategy", "axelrod", "command", "folder", "confined", "depends_on"}
_ENDPOINT_KEYS = fields_dict(Endpoint).keys() - {"name"}
# A model cannot be written without these keys, so its own value may be a mere placeholder.
_REQUIRED = {("model",), ("model", "name"), ("model", "api")}
# Their keys are varied one by one, as in `model.temperature = [0, 1]`.
_TABLES = ("model", "settings")
_AT_THE_TOP, _IN_AN_ENTRANT = "at the top, above every [heading]", "under [[entrants]]"
_PLACES = (
    dict.fromkeys(fields_dict(Plan), _AT_THE_TOP)
    | dict.fromkeys(_MODEL_KEYS, _IN_AN_ENTRANT)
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


@frozen
class _Factor:
    """One key under `[vary]`, or under `[vary.entrants.NAME]` for the entrant of that name."""

    name: str
    path: tuple[str, ...]  # to the key, from the top of the plan or of an entrant
    entrant: str | None
    levels: Table  # its values by label

    @property
    def is_of_the_plan(self) -> bool:
        return self.path[0] in _PLAN_KEYS


def expand(file: Table) -> list[Cell]:
    """The conditions of a decoded plan file, the last key changing fastest. Raises `ShapeError`."""
    _check_places(file)
    base = _plan(file)
    factors = _factors(base)
    if (count := math.prod(len(factor.levels) for factor in factors)) > MOST_CONDITIONS:
        raise ShapeError(f"vary: that makes {count:,} conditions; the most is {MOST_CONDITIONS}")
    cells: list[Cell] = []
    for chosen in product(*(factor.levels for factor in factors)):
        labels = {factor.name: label for factor, label in zip(factors, chosen, strict=True)}
        values = {factor.name: factor.levels[labels[factor.name]] for factor in factors}
        try:
            plan = _plan(_varied(file, factors, values))
        except ShapeError as error:
            raise ShapeError(f"vary: under {Cell(labels, values, base).name}: {error}") from None
        cells.append(Cell(labels, json.decode(json.encode(values, enc_hook=name_of)), plan))
    return cells


def is_known(key: str) -> bool:
    """Whether the key has a place somewhere in a plan."""
    return key in _PLACES


def name_of(function: object) -> str:
    """What a plan calls a strategy that is given as a function."""
    return getattr(function, "__name__", type(function).__name__)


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
    """Three keys take either of two types, which `shape` does not."""
    if isinstance(word := file.get("opponents"), str):
        is_keyword = word.strip().lower() in ("entrants", "house")
        file = file | {"opponents": [word.strip().lower() if is_keyword else word]}
    if isinstance(entrants := file.get("entrants"), list):
        file = file | {"entrants": [_read_entrant(entrant) for entrant in entrants]}
    return shape(file, Plan)


def _read_entrant(entrant: Any) -> Any:
    if not isinstance(entrant, dict):
        return entrant
    if callable(function := entrant.get("strategy")):
        entrant = entrant | {"strategy": name_of(function), "function": function}
    if str(entrant.get("pledge")).strip().lower() == CHOOSE:
        entrant = entrant | {"pledge": False, "chooses_pledge": True}
    return entrant


def _factors(base: Plan) -> list[_Factor]:
    factors: list[_Factor] = []
    for key, given in _flat(base.vary).items():
        if key != "entrants":
            factors.append(_factor(key, given, None))
            continue
        if not isinstance(given, dict) or not all(type(own) is dict for own in given.values()):
            raise ShapeError("vary.entrants: give an entrant's keys under [vary.entrants.NAME]")
        names = [entrant.name for entrant in base.entrants]
        for name, keys in given.items():
            if name not in names:
                near = get_close_matches(name, names, n=1, cutoff=0)[0]
                raise ShapeError(f"vary.entrants: none is named {name!r} (did you mean {near!r}?)")
            factors += [_factor(own, values, name) for own, values in _flat(keys).items()]
    for one, other in combinations(factors, 2):
        are_apart = one.entrant and other.entrant and one.entrant != other.entrant
        if one.name == other.name or (one.path == other.path and not are_apart):
            raise ShapeError(f"vary: {one.name} and {other.name} set the same key")
    return factors


def _factor(key: str, given: Any, entrant: str | None) -> _Factor:
    name, where = (f"{entrant}.{key}", f"vary.entrants.{entrant}") if entrant else (key, "vary")
    known = _ENDPOINT_KEYS | (_ENTRANT_KEYS if entrant else _PLAN_KEYS | _MODEL_KEYS)
    outer, _, inner = key.partition(".")
    if key in _FIXED:
        raise ShapeError(f"vary: {key} is the same for all conditions, so it cannot be varied")
    if outer not in known and outer in _PLAN_KEYS | _ENTRANT_KEYS:
        raise ShapeError(f"{where}: {key} goes under [vary{'' if entrant else '.entrants.NAME'}]")
    if outer not in known or (inner and outer not in _TABLES):
        near = get_close_matches(key, known, n=1, cutoff=0)[0]
        raise ShapeError(f"{where}: unknown key {key[:40]!r} (did you mean {near!r}?)")
    path = ("model", key) if key in _ENDPOINT_KEYS else (outer, inner) if inner else (key,)
    return _Factor(name, path, entrant, _levels(f"{where}.{key}", given))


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


def _levels(where: str, given: Any) -> Table:
    """A key's values by label. A table names them, and a list is labelled by its values."""
    if not given or not isinstance(given, list | dict):
        raise ShapeError(f"{where}: expected a list of values, as in [..., ...]")
    values = list(given.values()) if isinstance(given, dict) else given
    if any(value in values[:at] for at, value in enumerate(values[:MOST_CONDITIONS])):
        raise ShapeError(f"{where}: a value is given twice")
    if isinstance(given, dict):
        return given
    labels = list(map(_label, values))
    if len(set(labels)) < len(labels) or any(len(label) > _LONGEST_LABEL for label in labels):
        labels = [f"#{number}" for number in range(1, len(values) + 1)]
    return {label or '""': value for label, value in zip(labels, values, strict=True)}


def _label(value: object) -> str:
    if isinstance(value, str):
        return value
    return name_of(value) if callable(value) else json.encode(value, enc_hook=name_of).decode()


def _varied(file: Table, factors: list[_Factor], values: Table) -> Table:
    """The file under one condition. A whole table is set before any key inside it."""
    factors = sorted(factors, key=lambda factor: len(factor.path))
    for factor in factors:
        if factor.is_of_the_plan:
            file = _with(file, factor.path, values[factor.name])
    plan, entrants = _plan(file), list(file["entrants"])
    for factor in factors:
        for at in () if factor.is_of_the_plan else _subjects(factor, plan, file["entrants"]):
            entrants[at] = _with(entrants[at], factor.path, values[factor.name])
    return file | {"entrants": entrants}


def _subjects(factor: _Factor, plan: Plan, written: list[Table]) -> list[int]:
    """The entrants whose key is varied: the one named, or each model that is no fixed opponent."""
    entrants = list(enumerate(plan.entrants))
    if factor.entrant:
        return [at for at, entrant in entrants if entrant.name == factor.entrant]
    models = [at for at, it in entrants if it.model and it.name not in plan.fixed_opponents]
    if not models:
        raise ShapeError(
            f"{factor.name} goes with model, and no entrant is a model, other than any fixed "
            "opponent. To vary one entrant's key, use [vary.entrants.NAME]"
        )
    own = [_value_at(written[at], factor.path) for at in models]
    for at, value in zip(models, own, strict=True):
        holds_the_place = factor.path in _REQUIRED or value in factor.levels.values()
        if value is not None and not (holds_the_place and own.count(value) == len(own)):
            raise ShapeError(
                f"this would replace the own {factor.name} of {plan.entrants[at].name}. Remove "
                "that, or vary the key for single entrants under [vary.entrants.NAME]"
            )
    return models


def _value_at(table: Table, path: tuple[str, ...]) -> Any:
    outer, *inner = path
    return _value_at(table[outer], tuple(inner)) if inner else table.get(outer)


def _with(table: Table, path: tuple[str, ...], value: Any) -> Table:
    outer, *inner = path
    return table | {outer: _with(table.get(outer, {}), tuple(inner), value) if inner else value}
