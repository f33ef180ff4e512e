"""The games of a tournament that have been played: a file each, so a kill loses none of them."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

import msgspec
from attrs import frozen

from ...protocol import wire
from ...protocol.views import GameName
from ..players.turns import OwnTurn
from ..sheets import replacing
from .plan import Fixture

# `called_off` is for the other seats of a game in which one had an outage.
Ending = Literal["played", "forfeit", "outage", "called_off"]


@frozen
class SeatResult:
    game_id: str
    game: GameName
    repeat: int
    seat: int
    entrant: str
    ending: Ending
    cause: str | None
    turns: int
    score: int
    full_score: int
    table_score: int
    match_points: int | None
    input_tokens: int
    output_tokens: int


@frozen
class Played:
    seats: list[SeatResult]
    turns: list[OwnTurn]

    @property
    def counts(self) -> bool:
        return all(seat.ending != "outage" for seat in self.seats)


@frozen
class Shelf:
    folder: Path

    def put(self, fixture: Fixture, played: Played) -> None:
        with replacing(self._path(fixture)) as file:
            file.write(wire.encode(played).decode())

    def get(self, fixture: Fixture) -> Played | None:
        """`None` if it is not there, or cannot be read, and so is to be played."""
        try:
            return msgspec.json.decode(self._path(fixture).read_bytes(), type=Played)
        except (FileNotFoundError, msgspec.DecodeError):
            return None

    def is_settled(self, fixture: Fixture) -> bool:
        played = self.get(fixture)
        return played is not None and played.counts

    def all_of(self, fixtures: Iterable[Fixture]) -> Iterator[Played]:
        return filter(None, map(self.get, fixtures))

    def _path(self, fixture: Fixture) -> Path:
        return self.folder / f"{fixture.id}.json"
