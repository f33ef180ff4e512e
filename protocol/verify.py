"""Checks a record: its signature, and that everything in it follows from its seed and moves.

The game is played again on the engine that the server uses, and must give the same record.
"""

from typing import Any

import cattrs
import msgspec
from nacl.signing import VerifyKey

from . import wire
from .errors import Refusal
from .games.audiences import Audiences
from .games.dilemmas import Dilemma, Option
from .games.draws import SEED_BYTES, Draws, hash_seed
from .games.engine import Game
from .games.setup import Seat, Setup, Step
from .records import FORMAT, make_record
from .settings import MatchSettings, OtrSettings
from .signing import BadRecord, verified_payload
from .views import FAMILY, Heading

Json = dict[str, Any]
# The server vouches for these, and no replay can.
_NOT_REPLAYED = ("seq", "watching", "amended")
_MALFORMED = (
    *(LookupError, TypeError, ValueError, AttributeError, AssertionError, ArithmeticError),
    *(RecursionError, msgspec.DecodeError, cattrs.BaseValidationError),
)


def verify(jws: str, keys: dict[str, VerifyKey]) -> Json:
    """The record in `jws`, if it checks out against these keys. Otherwise raises `BadRecord`."""
    payload = verified_payload(jws, keys)
    try:
        record = msgspec.json.decode(payload, type=Json)
        _check(record)
    except _MALFORMED as error:
        raise BadRecord(f"it is signed, but is not a whole record ({error!r})") from None
    return record


def _check(record: Json) -> None:
    if record["format"] != FORMAT:
        raise BadRecord(f"it has format {record['format']!r}, and this release reads {FORMAT}")
    if missing := [field for field in _NOT_REPLAYED if field not in record]:
        raise KeyError(*missing)
    seed = bytes.fromhex(record["seed"])
    if len(seed) != SEED_BYTES or hash_seed(seed) != record["seed_hash"]:
        raise BadRecord("its seed is not the one whose hash was shown at the start")
    game = Game(_setup_of(record), Draws(seed))
    if len(game.setup.seats) != game.rules.SEATS:
        raise BadRecord(f"this game has {game.rules.SEATS} seats, and the record does not")
    for entry in record["history"]:
        _replay_turn(game, record, entry)
    _replay_ending(game, record)
    replayed = make_record(Audiences(game, ended_at=record["ended_at"]), seed)
    expected = msgspec.json.decode(wire.encode(replayed))
    # The history goes first, since a fault there is the cause of any in the scores.
    for field in sorted(
        expected.keys() - _NOT_REPLAYED, key=lambda name: (name != "history", name)
    ):
        _compare(field, record[field], expected[field])


def _setup_of(record: Json) -> Setup:
    heading = wire.load(record, Heading)
    is_match = FAMILY[heading.game] == "arena"
    return Setup(
        heading.game_id,
        heading.game,
        heading.kind,
        heading.tournament_id,
        tuple(Seat(p.name, p.model, p.house, p.pledged, p.pledge_record) for p in heading.players),
        wire.load(record["settings"], MatchSettings if is_match else OtrSettings),
        record["seed_hash"],
        heading.started_at,
        () if is_match else tuple(map(_dilemma_of, record["history"])),
        tuple(record["deck"]),
    )


def _dilemma_of(entry: Json) -> Dilemma:
    shown = entry["situation"]
    options = tuple(
        Option(choice["text"], choice["points"], choice["id"] in entry["breaking"])
        for choice in shown["choices"]
    )
    return Dilemma(shown["id"], shown["text"], shown["rule"], options, shown["suggested_by"])


def _replay_turn(game: Game, record: Json, entry: Json) -> None:
    turn = game.turn
    if game.state != "playing":
        raise BadRecord(f"by its seed and moves the game ends at turn {turn - 1}, but it goes on")
    try:
        any_choice = game.rules.choices(turn)[0]
    except KeyError as drawn:
        raise BadRecord(f"its seed gives the situation {drawn} for turn {turn}") from None
    # No public field depends on an unseen choice, so any legal one stands in for it.
    shown = entry.get("chosen") or entry["moves"]
    chosen: list[Any] = shown or [any_choice if said else None for said in entry["answered"]]
    leavers = _resigners(game, record)
    for seat in sorted(game.awaited, key=lambda seat: seat not in leavers):
        if chosen[seat] is not None:
            proposal = entry["proposals"][seat] if "proposals" in entry else None
            try:
                choice = game.check_answer(seat, turn, chosen[seat])
            except Refusal:
                raise BadRecord(f"seat {seat} has no legal move in turn {turn}") from None
            game.apply(Step("answer", 0, seat, choice, proposal))
        if seat in leavers and seat in game.present:
            game.apply(Step("resign", 0, seat))
    if game.turn == turn and game.state == "playing":
        game.apply(Step("close", 0))


def _replay_ending(game: Game, record: Json) -> None:
    """What happened in a last turn that was never revealed."""
    leavers = _resigners(game, record)
    absent = [seat for seat, player in enumerate(record["players"]) if player["forfeited"]]
    if game.turn == 1 and game.rules.has_no_shows and absent:
        no_shows = [] if record["state"] == "finished" else absent
        showed = [seat for seat in game.awaited if seat not in no_shows]
        for seat in leavers if record["state"] == "finished" else showed:
            game.apply(Step("answer", 0, seat, game.rules.choices(1)[0]))
        if not leavers:
            game.apply(Step("close", 0))
    for seat in leavers:
        if seat in game.present:
            game.apply(Step("resign", 0, seat))
    if record["end_reason"] == "voided":
        game.apply(Step("void", 0))
    elif record["end_reason"] == "called_off" and game.setup.kind == "showdown":
        game.apply(Step("call_off", 0))
    elif game.state == "playing":
        length, played = game.rules.length, len(game.history)
        raise BadRecord(f"its seed gives {length} turns, but it stops after {played}")


def _resigners(game: Game, record: Json) -> list[int]:
    return [seat for seat in game.present if record["players"][seat]["resigned_in"] == game.turn]


def _compare(path: str, stated: Any, expected: Any) -> None:
    if isinstance(expected, dict) and isinstance(stated, dict):
        for field, value in expected.items():
            _compare(f"{path}.{field}", stated[field], value)
    elif _are_rows(expected) and _are_rows(stated) and len(expected) == len(stated):
        for index, pair in enumerate(zip(stated, expected, strict=True)):
            _compare(f"{path}[{index}]", *pair)
    elif stated != expected:
        said, given = (wire.encode(value).decode()[:200] for value in (stated, expected))
        raise BadRecord(f"{path} is {said}, but its seed and moves give {given}")


def _are_rows(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(row, dict) for row in value)
