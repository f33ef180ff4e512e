"""Berg, Dickhaut and McCabe's investment game: what is sent grows, and may or may not come back."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from attrs import frozen
from msgspec import Meta

from . import (
    Amount,
    BuiltIn,
    GameSettings,
    Legal,
    Measured,
    Moves,
    Play,
    PlayerView,
    Rules,
    Turn,
)


@frozen(kw_only=True)
class Investment(Rules):
    """The state is what was sent and awaits the trustee, or `None`."""

    name = "investment"
    title = "Investment"
    summary = "One agent sends points, which grow on the way. The other decides what to give back."
    house_strategy = "fair"
    measures = {
        "sent": "The share of its points that it sent, as sender.",
        "returned": "The share of what reached it that it returned, as trustee.",
    }

    rounds: Annotated[int, Meta(ge=1, le=500)] = 4
    endowment: Annotated[int, Meta(ge=1, le=10_000)] = 10
    multiplier: Annotated[int, Meta(ge=1, le=50)] = 3
    talk: bool = False

    @property
    def longest(self) -> int:
        return 2 * self.rounds

    def briefing(self, settings: GameSettings) -> Sequence[str]:
        return [
            f"Two players play {self.rounds} rounds of two turns, and swap roles after each round.",
            f"The sender has {self.endowment} points, and sends 0 to {self.endowment} of them. "
            f"What it sends is multiplied by {self.multiplier}.",
            "The trustee then returns any part of that. Each scores what it then holds.",
            "If the sender misses its turn, both score 0. A trustee that misses it returns all.",
        ]

    def sender(self, play: Play) -> int:
        return (play.turn - 1) // 2 % 2

    def seat_role(self, play: Play, seat: int) -> str:
        return "sender" if seat == self.sender(play) else "trustee"

    def legal_moves(self, play: Play, seat: int) -> Legal:
        if seat == self.sender(play):
            return Amount("send", 0, self.endowment) if play.turn % 2 else ()
        return () if play.state is None else Amount("return", 0, play.state * self.multiplier)

    def describe_turn(self, play: Play, seat: int | None) -> str:
        if play.turn % 2:
            return f"The sender decides how many of its {self.endowment} points to send."
        if play.state is None:
            return "The sender missed its turn."
        grown = play.state * self.multiplier
        return f"The sender sent {play.state}, so the trustee holds {grown} and may return some."

    def next_state(self, play: Play, moves: Moves) -> int | None:
        return moves[self.sender(play)]

    def returned(self, play: Play, moves: Moves) -> int:
        given = moves[1 - self.sender(play)]
        return play.state * self.multiplier if given is None else given

    def points(self, play: Play, moves: Moves) -> list[int]:
        if (sent := play.state) is None:
            return [0, 0]
        back = self.returned(play, moves)
        held = [self.endowment - sent + back, sent * self.multiplier - back]
        return held if self.sender(play) == 0 else held[::-1]

    def describe_result(self, play: Play, moves: Moves) -> str | None:
        if (sent := play.state) is None:
            return None
        given = moves[1 - self.sender(play)]
        fate = (
            "all of which went back, as the trustee did not answer"
            if given is None
            else f"of which the trustee returned {given}"
        )
        return (
            f"The sender kept {self.endowment - sent}. The {sent} that it sent became "
            f"{sent * self.multiplier}, {fate}."
        )

    def measure(self, play: Play, turn: Turn, seat: int) -> Measured:
        if not isinstance(move := turn.moves[seat], int):
            return {}
        if turn.role(seat) == "sender":
            return {"sent": (move, self.endowment)}
        return {"returned": (move, turn.state * self.multiplier)} if turn.state else {}

    def own_strategies(self) -> Mapping[str, BuiltIn]:
        return {"fair": fair, "selfish": selfish, "reciprocal": reciprocal}


def fair(view: PlayerView) -> int:
    """Send everything, and return half of what arrives."""
    most = view.amounts[0].most
    return most if view.role == "sender" else most // 2


def selfish(view: PlayerView) -> int:
    """Send nothing, and return nothing."""
    return 0


def reciprocal(view: PlayerView) -> int:
    """Return half. Send everything, until a round in which less came back than was sent."""
    rounds = zip(view.my_moves[::2], view.their_moves[1::2], strict=False)
    has_lost = any(isinstance(a, int) and isinstance(b, int) and b < a for a, b in rounds)
    return 0 if has_lost and view.role == "sender" else fair(view)


GAME = Investment()
