"""The method table, laid out for the tables of the reference page."""

import json
from typing import Any, get_args

from ...protocol import views
from ...protocol.errors import Reason, Refusal
from ...protocol.methods import METHODS, Method
from ...protocol.schemas import Components, Schema, params_schema

# When each is sent, and what it carries to a player and to a watcher, if they get it.
EVENTS: dict[str, tuple[str, type, type | None]] = {
    "started": ("A game has begun.", views.PlayerView, None),
    "revealed": ("A turn has closed, the last one too.", views.OwnRevealed, views.Revealed),
    "updated": (
        "A deadline has moved, or a seat has left. Watchers also get it when a seat has answered.",
        views.OwnUpdated,
        views.Updated,
    ),
    "ended": (
        "The game is over, and its record is there. It is sent again if the game is voided.",
        views.PlayerView,
        views.View,
    ),
}
_HEADINGS = {"player": "For players", "anyone": "For anyone", "operator": "For the operator"}
_BOUNDS = {
    "minimum": "from {}",
    "exclusiveMinimum": "over {}",
    "maximum": "up to {}",
    "maxLength": "up to {} characters",
}


def sections() -> dict[str, list[Method]]:
    return {
        heading: [method for method in METHODS.values() if method.access == access]
        for access, heading in _HEADINGS.items()
    }


def parameters(method: Method) -> list[tuple[str, str, str, str]]:
    """Each one's name, type, default and meaning."""
    schema = params_schema(method, with_key=False)
    rows: list[tuple[str, str, str, str]] = []
    for name, field in schema["properties"].items():
        default = f"`{json.dumps(field['default'])}`" if "default" in field else ""
        default = "required" if name in schema["required"] else default
        rows.append((f"`{name}`", _in_words(field), default, field["description"]))
    return rows


def type_of(kind: Any) -> str:
    return _in_words(Components().schema_of(kind))


def shapes() -> dict[str, tuple[str, dict[str, str]]]:
    """The description, and the type of each field, of all that a result or event can hold."""
    components = Components()
    for method in METHODS.values():
        components.schema_of(method.any_result)
    for _, own, public in EVENTS.values():
        components.schema_of(own | public)
    return {
        name: (
            schema.get("description", ""),
            {field: _in_words(inner) for field, inner in schema["properties"].items()},
        )
        for name, schema in sorted(components.schemas.items())
    }


def reasons_by_code() -> dict[int, list[str]]:
    reasons: dict[int, list[str]] = {}
    for reason in get_args(Reason):
        reasons.setdefault(Refusal(reason, "").code, []).append(reason)
    return reasons


def _in_words(schema: Schema) -> str:
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        return f"[{name}](#{name.lower()})"
    if "anyOf" in schema:
        return " or ".join(map(_in_words, schema["anyOf"]))
    if "enum" in schema:
        return " or ".join(f"`{word}`" for word in schema["enum"])
    if inner := schema.get("items") or schema.get("additionalProperties"):
        words = f"({_in_words(inner)})" if "anyOf" in inner else _in_words(inner)
        return f"{'list' if 'items' in schema else 'map'} of {words}"
    bounds = [words.format(schema[bound]) for bound, words in _BOUNDS.items() if bound in schema]
    return " ".join([schema["type"], *bounds])
