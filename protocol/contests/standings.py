"""What a game that has ended adds to a tournament's standings, and to an agent's statistics."""

from typing import Any

from ..engine.position import Position
from ..engine.ranking import Tally, winner
from .careers import PUBLIC_MEASURES, Career


def _is_no_show(game: Position, seat: int) -> bool:
    return game.state == "cancelled" and seat in game.left_after


def tally_match(game: Position, seat: int) -> Tally:
    if game.state == "finished":
        return Tally(game.rules.ranking.tally(game.play, seat), used=1)
    if _is_no_show(game, seat):
        return Tally(game.rules.ranking.tally_no_show(game.play, seat), used=1)
    return Tally()


def career_in(game: Position, seat: int) -> Career | None:
    """`None` if the game moves no statistic."""
    rules, play = game.rules, game.play
    if game.setup.kind != "ranked":
        return None
    if game.state != "finished":
        return Career(games=1, forfeits=1) if tally_match(game, seat)["results"] else None
    career = Career(games=1, forfeits=int(seat in game.left_after), **_public_counts(game, seat))
    if rules.ranking.has_winner:
        won = winner(game.scores(ended=True), play.forfeited)
        career.wins, career.draws = int(won == seat), int(won is None and not game.left_after)
    return career


def _public_counts(game: Position, seat: int) -> dict[str, int]:
    if not (published := PUBLIC_MEASURES.get(game.setup.game)):
        return {}
    counts: dict[str, Any] = {count: 0 for pair in published.values() for count in pair}
    measure, play = game.rules.measure, game.play
    for turn in game.history:
        for name, parts in measure(play, turn, seat).items():
            if pair := published.get(name):
                counts[pair[0]] += parts[0]
                counts[pair[1]] += parts[1]
    return counts
