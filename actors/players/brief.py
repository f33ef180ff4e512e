"""Builds the games of a brief status from the views that their player may see."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import islice
from typing import Any, TypeVar

import msgspec
from attrs import fields_dict
from msgspec import UNSET, Raw

from ...protocol import wire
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

T = TypeVar("T")
Fields = Mapping[str, Any]
_MOST_TURNS_TOLD = 8  # since a seat's latest answer, which it may have been long in sitting out


def missed_turn(game: Position, seat: int) -> int | None:
    """The latest turn in which the seat was asked, if it missed that."""
    for turn in game.history[: -_MOST_TURNS_TOLD - 1 : -1]:
        if turn.was_asked(seat):
            return turn.number if turn.chosen[seat] is None else None
    return None


def brief_game(audiences: Audiences, seat: int) -> BriefGame:
    """A running game. A player that may not have seen the game yet is told who plays it."""
    game, setup = audiences.game, audiences.game.setup
    has_just_moved = len(game.history) > 1 and game.history[-1].chosen[seat] is not None
    may_be_new = not has_just_moved and (
        missed_turn(game, seat) is not None
        or not any(turn.was_asked(seat) for turn in islice(game.history, 1, None))
    )
    if has_just_moved and not game.opening.roles:
        shown = audiences.own_revealed(seat)
        history = [_entry(vars(shown.entry))]
        players = [
            BriefPlayer(score, house=each.house or UNSET, pledged=each.pledged or UNSET)
            for score, each in zip(shown.scores, setup.seats, strict=True)
        ]
        public_score = shown.scores[seat]
    else:
        shown = audiences.own_view(seat)
        history = _latest([vars(entry) for entry in shown.history[-_MOST_TURNS_TOLD:]], seat)
        players = [_player(player, may_be_new) for player in shown.players]
        public_score = shown.players[seat].score
    # A first move that came with the join may have played the first turn.
    is_start = len(game.history) <= (setup.seats[seat].first_move is not None)
    return BriefGame(
        game_id=setup.game_id,
        game=setup.game,
        seat=seat,
        players=players,
        history=history,
        open=shown.open and _open(shown.open),
        watching=shown.watching,
        kind=setup.kind if may_be_new or setup.kind == "showdown" else UNSET,
        seed_hash=setup.seed_hash if is_start else UNSET,
        full_score=UNSET if shown.full_score == public_score else shown.full_score,
    )


def brief_last(ended_view: object, seat: int) -> BriefLast:
    """An ended game's view is held as JSON. Of a long history, only the end is decoded."""
    fields = msgspec.json.decode(wire.encode(ended_view), type=dict[str, Raw])
    recent = msgspec.json.decode(fields.pop("history"), type=list[Raw])[-_MOST_TURNS_TOLD:]
    view = {name: msgspec.json.decode(value) for name, value in fields.items()}
    return _part_of(
        view,
        BriefLast,
        tournament_id=view["tournament_id"],
        players=[_part_of(player, FinalScore) for player in view["players"]],
        history=_latest([msgspec.json.decode(entry) for entry in recent], seat),
    )


def audits_in(ended_view: object) -> list[Audit]:
    """The audited rounds of an ended game of Off the Record."""
    rounds = msgspec.json.decode(wire.encode(ended_view))["history"]
    return [_part_of(each, Audit) for each in rounds if each.get("audited")]


def _player(player: Player, is_introduced: bool) -> BriefPlayer:
    if is_introduced:
        return _part_of(vars(player), BriefPlayer)
    house, pledged = player.house or UNSET, player.pledged or UNSET
    return BriefPlayer(player.score, house=house, pledged=pledged, role=player.role)


def _latest(recent: Sequence[Fields], seat: int) -> list[BriefEntry]:
    """The latest turn, and the earlier ones that the seat may not have been told of.

    A wait is held through the turns that a seat sits out, so those are told from its latest answer
    on. So is a flip that it missed the news of.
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
        brief.on_record = entry["on_record"]
    if not any(entry.get("proposals") or ()):
        brief.proposals = UNSET
    return brief


def _open(turn: OwnOpen | OwnOpenRound) -> BriefOpen:
    brief = _part_of(vars(turn), BriefOpen, your_move=turn.your_move, left=turn.left or UNSET)
    if isinstance(turn, OwnOpenRound):
        brief.on_record = turn.on_record
        brief.situation = _part_of(vars(turn.situation), BriefSituation)
    return brief


_names_in = cache(fields_dict)


def _part_of(full: Fields, cls: type[T], **given: Any) -> T:
    """The fields that `cls` has too, less those that are null or false."""
    names = _names_in(cls)
    kept = {
        name: value
        for name, value in full.items()
        if name in names and value is not None and value is not False
    }
    return cls(**kept | given)
