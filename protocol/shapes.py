"""Turns what people and models write into attrs classes, with errors that name the field.

A field states its bounds as `Annotated[int, Meta(ge=1)]`. Values may be written loosely, such as
`"3"` for 3 or `" Trust "` for `"trust"`, but anything that would need a guess is refused.
"""

import tomllib
from collections.abc import Callable
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

import attrs
import cattrs
import cattrs.cols
import msgspec
from cattrs.errors import ForbiddenExtraKeysError

T = TypeVar("T")
_Hook = Callable[[Any, Any], Any]


class ShapeError(ValueError):
    """The data does not fit. The message names each field that is wrong."""


def shape(data: object, cls: type[T]) -> T:
    """Build `cls` from decoded JSON or TOML, or raise `ShapeError`."""
    try:
        return _hook_for(cls)(data, cls)
    except (cattrs.BaseValidationError, ValueError) as error:
        faults = cattrs.transform_error(error, format_exception=_describe)
        raise ShapeError("; ".join(map(_field_first, faults[:5]))) from None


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


def _describe(error: BaseException, _: type | None) -> str:
    if isinstance(error, ForbiddenExtraKeysError):
        known = [field.name for field in attrs.fields(error.cl)]
        key = min(error.extra_fields)[:40]
        near = get_close_matches(key, known, n=1)
        hint = f"did you mean {near[0]!r}?" if near else f"known: {', '.join(known) or 'none'}"
        return f"unknown key {key!r} ({hint})"
    return "missing" if isinstance(error, KeyError) else str(error)


def _field_first(fault: str) -> str:
    problem, _, path = fault.rpartition(" @ $")
    return f"{path.removeprefix('.')}: {problem}" if path else problem


def _bare(kind: Any) -> Any:
    return get_args(kind)[0] if get_origin(kind) is Annotated else kind


def _text_hook(kind: Any) -> _Hook:
    convert = msgspec.convert
    return lambda value, _: convert(str(value) if type(value) is int else value, kind)


def _scalar_hook(kind: Any) -> _Hook:
    convert = msgspec.convert
    return lambda value, _: convert(
        value.strip() if isinstance(value, str) else value, kind, strict=False
    )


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
    if isinstance(value, str):
        return msgspec.json.decode(value, type=dict[str, Any])
    return msgspec.convert(value, dict[str, Any])


def _make_converter() -> cattrs.Converter:
    converter = cattrs.Converter(forbid_extra_keys=True)
    register = converter.register_structure_hook_factory

    def class_hook(kind: Any) -> _Hook:
        return _container_hook(kind, dict, converter.gen_structure_attrs_fromdict(kind))

    def list_hook(kind: Any) -> _Hook:
        items = cattrs.cols.list_structure_factory(list[get_args(kind)[0]], converter)
        return _container_hook(kind, list, lambda value, _: get_origin(kind)(items(value, _)))

    register(attrs.has, class_hook)
    register(lambda kind: get_origin(kind) in (list, tuple, frozenset), list_hook)
    register(lambda kind: _bare(kind) is str, _text_hook)
    register(lambda kind: _bare(kind) in (int, float, bool), _scalar_hook)
    register(lambda kind: get_origin(_bare(kind)) is Literal, _word_hook)
    converter.register_structure_hook_func(lambda kind: _bare(kind) == dict[str, Any], _object_hook)
    return converter


_hook_for: Callable[[Any], _Hook] = cache(_make_converter().get_structure_hook)
