"""Which model to ask, where, and with which key."""

import os
import re
from importlib.util import find_spec
from typing import Annotated, Literal

from attrs import frozen
from msgspec import Meta

from .errors import ModelError

Api = Literal[
    "openai", "openai-responses", "anthropic", "google", "deepseek", "openrouter", "ollama"
]
Reasoning = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]

NO_KEY = "none"  # the SDKs insist on one
_ADDRESS = re.compile(r"https?://([\w.-]+|\[[0-9a-fA-F:.]+\])(:\d{1,5})?(/\S*)?")
_USUAL_VARIABLES: dict[Api, tuple[str, ...]] = {
    "openai": ("OPENAI_API_KEY",),
    "openai-responses": ("OPENAI_API_KEY",),
    "anthropic": ("ANTHROPIC_API_KEY",),
    "google": ("GOOGLE_API_KEY", "GEMINI_API_KEY"),
    "deepseek": ("DEEPSEEK_API_KEY",),
    "openrouter": ("OPENROUTER_API_KEY",),
    "ollama": (),
}


@frozen
class Endpoint:
    """A model and its settings.

    The key is in `key_variable`. Without one, the provider's own server is sent the key in the
    provider's usual variable, and a `base_url` is sent none.
    """

    api: Api
    name: Annotated[str, Meta(min_length=1)]
    base_url: str | None = None
    key_variable: str | None = None
    temperature: Annotated[float, Meta(ge=0, le=2)] | None = None
    reasoning: Reasoning | None = None


def usual_api(name: str, base_url: str | None) -> Api:
    """The API of a model that is given by name alone."""
    if name.startswith("claude"):
        return "anthropic"
    return "google" if name.startswith("gemini") and not base_url else "openai"


def check_endpoint(endpoint: Endpoint) -> None:
    """Raises `ModelError` if the address is malformed, or the key or a library is missing."""
    if endpoint.base_url is not None and not _ADDRESS.fullmatch(endpoint.base_url):
        raise ModelError(
            f"base_url must start with http:// or https:// and a host: {endpoint.base_url!r}"
        )
    read_key(endpoint)
    check_installed(endpoint)


def check_installed(endpoint: Endpoint) -> None:
    """Raises `ModelError` if a library of the `models` extra is missing."""
    sdk = {"anthropic": "anthropic", "google": "google.genai"}.get(endpoint.api, "openai")
    for package in ("pydantic_ai", sdk.partition(".")[0], sdk):
        if find_spec(package) is None:
            raise ModelError(
                f"the {package} package is missing; in the project's folder, "
                "run: pip install '.[models]'"
            )


def read_key(endpoint: Endpoint) -> str:
    """The key to send, or `NO_KEY`. Raises `ModelError` if one is needed and is not set."""
    if (named := endpoint.key_variable) is not None:
        if not named.isidentifier():  # it may be the key, so it is not shown
            raise ModelError("key_variable must be the name of an environment variable, not a key")
        if key := _read_variable(named):
            return key
        raise ModelError(f"set {named}, the key_variable of {endpoint.name}")
    usual = _USUAL_VARIABLES[endpoint.api]
    if endpoint.base_url or not usual:
        return NO_KEY
    for variable in usual:
        if key := _read_variable(variable):
            return key
    raise ModelError(
        f"set {' or '.join(usual)}, or give the base_url of a server that needs no key"
    )


def _read_variable(variable: str) -> str:
    key = os.environ.get(variable, "").strip()
    if not (key.isascii() and key.isprintable()):  # the HTTP library's own error would quote it
        raise ModelError(f"{variable} holds a character that no key has; set it again")
    return key
