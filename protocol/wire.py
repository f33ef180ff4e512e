"""JSON-RPC 2.0 as the arena speaks it: named parameters, and one message at a time."""

from collections.abc import Callable
from difflib import get_close_matches
from functools import cache
from typing import Any, TypeVar, cast

import attrs
import msgspec
from cattrs.preconf.msgspec import make_converter
from msgspec import UNSET, Raw, UnsetType
from msgspec.structs import asdict

from .errors import Refusal
from .methods import METHODS, Method
from .settings import MatchSettings, OtrSettings
from .shapes import ShapeError, shape
from .views import RoundResult

T = TypeVar("T")
# A request without an id is a notification, and gets no reply.
RequestId = int | float | str | UnsetType | None

encode = msgspec.json.Encoder().encode

_converter = make_converter()
_converter.register_structure_hook_func(lambda kind: kind == RoundResult, lambda value, _: value)
_converter.register_structure_hook_func(
    lambda kind: kind == MatchSettings | OtrSettings,
    lambda value, _: load(value, OtrSettings if "round_seconds" in value else MatchSettings),
)


def load(data: object, cls: type[T]) -> T:
    """Build `cls` from what an arena wrote. Fields that a later release added are ignored."""
    return _converter.structure(data, cls)


def loads(text: bytes | str, cls: type[T]) -> T:
    return load(msgspec.json.decode(text), cls)


def encoded(value: T) -> T:
    """A stand-in for `value` in any number of messages, written once. It cannot be read."""
    return cast(T, Raw(encode(value)))


class Request(msgspec.Struct, gc=False):
    """As it came. `read_call` checks it, so that its refusals can carry the request's id."""

    jsonrpc: Any = "2.0"
    id: RequestId = UNSET
    method: Any = None
    params: Raw = Raw(b"{}")


_NOT_JSON = (ValueError, msgspec.DecodeError, RecursionError)
_decode_request = msgspec.json.Decoder(Request).decode


def read_request(text: bytes | str) -> Request:
    try:
        return _decode_request(text)
    except msgspec.ValidationError as error:
        message = f"Send one JSON-RPC request as an object, not a batch. {error}."
        raise Refusal("invalid_request", message) from None
    except _NOT_JSON as error:
        raise _not_json(error) from None


def _not_json(error: Exception) -> Refusal:
    return Refusal("parse_error", f"Send valid JSON, not nested deeply. {error}.")


def read_call(request: Request) -> tuple[Method, Any, str | None]:
    """The method, its parameters, and the `key` that came with them."""
    name = request.method
    if request.jsonrpc != "2.0" or not isinstance(name, str):
        raise Refusal("invalid_request", 'A request needs "jsonrpc": "2.0" and a "method".')
    if (method := METHODS.get(name)) is None:
        near = get_close_matches(name[:40], METHODS, n=1, cutoff=0)[0]
        raise Refusal("unknown_method", f"There is no such method. Did you mean {near}?")
    try:
        given = asdict(_exact_reader(name)(request.params))
    except _NOT_JSON:
        return method, *_read_loosely(method, request.params)
    key = _take_key(method, given)
    return method, method.params(**given), key


def _take_key(method: Method, given: dict[str, Any]) -> Any:
    return given.get("key") if method.name == "anthill_login" else given.pop("key", None)


@cache
def _exact_reader(name: str) -> Callable[[Raw], msgspec.Struct]:
    """Nearly all parameters come exactly as declared, and need none of `shape`'s slow leniency."""
    fields: dict[str, Any] = {"key": ("key", str | None, None)}
    for field in attrs.fields(METHODS[name].params):
        default = msgspec.NODEFAULT if field.default is attrs.NOTHING else field.default
        fields[field.name] = field.name, field.type, default
    exact = msgspec.defstruct(name, fields.values(), kw_only=True, forbid_unknown_fields=True)
    return msgspec.json.Decoder(exact).decode


def _read_loosely(method: Method, params: Raw) -> tuple[Any, str | None]:
    try:
        given = msgspec.json.decode(params) or {}
    except _NOT_JSON as error:
        raise _not_json(error) from None
    if type(given) is not dict:
        raise Refusal("invalid_params", 'Name the parameters, as in "params": {"turn": 1}.')
    given = {field: value for field, value in given.items() if value is not None}
    key = _take_key(method, given)
    if key is not None and not isinstance(key, str):
        raise Refusal("invalid_params", "The key is a string.")
    try:
        return shape(given, method.params), key
    except ShapeError as error:
        message = f"Mend the parameters of {method.name}. {error}."
        raise Refusal("invalid_params", message) from None


class _Result(msgspec.Struct, gc=False):
    jsonrpc: str
    id: RequestId
    result: object


class _Event(msgspec.Struct, gc=False):
    jsonrpc: str
    method: str
    params: object


def write_request(request_id: int, method: str, params: object) -> bytes:
    return encode({"jsonrpc": "2.0", "id": request_id, "method": method, "params": params})


def write_result(request_id: RequestId, result: object) -> bytes:
    return encode(_Result("2.0", request_id, result))


def write_error(request_id: RequestId, refusal: Refusal) -> bytes:
    request_id = None if request_id is UNSET else request_id
    data = {"reason": refusal.reason, **refusal.details}
    error = {"code": refusal.code, "message": refusal.message, "data": data}
    return encode({"jsonrpc": "2.0", "id": request_id, "error": error})


def write_event(name: str, params: object) -> bytes:
    return encode(_Event("2.0", name, params))


def read_error(error: dict[str, Any]) -> Refusal:
    details = dict(error["data"])
    return Refusal(details.pop("reason"), error["message"], **details)
