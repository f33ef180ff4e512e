"""The calls that differ between the two families of game."""

from ..methods import play
from ..views import FAMILY, GameName, PlayerView
from .strategies import Answer


def join_call(
    game: GameName,
    name: str | None,
    model: str | None,
    pledge: bool,
    practice: bool,
    table: str | None,
) -> play.ArenaJoin | play.OtrJoin:
    if game in ("trust", "rps"):
        return play.ArenaJoin(name, game, model, pledge, None, practice, table)
    return play.OtrJoin(game, name, model, practice, table)


def leave_call(game: GameName, game_id: str | None = None) -> play.ArenaLeave | play.OtrLeave:
    return play.ArenaLeave(game_id) if FAMILY[game] == "arena" else play.OtrLeave(game_id)


def answer_call(
    view: PlayerView, answer: Answer, wait: float | None = None
) -> play.ArenaMove | play.OtrChoose:
    assert view.open is not None
    which = view.game_id, view.open.turn
    if FAMILY[view.game] == "arena":
        return play.ArenaMove(*which, answer.choice, wait)
    return play.OtrChoose(*which, answer.choice, answer.proposal, answer.note, wait)
