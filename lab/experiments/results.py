"""Turns the games that a tournament has played into its files and its table."""

from pathlib import Path

from ..players.turns import OwnTurn
from ..sheets import open_sheet
from .plan import Plan
from .played import SeatResult, Shelf
from .table import MEASURES, Estimate, Line, ranked


def write_results(plan: Plan, shelf: Shelf, folder: Path) -> list[Line]:
    """Returns the table's lines, best first. Only one game is in memory at a time."""
    by_name = {entrant.name: Line(entrant.name) for entrant in plan.entrants}
    with (
        open_sheet(folder, "games", SeatResult) as add_games,
        open_sheet(folder, "turns", OwnTurn) as add_turns,
    ):
        for played in shelf.all_of(plan.fixtures()):
            add_games(played.seats)
            add_turns(played.turns)
            for seat in played.seats:
                by_name[seat.entrant].add(played, seat)
    lines = ranked(list(by_name.values()), plan.game)
    with open_sheet(folder, "table", Estimate) as add_estimates:
        add_estimates(line.estimate(measure) for line in lines for measure in MEASURES[plan.game])
    return lines
