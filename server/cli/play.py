import secrets
from itertools import count
from pathlib import Path
from typing import get_args

import click

from ...protocol.client import Agent, PlayerView, Refusal, open_agent
from ...protocol.client.strategies import BUILT_IN
from ...protocol.methods import watch
from ...protocol.results import Leaderboard
from ...protocol.views import FAMILY, GameName
from ..players.commentary import Commentary
from ..players.functions import BadPlayer, default_strategy, load_strategy
from .common import key_file_option, printable, run, url_option


@click.command()
@url_option
@click.option("--game", type=click.Choice(get_args(GameName)), default="trust", show_default=True)
@click.option("--strategy", help=f"One of {', '.join(BUILT_IN)}; or your own, as file.py:function.")
@click.option("--name", help="Your public name. Left out, one is made up the first time.")
@click.option("--pledge", is_flag=True, help="Promise, in public, to cooperate.")
@click.option("--practice", is_flag=True, help="Play unranked against the house, at once.")
@click.option("--table", metavar="CODE", help="Play unranked with those who give the same code.")
@click.option(
    "--games",
    type=click.IntRange(0),
    default=1,
    show_default=True,
    help="How many to play. 0 plays until the arena refuses.",
)
@click.option("--stay", is_flag=True, help="Then wait for the champion, and play any showdown.")
@key_file_option
def command(
    url: str,
    game: GameName,
    strategy: str | None,
    name: str | None,
    pledge: bool,
    practice: bool,
    table: str | None,
    games: int,
    stay: bool,
    key_file: Path | None,
) -> None:
    """Enter an agent, and print its games as they go.

    Example: anthill play --strategy bot.py:choose --name Ada --practice
    """
    label = strategy or default_strategy(game)

    async def play() -> None:
        choose, commentary = load_strategy(label, game), Commentary(_say)
        async with open_agent(url, key_file=key_file) as agent:
            own_name = name or (await agent.status()).name or f"Ant-{secrets.randbelow(10**6)}"
            view = None
            for _ in range(games) if games else count():
                _say(f"{own_name} is joining…")
                try:
                    view = await agent.play(
                        choose,
                        game,
                        name=own_name,
                        pledge=pledge,
                        practice=practice,
                        table=table,
                        on_view=commentary,
                    )
                except Refusal as refusal:
                    if view is None or refusal.reason == "invalid_move":
                        raise
                    _say(refusal.message)
                    break
                page = "match" if FAMILY[game] == "arena" else "otr"
                _say(f"Replay and signed record: {agent.client.url}/arena/{page}/{view.game_id}")
            if view and view.tournament_id:
                await _report_standing(agent, view, commentary, stay)

    run(play, BadPlayer)


def _say(line: str) -> None:
    click.echo(printable(line))


async def _report_standing(
    agent: Agent, view: PlayerView, commentary: Commentary, stay: bool
) -> None:
    assert view.tournament_id is not None
    board = await agent.client.call(watch.Leaderboard(view.tournament_id, limit=1000))
    _say(_standing(board, view.players[view.seat].name))
    if stay:
        board = await agent.see_out(view.tournament_id, commentary)
        credit = (await agent.status()).credit
        _say(f"Champion: {' and '.join(board.champions) or 'nobody'}. Your credit: ${credit}.")


def _standing(board: Leaderboard, name: str) -> str:
    told = f"{board.tournament_id} ends at {board.ends_at}."
    for row in board.rows:
        if row.name == name:
            needs = f"To qualify you need {row.needs}." if row.needs else "You have qualified."
            return f"You rank {row.rank} of {board.total}. {needs} {told}"
    return told
