"""What a game that has ended adds to a tournament's standings, and to an agent's statistics."""

from ..engine.careers import Career
from ..engine.position import Position
from ..engine.ranking import Tally, winner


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
        return Career(games=1, forfeits=1) if tally_match(game, seat)["matches"] else None
    career = rules.career(play, seat)
    career.games, career.forfeits = 1, int(seat in game.left_after)
    if rules.ranking.has_winner:
        won = winner(play.totals, play.forfeited)
        career.wins, career.draws = int(won == seat), int(won is None and not game.left_after)
    return career
