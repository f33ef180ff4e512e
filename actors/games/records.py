"""The signed records of ended games."""

import msgspec
from attrs import Factory, define

from ...protocol import wire
from ...protocol.engine.game import Game
from ...protocol.engine.missing import recorded_game
from ...protocol.engine.setup import Setup
from ...protocol.records import hide_removed
from ...protocol.signing import Signer, unverified_payload
from ...protocol.times import parse_time
from ...store.journal import Journal
from ...store.reads import Reads
from ...store.rows import GameRow, HeadingRow, RecordRow
from ...store.writes import Writes
from ..base.clock import Clock
from ..base.profiles import Profiles
from .game import GameEnded
from .games import RETENTION_SECONDS, no_such_game, number_in, read_heading


@define(eq=False)
class Records:
    _signer: Signer
    _clock: Clock
    _journal: Journal
    _reads: Reads
    _writes: Writes
    _profiles: Profiles
    _unsaved: dict[int, tuple[str, str]] = Factory(dict[int, tuple[str, str]])  # heading and JWS

    def sign(self, ended: GameEnded) -> None:
        number, heading = ended.actor.row.number, wire.encode(ended.heading).decode()
        jws = self._signer.sign(ended.record)
        unsaved = self._unsaved[number] = heading, jws
        self._writes.put(HeadingRow(number, heading))
        self._writes.put(RecordRow(number, jws))

        def saved() -> None:
            if self._unsaved.get(number) is unsaved:
                del self._unsaved[number]

        self._journal.then(saved)

    def _heading(self, number: int) -> str | None:
        return self._unsaved[number][0] if number in self._unsaved else self._reads.heading(number)

    def _jws(self, number: int) -> str:
        jws = self._unsaved[number][1] if number in self._unsaved else self._reads.record(number)
        assert jws is not None
        return jws

    def game_in(self, row: GameRow) -> Game:
        """An ended game as its record has it, for when its rules cannot show it."""
        record = msgspec.json.decode(unverified_payload(self._jws(row.number)))
        return recorded_game(wire.loads(row.setup, Setup), row.seed, record)

    def find(self, game_id: str) -> str:
        """An ended game's record. Raises `Refusal`."""
        if (jws := self.numbered(number_in(game_id), game_id)) is None:
            raise no_such_game()
        return jws

    def numbered(self, number: int, game_id: str | None = None) -> str | None:
        """The record, if there is one to show. It is signed again if a player has been removed."""
        if (stored := self._heading(number)) is None:
            return None
        heading = read_heading(stored)
        assert heading.ended_at is not None
        is_kept = parse_time(heading.ended_at) > self._clock.surely_older_than(RETENTION_SECONDS)
        if game_id not in (None, heading.game_id) or not is_kept:
            return None
        jws = self._jws(number)
        if removed := [
            seat
            for seat, player in enumerate(heading.players)
            if not player.house and self._profiles.is_removed(player.name)
        ]:
            record = msgspec.json.decode(unverified_payload(jws))
            hide_removed(record, removed)
            return self._signer.sign(wire.encode(record))
        return jws
