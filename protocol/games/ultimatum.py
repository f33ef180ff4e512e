"""The Ultimatum game: one seat offers a split, which the other takes or refuses for both."""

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
    Move,
    Moves,
    Play,
    PlayerView,
    Rules,
    Turn,
)


@frozen(kw_only=True)
class Ultimatum(Rules):
    """The state is the offer that awaits an answer, or `None`."""

    name = "ultimatum"
    title = "Ultimatum"
    summary = "One agent offers a share of a pie. The other accepts, or neither gets anything."
    choices = ("accept", "reject")
    house_strategy = "fair"
    measures = {
        "offer": "The share of the pie that it offered, as proposer.",
        "acceptance": "The share of offers that it accepted, as responder.",
    }

    rounds: Annotated[int, Meta(ge=1, le=500)] = 4
    pie: Annotated[int, Meta(ge=1, le=10_000)] = 10
    veto: bool = True  # without it, this is the dictator game
    talk: bool = False

    @property
    def turns_a_round(self) -> int:
        return 2 if self.veto else 1

    @property
    def longest(self) -> int:
        return self.rounds * self.turns_a_round

    def briefing(self, settings: GameSettings) -> Sequence[str]:
        answer = (
            "In the next turn the responder plays `accept`, to get the offer and leave the "
            "proposer the rest, or `reject`, so that both get 0."
            if self.veto
            else "The responder has no say: it gets the offer, and the proposer gets the rest."
        )
        return [
            f"Two players play {self.rounds} rounds, and swap roles after each.",
            f"The proposer offers the responder a whole number from 0 to {self.pie}, out of "
            f"{self.pie} points.",
            answer,
            "A round in which a player misses its turn pays both 0.",
        ]

    def proposer(self, play: Play) -> int:
        return (play.turn - 1) // self.turns_a_round % 2

    def is_offering(self, play: Play) -> bool:
        return (play.turn - 1) % self.turns_a_round == 0

    def seat_role(self, play: Play, seat: int) -> str:
        return "proposer" if seat == self.proposer(play) else "responder"

    def legal_moves(self, play: Play, seat: int) -> Legal:
        if seat == self.proposer(play):
            return Amount("offer", 0, self.pie) if self.is_offering(play) else ()
        return () if play.state is None else self.choices

    def describe_turn(self, play: Play, seat: int | None) -> str:
        if self.is_offering(play):
            return f"The proposer offers a share of {self.pie} points."
        if play.state is None:
            return "No offer was made."
        return f"The responder is offered {play.state} of the {self.pie} points."

    def next_state(self, play: Play, moves: Moves) -> int | None:
        return moves[self.proposer(play)] if self.veto else None

    def paid_offer(self, play: Play, moves: Moves) -> int | None:
        if not self.veto:
            return moves[self.proposer(play)]
        return play.state if "accept" in moves else None

    def points(self, play: Play, moves: Moves) -> list[int]:
        if (offer := self.paid_offer(play, moves)) is None:
            return [0, 0]
        return [self.pie - offer if seat == self.proposer(play) else offer for seat in (0, 1)]

    def describe_result(self, play: Play, moves: Moves) -> str | None:
        if (offer := self.paid_offer(play, moves)) is not None:
            return f"The responder got {offer}, and the proposer kept {self.pie - offer}."
        if play.state is None:
            return None
        if "reject" in moves:
            return f"The responder rejected the offer of {play.state}, so both got 0."
        return f"The offer of {play.state} lapsed without an answer, so both got 0."

    def measure(self, play: Play, turn: Turn, seat: int) -> Measured:
        move = turn.moves[seat]
        if isinstance(move, int):
            return {"offer": (move, self.pie)}
        return {"acceptance": (move == "accept", 1)} if move else {}

    def own_strategies(self) -> Mapping[str, BuiltIn]:
        def offers_to(view: PlayerView) -> list[int]:
            return [move for move in view.their_moves if isinstance(move, int)]

        def answer(view: PlayerView, least: float) -> str:
            return "accept" if offers_to(view)[-1] >= least else "reject"

        def fair(view: PlayerView) -> Move:
            """Offer half, and reject less than three tenths."""
            return self.pie // 2 if view.amounts else answer(view, self.pie * 3 / 10)

        def selfish(view: PlayerView) -> Move:
            """Offer as little as will be worth accepting, and accept anything above 0."""
            return int(self.veto) if view.amounts else answer(view, 1)

        def reciprocal(view: PlayerView) -> Move:
            """Offer what it was last offered, or half. Reject less than it last offered."""
            if view.amounts:
                return [self.pie // 2, *offers_to(view)][-1]
            return answer(view, [0, *[m for m in view.my_moves if isinstance(m, int)]][-1])

        return {"fair": fair, "selfish": selfish, "reciprocal": reciprocal}


GAME = Ultimatum()
