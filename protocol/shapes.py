"""Turns what people and models write into attrs classes, with errors that name the field.

A field states its bounds as `Annotated[int, Meta(ge=1)]`. Values may be written loosely, such as
`"3"` for 3 or `" Trust "` for `"trust"`, but anything that would need a guess is refused.
A field with a `pattern` says it in words too: `Meta(pattern=…, extra={"expected": "a date"})`.
Errors never suggest a field that has "internal" in its metadata.
"""

import tomllib
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

import attrs
import cattrs
import cattrs.cols
import msgspec
from cattrs.errors import ForbiddenExtraKeysError

from .views import Move, SentMove

T = TypeVar("T")
_Hook = Callable[[Any, Any], Any]
_NOUNS = {int: "a whole number", float: "a number", bool: "true or false"}
_BOUNDS = {"gt": "above", "ge": "at least", "lt": "below", "le": "at most"}
_LONGEST_SHOWN = 20
_MOST_FAULTS = 5


@attrs.frozen
class Fault:
    """What is wrong with one field. A number also has its `bounds`, such as `{"ge": 1}`."""

    field: str
    problem: str
    bounds: dict[str, float] | None = None

    def __str__(self) -> str:
        return f"{self.field}: {self.problem}" if self.field else self.problem


class ShapeError(ValueError):
    """The data does not fit. The message names each field that is wrong, and so do any `faults`."""

    def __init__(self, message: str, faults: Sequence[Fault] = ()) -> None:
        super().__init__(message)
        self.faults = faults


class _ScalarError(ValueError):
    def __init__(self, kind: Any, value: object) -> None:
        super().__init__(f"expected {_scalar_in_words(kind)}, not {_shown(value)}")
        self.bounds = _bounds_of(kind) or None


def shape(data: object, cls: type[T]) -> T:
    """Build `cls` from decoded JSON or TOML, or raise `ShapeError`."""
    try:
        return _hook_for(cls)(data, cls)
    except (cattrs.BaseValidationError, ValueError) as error:
        faults = _faults_in(error)
        raise ShapeError("; ".join(map(str, faults)), faults) from None


def overlay(base: object, changes: object) -> object:
    """`changes` over `base`, table by table, as data for `shape`."""
    if not isinstance(changes, dict) or not attrs.has(type(base)):
        return changes
    kept = msgspec.json.decode(msgspec.json.encode(base))
    return kept | {key: overlay(getattr(base, key, None), new) for key, new in changes.items()}


def read_toml(path: Path, cls: type[T], defaults: T | None = None) -> T:
    """Build `cls` from a TOML file, or raise `ShapeError` with the file's name and the cause."""
    try:
        return shape(overlay(defaults, tomllib.loads(path.read_text(encoding="utf-8-sig"))), cls)
    except OSError as error:
        raise ShapeError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise ShapeError(f"{path}: this is not UTF-8 text; save the file as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise ShapeError(f"{path}: {error}") from None


def _describe(error: BaseException) -> str:
    if isinstance(error, ForbiddenExtraKeysError):
        known = [field.name for field in attrs.fields(error.cl) if "internal" not in field.metadata]
        key = min(error.extra_fields)[:40]
        near = get_close_matches(key, known, n=1)
        hint = f"did you mean {near[0]!r}?" if near else f"known: {', '.join(known) or 'none'}"
        return f"unknown key {key!r} ({hint})"
    return "missing" if isinstance(error, KeyError) else str(error)


def _faults_in(error: BaseException) -> list[Fault]:
    """The first few. cattrs gives a line for each cause, which ends with the path to its field."""
    causes: list[BaseException] = []

    def describe(cause: BaseException, _: type | None) -> str:
        causes.append(cause)
        return _describe(cause)

    lines = cattrs.transform_error(error, format_exception=describe)
    faults: list[Fault] = []
    for line, cause in zip(lines[:_MOST_FAULTS], causes, strict=False):
        problem, _, path = line.rpartition(" @ $")
        bounds = cause.bounds if isinstance(cause, _ScalarError) else None
        faults.append(Fault(path.removeprefix("."), problem, bounds))
    return faults


def _bare(kind: Any) -> Any:
    return get_args(kind)[0] if get_origin(kind) is Annotated else kind


def _text_hook(kind: Any) -> _Hook:
    convert = msgspec.convert

    def text(value: object, _: Any) -> str:
        try:
            return convert(str(value) if type(value) is int else value, kind)
        except msgspec.ValidationError:
            raise ValueError(_explain_text(kind, value)) from None

    return text


def _scalar_hook(kind: Any) -> _Hook:
    convert = msgspec.convert

    def scalar(value: object, _: Any) -> object:
        try:
            return convert(value.strip() if isinstance(value, str) else value, kind, strict=False)
        except msgspec.ValidationError:
            raise _ScalarError(kind, value) from None

    return scalar


def _meta(kind: Any, name: str) -> Any:
    """A constraint of `kind`, or `None`. Of nested annotations, the outermost holds."""
    given = (getattr(meta, name, None) for meta in reversed(get_args(kind)[1:]))
    return next((value for value in given if value is not None), None)


def _bounds_of(kind: Any) -> dict[str, float]:
    return {name: bound for name in _BOUNDS if (bound := _meta(kind, name)) is not None}


def _scalar_in_words(kind: Any) -> str:
    noun = _NOUNS[_bare(kind)]
    bounds = {name: f"{bound:,}" for name, bound in _bounds_of(kind).items()}
    if bounds.keys() == {"ge", "le"}:
        return f"{noun} from {bounds['ge']} to {bounds['le']}"
    limits = " and ".join(f"{_BOUNDS[name]} {bound}" for name, bound in bounds.items())
    return f"{noun} that is {limits}" if limits else noun


def _explain_text(kind: Any, value: object) -> str:
    """The text itself is never repeated, since it may be long, or a key in the wrong place."""
    if type(value) not in (str, int):
        return f"expected text, not {_shown(value)}"
    length = len(str(value))
    if (most := _meta(kind, "max_length")) is not None and length > most:
        return f"expected at most {most:,} characters, not {length:,}"
    if length < (least := _meta(kind, "min_length") or 0):
        return f"expected at least {least:,} characters" if least > 1 else "must not be empty"
    wanted = (_meta(kind, "extra") or {}).get("expected")
    return f"expected {wanted or 'text of the form ' + _meta(kind, 'pattern')}"


def _shown(value: object) -> str:
    match value:
        case None:
            return "null"
        case bool():
            return str(value).lower()
        case str() if len(value) > _LONGEST_SHOWN:
            return "text"
        case int() if abs(value) >= 10**_LONGEST_SHOWN:
            return "so long a number"
        case str() | int() | float():
            return repr(value)
        case list():
            return "a list"
        case dict():
            return "named values"
        case _:
            return f"a {type(value).__name__}"


def _word_hook(kind: Any) -> _Hook:
    words = get_args(_bare(kind))

    def word(value: object, _: Any) -> object:
        if isinstance(value, str):
            value = value.strip().lower()
        if value not in words:
            raise ValueError(f"expected one of {', '.join(map(str, words))}")
        return value

    return word


def _container_hook(kind: Any, expected: type, inner: _Hook) -> _Hook:
    """Left alone, cattrs would take a string for a list of its letters."""

    def container(value: object, _: Any) -> Any:
        if not isinstance(value, expected):
            raise ValueError("expected a list" if expected is list else "expected named values")
        return inner(value, kind)

    return container


def _object_hook(value: object, _: Any) -> dict[str, Any]:
    """Tool calls often carry an object as a string of JSON."""
    try:
        if isinstance(value, str):
            return msgspec.json.decode(value, type=dict[str, Any])
        return msgspec.convert(value, dict[str, Any])
    except msgspec.DecodeError:
        raise ValueError('expected named values, as in {"name": 1}') from None


def _move_hook(value: object, _: Any) -> object:
    """Which of these forms is legal is for the game to say."""
    if type(value) not in (str, int, float, dict):
        raise ValueError(f"expected a word, a whole number or named numbers, not {_shown(value)}")
    return value


def _is_one_or_many(kind: Any) -> bool:
    """Whether it is written as `T | tuple[T, ...]`, with or without `None`."""
    alternatives = get_args(kind) if get_origin(kind) in (Union, UnionType) else ()
    return len(alternatives) > 1 and get_origin(alternatives[1]) is tuple


def _make_converter() -> cattrs.Converter:
    converter = cattrs.Converter(forbid_extra_keys=True)
    register = converter.register_structure_hook_factory

    def class_hook(kind: Any) -> _Hook:
        return _container_hook(kind, dict, converter.gen_structure_attrs_fromdict(kind))

    def list_hook(kind: Any) -> _Hook:
        items = cattrs.cols.list_structure_factory(list[get_args(kind)[0]], converter)
        return _container_hook(kind, list, lambda value, _: get_origin(kind)(items(value, _)))

    def table_hook(kind: Any) -> _Hook:
        return _container_hook(kind, dict, cattrs.cols.mapping_structure_factory(kind, converter))

    def one_or_many_hook(kind: Any) -> _Hook:
        one, many = get_args(kind)[:2]
        return lambda value, _: (
            None
            if value is None
            else converter.structure(value, many if type(value) is list else one)
        )

    register(attrs.has, class_hook)
    register(lambda kind: get_origin(kind) is dict, table_hook)
    register(_is_one_or_many, one_or_many_hook)
    register(lambda kind: get_origin(kind) in (list, tuple, frozenset), list_hook)
    register(lambda kind: _bare(kind) is str, _text_hook)
    register(lambda kind: _bare(kind) in (int, float, bool), _scalar_hook)
    register(lambda kind: get_origin(_bare(kind)) is Literal, _word_hook)
    converter.register_structure_hook_func(lambda kind: _bare(kind) == dict[str, Any], _object_hook)
    converter.register_structure_hook_func(lambda kind: _bare(kind) in (Move, SentMove), _move_hook)
    # For these classes cattrs has hooks of its own, which come first, and read "false" as true.
    converter.register_structure_hook(str, _text_hook(str))
    for kind in _NOUNS:
        converter.register_structure_hook(kind, _scalar_hook(kind))
    return converter


_hook_for: Callable[[Any], _Hook] = cache(_make_converter().get_structure_hook)
