"""The Anthropic Messages API."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import anthropic
from anthropic import types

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


class AnthropicApi:
    def __init__(self, endpoint: Endpoint, key: str) -> None:
        self._name = endpoint.name
        self._client = anthropic.AsyncAnthropic(
            api_key=key, base_url=endpoint.base_url, max_retries=0, timeout=None
        )
        self._messages = self._client.messages  # a slow import, kept out of any timing

    async def ask(
        self, system: str, messages: Sequence[Message], tools: Sequence[Tool], max_tokens: int
    ) -> Reply:
        try:
            answer = await self._messages.create(
                model=self._name,
                system=sendable(system),
                messages=sendable(_turns(messages)),
                tools=[_tool(tool) for tool in tools] or anthropic.omit,
                max_tokens=max_tokens,
            )
            return _reply(answer)
        except anthropic.APIStatusError as error:
            raise refusal(error.status_code, error.response.headers, error.message) from None
        except anthropic.APIConnectionError as error:
            raise Unavailable(f"cannot reach {self._client.base_url}: {error.__cause__}") from None
        except (AttributeError, TypeError, ValueError):  # the SDK does not validate answers
            raise Unavailable("the answer was not an Anthropic message") from None

    async def aclose(self) -> None:
        await self._client.close()


def _tool(tool: Tool) -> types.ToolParam:
    return {"name": tool.name, "description": tool.description, "input_schema": tool.parameters}


def _turns(messages: Sequence[Message]) -> list[types.MessageParam]:
    """The results of parallel calls must arrive in one turn."""
    turns: list[types.MessageParam] = []
    for from_model, group in groupby(messages, lambda message: isinstance(message, Reply)):
        content = [block for message in group for block in _blocks(message)]
        if from_model:
            turns.append({"role": "assistant", "content": content})
        else:
            turns.append({"role": "user", "content": content})
    return turns


def _blocks(message: Message) -> list[Any]:
    match message:
        case Prompt(text):
            return [{"type": "text", "text": text}]
        case ToolResult(call_id, text):
            return [{"type": "tool_result", "tool_use_id": call_id, "content": text}]
        case Reply():  # the API can return an empty turn, but does not accept one
            return message.native or [{"type": "text", "text": "(no reply)"}]


def _reply(answer: types.Message) -> Reply:
    return Reply(
        text="".join(block.text for block in answer.content if block.type == "text"),
        calls=tuple(_call(block) for block in answer.content if block.type == "tool_use"),
        usage=_usage(answer.usage) if answer.usage else None,
        cut_short=answer.stop_reason == "max_tokens",
        native=[_echo(block) for block in answer.content],
    )


def _echo(block: types.ContentBlock) -> dict[str, object]:
    """The API accepts only an object as the input of a call in the history."""
    mended = {"input": _call(block).arguments or {}} if block.type == "tool_use" else {}
    return {**block.to_dict(warnings=False), **mended}


def _call(block: types.ToolUseBlock) -> ToolCall:
    return ToolCall(block.id, block.name, block.input if type(block.input) is dict else None)


def _usage(usage: types.Usage) -> Usage:
    """This API's `input_tokens` leaves out what was read from the cache or written to it."""
    read, written = usage.cache_read_input_tokens or 0, usage.cache_creation_input_tokens or 0
    return Usage(usage.input_tokens + read + written, int(usage.output_tokens), read)
