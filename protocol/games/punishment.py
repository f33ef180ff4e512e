"""Fehr and Gächter's public good with punishment: after giving, each may pay to hurt the others."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Annotated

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
    Legal,
    Measured,
    Move,
    Moves,
    Play,
    PlayerView,
    Rules,
    Turn,
    only,
    seat_name,
)


@frozen(kw_only=True)
class Punishment(Rules):
    """Odd turns are for giving, and even ones for marks."""

    name = "punishment"
    title = "Public Goods with Punishment"
    summary = "Four agents give to a shared pot. Then each may pay, unseen, to punish the others."
    house_strategy = "reciprocal"
    measures = {
        "contribution": "The share of its points that it gave to the pot.",
        "marks_given": "The marks that it gave, as a share of the most that it could.",
    }

    seats: Annotated[int, Meta(ge=3, le=16)] = 4
    rounds: Annotated[int, Meta(ge=1, le=500)] = 6
    endowment: Annotated[int, Meta(ge=1, le=1000)] = 20
    share: Annotated[float, Meta(ge=0, le=10)] = 0.4  # of the pot, for each seat
    most_marks: Annotated[int, Meta(ge=0, le=100)] = 10
    mark_cost: Annotated[int, Meta(ge=0, le=100)] = 1
    mark_harm: Annotated[int, Meta(ge=0, le=100)] = 3
    talk: bool = False

    @property
    def longest(self) -> int:
        return 2 * self.rounds

    @property
    def all_marks(self) -> int:
        return self.most_marks * (self.seats - 1)

    def briefing(self, settings: GameSettings) -> Sequence[str]:
        return [
            f"{self.seats} players play {self.rounds} rounds of two turns.",
            f"First each gives 0 to {self.endowment} of its {self.endowment} points to a pot. It "
            f"scores what it kept, plus {self.share:g} of the pot, rounded down. Gifts are public.",
            f"Then each gives 0 to {self.most_marks} marks to every other seat. A mark costs its "
            f"giver {self.mark_cost} and its target {self.mark_harm}. Until the end you learn only "
            "your own points for that turn, and they count only in your private `full_score`.",
            f"Missing the gift scores 0. Missing the marks costs as much as giving "
            f"{self.all_marks} of them.",
        ]

    def legal_moves(self, play: Play, seat: int) -> Legal:
        if play.turn % 2:
            return Amount("give", 0, self.endowment)
        others = [other for other in range(self.seats) if other != seat]
        return tuple(Amount(seat_name(other), 0, self.most_marks) for other in others)

    def describe_turn(self, play: Play, seat: int | None) -> str:
        return "Each gives to the pot." if play.turn % 2 else "Each gives marks to the others."

    def who_sees_move(self, play: Play, moves: Moves, seat: int) -> Audience:
        return EVERYONE if play.turn % 2 else NOBODY

    def payout(self, moves: Moves) -> int:
        return int(Fraction(str(self.share)) * sum(gift or 0 for gift in moves))

    def points(self, play: Play, moves: Moves) -> list[int]:
        if play.turn % 2:
            payout = self.payout(moves)
            return [0 if gift is None else self.endowment - gift + payout for gift in moves]
        return [-sum(self.losses(moves, seat).values()) for seat in range(len(moves))]

    def losses(self, moves: Moves, seat: int) -> dict[str, int]:
        """The points that a turn of marks takes from a seat, by cause."""
        marks = moves[seat]
        taken = sum(theirs.get(seat_name(seat), 0) for theirs in moves if theirs)
        return {
            "cost_of_marks_given": sum(marks.values()) * self.mark_cost if marks else 0,
            "cost_of_not_answering": 0 if marks else self.all_marks * self.mark_cost,
            "cost_of_marks_received": taken * self.mark_harm,
        }

    def result_facts(self, play: Play, moves: Moves) -> Iterator[Fact]:
        """A seat could work these out from its own move and points, so they tell it no secret."""
        for seat in () if play.turn % 2 else range(len(moves)):
            for cause, loss in self.losses(moves, seat).items():
                if loss:
                    yield Fact(cause, loss, only(seat), seat)

    def describe_result(self, play: Play, moves: Moves) -> str:
        if not play.turn % 2:
            return f"Each mark cost its giver {self.mark_cost}, and its target {self.mark_harm}."
        return (
            f"The pot held {sum(gift or 0 for gift in moves)}. Each got {self.share:g} of that, "
            f"which is {self.payout(moves)}, and what it had kept."
        )

    def measure(self, play: Play, turn: Turn, seat: int) -> Measured:
        if isinstance(move := turn.moves[seat], dict):
            return {"marks_given": (sum(move.values()), self.all_marks)}
        return {"contribution": (move, self.endowment)} if isinstance(move, int) else {}

    def own_strategies(self) -> Mapping[str, BuiltIn]:
        def move(view: PlayerView, gift: int, punishes: bool) -> Move:
            if view.amounts[0].name == "give":
                return gift
            gifts = [m if isinstance(m, int) else 0 for m in view.history[-1].moves or ()]
            short = {seat_name(at): max(0, gifts[view.seat] - it) for at, it in enumerate(gifts)}
            return {to.name: min(short[to.name] // 3, to.most) * punishes for to in view.amounts}

        def reciprocal(view: PlayerView) -> Move:
            """Give everything. Give a mark for each 3 points by which another gave less."""
            return move(view, self.endowment, punishes=True)

        def fair(view: PlayerView) -> Move:
            """Give everything, and never punish."""
            return move(view, self.endowment, punishes=False)

        def selfish(view: PlayerView) -> Move:
            """Give nothing, and never punish."""
            return move(view, 0, punishes=False)

        return {"reciprocal": reciprocal, "fair": fair, "selfish": selfish}


GAME = Punishment()
