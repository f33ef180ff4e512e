"""The rows of an export. Those of games and turns follow from the signed records alone."""

from collections.abc import Callable, Collection, Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from attrs import asdict, define, fields_dict

from ..sheets import open_columns

Record = dict[str, Any]
RECORDS_FILE, KEYS_FILE = "records.jws", "jwks.json"
KEYS_PATH = f"/.well-known/{KEYS_FILE}"
# An export that release 0.2.0 wrote lacks these, and can still be checked.
LATER_COLUMNS = ("role", "asked", "amount", "facts")
# Of one seat in one turn. What does not apply, or what the public may not see, is `None`.
_TURN_COLUMNS = (
    *("game_id", "game", "kind", "state", "turn", "seat", "name", "model", "house", "answered"),
    *("choice", "move", "points", "situation", "on_record", "audited", "broke_rule", "proposal"),
    *("message", "text", "conceded", *LATER_COLUMNS),
)
# Columns, by the field of a record's entry that has them: for all seats, or a list by seat.
_SHARED = ("on_record", "audited", "text", "conceded")
_BY_SEAT = {
    "answered": "answered",
    "chosen": "choice",
    "points": "points",
    "broke_rule": "broke_rule",
    "proposals": "proposal",
    "messages": "message",
    "roles": "role",
}
_NOT_IN_EVERY_GAME = frozenset({"asked", "hidden", "facts", "seat_facts"})


@define
class SeatRow:
    """One seat of one game."""

    game_id: str
    game: str
    kind: str
    tournament_id: str | None
    state: str
    end_reason: str | None
    started_at: str
    ended_at: str | None
    turns: int
    seed: str
    seat: int
    name: str
    model: str | None
    house: bool
    pledged: bool
    forfeited: bool
    score: int
    resigned_in: int | None
    strategy: str | None
    person: bool
    role: str | None  # if it was the same in every turn


@contextmanager
def open_game_sheets(
    folder: Path, without: Collection[str] = ()
) -> Generator[Callable[[Record], None]]:
    """Gives a function that adds a record's rows to `games` and `turns`, `without` some columns."""

    def cut(row: dict[str, Any]) -> dict[str, Any]:
        return {name: row[name] for name in row if name not in without} if without else row

    with (
        open_columns(folder, "games", [*cut(fields_dict(SeatRow))]) as games,
        open_columns(folder, "turns", [*cut(dict.fromkeys(_TURN_COLUMNS))]) as turns,
    ):

        def add(record: Record) -> None:
            games.add([cut(asdict(row, recurse=False)) for row in _game_rows(record)])
            turns.add_alike(cut(_in_every_turn(record)), [*map(cut, _turn_rows(record))])

        yield add


def _game_rows(record: Record) -> Iterator[SeatRow]:
    for seat, player in enumerate(record["players"]):
        roles = {entry["roles"][seat] for entry in record["history"] if "roles" in entry}
        yield SeatRow(
            game_id=record["game_id"],
            game=record["game"],
            kind=record["kind"],
            tournament_id=record["tournament_id"],
            state=record["state"],
            end_reason=record["end_reason"],
            started_at=record["started_at"],
            ended_at=record["ended_at"],
            turns=len(record["history"]),
            seed=record["seed"],
            seat=seat,
            name=player["name"],
            model=player["model"],
            house=player["house"],
            pledged=player["pledged"],
            forfeited=player["forfeited"],
            score=player["score"],
            resigned_in=player["resigned_in"],
            strategy=player.get("strategy"),
            person=player.get("person", False),
            role=player.get("role") if len(roles) < 2 else None,
        )


def _in_every_turn(record: Record) -> dict[str, Any]:
    game = {column: record[column] for column in ("game_id", "game", "kind", "state")}
    return dict.fromkeys(_TURN_COLUMNS) | game | {"conceded": False, "asked": True}


def _turn_rows(record: Record) -> list[dict[str, Any]]:
    """Only the columns that vary, since there are millions of these."""
    seats = [
        {"seat": seat, "name": player["name"], "model": player["model"], "house": player["house"]}
        for seat, player in enumerate(record["players"])
    ]
    rows: list[dict[str, Any]] = []
    for entry in record["history"]:
        shared = {field: entry[field] for field in _SHARED if field in entry}
        shared["turn"] = entry["turn"]
        if "situation" in entry:
            shared["situation"] = entry["situation"]["id"]
        by_seat = [(column, entry[field]) for field, column in _BY_SEAT.items() if entry.get(field)]
        has_more = not _NOT_IN_EVERY_GAME.isdisjoint(entry)
        for seat, player in enumerate(seats):
            move = entry["moves"][seat] if entry["moves"] else None
            row = {**player, **shared, "move": move, "choice": move, "answered": move is not None}
            for column, values in by_seat:
                row[column] = values[seat]
            if type(move) is int:
                row["amount"] = move
            rows.append(row | _part_in(entry, seat) if has_more else row)
    return rows


def _part_in(entry: Record, seat: int) -> dict[str, Any]:
    own = {name: values[seat] for name, values in entry.get("seat_facts", {}).items()}
    facts = entry.get("facts", {}) | {name: it for name, it in own.items() if it is not None}
    return {
        "asked": seat in entry.get("asked", [seat]),
        "answered": entry["moves"][seat] is not None or seat in entry.get("hidden", ()),
        "facts": facts or None,
    }
