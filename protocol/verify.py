"""Checks a record: its signature, and that everything in it follows from its seed and moves.

The game is played again on the engine that the server uses, and must give the same record.
"""

from typing import Any

import cattrs
import msgspec
from nacl.signing import VerifyKey

from . import wire
from .engine.audiences import Audiences
from .engine.draws import SEED_BYTES, Draws, hash_seed
from .engine.game import Game
from .engine.missing import MissingRules, is_blank
from .engine.moves import first_move
from .engine.rules import Rules
from .engine.setup import ENGINE_VERSION, Seat, Setup, Stamp, Step
from .errors import Refusal
from .families import family_of
from .games.catalogue import Catalogue, UnknownRules
from .records import FORMAT, make_record
from .settings import Settings
from .signing import BadRecord, verified_payload
from .views import Heading

Json = dict[str, Any]
# Fields that a replay cannot check, so only the signature vouches for them: first those of the
# record, then those of its entries.
_NOT_REPLAYED = ("seq", "watching", "amended")
_WORDS = ("messages", "text")
_MALFORMED = (
    *(LookupError, TypeError, ValueError, AttributeError, AssertionError, ArithmeticError),
    *(RecursionError, msgspec.DecodeError, cattrs.BaseValidationError),
)
_OFFICIAL = Catalogue()


def verify(jws: str, keys: dict[str, VerifyKey], games: Catalogue = _OFFICIAL) -> Json:
    """The record in `jws`, if it checks out against these keys. Otherwise raises `BadRecord`.

    Raises `UnknownRules` for a record of a Python game that is not among `games`.
    """
    payload = verified_payload(jws, keys)
    try:
        record = msgspec.json.decode(payload, type=Json)
        check_replay(record, games)
    except _MALFORMED as error:
        raise BadRecord(f"it is signed, but is not a whole record ({error!r})") from None
    return record


def check_replay(record: Json, games: Catalogue) -> None:
    if record["format"] != FORMAT:
        raise BadRecord(f"it has format {record['format']!r}, and this release reads {FORMAT}")
    if record.get("engine", 1) > ENGINE_VERSION:
        raise UnknownRules("it was played on a newer release of Anthill Arena")
    if missing := [field for field in _NOT_REPLAYED if field not in record]:
        raise KeyError(*missing)
    seed = bytes.fromhex(record["seed"])
    if len(seed) != SEED_BYTES or hash_seed(seed) != record["seed_hash"]:
        raise BadRecord("its seed is not the one whose hash was shown at the start")
    stamp = wire.load(record["rules"], Stamp) if record.get("rules") else None
    if is_blank(record):  # its rules may be what failed, and it makes no claim on them
        rules = MissingRules(record["game"], len(record["players"]))
    else:
        rules = games.restore(record["game"], stamp)
    if len(record["players"]) != rules.seats:
        raise BadRecord(f"this game has {rules.seats} seats, and the record does not")
    general = family_of(rules.name).general_record(record)
    game = Game(rules, _setup_of(general, rules, stamp), Draws(seed))
    _replay(game, general)
    replayed = make_record(Audiences(game, ended_at=record["ended_at"]), seed)
    expected = msgspec.json.decode(wire.encode(replayed))
    for entry in expected["history"]:
        for field in _WORDS:
            entry.pop(field, None)
    # The history goes first, since a fault there is the cause of any in the scores.
    for field in sorted(
        expected.keys() - _NOT_REPLAYED, key=lambda name: (name != "history", name)
    ):
        _compare(field, record[field], expected[field])


def _setup_of(record: Json, rules: Rules, stamp: Stamp | None) -> Setup:
    heading = wire.load(record, Heading)
    seats = [
        Seat(
            name=player.name,
            model=player.model,
            house=player.house,
            pledged=player.pledged,
            pledge_record=player.pledge_record,
            strategy=player.strategy or None,
            person=bool(player.person),
        )
        for player in heading.players
    ]
    settings = type(family_of(rules.name).settings(Settings()))
    return Setup(
        game_id=heading.game_id,
        game=rules.name,
        kind=heading.kind,
        tournament_id=heading.tournament_id,
        seats=tuple(seats),
        settings=wire.load(record["settings"], settings),
        seed_hash=record["seed_hash"],
        started_at=heading.started_at,
        material=record.get("material"),
        engine=record.get("engine", 1),
        rules=stamp,
    )


def _replay(game: Game, record: Json) -> None:
    for entry in record["history"]:
        if len(game.history) < entry["turn"] or not entry.get("conceded"):
            _replay_turn(game, record, entry)
    _replay_ending(game, record)


def _replay_turn(game: Game, record: Json, entry: Json) -> None:
    turn = game.turn
    if game.state != "playing":
        raise BadRecord(f"by its seed and moves the game ends at turn {turn - 1}, but it goes on")
    leavers = _resigners(game, record)
    for seat in [seat for seat in leavers if not game.legal[seat]]:
        _leave(game, record, seat)
    # No public field may depend on a move that is hidden for good, so any legal one stands in.
    chosen: list[Any] = list(entry.get("chosen") or entry["moves"])
    for seat in entry.get("hidden", ()):
        chosen[seat] = first_move(game.legal[seat])
    # A seat that resigns must do so before the turn's last answer closes the turn. In a match it
    # goes last instead, since its leaving ends the game.
    asked: list[int] = [seat for seat in game.present if game.legal[seat]]
    for seat in sorted(asked, key=lambda seat: (seat in leavers) == game.is_match):
        if game.phase == "talk" and game.turn == turn and game.state == "playing":
            game.apply(Step("close", 0))
        if chosen[seat] is not None:
            proposal = entry["proposals"][seat] if "proposals" in entry else None
            try:
                choice = game.check_answer(seat, turn, chosen[seat], proposal)
            except Refusal:
                raise BadRecord(f"seat {seat} has no legal move in turn {turn}") from None
            game.apply(Step("answer", 0, seat, choice, proposal))
        if seat in leavers:
            _leave(game, record, seat)
    while game.turn == turn and game.state == "playing":
        game.apply(Step("close", 0))


def _leave(game: Game, record: Json, seat: int) -> None:
    """Replays a seat's leaving, as a removal if the record has any turn.

    The two differ only in a match's first turn, where resigning is a no-show and scores no turn.
    """
    if seat in game.present:
        game.apply(Step("remove" if record["history"] else "resign", 0, seat))


def _replay_ending(game: Game, record: Json) -> None:
    """What happened in a last turn that was never revealed."""
    leavers = _resigners(game, record)
    absent = [seat for seat, player in enumerate(record["players"]) if player["forfeited"]]
    if game.state == "playing" and game.turn == 1 and game.has_no_shows and absent:
        if game.phase == "talk" and game.awaited:
            game.apply(Step("close", 0))
        showed = [] if leavers else [seat for seat in game.awaited if seat not in absent]
        for seat in leavers if record["state"] == "finished" else showed:
            game.apply(Step("answer", 0, seat, first_move(game.legal[seat])))
        if not leavers:
            game.apply(Step("close", 0))
    for seat in leavers:
        _leave(game, record, seat)
    if record["end_reason"] == "voided":
        game.apply(Step("void", 0))
    elif record["end_reason"] == "called_off" and game.setup.kind == "showdown":
        game.apply(Step("call_off", 0))
    elif game.state == "playing":
        played = len(game.history)
        raise BadRecord(f"its seed gives {game.length} turns, but it stops after {played}")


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
