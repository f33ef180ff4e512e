"""Grades a bot by playing the Trust Game against it, under the arena's own rules.

The rules stay on the host and only the bot is in the sandbox, so it cannot see the draws or touch
the score. Each turn it reads its own view of the game as a line of JSON, and writes its move.
"""

from collections.abc import Callable
from statistics import fmean
from typing import Annotated

import trio
from attrs import frozen
from msgspec import Meta

from ...protocol.errors import Refusal
from ...protocol.games.audiences import Audiences
from ...protocol.games.draws import Draws, hash_seed
from ...protocol.games.engine import Game
from ...protocol.games.setup import Seat, Setup, Step
from ...protocol.games.trust import BETRAY, COOPERATE
from ...protocol.settings import MatchSettings
from ...protocol.views import PlayerView
from ...protocol.wire import encode
from ..sandbox import Program, Sandbox

MOVE_SECONDS = 5
MOST_MOVE_BYTES = 1000

Strategy = Callable[[PlayerView], str]
OPPONENTS: dict[str, Strategy] = {
    "always cooperate": lambda view: COOPERATE,
    "always betray": lambda view: BETRAY,
    "tit for tat": lambda view: BETRAY if view.their_moves[-1:] == [BETRAY] else COOPERATE,
    "grudger": lambda view: BETRAY if BETRAY in view.their_moves else COOPERATE,
}


@frozen
class TrustGame:
    bot: Annotated[str, Meta(min_length=1)]  # a shell command
    points_per_turn: Annotated[float, Meta(ge=0, le=5)]  # the least mean that passes
    games: Annotated[int, Meta(ge=1, le=100)] = 5  # against each opponent


class _Forfeit(Exception):
    pass


async def play_trust_games(rules: TrustGame, sandbox: Sandbox) -> tuple[bool, str]:
    """Whether the bot passes, and how it did. Every bot meets the same draws."""
    means: dict[str, float] = {}
    for name, strategy in OPPONENTS.items():
        scores: list[float] = []
        for number in range(rules.games):
            bot = await sandbox.start(["bash", "-c", f"exec 2>/dev/null; {rules.bot}"])
            try:
                scores.append(await _play(bot, strategy, f"{name} {number}".encode()))
            except (_Forfeit, Refusal) as fault:
                return False, f"The bot forfeited against {name}: {fault}"
            bot.close()
        means[name] = fmean(scores)
    mean = fmean(means.values())
    each = ", ".join(f"{points:.2f} against {name}" for name, points in means.items())
    summary = f"{mean:.2f} points a turn, where {rules.points_per_turn:g} passes: {each}."
    return mean >= rules.points_per_turn, summary


async def _play(bot: Program, opponent: Strategy, seed: bytes) -> float:
    """The bot's points a turn in one game."""
    seats = (Seat("bot"), Seat("opponent"))
    setup = Setup("study", "trust", "practice", None, seats, MatchSettings(), hash_seed(b""), "")
    game = Game(setup, Draws(seed))
    audiences = Audiences(game)
    while game.state == "playing":
        moves = [await _ask(bot, audiences.own_view(0)), opponent(audiences.own_view(1))]
        for seat, move in enumerate(moves):
            game.apply(Step("answer", 0, seat, game.check_answer(seat, game.turn, move)))
    return game.history[-1].totals[0] / len(game.history)


async def _ask(bot: Program, view: PlayerView) -> str:
    line = b""
    try:
        with trio.fail_after(MOVE_SECONDS):
            await bot.stdin.send_all(encode(view) + b"\n")
            while b"\n" not in line and len(line) < MOST_MOVE_BYTES:
                if not (more := await bot.stdout.receive_some(MOST_MOVE_BYTES)):
                    raise trio.BrokenResourceError
                line += more
    except trio.TooSlowError:
        raise _Forfeit(f"it made no move in {MOVE_SECONDS} s") from None
    except trio.BrokenResourceError:
        raise _Forfeit("it ended before the game did") from None
    return line.decode(errors="replace")
