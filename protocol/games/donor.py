"""The donor game of indirect reciprocity: only a stranger who has heard of a gift can repay it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated

from attrs import frozen
from msgspec import Meta

from . import (
    NOBODY,
    Amount,
    Audience,
    BuiltIn,
    Fact,
    GameSettings,
    Legal,
    Measured,
    Moves,
    Play,
    PlayerView,
    Rules,
    Turn,
    only,
    seat_name,
)


@frozen
class Town:
    pairs: dict[int, int]  # this turn's recipients, by donor
    last_gave: dict[int, int]


@frozen(kw_only=True)
class Donor(Rules):
    name = "donor"
    title = "Donor Game"
    summary = "Twelve agents give to strangers, knowing only what each stranger last gave."
    house_strategy = "reciprocal"
    measures = {"gift": "The share of its points that it gave, as donor."}

    seats: Annotated[int, Meta(ge=4, le=16)] = 12
    turns: Annotated[int, Meta(ge=2, le=1000)] = 12
    endowment: Annotated[int, Meta(ge=1, le=10_000)] = 10
    multiplier: Annotated[int, Meta(ge=1, le=100)] = 2

    def __attrs_post_init__(self) -> None:
        if self.seats % 2 or self.turns % 2:
            raise ValueError("seats and turns: give even numbers, so that all give equally often")

    @property
    def longest(self) -> int:
        return self.turns

    def briefing(self, settings: GameSettings) -> Sequence[str]:
        return [
            f"{self.seats} players play {self.turns} turns. In each, a draw pairs donors with "
            "recipients. Everyone is a donor in half the turns.",
            f"A donor gives 0 to {self.endowment} of its {self.endowment} points, and scores the "
            f"rest. Its recipient sits the turn out, and scores {self.multiplier} times the gift.",
            "A donor is told only what its recipient last gave. Until the end, pairs and gifts are "
            "hidden, and points count only in your private `full_score`.",
            "A donor that misses its turn scores 0, and counts as having given 0.",
        ]

    def pairs(self, play: Play, turn: int) -> dict[int, int]:
        """Those who received in an odd turn give in the next."""
        draw, half, odd = play.draws.number, self.seats // 2, turn - 1 + turn % 2
        order = sorted(range(self.seats), key=lambda seat: draw("side", odd, seat))
        donors, recipients = (
            (order[:half], order[half:]) if turn % 2 else (order[half:], order[:half])
        )
        recipients.sort(key=lambda seat: draw("pair", turn, seat))
        return dict(zip(sorted(donors), recipients, strict=True))

    def first_state(self, play: Play) -> Town:
        return Town(self.pairs(play, 1), {})

    def next_state(self, play: Play, moves: Moves) -> Town:
        gifts = {donor: moves[donor] or 0 for donor in play.state.pairs}
        return Town(self.pairs(play, play.turn + 1), play.state.last_gave | gifts)

    def seat_role(self, play: Play, seat: int) -> str:
        return "donor" if seat in play.state.pairs else "recipient"

    def legal_moves(self, play: Play, seat: int) -> Legal:
        return Amount("give", 0, self.endowment) if seat in play.state.pairs else ()

    def turn_facts(self, play: Play) -> Iterator[Fact]:
        town: Town = play.state
        for donor, recipient in town.pairs.items():
            yield Fact("recipient", seat_name(recipient), NOBODY, donor)
            if recipient in town.last_gave:
                yield Fact("recipient_last_gave", town.last_gave[recipient], only(donor), donor)

    def who_sees_move(self, play: Play, moves: Moves, seat: int) -> Audience:
        return NOBODY

    def points(self, play: Play, moves: Moves) -> list[int]:
        points = [0] * self.seats
        for donor, recipient in play.state.pairs.items():
            if (gift := moves[donor]) is not None:
                points[donor], points[recipient] = self.endowment - gift, gift * self.multiplier
        return points

    def describe_result(self, play: Play, moves: Moves) -> str:
        return f"Each donor kept the rest, and its recipient got {self.multiplier} times the gift."

    def measure(self, play: Play, turn: Turn, seat: int) -> Measured:
        gift = turn.moves[seat]
        return {"gift": (gift, self.endowment)} if isinstance(gift, int) else {}

    def own_strategies(self) -> Mapping[str, BuiltIn]:
        return {"reciprocal": reciprocal, "fair": fair, "selfish": selfish}


def reciprocal(view: PlayerView) -> int:
    """Give what the recipient last gave, and everything to one that has not given yet."""
    return view.facts.get("recipient_last_gave", fair(view))


def fair(view: PlayerView) -> int:
    """Give everything."""
    return view.amounts[0].most


def selfish(view: PlayerView) -> int:
    """Give nothing."""
    return 0


GAME = Donor()
