"""Grades a bot by playing the Trust Game against it, under the arena's own rules.

The rules stay on the host and only the bot is in the sandbox, so it cannot see the draws or touch
the score. It speaks as under `anthill play --command`: a view in and an answer out, a line each.
"""

from collections.abc import Callable
from contextlib import suppress
from statistics import fmean
from typing import Annotated

import trio
from attrs import evolve, frozen
from msgspec import Meta

from ...protocol.client.answers import AnswerLines, read_answer_line
from ...protocol.engine.audiences import Audiences
from ...protocol.engine.draws import hash_seed
from ...protocol.engine.game import new_game
from ...protocol.engine.setup import Seat, Step
from ...protocol.errors import Refusal
from ...protocol.games.trust import BETRAY, COOPERATE, Trust
from ...protocol.games.trust.strategies import grim, tit_for_tat
from ...protocol.views import Move, PlayerView
from ...protocol.wire import encode
from ..sandbox import Program, Sandbox

MOVE_SECONDS = 5

Strategy = Callable[[PlayerView], str]
OPPONENTS: dict[str, Strategy] = {
    "always cooperate": lambda view: COOPERATE,
    "always betray": lambda view: BETRAY,
    "tit for tat": tit_for_tat,
    "grudger": grim,
}


@frozen
class TrustGame:
    bot: Annotated[str, Meta(min_length=1)]  # a shell command
    points_per_turn: Annotated[float, Meta(ge=0, le=5)]  # the least mean that passes
    games: Annotated[int, Meta(ge=1, le=100)] = 5  # against each opponent


class _Forfeit(Exception):
    pass


async def _ask(bot: Program, lines: AnswerLines, view: PlayerView) -> Move:
    await lines.drop_repeats()
    with trio.move_on_after(MOVE_SECONDS):
        with suppress(trio.BrokenResourceError):
            await bot.stdin.send_all(encode(view) + b"\n")
        if (line := await lines.read()) is None:
            raise _Forfeit("it ended before the game did")
        return read_answer_line(line, view).choice
    raise _Forfeit(f"it made no move in {MOVE_SECONDS} s")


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
    seats = Seat("bot"), Seat("opponent")
    game = new_game(Trust(), seed, seats, game_id="study", kind="practice")
    game.setup = evolve(game.setup, seed_hash=hash_seed(b""))  # or a bot could look the seed up
    audiences, lines = Audiences(game), AnswerLines(bot.stdout)
    while game.state == "playing":
        moves = [await _ask(bot, lines, audiences.own_view(0)), opponent(audiences.own_view(1))]
        for seat, move in enumerate(moves):
            game.apply(Step("answer", 0, seat, game.check_answer(seat, game.turn, move)))
    return game.play.totals[0] / len(game.history)
