"""What an ended game counts for. It is worked out before any count changes, as rules may raise."""

from typing import Literal

from attrs import define

from ...protocol.contests.careers import Career
from ...protocol.contests.standings import career_in, tally_match
from ...protocol.engine import bounds
from ...protocol.engine.position import Position
from ...protocol.engine.ranking import Tally


@define
class GameOutcome:
    """For each agent, by its seat."""

    sign: Literal[1, -1]  # -1 takes it out again, when the game is voided
    tallies: dict[int, Tally]  # empty unless it is a tournament's match
    careers: dict[int, Career | None]


def outcome_of(game: Position, sign: Literal[1, -1] = 1) -> GameOutcome:
    """Whatever the rules raise comes out of this."""
    is_match = game.setup.tournament_id is not None and game.setup.kind != "showdown"
    agents = [at for at, seat in enumerate(game.setup.seats) if not seat.house]
    tallies = {seat: tally_match(game, seat) for seat in agents} if is_match else {}
    careers = {seat: career_in(game, seat) for seat in agents}
    for tally in tallies.values():
        bounds.tally(tally)
    return GameOutcome(sign, tallies, careers)
