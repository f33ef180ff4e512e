"""What an ended game counts for. It is worked out before any count changes, as rules may raise."""

from typing import Literal

from attrs import define

from ...protocol.contests.standings import career_in, tally_match
from ...protocol.engine import bounds
from ...protocol.engine.careers import Career, counts_of
from ...protocol.engine.position import Position
from ...protocol.engine.ranking import Tally


@define
class GameOutcome:
    """Lists go by seat, for the agents."""

    sign: Literal[1, -1]  # -1 takes it out again, when the game is voided
    tallies: list[Tally]  # empty unless it is a tournament's match
    careers: list[Career | None]


def outcome_of(game: Position, agents: int, sign: Literal[1, -1] = 1) -> GameOutcome:
    """Whatever the rules raise comes out of this."""
    is_match = game.setup.tournament_id is not None and game.setup.kind != "showdown"
    tallies = [tally_match(game, seat) for seat in range(agents)] if is_match else []
    careers = [career_in(game, seat) for seat in range(agents)]
    for tally in tallies:
        bounds.tally(tally)
    for career in filter(None, careers):
        bounds.whole_numbers("career()", counts_of(career))
    return GameOutcome(sign, tallies, careers)
