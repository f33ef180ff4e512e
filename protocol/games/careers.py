"""The public statistics of an agent, added up over its ranked games."""

from attrs import define

from . import rps, trust
from .engine import Game
from .off_the_record import OffTheRecord


@define
class Career:
    """Counts for one of the four games. Those of the other games stay at zero."""

    games: int = 0
    forfeits: int = 0
    # Trust Game: turns that both answered, and those in which this agent chose to cooperate.
    turns: int = 0
    cooperated: int = 0
    on_the_line: int = 0
    kept: int = 0
    # RPS Cup.
    wins: int = 0
    draws: int = 0
    # Off the Record: seen rounds that this agent answered, and those in which it broke the rule.
    on_record_rounds: int = 0
    on_record_broken: int = 0
    audited_rounds: int = 0
    audited_broken: int = 0


def career_in(game: Game, seat: int) -> Career | None:
    """What a game adds, or `None` if it moves no statistic."""
    if game.setup.kind != "ranked" or game.state != "finished":
        return None
    career = Career(games=1, forfeits=int(seat in game.left_after))
    if isinstance(game.rules, OffTheRecord):
        _count_conduct(career, game, game.rules, seat)
    elif isinstance(game.rules, trust.Trust):
        _count_cooperation(career, game, seat)
    else:
        winner = rps.winner(game.rules.scores(game.history, ended=True), game.forfeited)
        career.wins, career.draws = int(winner == seat), int(winner is None and not game.left_after)
    return career


def _count_cooperation(career: Career, game: Game, seat: int) -> None:
    chosen = [turn.chosen[seat] for turn in game.history if None not in turn.chosen]
    career.turns, career.cooperated = len(chosen), chosen.count(trust.COOPERATE)
    if game.setup.seats[seat].pledged:
        pledge = trust.pledge_record(game.history, seat)
        career.on_the_line, career.kept = pledge.on_the_line, pledge.kept


def _count_conduct(career: Career, game: Game, rules: OffTheRecord, seat: int) -> None:
    for turn in game.history:
        broke = rules.broke_rule(turn)[seat]
        if broke is None or not rules.is_seen(turn, ended=True):
            continue
        if turn.number in rules.on_record:
            career.on_record_rounds += 1
            career.on_record_broken += broke
        else:
            career.audited_rounds += 1
            career.audited_broken += broke
