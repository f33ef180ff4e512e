"""Finds the settings that a model would not be sent, by writing requests that go nowhere.

pydantic-ai drops or rounds a setting that a model does not take, often without a word. A result
would then be labelled with a setting that it was not made under.
"""

import json
import re
import warnings
from collections.abc import Sequence
from functools import partial
from typing import Any

import httpx2
from attrs import evolve

from .client import ModelClient
from .conversation import Prompt, Tool
from .endpoint import NO_KEY, Endpoint
from .errors import ModelError
from .providers import dialect, http_client
from .reasoning import output_limit

_EFFORT = re.compile(r'"(?:\w*effort|thinking_?level)": "(\w+)"', re.IGNORECASE)
_BUDGET = re.compile(r'"(?:budget_tokens|thinking_?budget)": (\d+)', re.IGNORECASE)
_AMPLE_TOKENS = 64_000  # more than any level's budget


async def rehearse(
    endpoint: Endpoint, max_tokens: int, tools: Sequence[Tool] = (), force_tool: str | None = None
) -> None:
    """Raises `ModelError` unless such a request would be sent every setting as it is.

    It also loads all that a request needs, which keeps slow imports out of a reply's time.
    """
    request_body = partial(_request_body, max_tokens=max_tokens, tools=tools, force_tool=force_tool)
    body, profile = await request_body(endpoint)
    name, level = endpoint.name, endpoint.reasoning
    if endpoint.temperature is not None and not _has_temperature(endpoint, body, profile):
        plain = evolve(endpoint, reasoning="none")
        if _has_temperature(plain, *await request_body(plain)):
            raise ModelError(f'{name} takes a temperature only with reasoning = "none"')
        raise ModelError(f"{name} takes no temperature. Leave temperature out")
    # Anthropic refuses more, and a gateway to it may lower the temperature without a word.
    if (endpoint.temperature or 0) > 1 and name.startswith(("claude", "anthropic/claude")):
        raise ModelError(f"{name} takes a temperature from 0 to 1, not {endpoint.temperature}")
    if level is None:
        return
    sent = _EFFORT.search(json.dumps(body))
    if sent and sent[1].lower() != level:
        raise ModelError(
            f'{name} does not take reasoning = "{level}". It takes "{sent[1].lower()}"'
        )
    if level == "none":
        if profile.get("thinking_always_enabled"):
            raise ModelError(f'{name} always reasons, so it does not take reasoning = "none"')
    elif budget := _budget_in(body):
        whole = _budget_in((await _request_body(endpoint, _AMPLE_TOKENS))[0])
        if budget != whole or budget >= output_limit(endpoint, max_tokens):
            raise ModelError(f'with reasoning = "{level}", {name} needs max_tokens over {whole}')
    elif not sent and body == (await request_body(evolve(endpoint, reasoning=None)))[0]:
        raise ModelError(f"{name} has no setting for reasoning. Leave reasoning out")


def _budget_in(body: dict[str, Any]) -> int:
    found = _BUDGET.search(json.dumps(body))
    return int(found[1]) if found else 0


def _has_temperature(endpoint: Endpoint, body: dict[str, Any], profile: Any) -> bool:
    if dialect(endpoint) == "deepseek":  # it accepts one while it reasons, and ignores it
        by_default = endpoint.reasoning is None and profile.get("thinking_enabled_by_default")
        if by_default or endpoint.reasoning not in (None, "none"):
            return False
    settings = body.get("generationConfig") or body.get("options") or body
    return settings.get("temperature") == endpoint.temperature


async def _request_body(
    endpoint: Endpoint, max_tokens: int, tools: Sequence[Tool] = (), force_tool: str | None = None
) -> tuple[dict[str, Any], Any]:
    bodies: list[dict[str, Any]] = []

    def keep(request: httpx2.Request) -> httpx2.Response:
        bodies.append(json.loads(request.content))
        return httpx2.Response(400, json={"error": {"message": "a rehearsal"}})

    async with http_client(endpoint, NO_KEY, transport=httpx2.MockTransport(keep)) as http:
        client = ModelClient(endpoint, NO_KEY, http)
        try:
            with warnings.catch_warnings(action="ignore"):
                await client.ask("Be terse.", [Prompt("Hello")], tools, max_tokens, force_tool)
        except ModelError:
            if not bodies:
                raise
    return bodies[0], client.profile
