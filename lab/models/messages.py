"""Turns our conversation into pydantic-ai's, and its response into our `Reply`."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import TypeVar

from pydantic_ai import messages as library

from .conversation import Message, Prompt, Reply, ToolCall, ToolResult, Usage
from .endpoint import Endpoint
from .prices import list_price

T = TypeVar("T")
# Some servers leave reasoning in the text. The opening tag may have been in the prompt's template,
# and the closing one may have been cut off.
_THINKING = re.compile(
    r"\A\s*[<\[](?:think|thinking|thought)[>\]](.*?)(?:[<\[]/(?:think|thinking|thought)[>\]]|\Z)"
    r"|\A((?:(?!<think>).)*?)</think>|<think>(.*?)</think>",
    re.DOTALL | re.IGNORECASE,
)
_MALFORMED_ENDINGS = ("MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL", "TOO_MANY_TOOL_CALLS")


def sendable(value: T) -> T:
    """Replies and file names can hold half of a surrogate pair, which the SDKs cannot encode."""
    return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))


def to_library(system: str, messages: Sequence[Message]) -> list[library.ModelMessage]:
    """The results of parallel calls go in one turn, as the APIs demand."""
    turns: list[library.ModelMessage] = []
    tool_names: dict[str, str] = {}
    for from_model, group in groupby(messages, lambda message: isinstance(message, Reply)):
        parts: list[library.ModelRequestPart] = []
        for message in group:
            match message:
                case Reply():
                    turns.append(message.native)
                    tool_names |= {call.id: call.name for call in message.calls}
                case Prompt(text, ()):
                    parts.append(library.UserPromptPart(sendable(text)))
                case Prompt(text, images):
                    shown = (library.BinaryContent(e.data, media_type=e.media_type) for e in images)
                    parts.append(library.UserPromptPart([sendable(text), *shown]))
                case ToolResult(call_id, text):
                    parts.append(
                        library.ToolReturnPart(tool_names[call_id], sendable(text), call_id)
                    )
        if not from_model:
            turns.append(library.ModelRequest(parts, instructions=sendable(system) or None))
    return turns


def from_library(response: library.ModelResponse, endpoint: Endpoint) -> Reply:
    details = response.provider_details or {}
    text = "".join(part.content for part in response.parts if isinstance(part, library.TextPart))
    thoughts = [_thought(part) for part in response.parts if isinstance(part, library.ThinkingPart)]
    for part in details.get("unmapped", {}).get("content_parts", ()):
        thoughts += (chunk.get("text", "") for chunk in part.get("thinking", ()))
    thoughts += map("".join, _THINKING.findall(text))
    counted = response.usage
    usage = Usage(counted.input_tokens, counted.output_tokens, counted.cache_read_tokens)
    return Reply(
        text=_THINKING.sub("", text) or details.get("refusal") or "",
        calls=tuple(map(_call, response.tool_calls)),
        usage=usage if usage.total else None,
        cut_short=response.finish_reason == "length",
        native=replace(response, parts=[_echo(part) for part in response.parts]),
        reasoning=sendable("\n\n".join(filter(None, map(str.strip, thoughts)))),
        model=response.model_name or endpoint.name,
        usd=_usd(response, endpoint) if usage.total else None,
        refused=response.finish_reason == "content_filter",
        malformed=details.get("finish_reason") in _MALFORMED_ENDINGS,
    )


def _thought(part: library.ThinkingPart) -> str:
    return part.content or "".join((part.provider_details or {}).get("raw_content", ()))


def _call(part: library.ToolCallPart) -> ToolCall:
    try:
        arguments = part.args_as_dict(raise_if_invalid=True)
    except (ValueError, AssertionError):
        arguments = None
    return ToolCall(part.tool_call_id, part.tool_name, arguments)


def _echo(part: library.ModelResponsePart) -> library.ModelResponsePart:
    """Some servers fail on every later request if the history holds arguments that are not JSON."""
    match part:
        case library.ToolCallPart():
            return replace(part, args=sendable(_call(part).arguments or {}))
        case library.TextPart() | library.ThinkingPart():
            return replace(part, content=sendable(part.content))
        case _:
            return part


def _usd(response: library.ModelResponse, endpoint: Endpoint) -> float | None:
    # With the user's own key at OpenRouter, this is its fee and the provider's bill together.
    if (billed := response.usage.cost) is not None:
        return float(billed)
    listed = list_price(endpoint, response.model_name or endpoint.name, response.usage)
    return list_price(endpoint, endpoint.name, response.usage) if listed is None else listed
