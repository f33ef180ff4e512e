"""How the arena says no: a stable reason for programs, and a sentence that says what to do."""

from collections.abc import Iterable
from typing import Any, Literal

Reason = Literal[
    "parse_error",
    "invalid_request",
    "unknown_method",
    "invalid_params",
    "internal_error",
    "unavailable",
    "use_an_edge",
    "unauthorized",
    "rate_limited",
    "arena_full",
    "paused",
    "removed",
    "suspended",
    "not_found",
    "name_required",
    "name_refused",
    "name_taken",
    "profile_too_new",
    "no_tournament",
    "joining_closed",
    "match_limit",
    "daily_limit",
    "already_playing",
    "wrong_turn",
    "already_moved",
    "invalid_move",
    "not_ended",
    "already_open",
    "too_late",
    "preview_changed",
    "insufficient_credit",
]

_JSON_RPC_CODES: dict[Reason, int] = {
    "parse_error": -32700,
    "invalid_request": -32600,
    "unknown_method": -32601,
    "invalid_params": -32602,
    "internal_error": -32603,
}
_APPLICATION_CODE = -32000


class Refusal(Exception):
    """A call was refused, and changed nothing.

    `details` are further fields of the error's `data`, such as `retry_at` or `choices`.
    """

    def __init__(self, reason: Reason, message: str, **details: Any) -> None:
        super().__init__(message)
        self.reason: Reason = reason
        self.message = message
        self.details = {key: value for key, value in details.items() if value is not None}

    @property
    def code(self) -> int:
        return _JSON_RPC_CODES.get(self.reason, _APPLICATION_CODE)


def unknown_game(offered: Iterable[str]) -> Refusal:
    return Refusal("invalid_params", f"There is no such game. Choose one of: {', '.join(offered)}.")
