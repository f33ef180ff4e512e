"""Leaves room for reasoning on the models that take a budget of tokens in place of a level."""

from .endpoint import Endpoint, Reasoning, check_installed

# pydantic-ai does not export these. The rehearsal refuses a request whose budget does not fit.
_GEMINI_BUDGETS: dict[Reasoning, int] = {
    "minimal": 512,  # 128 on some models
    "low": 2048,
    "medium": 8192,
    "high": 24_576,
    "xhigh": 24_576,
    "max": 24_576,
}


def output_limit(endpoint: Endpoint, max_tokens: int) -> int:
    """The most tokens that a reply may have, its reasoning included.

    That is `max_tokens`, unless the level's budget would use all of it. Then the budget is added,
    or else Claude would be sent a smaller budget, and Gemini would be cut off before it answers.
    It makes no request and needs no key. Raises `ModelError` if the `models` extra is missing.
    """
    budget = _budget(endpoint)
    return max_tokens if budget < max_tokens else budget + max_tokens


def _budget(endpoint: Endpoint) -> int:
    level = endpoint.reasoning
    if level is None or level == "none" or endpoint.api not in ("anthropic", "google"):
        return 0
    check_installed(endpoint)
    from pydantic_ai.profiles import anthropic, google

    if endpoint.api == "anthropic":
        profile = anthropic.anthropic_model_profile(endpoint.name) or {}
        takes_level = profile.get("anthropic_supports_adaptive_thinking", False)
        return 0 if takes_level else anthropic.ANTHROPIC_THINKING_BUDGET_MAP[level]
    profile = google.google_model_profile(endpoint.name) or {}
    return 0 if profile.get("google_supports_thinking_level", True) else _GEMINI_BUDGETS[level]
