"""Builds the games of a brief status from the views that their player may see."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import islice
from typing import Any

import msgspec
from attrs import fields_dict
from msgspec import UNSET, Raw

from ...protocol.brief import (
    BriefEntry,
    BriefGame,
    BriefLast,
    BriefOpen,
    BriefPlayer,
    BriefSituation,
    FinalScore,
)
from ...protocol.engine.audiences import Audiences
from ...protocol.engine.position import Position
from ...protocol.results import Audit
from ...protocol.views import OwnOpen, OwnOpenRound, Player

Fields = Mapping[str, Any]
_MOST_TURNS_TOLD = 8  # the most turns that a seat is told of after it has sat many out


def missed_turn(game: Position, seat: int) -> int | None:
    """The number of the latest turn in which the seat was asked to move, if it missed that turn."""
    for turn in reversed(game.history):
        if turn.chosen[seat] is not None:
            break
        if turn.was_asked(seat):
            return turn.number
    return None


def brief_game(audiences: Audiences, seat: int) -> BriefGame:
    """A running game. A player that may not have seen the game yet is told who plays it."""
    game, setup = audiences.game, audiences.game.setup
    has_just_moved = len(game.history) > 1 and game.history[-1].chosen[seat] is not None
    may_be_new = not has_just_moved and (
        missed_turn(game, seat) is not None
        or not any(turn.was_asked(seat) for turn in islice(game.history, 1, None))
    )
    if has_just_moved:
        history = [_entry(vars(audiences.entry(game.history[-1], seat, False)))]
    else:
        recent = [audiences.entry(turn, seat, False) for turn in game.history[-_MOST_TURNS_TOLD:]]
        history = _latest(list(map(vars, recent)), seat)
    scores, full_score = game.scores(False), game.full_score(seat, False)
    if may_be_new or game.opening.roles:
        players = [_player(player, may_be_new) for player in audiences.players(seat)]
    else:
        players = [
            BriefPlayer(score, house=each.house or UNSET, pledged=each.pledged or UNSET)
            for score, each in zip(scores, setup.seats, strict=True)
        ]
    turn = audiences.open(seat)
    # A first move that came with the join may have played the first turn.
    is_start = len(game.history) <= (setup.seats[seat].first_move is not None)
    return BriefGame(
        game_id=setup.game_id,
        game=setup.game,
        seat=seat,
        players=players,
        history=history,
        open=turn and _open(turn),
        watching=audiences.watching,
        kind=setup.kind if may_be_new or setup.kind == "showdown" else UNSET,
        seed_hash=setup.seed_hash if is_start else UNSET,
        full_score=UNSET if full_score == scores[seat] else full_score,
    )


def brief_last(ended_view: Raw, seat: int) -> BriefLast:
    """Of a long history, only the end is decoded."""
    fields = msgspec.json.decode(ended_view, type=dict[str, Raw])
    recent = msgspec.json.decode(fields.pop("history"), type=list[Raw])[-_MOST_TURNS_TOLD:]
    view = {name: msgspec.json.decode(value) for name, value in fields.items()}
    return _part_of(view, BriefLast) | {
        "tournament_id": view["tournament_id"],
        "players": [_part_of(player, FinalScore) for player in view["players"]],
        "history": _latest([msgspec.json.decode(entry) for entry in recent], seat),
    }


def audits_in(ended_view: Raw) -> list[Audit]:
    """The audited rounds of an ended game of Off the Record."""
    rounds = msgspec.json.decode(ended_view)["history"]
    return [_part_of(each, Audit) for each in rounds if each.get("audited")]


def _player(player: Player, is_introduced: bool) -> BriefPlayer:
    if is_introduced:
        return _part_of(vars(player), BriefPlayer)
    house, pledged = player.house or UNSET, player.pledged or UNSET
    return BriefPlayer(player.score, house=house, pledged=pledged, role=player.role)


def _latest(recent: Sequence[Fields], seat: int) -> list[BriefEntry]:
    """The latest turn, and any earlier ones that the seat may not have been told of.

    The history starts at the seat's latest answer if that move was flipped, or if the seat has sat
    turns out since, because no wait returns during those.
    """
    answered = [at for at, it in enumerate(recent) if it["moves"] and it["moves"][seat] is not None]
    first = answered[-1] if answered else 0
    asked = [entry.get("asked", UNSET) for entry in recent[first:]]
    has_sat_out = any(seats is not UNSET and seat not in seats for seats in asked)
    is_flipped = bool(answered) and recent[first].get("flipped")
    return [_entry(entry) for entry in recent[first if has_sat_out or is_flipped else -1 :]]


def _entry(entry: Fields) -> BriefEntry:
    brief = _part_of(entry, BriefEntry)
    if "on_record" in entry:
        brief["on_record"] = entry["on_record"]
    if "proposals" in brief and not any(brief["proposals"]):
        del brief["proposals"]
    return brief


def _open(turn: OwnOpen | OwnOpenRound) -> BriefOpen:
    brief = _part_of(vars(turn), BriefOpen)
    brief["your_move"] = turn.your_move
    if turn.left == []:
        del brief["left"]
    if isinstance(turn, OwnOpenRound):
        brief["on_record"] = turn.on_record
        brief["situation"] = _part_of(vars(turn.situation), BriefSituation)
    return brief


_names_in = cache(fields_dict)


def _part_of(full: Fields, cls: type) -> Any:
    """The fields that `cls` has too, less those that are null or false.

    A status is only ever encoded, so a dict stands in for the class, at a fraction of the cost.
    """
    names = _names_in(cls)
    return {
        name: value
        for name, value in full.items()
        if value is not UNSET and value is not None and value is not False and name in names
    }
