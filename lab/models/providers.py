"""Builds pydantic-ai's model for an endpoint, on an HTTP client that leaks no credential."""

import os
from typing import Any
from urllib.parse import urlsplit

import httpx2
from pydantic_ai.models import Model

from .endpoint import Api, Endpoint
from .ollama import OllamaAwareClient

_USUAL_URLS: dict[Api, str] = {
    "deepseek": "https://api.deepseek.com",
    "openrouter": "https://openrouter.ai/api/v1",
    "ollama": "http://127.0.0.1:11434/v1",
}
_API_OF_HOST: dict[str, Api] = {"api.deepseek.com": "deepseek", "openrouter.ai": "openrouter"}
_KEY_HEADERS: dict[Api, str] = {"anthropic": "x-api-key", "google": "x-goog-api-key"}
_HARMLESS_HEADERS = frozenset(
    {
        "accept",
        "accept-encoding",
        "anthropic-beta",
        "anthropic-version",
        "connection",
        "content-length",
        "content-type",
        "host",
        "user-agent",
    }
)


def http_client(endpoint: Endpoint, key: str, **options: Any) -> httpx2.AsyncClient:
    """A client with no time-out, which follows no redirect. The caller closes it.

    The SDKs add headers from many variables: organization, project, tokens, custom headers. Those
    are for the SDK's maker, so any other server gets the harmless ones and our key alone.
    """

    async def keep_only_our_key(request: httpx2.Request) -> None:
        for name in set(request.headers) - _HARMLESS_HEADERS:
            del request.headers[name]
        if header := _KEY_HEADERS.get(endpoint.api):
            request.headers[header] = key
        else:
            request.headers["authorization"] = f"Bearer {key}"

    spoken = dialect(endpoint)
    return OllamaAwareClient(
        is_ollama=None if spoken == "openai" else spoken == "ollama",
        timeout=None,
        limits=httpx2.Limits(max_connections=None, max_keepalive_connections=None),
        event_hooks={"request": [keep_only_our_key] if _base_url(endpoint) else []},
        **options,
    )


def library_model(endpoint: Endpoint, key: str, http: httpx2.AsyncClient) -> Model:
    """A model that makes one attempt for each request. Only the SDK that it needs is imported."""
    name, base_url = endpoint.name, _base_url(endpoint)
    if endpoint.api == "google":
        from pydantic_ai.models.google import GoogleModel
        from pydantic_ai.providers.google import GoogleProvider

        google = GoogleProvider(api_key=key, base_url=base_url, http_client=http)
        return GoogleModel(name, provider=google)
    options: dict[str, Any] = {"max_retries": 0, "timeout": None, "http_client": http}
    if endpoint.api == "anthropic":
        from anthropic import AsyncAnthropic
        from pydantic_ai.models.anthropic import AnthropicModel
        from pydantic_ai.providers.anthropic import AnthropicProvider

        if endpoint.temperature is not None:  # later versions of the API take none, on any model
            options["default_headers"] = {"anthropic-version": "2023-06-01"}
        client = AsyncAnthropic(api_key=key, base_url=base_url, **options)
        return AnthropicModel(name, provider=AnthropicProvider(anthropic_client=client))
    from openai import AsyncOpenAI

    return _on_openai_sdk(endpoint, AsyncOpenAI(api_key=key, base_url=base_url, **options))


def _on_openai_sdk(endpoint: Endpoint, client: Any) -> Model:
    from pydantic_ai.models.openai import (
        OpenAIChatModelSettings,
        OpenAIResponsesModel,
        OpenAIResponsesModelSettings,
    )
    from pydantic_ai.models.openrouter import OpenRouterModelSettings
    from pydantic_ai.profiles.openai import OpenAIModelProfile, openai_model_profile
    from pydantic_ai.providers.deepseek import DeepSeekProvider
    from pydantic_ai.providers.ollama import OllamaProvider
    from pydantic_ai.providers.openai import OpenAIProvider
    from pydantic_ai.providers.openrouter import OpenRouterProvider

    from .compatible import CompatibleModel, OpenRouter

    name = endpoint.name
    # Give the library tags that never match, so that `messages` finds the thinking blocks. The
    # library would treat a block that is never closed as text.
    profile = OpenAIModelProfile(thinking_tags=("<\0>", "</\0>"))
    on_openai = _is_openai(endpoint)
    is_unknown = not on_openai and not openai_model_profile(name).get("openai_supports_reasoning")
    match dialect(endpoint):
        case "openai-responses":
            if is_unknown:
                profile["supports_thinking"] = True
            # As on Chat Completions, OpenAI is to keep no copy.
            settings = OpenAIResponsesModelSettings(openai_store=False)
            provider = OpenAIProvider(openai_client=client)
            return OpenAIResponsesModel(name, provider=provider, profile=profile, settings=settings)
        case "deepseek":
            provider = DeepSeekProvider(openai_client=client)
            # Else the library drops the setting for every model that is newer than itself.
            profile["supports_thinking"] = name != "deepseek-chat"
        case "openrouter":
            provider = OpenRouterProvider(openai_client=client)
            routing = OpenRouterModelSettings()
            if endpoint.temperature is not None or endpoint.reasoning is not None:
                # Without this, OpenRouter may choose a provider that ignores them.
                routing["openrouter_provider"] = {"require_parameters": True}
            return OpenRouter(name, provider=provider, profile=profile, settings=routing)
        case "ollama":
            provider = OllamaProvider(openai_client=client)
            profile["supports_thinking"] = True  # the server knows, and refuses if it must
        case _:
            provider = OpenAIProvider(openai_client=client)
            if is_unknown:
                profile["supports_thinking"] = True
                # Only OpenAI's models insist on this. Other servers ignore it, or refuse it.
                profile["openai_chat_supports_max_completion_tokens"] = False
    # Mistral's reasoning is a part of the content that the library does not map.
    extras = OpenAIChatModelSettings(openai_include_unmapped_response_data=True)
    return CompatibleModel(name, provider=provider, profile=profile, settings=extras)


def dialect(endpoint: Endpoint) -> Api:
    """The API that is spoken to the endpoint, where "openai" stands for Chat Completions."""
    if endpoint.api != "openai":
        return endpoint.api
    if not endpoint.base_url and not os.environ.get("OPENAI_BASE_URL"):
        return "openai-responses"
    return _API_OF_HOST.get(_host(endpoint), "openai")


def _base_url(endpoint: Endpoint) -> str | None:
    """None for the server of the SDK's maker."""
    return endpoint.base_url or _USUAL_URLS.get(endpoint.api)


def _host(endpoint: Endpoint) -> str:
    return urlsplit(endpoint.base_url or "").hostname or ""


def _is_openai(endpoint: Endpoint) -> bool:
    if not endpoint.base_url:
        return not os.environ.get("OPENAI_BASE_URL")
    return _host(endpoint).endswith((".openai.com", ".azure.com"))
