"""Finds the settings that a model would not be sent, by writing requests that go nowhere.

pydantic-ai drops or rounds a setting that a model does not take, often without a word. A result
would then be labelled with a setting that it was not made under.
"""

import json
import re
import warnings
from typing import Any

import httpx2
from attrs import evolve

from .client import ModelClient
from .conversation import Prompt
from .endpoint import NO_KEY, Endpoint
from .errors import ModelError
from .providers import dialect, http_client

_EFFORT = re.compile(r'"(?:\w*effort|thinking_?level)": "(\w+)"', re.IGNORECASE)
_AMPLE_TOKENS = 64_000


async def rehearse(endpoint: Endpoint) -> None:
    """Raises `ModelError` unless every setting would be sent as it is.

    It also loads all that a request needs, which keeps slow imports out of a reply's time.
    """
    body, profile = await _request_body(endpoint)
    name, level = endpoint.name, endpoint.reasoning
    if endpoint.temperature is not None and not _has_temperature(endpoint, body, profile):
        plain = evolve(endpoint, reasoning="none")
        if _has_temperature(plain, *await _request_body(plain)):
            raise ModelError(f'{name} takes a temperature only with reasoning = "none"')
        raise ModelError(f"{name} takes no temperature. Leave temperature out")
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
    elif not sent and body == (await _request_body(evolve(endpoint, reasoning=None)))[0]:
        raise ModelError(f"{name} has no setting for reasoning. Leave reasoning out")


def _has_temperature(endpoint: Endpoint, body: dict[str, Any], profile: Any) -> bool:
    if dialect(endpoint) == "deepseek":  # it accepts one while it reasons, and ignores it
        by_default = endpoint.reasoning is None and profile.get("thinking_enabled_by_default")
        if by_default or endpoint.reasoning not in (None, "none"):
            return False
    return body.get("generationConfig", body).get("temperature") == endpoint.temperature


async def _request_body(endpoint: Endpoint) -> tuple[dict[str, Any], Any]:
    bodies: list[dict[str, Any]] = []

    def keep(request: httpx2.Request) -> httpx2.Response:
        bodies.append(json.loads(request.content))
        return httpx2.Response(400, json={"error": {"message": "a rehearsal"}})

    async with http_client(endpoint, NO_KEY, transport=httpx2.MockTransport(keep)) as http:
        client = ModelClient(endpoint, NO_KEY, http)
        try:
            with warnings.catch_warnings(action="ignore"):
                await client.ask("Be terse.", [Prompt("Hello")], (), _AMPLE_TOKENS)
        except ModelError:
            if not bodies:
                raise
    return bodies[0], client.profile
