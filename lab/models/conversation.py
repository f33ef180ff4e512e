"""What is said to a model and what comes back, in a form that belongs to no one API."""

from typing import Any

from attrs import field, frozen


@frozen
class Tool:
    name: str
    description: str
    parameters: dict[str, Any]  # a JSON Schema


@frozen
class ToolCall:
    id: str
    name: str
    arguments: dict[str, Any] | None  # None when the model wrote something other than an object


@frozen
class Usage:
    """Tokens, as the API counted them. The cached ones are part of `input_tokens`."""

    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0

    @property
    def total(self) -> int:
        return self.input_tokens + self.output_tokens


@frozen
class Image:
    data: bytes = field(repr=False)
    media_type: str  # such as "image/png"


@frozen
class Prompt:
    text: str
    images: tuple[Image, ...] = ()  # a model that takes none raises `ModelError`


@frozen
class Reply:
    text: str
    calls: tuple[ToolCall, ...]
    usage: Usage | None  # None when the endpoint did not say
    cut_short: bool  # by `max_tokens`
    # The library's own form, to be sent back in later requests, since it may hold signed reasoning.
    native: Any = field(repr=False)
    reasoning: str = ""  # as much as the API shows; none of it is in `text`
    model: str = ""  # the version that the API says answered
    usd: float | None = None  # None when the price or the usage is unknown
    refused: bool = False  # by the model or its provider's filter; `text` has any reason given
    malformed: bool = False  # it tried to call a tool, and its server could not read the call
    seconds: float = 0  # of the attempt that worked


@frozen
class ToolResult:
    call_id: str
    text: str


Message = Prompt | Reply | ToolResult
