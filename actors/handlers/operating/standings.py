"""Everyone who has entered a tournament, including those whom its leaderboard leaves out."""

import csv
from io import StringIO
from typing import Any

from attrs import asdict, fields_dict, frozen

from ....protocol import results
from ....protocol.cells import safe_cells
from ....protocol.engine.ranking import Tally
from ....protocol.methods import ops
from ....protocol.ops_results import Sheet, Unqualified
from ....protocol.standings_sheet import StandingRow, standing_row
from ....store.rows import EntrantRow, TournamentRow
from ...arena import Arena
from ...base.faults import or_default
from ...base.profiles import Profile
from ...base.searches import Search
from ...tournaments.tournament import Tournament
from ..leaderboards import Board, describe_tournament
from ..registry import searches

_ROWS_PER_SLICE = 200
_REASONS = ("needs", "tie_break", "tie", "passed_over")


def _newcomers(arena: Arena, row: TournamentRow) -> list[Profile]:
    """Those who wait for their first match. They join the standings with it, or at the end."""
    queue = arena.queues.by_key.get((row.game, row.number, None))
    if queue is None or queue.tournament is None:
        return []
    entered, waiting = queue.tournament.standings.entrants, queue.line.waiting
    return [arena.profiles.by_id[each.profile] for each in waiting if each.profile not in entered]


@frozen
class Turnout:
    """How many have entered an undecided tournament, and the first of those yet to qualify."""

    entrants: int
    qualified: int
    unqualified: list[Unqualified]


def turnout_of(arena: Arena, tournament: Tournament, most_named: int) -> Turnout:
    entrants = tournament.standings.entrants.values()
    newcomers = _newcomers(arena, tournament.row)
    behind = [(each.name, each.tally) for each in entrants if not each.is_qualified]
    behind += [(profile.name or "", Tally()) for profile in newcomers]

    def describe(name: str, tally: Tally) -> Unqualified:
        ranking, game = tournament.rules.ranking, tournament.row.game
        needs = or_default(lambda: ranking.shortfall(tally), None, game)
        return Unqualified(arena.profiles.shown(name, None)[0], needs)

    total = len(entrants) + len(newcomers)
    return Turnout(total, total - len(behind), [describe(*each) for each in behind[:most_named]])


@searches(ops.Standings)
def make_sheet(arena: Arena, params: ops.Standings) -> Search[Sheet]:
    """The leaderboard's rows, and then those of entrants with no result, which have no rank."""
    row = arena.tournaments.row_of(params.tournament_id)
    tournament, board = describe_tournament(arena, row), Board(arena, row)
    entrants = _every_entrant(arena, row)
    ranked = board.rows([entrant for entrant in entrants if entrant.listed])
    text = StringIO()
    text.write("\N{BYTE ORDER MARK}")  # Excel needs it
    sheet = csv.DictWriter(
        text, [*fields_dict(StandingRow), *_REASONS], quoting=csv.QUOTE_NONNUMERIC
    )
    sheet.writeheader()
    for place, entrant in enumerate(entrants, start=1):
        if entrant.listed:
            sheet.writerow(_cells(tournament, next(ranked)))
        else:
            sheet.writerow(_cells(tournament, board.row(entrant, place)) | {"rank": None})
        if place % _ROWS_PER_SLICE == 0:
            yield
    return Sheet(text.getvalue())


def _every_entrant(arena: Arena, row: TournamentRow) -> list[EntrantRow]:
    """All are read in one step, so that a match which ends meanwhile moves nobody."""
    entrants = arena.reads.entrants(row.number)
    entrants.sort(key=lambda each: (each.listed, each.merit, -each.started), reverse=True)
    stored = {entrant.profile for entrant in entrants}
    # An agent that has only just been paired is neither in the queue nor on disk.
    tournament = arena.tournaments.undecided.get(row.number)
    paired = [each.profile for each in tournament.standings.entrants.values()] if tournament else []
    others = [profile for profile in paired + _newcomers(arena, row) if profile.id not in stored]
    return entrants + [_without_result(row, profile) for profile in others]


def _without_result(row: TournamentRow, profile: Profile) -> EntrantRow:
    return EntrantRow(
        tournament=row.number,
        profile=profile.id,
        name=profile.name or "",
        model=profile.model,
        started=0,
        tally="{}",
        listed=False,
        qualified=False,
        first=0,
        second=0,
        third=0,
    )


def _cells(tournament: results.Tournament, row: results.Row) -> dict[str, Any]:
    reasons = {name: getattr(row, name) for name in _REASONS}
    return safe_cells(asdict(standing_row(tournament, row)) | reasons)
