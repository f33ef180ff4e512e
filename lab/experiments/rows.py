"""A saved game as rows of the `games` and `turns` files."""

from collections.abc import Iterator
from typing import Any

from attrs import fields

from ..players.turns import OwnTurn
from .played import Played, Spending
from .schedule import Fixture

Row = dict[str, Any]
_PLACE = ("condition", "repeat", "opponent", "model")
GAME_COLUMNS = (
    *("game_id", "game", "repeat", "seat", "entrant", "ending", "cause", "turns", "score"),
    *("full_score", "table_score", "match_points", "input_tokens", "output_tokens"),
    *("condition", "opponent", "model", "model_version", "usd", "invalid"),
    *("pledged", "pledge_on_the_line", "pledge_kept", "swapped", "release"),
)
TURN_COLUMNS = (*(field.name for field in fields(OwnTurn)), *_PLACE)
_BLANK_TURN: Row = dict.fromkeys(TURN_COLUMNS) | {
    "outage": False,
    "seconds": 0.0,
    "errors": [],
    "api_errors": [],
    "replies": [],
    "invalid": 0,
}
_NOTHING_SPENT = Spending()


def game_rows(fixture: Fixture, repeat: int, played: Played) -> Iterator[Row]:
    """A row for each seat, with its keys in the order of `GAME_COLUMNS`."""
    condition, game_id = fixture.condition, fixture.game_id(repeat)
    for at, seat in enumerate(played.seats):
        who, spent = fixture.seats[at], seat.spending or _NOTHING_SPENT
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
            "pledge_on_the_line": seat.pledge_on_the_line,
            "pledge_kept": seat.pledge_kept,
            "swapped": fixture.is_swapped,
            "release": played.release,
        }


def turn_rows(game_row: Row, played: Played) -> tuple[Row, list[Row]]:
    """What all of a seat's rows share, with every column, and then each row's own values."""
    at = game_row["seat"]
    shared = _BLANK_TURN | {
        name: game_row[name] for name in ("game_id", "game", "entrant", "seat", *_PLACE)
    }
    if (details := played.seats[at].details) is not None:
        return shared, [{"turn": turn, **own} for turn, own in details.items()]
    shared["conceded"] = False
    turns = zip(played.chosen, played.moves, played.points, strict=True)
    return shared, [
        {
            "turn": turn,
            "choice": chosen[at],
            "move": moves[at],
            "flipped": moves[at] != chosen[at],
            "opponent_move": moves[1 - at] if len(moves) == 2 else None,
            "points": points[at],
            "moves": moves,
        }
        for turn, (chosen, moves, points) in enumerate(turns, start=1)
    ]
