"""One way to talk to a language model, whoever provides it.

    async with open_model(Endpoint("openai", "some-model")) as model:
        reply = await model.reply("You are terse.", [Prompt("Hello")], max_tokens=100)

A conversation is a list of `Prompt`, `Reply` and `ToolResult`, which the caller keeps. pydantic-ai
speaks to the providers. It is the `models` extra, and is imported only when a model is used.
"""

from .conversation import Image, Message, Prompt, Reply, Tool, ToolCall, ToolResult, Usage
from .endpoint import Api, Endpoint, Reasoning, check_endpoint, usual_api
from .errors import ContextOverflow, ModelError, ToolsUnsupported
from .metering import Charge, Meter, estimate_input_tokens
from .model import MAX_TOKENS, Model, check_settings, open_model
from .prices import price
from .reasoning import output_limit

__all__ = [
    "MAX_TOKENS",
    "Api",
    "Charge",
    "ContextOverflow",
    "Endpoint",
    "Image",
    "Message",
    "Meter",
    "Model",
    "ModelError",
    "Prompt",
    "Reasoning",
    "Reply",
    "Tool",
    "ToolCall",
    "ToolResult",
    "ToolsUnsupported",
    "Usage",
    "check_endpoint",
    "check_settings",
    "estimate_input_tokens",
    "open_model",
    "output_limit",
    "price",
    "usual_api",
]
