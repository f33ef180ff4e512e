"""The OpenAI Chat Completions API, which most other servers speak too."""

from collections.abc import Sequence
from typing import Any

import msgspec
import openai
from openai.types import CompletionUsage, chat

from .conversation import (
    Endpoint,
    Message,
    Prompt,
    Reply,
    Tool,
    ToolCall,
    ToolResult,
    Unavailable,
    Usage,
    refusal,
    sendable,
)


class OpenAiApi:
    def __init__(self, endpoint: Endpoint, key: str) -> None:
        self._name = endpoint.name
        self._client = openai.AsyncOpenAI(
            api_key=key, base_url=endpoint.base_url, max_retries=0, timeout=None
        )
        self._completions = self._client.chat.completions  # a slow import, kept out of any timing

    async def ask(
        self, system: str, messages: Sequence[Message], tools: Sequence[Tool], max_tokens: int
    ) -> Reply:
        turns: list[chat.ChatCompletionMessageParam] = [{"role": "system", "content": system}]
        turns += map(_turn, messages)
        try:
            answer = await self._completions.create(
                model=self._name,
                messages=sendable(turns),
                tools=[_tool(tool) for tool in tools] or openai.omit,
                max_completion_tokens=max_tokens,
            )
            return _reply(answer)
        except openai.APIStatusError as error:
            raise refusal(error.status_code, error.response.headers, error.message) from None
        except openai.APIConnectionError as error:
            raise Unavailable(f"cannot reach {self._client.base_url}: {error.__cause__}") from None
        except (AttributeError, IndexError, TypeError, ValueError):  # the SDK does not validate
            raise Unavailable("the answer was not a chat completion") from None

    async def aclose(self) -> None:
        await self._client.close()


def _tool(tool: Tool) -> chat.ChatCompletionFunctionToolParam:
    return {
        "type": "function",
        "function": {
            "name": tool.name,
            "description": tool.description,
            "parameters": tool.parameters,
        },
    }


def _turn(message: Message) -> chat.ChatCompletionMessageParam:
    match message:
        case Prompt(text):
            return {"role": "user", "content": text}
        case ToolResult(call_id, text):
            return {"role": "tool", "tool_call_id": call_id, "content": text}
        case Reply():
            return message.native


def _reply(answer: chat.ChatCompletion) -> Reply:
    choice = answer.choices[0]
    text = choice.message.content or choice.message.refusal or ""
    calls = [call for call in choice.message.tool_calls or () if call.type != "custom"]
    native: dict[str, Any] = {"role": "assistant", "content": text}
    if calls:
        native["tool_calls"] = [_echo(call) for call in calls]
    return Reply(
        text=text,
        calls=tuple(
            ToolCall(call.id, call.function.name, _arguments(call.function.arguments))
            for call in calls
        ),
        usage=_usage(answer.usage) if answer.usage else None,
        cut_short=choice.finish_reason == "length",
        native=native,
    )


def _echo(call: chat.ChatCompletionMessageFunctionToolCall) -> dict[str, object]:
    """Some servers fail on every later request if the history holds arguments that are not JSON."""
    function = call.function
    arguments = function.arguments if _arguments(function.arguments) else "{}"
    return {
        **call.to_dict(warnings=False),
        "function": {"name": function.name, "arguments": arguments},
    }


def _arguments(text: str) -> dict[str, Any] | None:
    try:
        return msgspec.json.decode(text or "{}", type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError):
        return None


def _usage(usage: CompletionUsage) -> Usage:
    """This API's `prompt_tokens` includes the cached ones."""
    cached = usage.prompt_tokens_details.cached_tokens if usage.prompt_tokens_details else 0
    return Usage(int(usage.prompt_tokens), int(usage.completion_tokens), cached or 0)
