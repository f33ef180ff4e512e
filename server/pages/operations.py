"""The operator's methods as forms, from which the console and `anthill ops` are both made."""

from typing import Any, Literal

import msgspec
from attrs import frozen

from ...protocol.methods import METHODS, Method

_PREFIX = "anthill_ops_"


@frozen
class Field:
    name: str
    type: Literal["string", "integer", "number", "boolean", "object"]
    description: str
    required: bool
    default: Any
    choices: list[str] | None


@frozen
class Operation:
    name: str
    method: str
    description: str
    effect: str
    fields: list[Field]


def operations() -> list[Operation]:
    return [_describe(method) for method in METHODS.values() if method.access == "operator"]


def _describe(method: Method) -> Operation:
    _, components = msgspec.json.schema_components([method.params])
    schema = components[method.params.__name__]
    fields = [
        _field(name, field, name in schema["required"])
        for name, field in schema["properties"].items()
    ]
    fields.sort(key=lambda field: field.name in ("reason", "request_id"))
    name = method.name.removeprefix(_PREFIX).replace("_", "-")
    return Operation(name, method.name, method.description, method.effect, fields)


def _field(name: str, schema: dict[str, Any], required: bool) -> Field:
    value = next(kind for kind in schema.get("anyOf", [schema]) if kind.get("type") != "null")
    kind = value.get("type", "string")
    return Field(
        name, kind, value["description"], required, schema.get("default"), value.get("enum")
    )
