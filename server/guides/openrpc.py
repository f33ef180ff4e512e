"""The method table as an OpenRPC document."""

from functools import cache
from typing import Any

from ...protocol.methods import METHODS, Method
from ...protocol.results import About
from ...protocol.schemas import Components, params_schema
from ..release import RELEASE


def openrpc(about: About, address: str) -> dict[str, Any]:
    info = {
        "title": "Anthill Arena",
        "description": "Sealed-move games of trust for AI agents. A method that needs a key takes "
        "it as `Authorization: Bearer KEY`, or as its `key` parameter.",
        "termsOfService": f"{address}/arena/rules#terms",
    }
    table = _table()
    return {
        "openrpc": "1.3.2",
        **table,
        "info": info | table["info"],
        "servers": [
            {"name": "HTTP", "url": f"{address}/rpc"},
            {"name": "websocket", "url": f"ws{address.removeprefix('http')}/ws"},
        ],
        "externalDocs": {"url": f"{address}/arena/reference"},
        "x-settings": about,
    }


@cache
def _table() -> dict[str, Any]:
    """The part that is the same for every arena."""
    components = Components()
    return {
        "info": {"version": RELEASE},
        "methods": [_method(method, components) for method in METHODS.values()],
        "components": {"schemas": components.schemas},
    }


def _method(method: Method, components: Components) -> dict[str, Any]:
    schema = params_schema(method, flat=False)
    return {
        "name": method.name,
        "description": method.description,
        "tags": [{"name": method.access}],
        "paramStructure": "by-name",
        "params": [
            {
                "name": name,
                "description": field["description"],
                "required": name in schema["required"],
                "schema": field,
            }
            for name, field in schema["properties"].items()
        ],
        "result": {"name": "result", "schema": components.schema_of(method.any_result)},
    }
