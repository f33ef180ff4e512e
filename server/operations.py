"""The operator's methods as forms, from which the console and `anthill ops` are both made."""

from typing import Any, Literal

from attrs import frozen

from ..protocol.methods import METHODS, Method
from ..protocol.schemas import params_schema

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
    schema = params_schema(method, with_key=False)
    fields = [
        Field(
            name,
            field["type"],
            field["description"],
            name in schema["required"],
            field.get("default"),
            field.get("enum"),
        )
        for name, field in schema["properties"].items()
    ]
    name = method.name.removeprefix(_PREFIX).replace("_", "-")
    return Operation(name, method.name, method.description, method.effect, fields)
