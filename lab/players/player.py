"""What every kind of player is: an async function that answers one turn, and says how it went."""

from collections.abc import Awaitable, Callable

from attrs import Factory, define

from ...protocol.client import Answer, PlayerView
from ...protocol.views import Move


class BadPlayer(Exception):
    """The player cannot be set up. The message says why."""


class NoMove(Exception):
    """The player gave no legal move, by its own fault. The message says why."""


@define
class Trace:
    """What went on in a player during one turn. The player fills in what it knows."""

    turn: int
    choice: Move | None = None
    note: str | None = None
    message: str | None = None
    predictions: list[Move | None] | None = None  # by seat: what a model expected of the others
    seconds: float = 0
    system: str | None = None
    prompt: str | None = None
    talk_prompt: str | None = None
    replies: list[str] = Factory(list[str])
    reasoning: str | None = None  # of all the replies, as much as the API shows
    model_version: str | None = None  # as the API named it
    input_tokens: int | None = None
    output_tokens: int | None = None
    usd: float | None = None
    is_unreported: bool = False  # whether a reply came with no count of its tokens
    # What an experiment's budget was charged, estimates and failed attempts included.
    charged_tokens: int = 0
    charged_usd: float = 0
    invalid: int = 0  # replies that held no legal answer
    errors: list[str] = Factory(list[str])  # the player's own
    api_errors: list[str] = Factory(list[str])
    outage: bool = False  # whether its API had yet to answer when the turn ended


# It may raise `NoMove`, or `ModelError` if its API refuses. It is cancelled when time is up.
Player = Callable[[PlayerView, Trace], Awaitable[Answer]]
