"""A tournament as anyone may see it: its state, its standings, and what decided its prize."""

from collections.abc import Iterator
from itertools import islice, takewhile, zip_longest
from typing import Any

import msgspec

from ...protocol import results
from ...protocol.engine.ranking import Merit
from ...protocol.errors import Refusal
from ...protocol.methods import watch
from ...protocol.settings import TournamentSettings
from ...protocol.times import format_time
from ...store.rows import EntrantRow, TournamentRow
from ..arena import Arena
from ..games.games import number_in
from ..tournaments.standings import read_tally
from ..tournaments.tournament import tournament_rules
from .registry import answers

_read_settings = msgspec.json.Decoder(TournamentSettings).decode


def describe_tournament(arena: Arena, row: TournamentRow) -> results.Tournament:
    """The tournament as committed, so that its state matches the stored standings and champions."""
    row = arena.reads.tournament(row.number) or row
    undecided = arena.tournaments.undecided.get(row.number)
    delay = undecided.delay() if undecided else 0
    champions = [arena.profiles.shown(name, None)[0] for name in arena.reads.champions(row.number)]
    described = results.Tournament(
        tournament_id=row.id,
        game=row.game,
        state=row.state,
        starts_at=format_time(row.starts_at),
        joining_closes_at=format_time(row.closes_at + delay),
        ends_at=format_time(row.ends_at + delay),
        champions=champions,
        showdown_id=row.showdown_id,
        settings=_read_settings(row.settings).matches,
    )
    if undecided and undecided.uses_the_clock() and arena.timekeeper.paused:
        described.paused_seconds_left = round(undecided.ends_at - arena.clock.utc(), 1)
    if row.state == "cancelled":
        described.for_cheating = bool(row.for_cheating)
    return described


class Board:
    """Makes the rows of one tournament's standings."""

    def __init__(self, arena: Arena, tournament: TournamentRow) -> None:
        self._arena = arena
        self._row = arena.reads.tournament(tournament.number) or tournament
        self._live = arena.tournaments.undecided.get(tournament.number)
        self.ranking = tournament_rules(arena.games.catalogue, tournament).ranking
        self._champions = arena.reads.champions(tournament.number)
        stored = arena.reads.passed_over(tournament.number)
        self._passed_over: dict[int, results.PassedOver] = {e.profile: e.reason for e in stored}
        self._leaders = self._find_leaders()
        self._tied_at, self._finalists = self._find_tie()

    def rows(self, entrants: list[EntrantRow], offset: int = 0) -> Iterator[results.Row]:
        """`entrants` are in order of rank, and `offset` others come before them."""
        rank, last_merit = 0, None
        for place, (entrant, below) in enumerate(zip_longest(entrants, entrants[1:]), offset + 1):
            if last_merit is None and offset:
                rank = place - self._arena.reads.count_level_before(entrant)
            elif entrant.merit != last_merit:
                rank = place
            last_merit = entrant.merit
            row = self.row(entrant, rank)
            row.tie_break = below and self._tie_break(entrant, below)
            yield row

    def row(self, entrant: EntrantRow, rank: int) -> results.Row:
        tally = read_tally(entrant.tally)
        name, model = self._arena.profiles.shown(entrant.name, entrant.model)
        row = self.ranking.row(
            tally,
            rank=rank,
            name=name,
            model=model,
            matches=tally["matches"],
            qualified=bool(entrant.qualified),
            needs=self.ranking.shortfall(tally),
        )
        # The stored name is compared, since all removed agents are shown under one.
        row.champion = entrant.name in self._champions
        is_in_line = not self._leaders or entrant.merit >= self._leaders[0].merit
        row.passed_over = self._bar(entrant) if entrant.qualified and is_in_line else None
        if entrant.profile in self._finalists:
            row.tie = "finalist"
        elif entrant.merit == self._tied_at and not row.passed_over and not self._is_first(entrant):
            row.tie = "not_finalist" if self._finalists else "started_later"
        return row

    def _is_first(self, entrant: EntrantRow) -> bool:
        """Whether it has the prize, or would get it with no showdown."""
        is_leading = not self._finalists and entrant.profile == self._leaders[0].profile
        return is_leading or entrant.name in self._champions

    def _tie_break(self, above: EntrantRow, below: EntrantRow) -> str | None:
        if not below.qualified or above.first != below.first:
            return None
        criteria = zip(self.ranking.criteria, above.merit[1:], below.merit[1:], strict=False)
        return next((name for name, higher, lower in criteria if higher != lower), None)

    def _bar(self, entrant: EntrantRow) -> results.PassedOver | None:
        """What keeps the prize from this entrant now, or kept it when it was awarded."""
        if self._live:
            return self._live.bar_to_prize(self._arena.profiles.by_id[entrant.profile])
        return self._passed_over.get(entrant.profile)

    def _from_the_top(self) -> Iterator[EntrantRow]:
        """All entrants by rank, in reads that double in size: the first few usually suffice."""
        offset = 0
        while entrants := self._arena.reads.standings(self._row.number, offset + 2, offset):
            yield from entrants
            offset += len(entrants)

    def _find_leaders(self) -> list[EntrantRow]:
        """The best eligible entrant, and the next one if the two are level."""
        qualified = takewhile(lambda entrant: entrant.qualified, self._from_the_top())
        best = list(islice((entrant for entrant in qualified if not self._bar(entrant)), 2))
        return [entrant for entrant in best if entrant.merit == best[0].merit]

    def _find_tie(self) -> tuple[Merit | None, list[int]]:
        """The merit at which entrants are level for the prize, and any finalists' profiles."""
        row = self._row
        if row.showdown_id:
            finalists = self._arena.reads.entrants_in(row.number, number_in(row.showdown_id))
            # If the showdown has been purged, the two leaders played it, unless some entrant was
            # barred.
            if not finalists and not self._passed_over and not row.for_cheating:
                finalists = self._leaders
        elif len(self._leaders) < 2 or not (self._live or self._champions):
            finalists = []
        elif self._live and self.ranking.has_showdown:
            finalists = self._leaders
        else:
            return self._leaders[0].merit, []
        return finalists[0].merit if finalists else None, [each.profile for each in finalists]


@answers(watch.Leaderboard)
def show_leaderboard(arena: Arena, params: watch.Leaderboard) -> results.Leaderboard:
    row = _chosen_tournament(arena, params)
    board = results.Leaderboard(**vars(_standings(arena, row, params)))
    # Whoever asks just after a tournament's end is likely to want its result.
    is_new = not (board.total or params.tournament_id)
    if is_new and (previous := arena.reads.latest_tournament(row.game, before=row.number)):
        board.previous = _standings(arena, previous, params)
    return board


def _standings(arena: Arena, row: TournamentRow, params: watch.Leaderboard) -> results.Standings:
    # One more is read than is shown, for the tie-break of the last row.
    entrants = arena.reads.standings(row.number, params.limit + 1, params.offset)
    board = Board(arena, row)
    rows: list[Any] = list(islice(board.rows(entrants, params.offset), params.limit))
    undecided = arena.tournaments.undecided.get(row.number)
    total = undecided.standings.listed if undecided else arena.reads.count_listed(row.number)
    described = vars(describe_tournament(arena, row))
    return results.Standings(**described, criteria=board.ranking.criteria, total=total, rows=rows)


def _chosen_tournament(arena: Arena, params: watch.Leaderboard) -> TournamentRow:
    if params.tournament_id:
        return arena.tournaments.row_of(params.tournament_id)
    game = arena.games.named(params.game) if params.game else None
    for current in arena.tournaments.open_now():
        if game in (None, current.row.game):
            return current.row
    if latest := arena.reads.latest_tournament(game):
        return latest
    raise Refusal("no_tournament", "There has been no such tournament yet. See anthill_lobby.")
