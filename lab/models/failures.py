"""Says whose fault a failed request is: the model's, its provider's, or the user's.

The status alone does not tell. A malformed tool call may be a 400 or a 500, and a 402 may be only
temporary.
"""

import re

from pydantic_ai import exceptions as library
from pydantic_ai.messages import ModelResponse

from .conversation import Reply
from .endpoint import Endpoint
from .errors import ContextOverflow, ModelError, ToolsUnsupported, Unavailable


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_MALFORMED_CALL = _any_of(
    "tool_use_failed|output_parse_failed",  # Groq
    "Failed to parse input at pos|model produced output that does not match",  # llama.cpp
    "MALFORMED_FUNCTION_CALL",  # Gemini, through a gateway
    "error parsing tool call",  # Ollama, with gpt-oss
)
# Ollama has a parser for each family of models, and passes its error on as a 500.
_OLLAMA_PARSER = _any_of(
    "XML syntax error|expected element type <|failed to parse (XML|JSON):|empty function name",
    r"mismatched arg_key|(GLM|Laguna( JSON)?) tool call|Glimmer (function|call|recipient)",
)
_FILTERED = _any_of(
    r"content_filter\b",  # Azure
    r"violating our usage policy|\b(cyber|bio)_policy|misalignment_policy_violation",  # OpenAI
    "content_policy_violation|flagged_input",  # OpenRouter
    "blocked by content filtering policy",  # Anthropic
    "Content Exists Risk",  # DeepSeek
    "data_inspection_failed",  # Alibaba
)
# How other servers say that the context is full. The library knows only the large providers' words.
_OVERFLOW = _any_of(
    "context[ _](length|size|window)|prompt is too long|too large for model|request_too_large"
)
_NO_TOOLS = _any_of(
    "(not|n't) support (tool|function)|support tool use|enable-auto-tool-choice|requires --jinja",
    r"(tools?|function)[ _]?(use|calling|calls)?\W* (is|are) (not |un)(supported|enabled)",
)
# llama.cpp and Ollama say this with a 500, though asking again would not help.
_NO_IMAGES = _any_of("image input is not supported|missing data required for image input")
_FAILED_ENDINGS = ("error", "insufficient_system_resource", "OTHER")


def reply_in(error: library.ModelAPIError, endpoint: Endpoint) -> Reply | None:
    """The reply that an error stands for, if it reports a malformed tool call or a content filter.

    Ask this before `classify`: such an error quotes the model or the prompt, so it may hold any
    words at all. For the same reason the reply repeats only the words that identified the error.
    """
    reason, status = reason_of(error), _status_of(error)
    if status in (401, 402, 404, 429):
        return None

    def reply(text: str = "", *, refused: bool = False, malformed: bool = False) -> Reply:
        native, name = ModelResponse([]), endpoint.name
        return Reply(
            text, (), None, False, native, model=name, refused=refused, malformed=malformed
        )

    if status != 403 and _MALFORMED_CALL.search(reason):
        return reply(malformed=True)
    if status == 500 and _OLLAMA_PARSER.search(reason):
        return reply(malformed=True)
    if found := _FILTERED.search(reason):
        return reply(f"The provider's content filter stopped this ({found[0]}).", refused=True)
    return None


def classify(error: library.ModelAPIError, endpoint: Endpoint, address: str | None) -> ModelError:
    """`Unavailable` if asking again may help, and else another `ModelError`."""
    reason, status = reason_of(error), _status_of(error)
    if isinstance(cause := _root_cause(error), ModelError):  # ours, which an SDK has wrapped
        return cause
    if isinstance(error, library.ModelConnectionError):
        return Unavailable(f"cannot reach {address}: {cause}")
    # OpenRouter holds back credit for the requests that are under way, and frees it as they end.
    if "in_flight_budget_exhausted" in reason:
        return Unavailable(reason, error.retry_after or 0)
    is_unpaid = status == 402 or "insufficient_quota" in reason
    if is_unpaid or isinstance(error, library.ModelQuotaExceededError):
        return ModelError(f"the account is out of credit or quota. {reason}")
    if isinstance(error, library.ModelContextWindowExceededError):
        return ContextOverflow(reason)
    if _NO_TOOLS.search(reason):
        return ToolsUnsupported(reason)
    if _NO_IMAGES.search(reason):
        return ModelError(reason)
    if status in (200, 400, 413, 422) and _OVERFLOW.search(reason):
        return ContextOverflow(reason)
    if status is None and isinstance(error, library.ModelRequestRejectedError):
        return ModelError(reason)
    if status is None:
        return Unavailable(f"the answer was not a model's reply: {reason}")
    if status in (200, 408, 409, 429) or status >= 500:
        return Unavailable(reason, error.retry_after or 0)
    if status == 404 and (base_url := endpoint.base_url):
        return ModelError(f"check the model's name, and the base_url {base_url}. {reason}")
    return ModelError(reason)


def check_answered(response: ModelResponse, reply: Reply) -> None:
    """Raises `Unavailable` if the provider failed after it had sent HTTP 200."""
    if reply.malformed or reply.refused:
        return
    ending = (response.provider_details or {}).get("finish_reason")
    if response.finish_reason == "error" or ending in _FAILED_ENDINGS:
        reason = f"the provider failed while it answered (finish_reason {ending})"
        raise Unavailable(reason, broken=reply)
    # A model that chooses to say nothing still writes the token that ends its turn.
    has_written = reply.text or reply.calls or reply.reasoning or response.usage.output_tokens
    if not (has_written or reply.cut_short):
        raise Unavailable("the provider sent an empty reply of no tokens", broken=reply)


def reason_of(error: library.ModelAPIError) -> str:
    if isinstance(error, library.ModelHTTPError):
        return f"HTTP {error.status_code}: {error.body}"
    return error.message


def _status_of(error: library.ModelAPIError) -> int | None:
    return error.status_code if isinstance(error, library.ModelHTTPError) else None


def _root_cause(error: BaseException) -> BaseException:
    return _root_cause(error.__cause__) if error.__cause__ else error
