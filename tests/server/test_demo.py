"""The demo's agents, without their pauses, on an arena whose tournaments the test ends."""

import trio

from anthill.protocol.plugins.loading import SHIPPED, load_catalogue
from anthill.server import demo
from tests.support.serving import MANUAL, Server

SETTINGS = f"{MANUAL}games = {list(demo.SETTINGS.games)}\n[matches]\nper_tournament = 30"
GAMES = ("trust", "rps", "solo", "colony", *SHIPPED)


async def until(condition):
    while not condition():
        await trio.sleep(0.1)


async def test_they_finish_every_game_and_win_the_tournaments(tmp_path, monkeypatch):
    monkeypatch.setattr(demo, "_THINKING_SECONDS", (0, 0))
    monkeypatch.setattr(demo, "_READING_SECONDS", (0, 0))
    monkeypatch.setattr(demo, "_RESTING_SECONDS", (0.2, 0.2))
    games, said = load_catalogue(demo.SETTINGS, tmp_path), []

    with Server(tmp_path, SETTINGS) as server, trio.fail_after(120):
        operator = server.operator()
        opened = [operator.ops_open(game=game, seconds=600)["tournament_id"] for game in GAMES[:2]]

        def has_qualifier(tournament_id):
            rows = server.rpc("leaderboard", tournament_id=tournament_id)["rows"]
            return any(row["qualified"] for row in rows)

        def has_finished(game):
            return server.rpc("games", game=game, state="finished", limit=1)["games"]

        async with trio.open_nursery() as nursery:
            nursery.start_soon(demo.run_demo, server.url, tmp_path, games, said.append)
            await until(lambda: all(map(has_qualifier, opened)) and all(map(has_finished, GAMES)))
            for tournament_id in opened:
                operator.ops_end(tournament_id=tournament_id)
            await until(lambda: len(said) == len(opened))
            nursery.cancel_scope.cancel()

    assert all("the prize goes to Demo-" in line for line in said)
