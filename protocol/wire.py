"""JSON-RPC 2.0 as the arena speaks it: named parameters, and one message at a time."""

from collections.abc import Callable
from functools import reduce
from operator import or_
from types import GenericAlias
from typing import Any, TypeVar, get_args

import attrs
import msgspec
from cattrs.preconf.msgspec import make_converter
from msgspec import UNSET, Raw, UnsetType

from .errors import Refusal
from .settings import MatchSettings, OtrSettings
from .views import Move, Player, PlayerView, RoundResult, View

T = TypeVar("T")
# A request without an id is a notification, and gets no reply.
RequestId = int | float | str | UnsetType | None

encode = msgspec.json.Encoder().encode

_converter = make_converter()
_converter.register_structure_hook_func(
    lambda kind: kind in (RoundResult, Move, Move | None), lambda value, _: value
)
_converter.register_structure_hook_func(
    lambda kind: kind == MatchSettings | OtrSettings,
    lambda value, _: load(value, OtrSettings if "round_seconds" in value else MatchSettings),
)


def _hook_if_set(kind: Any) -> Callable[[Any, Any], Any]:
    """For a field that may be left out. When it is there, it has one of its other types."""
    given = reduce(or_, [each for each in get_args(kind) if each is not UnsetType])
    hook = _converter.get_structure_hook(given)
    return lambda value, _: hook(value, given)


_converter.register_structure_hook_factory(lambda kind: UnsetType in get_args(kind), _hook_if_set)


def _hook_for_rows(kind: Any) -> Callable[[Any, Any], Any]:
    """A history's entries are all of one class. Once that is known, msgspec builds them in C."""
    [either] = get_args(kind)
    hook = _converter.get_structure_hook(either)
    lists: dict[frozenset[str], Any] = {}

    def structure(rows: Any, _: Any) -> Any:
        if not rows:
            return []
        if (keys := frozenset(rows[0])) not in lists:
            lists[keys] = GenericAlias(list, type(hook(rows[0], either)))
        return msgspec.convert(rows, lists[keys])

    return structure


_ROWS = [attrs.fields(View).history.type, attrs.fields(PlayerView).history.type, list[Player]]
_converter.register_structure_hook_factory(lambda kind: kind in _ROWS, _hook_for_rows)


def load(data: object, cls: type[T]) -> T:
    """Build `cls` from what an arena wrote. Fields that a later release added are ignored."""
    return _converter.structure(data, cls)


def loads(text: bytes | str, cls: type[T]) -> T:
    return load(msgspec.json.decode(text), cls)


class Request(msgspec.Struct, gc=False):
    """As it came. `methods.reading` checks it, so that refusals can carry the request's id."""

    jsonrpc: Any = "2.0"
    id: RequestId = UNSET
    method: Any = None
    params: Raw = Raw(b"{}")


NOT_JSON = (ValueError, msgspec.DecodeError, RecursionError)
_decode_request = msgspec.json.Decoder(Request).decode


def read_request(text: bytes | str) -> Request:
    try:
        return _decode_request(text)
    except msgspec.ValidationError as error:
        message = f"Send one JSON-RPC request as an object, not a batch. {error}."
        raise Refusal("invalid_request", message) from None
    except NOT_JSON as error:
        raise not_json(error) from None


def not_json(error: Exception) -> Refusal:
    return Refusal("parse_error", f"Send valid JSON, not nested deeply. {error}.")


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
