"""The models' games as the report shows them: turn by turn, with what went on in each seat."""

import json
from typing import Any, NamedTuple

from attrs import Factory, define, frozen

from ....protocol.engine.moves import move_text
from ....protocol.wire import encode
from ..planning.schedule import Fixture
from ..played import NEVER, PLEDGES_KEPT, Played, SeatRecord
from .rows import Row, own_values

_MOST_BYTES = 20_000_000  # a browser opens that in a few seconds
_ENDINGS = {"forfeit": "forfeited", "outage": "called off", "called_off": "called off"}
BROKEN_PLEDGE = "pledge broken"
MARKS = (BROKEN_PLEDGE, *dict.fromkeys(_ENDINGS.values()))


class Reply(NamedTuple):
    text: str
    calls: str


@frozen
class ViewedSeat:
    name: str
    at: int
    record: SeatRecord
    system: str | None


@frozen
class ViewedMove:
    """One seat's part in one turn."""

    seat: ViewedSeat
    row: Row
    breaks_pledge: bool


@frozen
class ViewedGame:
    game_id: str
    condition: str
    repeat: int
    seats: list[ViewedSeat]
    turns: dict[int, list[ViewedMove]]

    @property
    def marks(self) -> list[str]:
        """What is remarkable about it, of `MARKS`."""
        found = {_ENDINGS.get(seat.record.ending) for seat in self.seats}
        if any(move.breaks_pledge for moves in self.turns.values() for move in moves):
            found.add(BROKEN_PLEDGE)
        return [mark for mark in MARKS if mark in found]


@define
class Viewer:
    """The first model games, as many as one page can hold."""

    games: list[ViewedGame] = Factory(list[ViewedGame])
    left_out: int = 0
    _bytes: int = 0

    def add(self, fixture: Fixture, repeat: int, played: Played) -> None:
        if self._bytes > _MOST_BYTES:
            self.left_out += 1
            return
        self._bytes += len(encode(played))
        game = ViewedGame(fixture.game_id(repeat), fixture.condition.name, repeat, [], {})
        for at, record in played.seated():
            turns = own_values(played, at)
            system = next((turn["system"] for turn in turns if "system" in turn), None)
            game.seats.append(seat := ViewedSeat(fixture.seats[at].name, at, record, system))
            kept = dict(enumerate(zip(*record.measured.get(PLEDGES_KEPT, NEVER), strict=True), 1))
            for turn in turns:
                number = turn["turn"]
                move = ViewedMove(seat, turn, kept.get(number) == (0, 1))
                game.turns.setdefault(number, []).append(move)
        self.games.append(game)


def read_reply(reply: str) -> Reply:
    """A model's reply is saved as JSON, and a program's as it came."""
    try:
        saved = json.loads(reply)
        calls = [f"{call['name']}({encode(call['arguments']).decode()})" for call in saved["calls"]]
        return Reply(saved["text"].encode().decode(), "\n".join(calls))
    except (ValueError, LookupError, TypeError, AttributeError):
        return Reply("", reply)


def reasoning_in(details: Row) -> str:
    """What the API showed of a model's reasoning, and what the model wrote beside its answers."""
    texts = (read_reply(reply).text for reply in details.get("replies", ()))
    return "\n\n".join(filter(None, [details.get("reasoning"), *texts]))


def moves_in_words(moves: list[Any]) -> str:
    """Of a list by seat. Where there are several, each has its seat."""
    given = {at: move_text(move) for at, move in enumerate(moves) if move is not None}
    return ", ".join(
        f"{move} (seat {at})" if len(moves) > 2 else move for at, move in given.items()
    )
