"""A saved game as rows of the `games` and `turns` files."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import count
from typing import Any, TypeVar

from attrs import fields

from ....protocol.views import Move
from ...players.turns import OwnTurn
from ...sheets import Sheet, Span
from ..planning.schedule import Fixture
from ..played import PLEDGES_KEPT, ModelUsage, Played

T = TypeVar("T")
Row = dict[str, Any]
_WHOSE = ("game_id", "game", "entrant", "seat")
_PLACE = ("condition", "repeat", "opponent", "model")
GAME_COLUMNS = (
    *("game_id", "game", "repeat", "seat", "entrant", "ending", "cause", "turns", "score"),
    *("full_score", "table_score", "match_points", "input_tokens", "output_tokens"),
    *("condition", "opponent", "model", "model_version", "usd", "invalid"),
    *("pledged", "pledge_on_the_line", "pledge_kept", "swapped", "release"),
    *("role", "length", "measures"),
)
OWN_COLUMNS = tuple(field.name for field in fields(OwnTurn) if field.name not in _WHOSE)
TURN_COLUMNS = (*_WHOSE, *OWN_COLUMNS, *_PLACE)
_BLANK_TURN: Row = dict.fromkeys(OWN_COLUMNS) | {
    "outage": False,
    "seconds": 0.0,
    "errors": [],
    "api_errors": [],
    "replies": [],
    "invalid": 0,
    "asked": True,
}
_NOTHING_SPENT = ModelUsage()


def game_rows(fixture: Fixture, repeat: int, played: Played) -> Iterator[Row]:
    """A row for each seat, with its keys in the order of `GAME_COLUMNS`."""
    condition, game_id = fixture.condition, fixture.game_id(repeat)
    for at, seat in played.seated():
        who, spent = fixture.seats[at], seat.spending or _NOTHING_SPENT
        kept, on_the_line = seat.total(PLEDGES_KEPT) if seat.pledged else (0, 0)
        yield {
            "game_id": game_id,
            "game": condition.rules.name,
            "repeat": repeat,
            "seat": at,
            "entrant": who.name,
            "ending": seat.ending,
            "cause": seat.cause,
            "turns": len(played.moves),
            "score": seat.score,
            "full_score": seat.full_score,
            "table_score": played.table_score,
            "match_points": seat.match_points,
            "input_tokens": spent.input_tokens,
            "output_tokens": spent.output_tokens,
            "condition": condition.name,
            "opponent": ", ".join(fixture.opponents[at]) or None,
            "model": who.entrant.model and who.entrant.model.name,
            "model_version": ", ".join(spent.versions) or None,
            "usd": spent.usd,
            "invalid": spent.invalid,
            "pledged": seat.pledged,
            "pledge_on_the_line": on_the_line,
            "pledge_kept": kept,
            "swapped": fixture.is_swapped,
            "release": played.release,
            "role": (", ".join(played.roles_of(at)) or None) if played.roles else None,
            "length": played.length,
            "measures": {name: seat.total(name) for name in seat.measured},
        }


def add_games(sheet: Sheet, rows: list[Row]) -> None:
    """The rows of one game. All but their first columns recur, so those are encoded once."""
    which = Span.of({name: rows[0][name] for name in GAME_COLUMNS[:3]})
    for row in rows:
        _, _, _, *outcome, measures = row.values()
        sheet.add_between(which, [_outcome_span(*outcome)], _measures_span(*measures.items()))


@lru_cache(maxsize=4096, typed=True)
def _outcome_span(*values: Any) -> Span:
    return Span.of(dict(zip(GAME_COLUMNS[3:-1], values, strict=True)))


@lru_cache(maxsize=4096)
def _measures_span(*measures: tuple[str, Any]) -> Span:
    return Span.of({"measures": dict(measures)})


def add_turns(sheet: Sheet, game_row: Row, played: Played) -> None:
    """The rows of one seat of a game."""
    at = game_row["seat"]
    if played.seat(at).details is None:
        own = _plain_turns(played, at, _plain_span)
    else:
        own = [Span.of(_BLANK_TURN | values) for values in own_values(played, at)]
    whose, place = (Span.of({name: game_row[name] for name in it}) for it in (_WHOSE, _PLACE))
    sheet.add_between(whose, own, place)


@lru_cache(maxsize=4096)
def _plain_span(*turn: Any) -> Span:
    """There are few kinds of such turns, however many games there are."""
    return Span.of(_BLANK_TURN | _plain_values(*turn))


def own_values(played: Played, at: int) -> list[Row]:
    """What is known of each turn of a seat."""
    if (details := played.seat(at).details) is not None:
        return [{"turn": turn, **own} for turn, own in details.items()]
    return _plain_turns(played, at, _plain_values)


def _plain_turns(played: Played, at: int, make: Callable[..., T]) -> list[T]:
    """For a seat of which no more was saved than the game's own lists."""
    turns = zip(count(1), played.chosen, played.moves, played.points)
    return [make(turn, at, chosen[at], points[at], *moves) for turn, chosen, moves, points in turns]


def _plain_values(turn: int, at: int, choice: Move | None, points: int, *moves: Move | None) -> Row:
    return {
        "turn": turn,
        "choice": choice,
        "move": moves[at],
        "flipped": moves[at] != choice,
        "opponent_move": moves[1 - at] if len(moves) == 2 else None,
        "points": points,
        "moves": moves,
        "conceded": False,
    }
