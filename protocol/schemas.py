"""JSON Schemas of the methods' parameters and results.

They describe the strict form. What is accepted is up to `shapes`, which is more lenient.
"""

from functools import reduce
from operator import or_
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import attrs
import msgspec
from msgspec import UNSET, UnsetType

from .methods import Method

Schema = dict[str, Any]
_KEY: Schema = {
    "type": "string",
    "description": "Your secret key, unless the connection already sends it.",
}


def params_schema(method: Method, *, with_key: bool = True, flat: bool = True) -> Schema:
    """The schema of a method's parameters.

    It has no references, and with `flat` no unions, because some models' tool formats lack both.
    """
    properties: dict[str, Schema] = {}
    required: list[str] = []
    for field in sorted(attrs.fields(method.params), key=lambda field: field.kw_only):
        [kind] = [kind for kind in _alternatives(field.type) if kind is not NoneType]
        properties[field.name] = schema = _plain(kind)
        if "anyOf" in schema and flat:  # each of the other forms can be written as a string
            schema.update(schema.pop("anyOf")[0])
        if field.default is attrs.NOTHING:
            required.append(field.name)
        elif field.default is not None:
            properties[field.name]["default"] = field.default
    if with_key and method.access != "anyone":
        properties["key"] = _KEY
    return {"type": "object", "properties": properties, "required": required}


class Components:
    """Builds the schemas of results. Each class goes in `schemas` once, and is referred to."""

    def __init__(self) -> None:
        self.schemas: dict[str, Schema] = {}

    def schema_of(self, kind: Any) -> Schema:
        # msgspec alone would do, but it refuses a union of several classes.
        origin, inner = get_origin(kind), get_args(kind)
        if UnsetType in (kinds := _alternatives(kind)):
            return self.schema_of(reduce(or_, [each for each in kinds if each is not UnsetType]))
        if len(kinds) > 1:
            return {"anyOf": [self.schema_of(each) for each in kinds]}
        if origin in (list, tuple):
            return {"type": "array", "items": self.schema_of(inner[0])}
        if origin is dict:
            return {"type": "object", "additionalProperties": self.schema_of(inner[1])}
        if origin is None and attrs.has(kind):
            return self._refer_to(kind)
        return _plain(kind)

    def _refer_to(self, cls: Any) -> Schema:
        name = cls.__name__
        if name not in self.schemas:
            schema = self.schemas[name] = {"type": "object"}
            if cls.__doc__:
                schema["description"] = " ".join(cls.__doc__.split())
            fields = attrs.fields(cls)
            schema["properties"] = {field.name: self.schema_of(field.type) for field in fields}
            schema["required"] = [field.name for field in fields if field.default is not UNSET]
        return {"$ref": f"#/components/schemas/{name}"}


def _alternatives(kind: Any) -> tuple[Any, ...]:
    return get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)


def _plain(kind: Any) -> Schema:
    schema = msgspec.json.schema(kind)
    bare = get_args(kind)[0] if get_origin(kind) is Annotated else kind
    if get_origin(bare) is Literal:
        schema.update(type="string", enum=list(get_args(bare)))
    if "pattern" in schema:
        schema["pattern"] = schema["pattern"].replace(r"\Z", "$")  # the dialect is JavaScript's
    return schema
