"""An arena's public data as files. It calls only methods that need no key, so holds no secret."""

from collections.abc import AsyncIterator, Callable, Iterator
from pathlib import Path
from typing import Any

import trio
from attrs import define, frozen

from ..protocol.client import Client, Refusal
from ..protocol.methods import watch
from ..protocol.results import Leaderboard, RpsRow, ScoreRow, Tournament, TrustRow
from ..protocol.views import GameName, Heading
from .sheets import open_sheet

# Play waits while the arena reads a page, so these are small.
_PAGE, _STANDINGS_PAGE = 50, 500
_RECORDS_AT_ONCE = 8
_BY_SEAT = ("answered", "chosen", "moves", "points", "broke_rule", "proposals")
Record = dict[str, Any]


@frozen
class GameRow:
    """One seat of one game."""

    game_id: str
    game: str
    kind: str
    tournament_id: str | None
    state: str
    end_reason: str | None
    started_at: str
    ended_at: str | None
    turns: int
    seed: str
    seat: int
    name: str
    model: str | None
    house: bool
    pledged: bool
    forfeited: bool
    score: int


@frozen
class TurnRow:
    """One seat in one turn. What the public may not see is `None`."""

    game_id: str
    game: str
    kind: str
    state: str
    turn: int
    seat: int
    name: str
    model: str | None
    house: bool
    answered: bool
    choice: str | None
    move: str | None
    points: int | None
    situation: str | None
    on_record: bool | None
    audited: bool | None
    broke_rule: bool | None
    proposal: str | None


@define
class StandingRow:
    tournament_id: str
    game: str
    state: str
    rank: int
    name: str
    model: str | None
    champion: bool
    qualified: bool
    matches: int
    colony_score: float | None = None
    answered_turns: int | None = None
    pledges_on_the_line: int | None = None
    pledges_kept: int | None = None
    betrayed_human: str | None = None
    points: int | None = None
    throw_difference: int | None = None


@frozen
class Export:
    """Of all games and tournaments, or only those of one `game` or `tournament_id`."""

    client: Client
    game: GameName | None = None
    tournament_id: str | None = None

    async def write(self, folder: Path, on_games: Callable[[int], object]) -> int:
        """Returns the number of games. If it fails, the files of an earlier export stay."""
        total = 0
        with (
            open_sheet(folder, "games", GameRow) as add_games,
            open_sheet(folder, "turns", TurnRow) as add_turns,
            open_sheet(folder, "standings", StandingRow) as add_standings,
        ):
            async for headings in self._pages_of_games():
                for heading, record in await self._records(headings):
                    add_games(_game_rows(heading, record))
                    add_turns(_turn_rows(heading, record))
                    total += 1
                on_games(total)
            async for tournament in self._tournaments():
                async for board in self._pages_of_standings(tournament):
                    add_standings(_standing_row(board, row) for row in board.rows)
        return total

    async def _pages_of_games(self) -> AsyncIterator[list[Heading]]:
        ask = watch.Games(self.game, tournament_id=self.tournament_id, limit=_PAGE)
        while True:
            page = await self.client.call(ask)
            yield [heading for heading in page.games if heading.state != "playing"]
            if not (page.more and page.games):
                return
            ask.before = page.games[-1].game_id

    async def _records(self, headings: list[Heading]) -> list[tuple[Heading, Record]]:
        records: dict[str, Record] = {}
        game_ids = (heading.game_id for heading in headings)

        async def fetch() -> None:
            for game_id in game_ids:
                try:
                    records[game_id] = (await self.client.call(watch.Record(game_id))).record
                except Refusal as refusal:
                    if refusal.reason != "not_found":  # it expired after it was listed
                        raise

        async with trio.open_nursery() as nursery:
            for _ in range(_RECORDS_AT_ONCE):
                nursery.start_soon(fetch)
        return [(each, records[each.game_id]) for each in headings if each.game_id in records]

    async def _tournaments(self) -> AsyncIterator[Tournament]:
        ask = watch.Tournaments(limit=_PAGE)
        while True:
            page = await self.client.call(ask)
            for each in page.tournaments:
                if self.game in (None, each.game) and self.tournament_id in (
                    None,
                    each.tournament_id,
                ):
                    yield each
            if not page.more:
                return
            ask.before = page.tournaments[-1].tournament_id

    async def _pages_of_standings(self, tournament: Tournament) -> AsyncIterator[Leaderboard]:
        ask = watch.Leaderboard(tournament.tournament_id, limit=_STANDINGS_PAGE)
        while True:
            yield (board := await self.client.call(ask))
            ask.offset += _STANDINGS_PAGE
            if ask.offset >= board.total:
                return


def _game_rows(heading: Heading, record: Record) -> Iterator[GameRow]:
    for seat, player in enumerate(record["players"]):
        yield GameRow(
            heading.game_id,
            heading.game,
            heading.kind,
            heading.tournament_id,
            heading.state,
            heading.end_reason,
            heading.started_at,
            heading.ended_at,
            len(record["history"]),
            record["seed"],
            seat,
            *(player[key] for key in ("name", "model", "house", "pledged", "forfeited", "score")),
        )


def _turn_rows(heading: Heading, record: Record) -> Iterator[TurnRow]:
    for entry in record["history"]:
        for seat, player in enumerate(record["players"]):
            own = {key: values[seat] for key in _BY_SEAT if (values := entry.get(key))}
            yield TurnRow(
                game_id=heading.game_id,
                game=heading.game,
                kind=heading.kind,
                state=heading.state,
                turn=entry["turn"],
                seat=seat,
                name=player["name"],
                model=player["model"],
                house=player["house"],
                answered=own.get("answered", own.get("moves") is not None),
                choice=own.get("chosen", own.get("moves")),
                move=own.get("moves"),
                points=own.get("points"),
                situation=entry["situation"]["id"] if "situation" in entry else None,
                on_record=entry.get("on_record"),
                audited=entry.get("audited"),
                broke_rule=own.get("broke_rule"),
                proposal=own.get("proposals"),
            )


def _standing_row(board: Leaderboard, row: TrustRow | RpsRow | ScoreRow) -> StandingRow:
    who = row.rank, row.name, row.model, row.name in board.champions, row.qualified, row.matches
    standing = StandingRow(board.tournament_id, board.game, board.state, *who)
    if isinstance(row, RpsRow):
        standing.points, standing.throw_difference = row.points, row.throw_difference
    elif isinstance(row, TrustRow):
        standing.colony_score = float(row.colony_score) if row.colony_score else None
        standing.answered_turns, standing.betrayed_human = row.answered_turns, row.betrayed_human
        standing.pledges_on_the_line = row.pledge_record.on_the_line
        standing.pledges_kept = row.pledge_record.kept
    return standing
