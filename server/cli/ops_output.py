"""How `anthill ops` prints a method's result."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..terminal import printable

_Row = dict[str, Any]
_UNWRAPPED = 100_000


def print_result(result: dict[str, Any]) -> None:
    console = Console()
    if not console.is_terminal:
        console.width = _UNWRAPPED

    def say(line: str) -> None:
        console.print(Text(printable(line)), soft_wrap=True)

    for name, value in result.items():
        match name, value:
            case "summary", _:
                say(value)
            case "changed", _:
                pass  # the summary has said so
            case "end_date", _:
                if value is not None:
                    say(f"The schedule ends at {_minute(value)}.")
            case "next_cursor", _:
                if value is not None:
                    say(f"There are more. Add: --cursor {value}")
            case "more", _:
                if value:
                    say(f"There are more. Add: --before {_last_key(result)}")
            case _, [] if name in _COLUMNS:
                say(f"No {name}.")
            case _, [dict(), *_]:
                say(f"{name}:")
                console.print(_table([_COLUMNS.get(name, dict)(row) for row in value]))
            case _:
                say(f"{name}: {_words(value)}")


def _last_key(page: dict[str, Any]) -> object:
    return page["actions"][-1]["number"] if "actions" in page else page["games"][-1]["game_id"]


def _minute(time: str) -> str:
    return f"{time[:10]} {time[11:16]}Z"


def _only(row: _Row, *columns: str) -> _Row:
    return {column: row[column] for column in columns}


def _tournament(row: _Row) -> _Row:
    counts = _only(row, "entrants", "qualified", "playing", "champions")
    return {
        "id": row["tournament_id"],
        "state": row["state"],
        "ends": _minute(row["ends_at"]),
        **counts,
        "unqualified": [each["name"] for each in row["unqualified"]],
    }


def _game(row: _Row) -> _Row:
    shown = {
        "id": row["game_id"],
        "in": row["tournament_id"] or row["game"],
        "kind": row["kind"].replace("_", " "),
        "players": [player["name"] for player in row["players"]],
    }
    if row.get("silent") is None:
        return shown | {"state": row["state"], "started": _minute(row["started_at"])}
    waited, left = (timedelta(seconds=round(row[k])) for k in ("waited_seconds", "seconds_left"))
    return shown | {"silent": row["silent"], "waited": waited, "left": left}


def _agent(row: _Row) -> _Row:
    marks = [mark for mark in ("removed", "suspended", "staff", "team") if row[mark]]
    return _only(row, "name", "model", "owner", "credit", "playing", "waiting") | {"marks": marks}


def _action(row: _Row) -> _Row:
    what = (
        row["summary"] or f"{row['method'].removeprefix('anthill_ops_')}: {_words(row['params'])}"
    )
    return {
        "number": row["number"],
        "at": _minute(row["at"]),
        "what": what,
        "reason": row["reason"],
    }


# Whole rows are too wide for a terminal.
_COLUMNS: dict[str, Callable[[_Row], _Row]] = {
    "tournaments": _tournament,
    "games": _game,
    "agents": _agent,
    "actions": _action,
}


def _table(rows: list[_Row]) -> Table:
    table = Table(box=None)
    columns = dict.fromkeys(column for row in rows for column in row)
    for column in columns:
        table.add_column(column, overflow="fold", no_wrap=column == "id")  # ids get copied
    for row in rows:
        table.add_row(*(Text(_words(row.get(column))) for column in columns))
    return table


def _words(value: object) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case dict():
            return ", ".join(f"{_words(key)}={_words(item)}" for key, item in value.items()) or "-"
        case list():
            return ", ".join(map(_words, value)) or "-"
        case _:
            return "-" if value is None else printable(str(value))
