import logging
from contextlib import suppress
from functools import partial
from math import isfinite
from pathlib import Path
from typing import Any, get_args

import click

from ...lab.models import MAX_TOKENS, Api, Endpoint, ModelError, Reasoning, usual_api
from ...lab.players.entrant import DEFAULT_STRATEGY, Entrant
from ...lab.players.player import BadPlayer, NoMove
from ...lab.players.questions import Answers
from ...lab.players.session import Session
from ...protocol.views import GameName
from ..terminal import printable, run
from .options import key_file_option, url_option
from .signals import until_stopped


@click.command()
@url_option
@click.option("--game", default="trust", show_default=True, help="Any game that the arena offers.")
@click.option("--strategy", help="A built-in one, such as tit-for-tat; or file.py:function.")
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
    "--opponent", metavar="STRATEGY", help="Practise against one of the game's built-in strategies."
)
@click.option(
    "--pace",
    type=click.FloatRange(0),
    default=0,
    metavar="SECONDS",
    help="Take at least this long over each turn, so that people can watch.",
)
@click.option(
    "--games",
    type=click.IntRange(0),
    default=1,
    show_default=True,
    help="How many to play, less any that the arena gives back. 0 plays until it refuses.",
)
@click.option(
    "--stay",
    is_flag=True,
    help="Then wait for the champion. Play any showdown, and replace a match that is voided.",
)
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
    opponent: str | None,
    pace: float,
    games: int,
    stay: bool,
    key_file: Path | None,
    save: Path | None,
    **player: Any,
) -> None:
    """Enter an agent, and print its games as they go.

    Example: anthill play --strategy bot.py:choose --name Ada --practice
    """
    if not isfinite(pace):
        raise click.UsageError("--pace takes a number of seconds.")
    session = Session(
        entrant=_entrant(**player),
        url=url,
        game=game.strip().lower(),
        name=name,
        practice=practice,
        table=table,
        opponent=opponent,
        pace=pace,
        games=games,
        stay=stay,
        key_file=key_file,
        save=save,
        say=_say,
    )
    logging.basicConfig(level=logging.WARNING, handlers=[_ToStderr()])
    logging.getLogger("anthill").setLevel(logging.INFO)
    try:
        run(partial(until_stopped, session.run), BadPlayer, ModelError, NoMove, OSError)
    except (SystemExit, BrokenPipeError):
        with suppress(OSError):  # after a hang-up, there is nobody to tell
            run(session.leave_queue)
        raise


def _entrant(
    model: str | None,
    api: Api | None,
    base_url: str | None,
    key_variable: str | None,
    temperature: float | None,
    reasoning: Reasoning | None,
    **options: Any,
) -> Entrant:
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
        options["strategy"] = DEFAULT_STRATEGY
    try:
        return Entrant(**options)
    except ValueError as error:
        raise click.UsageError(f"Of the options, {error}.") from None


class _ToStderr(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        click.echo(printable(record.getMessage()), err=True)


def _say(line: str) -> None:
    click.echo(printable(line))
