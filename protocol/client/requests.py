"""The calls that differ between the two families of game."""

from typing import cast

from ..engine.strategy import Answer
from ..families import ARENA, family_of
from ..methods import play
from ..views import GameName, OtrName, PlayerView, Proposal
from .answers import is_message


def join_call(
    game: GameName,
    name: str | None,
    model: str | None,
    pledge: bool,
    practice: bool,
    table: str | None,
    opponent: str | None = None,
) -> play.ArenaJoin | play.OtrJoin:
    if family_of(game) is not ARENA:
        mode = cast(OtrName, game)
        return play.OtrJoin(mode, name, model, practice=practice, table=table, opponent=opponent)
    return play.ArenaJoin(
        name, game, model, pledge, practice=practice, table=table, opponent=opponent
    )


def leave_call(game: GameName, game_id: str | None = None) -> play.ArenaLeave | play.OtrLeave:
    return play.ArenaLeave(game_id) if family_of(game) is ARENA else play.OtrLeave(game_id)


def answer_call(
    view: PlayerView, answer: Answer
) -> play.ArenaMove | play.ArenaSay | play.OtrChoose:
    assert view.open is not None
    which = view.game_id, view.open.turn
    if is_message(answer, view):
        return play.ArenaSay(*which, answer.message or "")
    if family_of(view.game) is ARENA:
        return play.ArenaMove(*which, answer.choice, proposal=answer.proposal)
    proposal = cast(Proposal | None, answer.proposal)
    return play.OtrChoose(*which, str(answer.choice), proposal, answer.note)
