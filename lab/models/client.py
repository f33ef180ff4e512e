"""Makes one attempt at a request through pydantic-ai."""

from collections.abc import Sequence

import httpx2
from pydantic_ai import exceptions as library
from pydantic_ai.direct import model_request
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition

from .conversation import Message, Reply, Tool
from .endpoint import Endpoint
from .errors import ModelError, Unavailable
from .failures import check_answered, classify, reason_of, reply_in
from .messages import from_library, to_library
from .providers import library_model
from .reasoning import output_limit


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
            max_tokens=output_limit(self._endpoint, max_tokens),
            cache={"messages": len(messages) > 1},
        )
        conversation = to_library(system, messages)
        try:
            response = await model_request(
                self._model,
                conversation,
                model_settings=settings,
                model_request_parameters=_parameters(tools, force_tool),
            )
            reply = from_library(response, self._endpoint)
            check_answered(response, reply)
            return reply
        except library.ModelAPIError as error:
            if reply := reply_in(error, self._endpoint):
                return reply
            if settings.get("thinking_summary") and "reasoning summaries" in str(error):
                # OpenAI shows reasoning only to organizations that it has verified.
                self._settings["thinking_summary"] = False
                raise Unavailable(reason_of(error)) from None
            raise classify(error, self._endpoint, self._model.base_url) from None
        except library.UserError as error:
            raise ModelError(error.message) from None
        except httpx2.TransportError as error:
            raise Unavailable(f"cannot reach {self._model.base_url}: {error}") from None
        except (library.AgentRunError, AttributeError, LookupError, TypeError, ValueError) as error:
            raise Unavailable(f"the answer was not a model's reply: {error}") from None

    async def _refuse_web_page(self, response: httpx2.Response) -> None:
        """Refuses a web page as a wrong address, unless the address has already given an answer."""
        if response.is_success and not self._has_answered:
            if (await response.aread()).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
                raise ModelError(
                    f"the base_url {self._endpoint.base_url} serves a web page. "
                    "Give the address of the model's API"
                )
            self._has_answered = True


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
