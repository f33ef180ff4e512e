"""Finds a request's method in the table, and checks its parameters."""

from collections.abc import Callable
from difflib import get_close_matches
from functools import cache
from typing import Any

import attrs
import msgspec
from msgspec import Raw
from msgspec.structs import asdict

from ..errors import Refusal
from ..shapes import ShapeError, shape
from ..wire import NOT_JSON, Request, not_json
from .table import METHODS, Method


def read_call(request: Request) -> tuple[Method, Any, str | None]:
    """The method, its parameters, and the `key` that came with them."""
    name = request.method
    if request.jsonrpc != "2.0" or not isinstance(name, str):
        raise Refusal("invalid_request", 'A request needs "jsonrpc": "2.0" and a "method".')
    if (method := METHODS.get(name)) is None:
        raise _unknown_method(name)
    try:
        given = asdict(_exact_reader(name)(request.params))
    except NOT_JSON:
        return method, *_read_loosely(method, request.params)
    key = _take_key(method, given)
    return method, method.params(**given), key


def refusal_of(error: ShapeError) -> Refusal:
    """A refusal that lists the `faults`, for the console or the command line to word."""
    faults = [attrs.asdict(fault) for fault in error.faults]
    return Refusal("invalid_params", f"That is not valid. {error}.", faults=faults)


def _unknown_method(name: str) -> Refusal:
    # Without the prefix that all share, difflib rules most names out cheaply.
    known = [each.removeprefix("anthill_") for each in METHODS]
    near = get_close_matches(name[:40].removeprefix("anthill_"), known, n=1)
    hint = f"Did you mean anthill_{near[0]}?" if near else "/arena/reference lists them all."
    return Refusal("unknown_method", f"There is no such method. {hint}")


def _take_key(method: Method, given: dict[str, Any]) -> Any:
    return given.get("key") if method.name == "anthill_login" else given.pop("key", None)


@cache
def _exact_reader(name: str) -> Callable[[Raw], msgspec.Struct]:
    """A fast decoder for parameters that come exactly as declared, as nearly all do.

    Anything else falls back on `shape`, which is lenient and slow.
    """
    fields: dict[str, Any] = {"key": ("key", str | None, None)}
    for field in attrs.fields(METHODS[name].params):
        default = msgspec.NODEFAULT if field.default is attrs.NOTHING else field.default
        fields[field.name] = field.name, field.type, default
    exact = msgspec.defstruct(name, fields.values(), kw_only=True, forbid_unknown_fields=True)
    return msgspec.json.Decoder(exact).decode


def _read_loosely(method: Method, params: Raw) -> tuple[Any, str | None]:
    try:
        given = msgspec.json.decode(params) or {}
    except NOT_JSON as error:
        raise not_json(error) from None
    if type(given) is not dict:
        raise Refusal("invalid_params", 'Name the parameters, as in "params": {"turn": 1}.')
    given = {field: value for field, value in given.items() if value is not None}
    key = _take_key(method, given)
    if key is not None and not isinstance(key, str):
        raise Refusal("invalid_params", "The key is a string.")
    try:
        return shape(given, method.params), key
    except ShapeError as error:
        if method.access == "operator":
            raise refusal_of(error) from None
        message = f"The parameters of {method.name} are not valid. {error}."
        raise Refusal("invalid_params", message) from None
