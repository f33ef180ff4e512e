"""One way to talk to a language model, over the Anthropic API or any OpenAI-compatible one.

    async with open_model(Endpoint("openai", "some-model")) as model:
        reply = await model.reply("You are terse.", [Prompt("Hello")], max_tokens=100)

A conversation is a list of `Prompt`, `Reply` and `ToolResult`, which the caller keeps. The SDKs
are the `models` extra, and are imported only when a model is opened.
"""

from .conversation import (
    Endpoint,
    Message,
    ModelError,
    Prompt,
    Reply,
    Tool,
    ToolCall,
    ToolResult,
    Usage,
)
from .model import Model, check_endpoint, open_model

__all__ = [
    "Endpoint",
    "Message",
    "Model",
    "ModelError",
    "Prompt",
    "Reply",
    "Tool",
    "ToolCall",
    "ToolResult",
    "Usage",
    "check_endpoint",
    "open_model",
]
