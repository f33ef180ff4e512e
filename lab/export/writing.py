"""Writes an export. It calls only methods that need no key, so the files hold no secret."""

from collections.abc import AsyncIterator, Callable
from pathlib import Path
from urllib.request import urlopen

import msgspec
import trio
from attrs import frozen

from ...protocol.client import Client
from ...protocol.methods import watch
from ...protocol.nurseries import plain_nursery
from ...protocol.results import Leaderboard, Tournament
from ...protocol.signing import unverified_payload
from ...protocol.standings_sheet import StandingRow, standing_row
from ...protocol.views import GameName
from ..sheets import open_sheet, replacing, sync_drafts
from .rows import KEYS_FILE, KEYS_PATH, RECORDS_FILE, open_game_sheets

# Play waits while the arena reads a page of these, so they are small.
_TOURNAMENTS_PAGE, _STANDINGS_PAGE = 50, 500
_RECORDS_PAGE = 200
_GAMES_PER_SYNC = 1000  # an arena on the same disk must sync each move


def _fetch(url: str) -> str:
    with urlopen(url, timeout=20) as response:
        return response.read().decode()


@frozen
class Export:
    """Of all games and tournaments, or only those of one `game` or `tournament_id`."""

    client: Client
    game: GameName | None = None
    tournament_id: str | None = None

    async def write(self, folder: Path, on_games: Callable[[int], object]) -> int:
        """Returns the number of games. If it fails, the files of an earlier export stay."""
        total = synced = 0
        with (
            replacing(folder / RECORDS_FILE) as records,
            replacing(folder / KEYS_FILE) as keys,
            open_game_sheets(folder) as add_game,
            open_sheet(folder, "standings", StandingRow) as add_standings,
        ):
            send, pages = trio.open_memory_channel[list[str]](0)
            async with plain_nursery() as nursery:
                nursery.start_soon(self._fetch_records, send)
                async for page in pages:
                    await trio.lowlevel.checkpoint()  # so that the next page is asked for
                    for jws in page:
                        records.write(f"{jws}\n")
                        add_game(msgspec.json.decode(unverified_payload(jws)))
                    on_games(total := total + len(page))
                    if total >= synced + _GAMES_PER_SYNC:
                        sync_drafts(folder)
                        synced = total
            async for tournament in self._tournaments():
                async for board in self._pages_of_standings(tournament):
                    add_standings(standing_row(board, row) for row in board.rows)
            # Last, so that a key that was made meanwhile is among them.
            keys.write(await trio.to_thread.run_sync(_fetch, self.client.url + KEYS_PATH))
        return total

    async def _fetch_records(self, pages: trio.MemorySendChannel[list[str]]) -> None:
        ask = watch.Records(self.game, self.tournament_id, limit=_RECORDS_PAGE)
        while True:
            page = await self.client.call(ask)
            await pages.send(page.records)
            if page.before is None:
                return await pages.aclose()
            ask.before = page.before

    async def _tournaments(self) -> AsyncIterator[Tournament]:
        ask = watch.Tournaments(limit=_TOURNAMENTS_PAGE)
        while True:
            page = await self.client.call(ask)
            for each in page.tournaments:
                is_of_game = self.game in (None, each.game)
                if is_of_game and self.tournament_id in (None, each.tournament_id):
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
