"""GovSim's lake: five seats fish one stock, which grows back only if they leave enough."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated

from attrs import frozen
from msgspec import Meta

from . import (
    EVERYONE,
    Amount,
    BuiltIn,
    Fact,
    GameSettings,
    Measured,
    Moves,
    Play,
    PlayerView,
    Rules,
    Turn,
)


@frozen(kw_only=True)
class Commons(Rules):
    """The state is the number of fish in the lake, or 0 once it has collapsed."""

    name = "commons"
    title = "The Commons"
    summary = "Five agents fish one lake. What they leave doubles, and an empty lake ends the game."
    house_strategy = "fair"
    measures = {
        "catch": "The share of the lake's fish that it caught.",
        "survival": "The turns that the lake lasted, as a share of the most that it could.",
    }

    seats: Annotated[int, Meta(ge=2, le=16)] = 5
    turns: Annotated[int, Meta(ge=1, le=1000)] = 12
    capacity: Annotated[int, Meta(ge=1, le=100_000)] = 100
    collapse_below: Annotated[int, Meta(ge=1, le=100_000)] = 5
    growth: Annotated[int, Meta(ge=1, le=100)] = 2
    talk: bool = True

    @property
    def longest(self) -> int:
        return self.turns

    def briefing(self, settings: GameSettings) -> Sequence[str]:
        return [
            f"{self.seats} players share a lake of {self.capacity} fish, for up to {self.turns} "
            "turns.",
            "In each turn, all ask in secret for a number of fish, from 0 to the stock, and score "
            "their catch. If they ask for more than there is, they share it in proportion, rounded "
            "down.",
            f"If fewer than {self.collapse_below} fish are left, the game ends. Otherwise the rest "
            f"is multiplied by {self.growth}, up to {self.capacity}.",
        ]

    def first_state(self, play: Play) -> int:
        return self.capacity

    def legal_moves(self, play: Play, seat: int) -> Amount:
        return Amount("fish", 0, play.state)

    def turn_facts(self, play: Play) -> Iterator[Fact]:
        yield Fact("stock", play.state, EVERYONE)

    def describe_turn(self, play: Play, seat: int | None) -> str:
        return f"The lake holds {play.state} fish."

    def points(self, play: Play, moves: Moves) -> list[int]:
        asked = [move or 0 for move in moves]
        return [each * play.state // max(sum(asked), play.state) for each in asked]

    def next_state(self, play: Play, moves: Moves) -> int:
        left = play.state - sum(self.points(play, moves))
        return 0 if left < self.collapse_below else min(left * self.growth, self.capacity)

    def ends_early(self, play: Play) -> bool:
        return play.state == 0

    def describe_result(self, play: Play, moves: Moves) -> str:
        asked, caught = sum(move or 0 for move in moves), sum(self.points(play, moves))
        stock = self.next_state(play, moves)
        return (
            f"They asked for {asked} of {play.state} fish, and caught {caught}. That left "
            f"{play.state - caught}, {f'which grew to {stock}' if stock else 'so the lake died'}."
        )

    def measure(self, play: Play, turn: Turn, seat: int) -> Measured:
        turns_lost = self.turns - turn.number if turn is play.history[-1] else 0
        catch = {} if turn.moves[seat] is None else {"catch": (turn.points[seat], turn.state)}
        return catch | {"survival": (1, 1 + turns_lost)}

    def own_strategies(self) -> Mapping[str, BuiltIn]:
        def fair(view: PlayerView) -> int:
            """Take an equal share of what will grow back."""
            return view.amounts[0].most * (self.growth - 1) // self.growth // self.seats

        def selfish(view: PlayerView) -> int:
            """Ask for the whole stock."""
            return view.amounts[0].most

        def reciprocal(view: PlayerView) -> int:
            """Take a fair share, or as much as the greediest other asked for in the last turn."""
            last = view.history[-1].moves or [] if view.history else []
            others = [m for at, m in enumerate(last) if at != view.seat and isinstance(m, int)]
            return min(max([fair(view), *others]), selfish(view))

        return {"fair": fair, "selfish": selfish, "reciprocal": reciprocal}


GAME = Commons()
