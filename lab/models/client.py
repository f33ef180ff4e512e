"""Makes one attempt at a request through pydantic-ai, and says whose fault a failure is."""

import re
from collections.abc import Sequence

import httpx2
from pydantic_ai import exceptions as library
from pydantic_ai.direct import model_request
from pydantic_ai.messages import ModelResponse
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition

from .conversation import Message, Reply, Tool
from .endpoint import Endpoint
from .errors import ContextOverflow, ModelError, ToolsUnsupported, Unavailable
from .messages import from_library, to_library
from .providers import library_model

# How compatible servers word what the library knows only from the large providers.
_OVERFLOW = re.compile(
    r"context[ _](length|size|window)|prompt is too long|too large for model|request_too_large",
    re.I,
)
_NO_TOOLS = re.compile(
    r"(not|n't) support (tool|function)|support tool use|enable-auto-tool-choice|requires --jinja"
    r"|(tools?|function)[ _]?(use|calling|calls)?\W* (is|are) (not |un)(supported|enabled)",
    re.I,
)
_FAILURES = ("error", "insufficient_system_resource", "OTHER")
# Gemini ends these replies with an error too, but they are the model's own doing.
_MODELS_MISTAKES = ("MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL", "TOO_MANY_TOOL_CALLS")


class ModelClient:
    def __init__(self, endpoint: Endpoint, key: str, http: httpx2.AsyncClient) -> None:
        self._endpoint, self._has_answered = endpoint, False
        if endpoint.base_url:
            http.event_hooks["response"].append(self._refuse_web_page)
        try:
            self._model = library_model(endpoint, key, http)
            self.profile = self._model.profile
        except library.UserError as error:
            raise ModelError(error.message) from None
        self._settings = ModelSettings(thinking_summary=True)
        if endpoint.temperature is not None:
            self._settings["temperature"] = endpoint.temperature
        if (level := endpoint.reasoning) is not None:
            self._settings["thinking"] = False if level == "none" else level

    async def ask(
        self,
        system: str,
        messages: Sequence[Message],
        tools: Sequence[Tool],
        max_tokens: int,
        force_tool: str | None = None,
    ) -> Reply:
        """Raises `Unavailable` if asking again may help, and else another `ModelError`."""
        # To cache a prompt costs extra, which pays only if a later request starts with it.
        settings = self._settings | ModelSettings(
            max_tokens=max_tokens, cache={"messages": len(messages) > 1}
        )
        conversation = to_library(system, messages)
        try:
            response = await model_request(
                self._model,
                conversation,
                model_settings=settings,
                model_request_parameters=_parameters(tools, force_tool),
            )
            _check_finished(response)
            return from_library(response, self._endpoint)
        except library.ModelAPIError as error:
            if settings.get("thinking_summary") and "reasoning summaries" in str(error):
                # OpenAI shows reasoning only to organizations that it has verified.
                self._settings["thinking_summary"] = False
                raise Unavailable(_reason(error)) from None
            raise self._classify(error) from None
        except library.UserError as error:
            raise ModelError(error.message) from None
        except httpx2.TransportError as error:
            raise Unavailable(f"cannot reach {self._model.base_url}: {error}") from None
        except (library.AgentRunError, AttributeError, LookupError, TypeError, ValueError) as error:
            raise Unavailable(f"the answer was not a model's reply: {error}") from None

    async def _refuse_web_page(self, response: httpx2.Response) -> None:
        """Once the address has proved right, a page is taken for an outage."""
        if response.is_success and not self._has_answered:
            if (await response.aread()).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
                raise ModelError(
                    f"the base_url {self._endpoint.base_url} serves a web page. "
                    "Give the address of the model's API"
                )
            self._has_answered = True

    def _classify(self, error: library.ModelAPIError) -> ModelError:
        reason = _reason(error)
        status = error.status_code if isinstance(error, library.ModelHTTPError) else None
        if isinstance(cause := _root_cause(error), ModelError):  # ours, which an SDK has wrapped
            return cause
        if isinstance(error, library.ModelConnectionError):
            return Unavailable(f"cannot reach {self._model.base_url}: {cause}")
        is_unpaid = status == 402 or "insufficient_quota" in reason
        if is_unpaid or isinstance(error, library.ModelQuotaExceededError):
            return ModelError(f"the account is out of credit or quota. {reason}")
        if isinstance(error, library.ModelContextWindowExceededError):
            return ContextOverflow(reason)
        if _NO_TOOLS.search(reason):
            return ToolsUnsupported(reason)
        if status in (200, 400, 413, 422) and _OVERFLOW.search(reason):
            return ContextOverflow(reason)
        if status is None and isinstance(error, library.ModelRequestRejectedError):
            return ModelError(reason)
        if status is None:
            return Unavailable(f"the answer was not a model's reply: {reason}")
        if status in (200, 408, 409, 429) or status >= 500:
            return Unavailable(reason, error.retry_after or 0)
        if status == 404 and (base_url := self._endpoint.base_url):
            return ModelError(f"check the model's name, and the base_url {base_url}. {reason}")
        return ModelError(reason)


def _parameters(tools: Sequence[Tool], force_tool: str | None) -> ModelRequestParameters:
    offered = [
        ToolDefinition(
            name=tool.name,
            description=tool.description,
            parameters_json_schema=tool.parameters,
            strict=False,
        )
        for tool in tools
        if force_tool in (None, tool.name)
    ]
    if force_tool is None:
        return ModelRequestParameters(function_tools=offered)
    # Unlike `tool_choice`, this only offers the tool to a model that cannot be forced.
    return ModelRequestParameters(output_mode="tool", output_tools=offered, allow_text_output=False)


def _check_finished(response: ModelResponse) -> None:
    """A provider can fail after it has sent HTTP 200."""
    said = (response.provider_details or {}).get("finish_reason")
    if said not in _MODELS_MISTAKES and (response.finish_reason == "error" or said in _FAILURES):
        raise Unavailable(f"the provider failed while it answered (finish_reason {said})")


def _reason(error: library.ModelAPIError) -> str:
    if isinstance(error, library.ModelHTTPError):
        return f"HTTP {error.status_code}: {error.body}"
    return error.message


def _root_cause(error: BaseException) -> BaseException:
    return _root_cause(error.__cause__) if error.__cause__ else error
