"""Builds the games of a brief status from the views that their player may see."""

from collections.abc import Mapping, Sequence
from functools import cache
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
from ...protocol.views import OwnOpen, OwnOpenRound

T = TypeVar("T")
Fields = Mapping[str, Any]
# A seat's latest answer is at most this far from the end, since two misses in a row end its part.
_RECENT_TURNS = 3


def missed_last_turn(game: Position, seat: int) -> bool:
    return bool(game.history) and game.history[-1].chosen[seat] is None


def brief_game(audiences: Audiences, seat: int) -> BriefGame:
    """A running game. A player that may not have seen the game yet is told who plays it."""
    game, setup = audiences.game, audiences.game.setup
    may_be_new = len(game.history) < 2 or missed_last_turn(game, seat)
    if may_be_new:
        shown = audiences.own_view(seat)
        history = _latest([vars(entry) for entry in shown.history[-_RECENT_TURNS:]], seat)
        players = [_part_of(vars(player), BriefPlayer) for player in shown.players]
        public_score = shown.players[seat].score
    else:
        shown = audiences.own_revealed(seat)
        history = [_entry(vars(shown.entry))]
        players = [
            BriefPlayer(score, house=each.house or UNSET, pledged=each.pledged or UNSET)
            for score, each in zip(shown.scores, setup.seats, strict=True)
        ]
        public_score = shown.scores[seat]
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
    recent = msgspec.json.decode(fields.pop("history"), type=list[Raw])[-_RECENT_TURNS:]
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


def _latest(recent: Sequence[Fields], seat: int) -> list[BriefEntry]:
    """The latest turn. If the seat's latest answer came earlier and was flipped, from that on."""
    answered = [at for at, entry in enumerate(recent) if entry["moves"] and entry["moves"][seat]]
    first = answered[-1] if answered and recent[answered[-1]].get("flipped") else -1
    return [_entry(entry) for entry in recent[first:]]


def _entry(entry: Fields) -> BriefEntry:
    brief = _part_of(entry, BriefEntry)
    if "on_record" in entry:
        brief.on_record = entry["on_record"]
        brief.proposals = entry["proposals"] if any(entry["proposals"]) else UNSET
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
