"""A saved game as rows of the `games` and `turns` files."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import count
from typing import Any, TypeVar

from attrs import fields
from msgspec import Struct, structs

from ....protocol.views import Move
from ...players.turns import OwnTurn
from ...sheets import Sheet, Span
from ..planning.schedule import Fixture
from ..played import PLEDGES_KEPT, ModelUsage, Parts, Played

T = TypeVar("T")
Row = dict[str, Any]
_WHOSE = ("game_id", "game", "entrant", "seat")
_PLACE = ("condition", "repeat", "opponent", "model")
GAME_COLUMNS = (
    *("game_id", "game", "repeat", "seat", "entrant", "ending", "cause", "turns", "score"),
    *("full_score", "table_score", "match_points", "input_tokens", "output_tokens"),
    *("condition", "opponent", "model", "model_version", "usd", "invalid"),
    *("pledged", "pledge_on_the_line", "pledge_kept", "swapped", "release"),
    *("role", "length", "tokens", "measures"),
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


class _Outcome(Struct, frozen=True):
    """The columns of a seat that differ between the games of one fixture, and mostly recur."""

    seat: int
    ending: str
    cause: str | None
    turns: int
    score: int
    full_score: int
    table_score: int
    match_points: int | None
    pledged: bool
    pledge_on_the_line: float
    pledge_kept: float
    release: str
    role: str | None
    length: int


def add_game(
    games: Sheet, turns: Sheet | None, fixture: Fixture, repeat: int, played: Played
) -> None:
    """Columns that recur are encoded once, for all the rows that have them."""
    which = Span.of({"game_id": fixture.game_id(repeat)})
    start = which + _repeat_span(fixture.condition.rules.name, repeat)
    for at, seat in played.seated():
        kept, on_the_line = seat.total(PLEDGES_KEPT) if seat.pledged else (0, 0)
        outcome = _Outcome(
            at,
            seat.ending,
            seat.cause,
            len(played.moves),
            seat.score,
            seat.full_score,
            played.table_score,
            seat.match_points,
            seat.pledged,
            on_the_line,
            kept,
            played.release,
            (", ".join(played.roles_of(at)) or None) if played.roles else None,
            played.length,
        )
        measures = _measures_span(*[(name, seat.total(name)) for name in seat.measured])
        games.add_joined(start, _outcome_span(fixture, outcome, seat.spending), measures)
        if turns:
            whose, place = _seat_spans(fixture, at)
            place = _condition_span(fixture.condition.name, repeat) + place
            turns.add_between(which + whose, _turn_spans(played, at), place)


def _of_the_seat(fixture: Fixture, at: int) -> Row:
    """The columns that are the same in every game of the fixture."""
    who = fixture.seats[at]
    return {
        "game": fixture.condition.rules.name,
        "condition": fixture.condition.name,
        "seat": at,
        "entrant": who.name,
        "opponent": ", ".join(fixture.opponents[at]) or None,
        "model": who.entrant.model and who.entrant.model.name,
        "swapped": fixture.is_swapped,
    }


def _span(values: Row, columns: Sequence[str]) -> Span:
    return Span.of({name: values[name] for name in columns})


@lru_cache
def _repeat_span(game: str, repeat: int) -> Span:
    return Span.of({"game": game, "repeat": repeat})


@lru_cache
def _condition_span(condition: str, repeat: int) -> Span:
    return Span.of({"condition": condition, "repeat": repeat})


@lru_cache(maxsize=4096)
def _seat_spans(fixture: Fixture, at: int) -> tuple[Span, Span]:
    """Of the `turns` file: the columns after `game_id`, and those after `repeat`."""
    values = _of_the_seat(fixture, at)
    return _span(values, _WHOSE[1:]), _span(values, _PLACE[2:])


@lru_cache(maxsize=4096)
def _outcome_span(fixture: Fixture, outcome: _Outcome, spent: ModelUsage | None) -> Span:
    spent = spent or _NOTHING_SPENT
    values = _of_the_seat(fixture, outcome.seat) | structs.asdict(outcome) | structs.asdict(spent)
    values["model_version"] = ", ".join(spent.versions) or None
    values["tokens"] = spent.tokens
    if spent.is_estimate:
        values |= {"input_tokens": None, "output_tokens": None, "tokens": spent.tokens or None}
    return _span(values, GAME_COLUMNS[3:-1])


@lru_cache(maxsize=4096)
def _measures_span(*measures: tuple[str, Parts]) -> Span:
    return Span.of({"measures": dict(measures)})


def _turn_spans(played: Played, at: int) -> list[Span]:
    if played.seat(at).details is None:
        return _plain_turns(played, at, _plain_span)
    return [Span.of(_BLANK_TURN | values) for values in own_values(played, at)]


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
    return [make(turn, at, chosen[at], points[at], moves) for turn, chosen, moves, points in turns]


def _plain_values(
    turn: int, at: int, choice: Move | None, points: int, moves: tuple[Move | None, ...]
) -> Row:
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
