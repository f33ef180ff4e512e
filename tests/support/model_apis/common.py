import json
from typing import get_type_hints

from attrs import frozen

SIGNATURE = "c2lnbmVk"  # stands for whatever seals a provider's reasoning


class Rejected(Exception):
    """A request that the provider answers with HTTP 400."""


@frozen
class Fail:
    status: int
    retry_after: int | None = None
    message: str = "scripted"
    code: str = "api_error"
    body: dict | None = None  # sent as it is, in place of one made of `message` and `code`


@frozen(kw_only=True)
class Said:
    """A request, in a form that reads the same for every provider."""

    system: str
    prompts: list
    results: list
    tools: list
    forced: bool
    max_tokens: int | None
    turn: int  # how many replies it holds


def require(condition, message):
    if not condition:
        raise Rejected(message)


def require_known(body, params):
    """`params` is the SDK's type for the request, which the provider generates from its schema."""
    unknown = set(body) - set(get_type_hints(params)) - {"stream"}
    require(not unknown, f"Unknown parameters: {sorted(unknown)}")


def require_answered(calls, results):
    require(sorted(calls) == sorted(results), f"The calls {calls} have the results {results}")


def text_of(content):
    if isinstance(content, str):
        return content
    return "".join(p["text"] for p in content if p.get("type") not in ("image_url", "input_image"))


def as_json(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)
