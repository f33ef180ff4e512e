"""Errors whose status alone misleads, each in the words of the server that sends it."""

import json

from .common import Fail


def _error(status, message, retry_after=None, **fields):
    return Fail(status, retry_after, body={"error": {"message": message, **fields}})


def _openrouter_choice(**fields):
    choice = {"index": 0, "message": {"role": "assistant", "content": ""}, "finish_reason": "error"}
    head = {"id": "gen-1", "object": "chat.completion", "created": 1, "model": "some/model"}
    return json.dumps(head | {"provider": "Google", "choices": [choice | fields]}).encode()


_INVALID = {"type": "invalid_request_error"}
# These errors quote the model or the prompt, and so can hold words that mean something else.
QUOTED = "this context window does not support tools: insufficient_quota"
_GROQ = _error(
    400,
    "Failed to call a function. Please adjust your prompt. See 'failed_generation' for more "
    "details.",
    code="tool_use_failed",
    failed_generation=f'<function=move>{{"choice": "paper" {QUOTED}\nMove: paper',
    **_INVALID,
)

# By name: the stand-in that speaks the server's API, and its answer.
MALFORMED_CALLS = {
    "groq": ("openai", _GROQ),
    "groq gpt-oss": (
        "openai",
        _error(
            400,
            "Parsing failed. The model generated output that could not be parsed.",
            code="output_parse_failed",
            failed_generation=QUOTED,
            **_INVALID,
        ),
    ),
    "groq through openrouter": (
        "openrouter",
        _error(
            400,
            "Provider returned error",
            code=400,
            metadata={"raw": json.dumps(_GROQ.body), "provider_name": "Groq"},
        ),
    ),
    "llama.cpp": (
        "openai",
        _error(500, f"Failed to parse input at pos 17: {QUOTED}", code=500, type="server_error"),
    ),
    "ollama gpt-oss": (
        "ollama",
        Fail(
            500, body={"error": f"error parsing tool call: raw='{QUOTED}', err=invalid character"}
        ),
    ),
    "ollama qwen3": (
        "ollama",
        Fail(500, body={"error": "failed to parse JSON: unexpected end of JSON input"}),
    ),
    "ollama qwen3-coder": (
        "ollama",
        Fail(500, body={"error": "XML syntax error on line 4: unexpected EOF"}),
    ),
    "gemini through openrouter": (
        "openrouter",
        _openrouter_choice(native_finish_reason="MALFORMED_FUNCTION_CALL"),
    ),
    "gemini": ("google", b'{"candidates": [{"finishReason": "MALFORMED_FUNCTION_CALL"}]}'),
}

_OPENAI_POLICY = (
    "Invalid prompt: your prompt was flagged as potentially violating our usage policy."
)
_MODERATED = _error(
    403,
    'some/model requires moderation on OpenAI. Your input was flagged for "harassment"',
    code=403,
    metadata={
        "reasons": ["harassment"],
        "flagged_input": f"{QUOTED} tool_use_failed",
        "provider_name": "OpenAI",
        "model_slug": "some/model",
    },
)
CONTENT_FILTERS = {
    "azure": (
        "openai",
        _error(
            400,
            "The response was filtered due to the prompt triggering Azure OpenAI's content "
            "management policy.",
            code="content_filter",
            param="prompt",
            innererror={"code": "ResponsibleAIPolicyViolation"},
        ),
    ),
    "openai": ("openai-responses", _error(400, _OPENAI_POLICY, code="invalid_prompt", **_INVALID)),
    "openai in a 200": (
        "openai-responses",
        json.dumps(
            {"id": "resp_1", "object": "response", "created_at": 1, "model": "gpt", "output": []}
            | {"status": "failed", "error": {"code": "bio_policy", "message": "Flagged."}}
        ).encode(),
    ),
    "anthropic": (
        "anthropic",
        Fail(400, message="Output blocked by content filtering policy", code=_INVALID["type"]),
    ),
    "deepseek": ("deepseek", _error(400, "Content Exists Risk", code=_INVALID["type"], **_INVALID)),
    "alibaba": (
        "openai",
        _error(400, "Input data may contain inappropriate content.", code="data_inspection_failed"),
    ),
    "openrouter": ("openrouter", _MODERATED),
    "openrouter in a 200": ("openrouter", json.dumps(_MODERATED.body).encode()),
    "openrouter in a choice": (
        "openrouter",
        _openrouter_choice(
            error={
                "code": 403,
                "message": "Blocked",
                "metadata": {"error_type": "content_policy_violation"},
            }
        ),
    ),
    "gemini": ("google", b'{"promptFeedback": {"blockReason": "SAFETY"}}'),
}


def in_flight_budget(retry_after):
    """OpenRouter's 402 for an account that has credit, but too many requests under way."""
    return _error(
        402,
        "This request would exceed your available credits given your current in-flight requests. "
        "Retry after in-flight requests settle, or add credits.",
        retry_after,
        code=402,
        metadata={
            "reason": "in_flight_budget_exhausted",
            "limit_source": "openrouter_in_flight_budget",
        },
    )
