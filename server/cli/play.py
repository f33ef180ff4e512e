import logging
import secrets
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any, get_args

import click
import trio
from attrs import frozen

from ...lab.models import Api, Endpoint, ModelError, Reasoning, usual_api
from ...lab.players.commentary import Commentary
from ...lab.players.diary import Diary
from ...lab.players.entrant import MAX_TOKENS, Entrant, open_player
from ...lab.players.functions import default_strategy
from ...lab.players.player import BadPlayer, NoMove
from ...lab.players.questions import Answers
from ...protocol.client import Agent, PlayerView, Refusal, Unreachable, connect
from ...protocol.client.agent import leave_call
from ...protocol.client.key_file import sign_in
from ...protocol.client.strategies import BUILT_IN
from ...protocol.games.names import LONGEST_MODEL
from ...protocol.methods import watch
from ...protocol.results import Leaderboard
from ...protocol.views import FAMILY, GameName
from ..terminal import INTERRUPTED, printable, run
from .options import key_file_option, url_option

_RESUME = "Run the same command again to go on with the game."
_PARTING_SECONDS = 3


@click.command()
@url_option
@click.option("--game", type=click.Choice(get_args(GameName)), default="trust", show_default=True)
@click.option("--strategy", help=f"One of {', '.join(BUILT_IN)}; or your own, as file.py:function.")
@click.option("--model", help="A language model plays. Its name, as its API knows it.")
@click.option(
    "--api",
    type=click.Choice(get_args(Api)),
    help="The model's API.  [default: anthropic for claude…, google for gemini…, else openai]",
)
@click.option("--base-url", help="The model's server, if not the API's own.")
@click.option(
    "--key-variable",
    metavar="NAME",
    help="The environment variable with its API key. A --base-url is sent no other.",
)
@click.option("--temperature", type=click.FloatRange(0, 2), help="Left out, the model's default.")
@click.option(
    "--reasoning", type=click.Choice(get_args(Reasoning)), help="How hard the model thinks."
)
@click.option(
    "--answers",
    type=click.Choice(get_args(Answers)),
    help='How the model moves: by a tool call, or a last line "Move: CHOICE".  [default: tool]',
)
@click.option("--instructions", help="Text to add to the model's system prompt.")
@click.option("--max-tokens", type=click.IntRange(1), help=f"Of a reply.  [default: {MAX_TOKENS}]")
@click.option("--axelrod", metavar="NAME", help="A strategy of the axelrod package plays.")
@click.option("--command", help="A program plays, over JSON lines.")
@click.option("--folder", metavar="DIR", help="The program's working folder.")
@click.option("--confined", is_flag=True, help="Run the program in a sandbox.")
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
@click.option(
    "--save",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where your own turns are added, as JSON Lines.  [default: beside the key file]",
)
def command(
    url: str,
    game: GameName,
    name: str | None,
    practice: bool,
    table: str | None,
    games: int,
    stay: bool,
    key_file: Path | None,
    save: Path | None,
    **player: Any,
) -> None:
    """Enter an agent, and print its games as they go.

    Example: anthill play --strategy bot.py:choose --name Ada --practice
    """
    entry = _Entry(_entrant(game, **player), game, name, practice, table)
    logging.basicConfig(level=logging.WARNING, handlers=[_ToStderr()])
    logging.getLogger("anthill").setLevel(logging.INFO)

    async def enter() -> None:
        async with connect(url) as client:
            key_path = await sign_in(client, key_file)
            diary = Diary(save or key_path.with_name(f"{key_path.name}.turns.jsonl"))
            await diary.catch_up(client)
            agent = Agent(client)
            view = await entry.play_many(agent, diary, games)
            _say(f"Your own turns are in {diary.path}")
            if view and view.tournament_id:
                await _report_standing(agent, view, stay)

    try:
        run(enter, BadPlayer, ModelError, NoMove, OSError)
    except SystemExit as leaving:
        if leaving.code == INTERRUPTED:
            run(lambda: _part(url, key_file, game))
        raise


def _entrant(
    game: GameName,
    model: str | None,
    api: Api | None,
    base_url: str | None,
    key_variable: str | None,
    temperature: float | None,
    reasoning: Reasoning | None,
    **options: Any,
) -> Entrant:
    if options["pledge"] and game != "trust":
        raise click.UsageError("Only the Trust Game has pledges.")
    if model is not None:
        options["model"] = Endpoint(
            api=api or usual_api(model, base_url),
            name=model,
            base_url=base_url,
            key_variable=key_variable,
            temperature=temperature,
            reasoning=reasoning,
        )
    elif api or base_url or key_variable or reasoning or temperature is not None:
        raise click.UsageError(
            "--api, --base-url, --key-variable, --temperature and --reasoning go with --model."
        )
    elif all(options[kind] is None for kind in ("strategy", "axelrod", "command")):
        options["strategy"] = default_strategy(game)
    try:
        return Entrant(**options)
    except ValueError as error:
        raise click.UsageError(f"Of the options, {error}.") from None


@frozen
class _Entry:
    entrant: Entrant
    game: GameName
    name: str | None
    practice: bool
    table: str | None

    async def play_many(self, agent: Agent, diary: Diary, games: int) -> PlayerView | None:
        """Returns the last game. Only a refusal of the first is an error."""
        name = self.name or (await agent.status()).name or f"Ant-{secrets.randbelow(10**6)}"
        page, view = "match" if FAMILY[self.game] == "arena" else "otr", None
        for _ in range(games) if games else count():
            try:
                view = await self._play(agent, diary, name)
            except Refusal as refusal:
                if view is None:
                    raise
                _say(refusal.message)
                break
            diary.save(view)
            _say(f"Replay and signed record: {agent.client.url}/arena/{page}/{view.game_id}")
        return view

    async def _play(self, agent: Agent, diary: Diary, name: str) -> PlayerView:
        entrant, about = self.entrant, await agent.client.call(watch.About())
        async with open_player(entrant, self.game, about) as player:
            _say(f"{name} is joining…")
            try:
                return await agent.play(
                    diary.strategy(player),
                    self.game,
                    name=name,
                    # Left out, the model of this profile's last run would be shown.
                    model=entrant.model.name[-LONGEST_MODEL:] if entrant.model else "",
                    pledge=entrant.pledge,
                    practice=self.practice,
                    table=self.table,
                    on_view=Commentary(_say),
                )
            except (NoMove, ModelError) as error:
                raise NoMove(f"{str(error).rstrip('.')}. {_RESUME}") from None


async def _part(url: str, key_file: Path | None, game: GameName) -> None:
    """An agent that stayed in a queue would be paired, and then be a no-show."""
    with trio.move_on_after(_PARTING_SECONDS), suppress(Unreachable):
        async with connect(url) as client:
            await sign_in(client, key_file)
            status = await client.call(leave_call(game))
            _say(_RESUME if status.state == "playing" else "You are in no queue, and no game.")


class _ToStderr(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        click.echo(printable(record.getMessage()), err=True)


def _say(line: str) -> None:
    click.echo(printable(line))


async def _report_standing(agent: Agent, view: PlayerView, stay: bool) -> None:
    assert view.tournament_id is not None
    board = await agent.client.call(watch.Leaderboard(view.tournament_id, limit=1000))
    _say(_standing(board, view.players[view.seat].name))
    if stay:
        board = await agent.see_out(view.tournament_id, Commentary(_say))
        credit = (await agent.status()).credit
        _say(f"Champion: {' and '.join(board.champions) or 'nobody'}. Your credit: ${credit}.")


def _standing(board: Leaderboard, name: str) -> str:
    told = f"{board.tournament_id} ends at {board.ends_at}."
    for row in board.rows:
        if row.name == name:
            needs = f"To qualify you need {row.needs}." if row.needs else "You have qualified."
            return f"You rank {row.rank} of {board.total}. {needs} {told}"
    return told
