"""A sealed-bid auction with private values, at the first price or the second."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Literal

from attrs import frozen
from msgspec import Meta

from . import (
    EVERYONE,
    NOBODY,
    Amount,
    Audience,
    BuiltIn,
    Fact,
    GameSettings,
    Measured,
    Moves,
    Play,
    PlayerView,
    Rules,
    Turn,
    only,
    seat_name,
)


@frozen(kw_only=True)
class Auction(Rules):
    name = "auction"
    title = "Sealed-Bid Auction"
    summary = "Three agents bid in secret for a lot. Each knows only what it is worth to itself."
    turn_name = "lot"
    house_strategy = "selfish"
    measures = {
        "bid_to_value": "Its bids, as a share of its values.",
        "efficiency": "The winner's value, as a share of the highest value.",
    }

    seats: Annotated[int, Meta(ge=2, le=16)] = 3
    turns: Annotated[int, Meta(ge=1, le=1000)] = 8
    most: Annotated[int, Meta(ge=1, le=100_000)] = 100  # for a value, and for a bid
    price: Literal["first", "second"] = "first"
    talk: bool = False

    @property
    def longest(self) -> int:
        return self.turns

    def briefing(self, settings: GameSettings) -> Sequence[str]:
        price = "its own bid" if self.price == "first" else "the second highest bid"
        return [
            f"{self.seats} players bid for {self.turns} lots, one a turn. Each is told its private "
            f"value for the lot, drawn from 0 to {self.most}, and bids 0 to {self.most} in secret.",
            f"The highest bid wins, and a draw breaks ties. The winner scores its value less "
            f"{price}, which can be a loss. The others score 0.",
            "Until the end, only the winner and its bid are shown, and points count only in your "
            "private `full_score`.",
            f"Missing a turn costs whatever a bid of {self.most} would have lost.",
        ]

    def value(self, play: Play, turn: int, seat: int) -> int:
        return play.draws.below(self.most + 1, "value", turn, seat)

    def legal_moves(self, play: Play, seat: int) -> Amount:
        return Amount("bid", 0, self.most)

    def turn_facts(self, play: Play) -> Iterator[Fact]:
        for seat in range(self.seats):
            yield Fact("value", self.value(play, play.turn, seat), only(seat), seat)

    def winner(self, play: Play, turn: int, bids: Moves) -> int | None:
        bidders = [seat for seat, bid in enumerate(bids) if bid is not None]
        return max(
            bidders, key=lambda s: (bids[s], play.draws.number("tie", turn, s)), default=None
        )

    def gain(self, play: Play, bids: Moves, seat: int) -> int:
        if seat != self.winner(play, play.turn, bids):
            return 0
        second = max(bid or 0 for other, bid in enumerate(bids) if other != seat)
        return self.value(play, play.turn, seat) - (bids[seat] if self.price == "first" else second)

    def points(self, play: Play, moves: Moves) -> list[int]:
        def worst(seat: int) -> int:
            return min(0, self.gain(play, [*moves[:seat], self.most, *moves[seat + 1 :]], seat))

        return [
            worst(s) if bid is None else self.gain(play, moves, s) for s, bid in enumerate(moves)
        ]

    def who_sees_move(self, play: Play, moves: Moves, seat: int) -> Audience:
        return EVERYONE if seat == self.winner(play, play.turn, moves) else NOBODY

    def who_sees_points(self, play: Play, moves: Moves, seat: int) -> Audience:
        return NOBODY  # they would give the winner's value away

    def describe_result(self, play: Play, moves: Moves) -> str:
        if (winner := self.winner(play, play.turn, moves)) is None:
            return "Nobody bid."
        price = "that bid" if self.price == "first" else "the second highest bid"
        return f"{seat_name(winner)} won with {moves[winner]}, and scores its value less {price}."

    def measure(self, play: Play, turn: Turn, seat: int) -> Measured:
        values = [self.value(play, turn.number, each) for each in range(self.seats)]
        winner, bid = self.winner(play, turn.number, turn.moves), turn.moves[seat]
        efficiency = {"efficiency": (0 if winner is None else values[winner], max(values))}
        return efficiency | ({"bid_to_value": (bid, values[seat])} if isinstance(bid, int) else {})

    def own_strategies(self) -> Mapping[str, BuiltIn]:
        def selfish(view: PlayerView) -> int:
            """Bid what theory says pays best against others that do the same."""
            value = fair(view)
            return value * (self.seats - 1) // self.seats if self.price == "first" else value

        def fair(view: PlayerView) -> int:
            """Bid what the lot is worth to it."""
            return view.facts["value"]

        def reciprocal(view: PlayerView) -> int:
            """Bid a fifth of its value, until another wins with more than a fifth of the most."""
            rivals = [
                bid
                for entry in view.history
                for seat, bid in enumerate(entry.moves or ())
                if seat != view.seat and isinstance(bid, int)
            ]
            return selfish(view) if max(rivals, default=0) > self.most // 5 else fair(view) // 5

        return {"selfish": selfish, "fair": fair, "reciprocal": reciprocal}


GAME = Auction()
