"""The signed records of ended games."""

import msgspec
from attrs import Factory, define

from ...protocol import wire
from ...protocol.engine.game import Game
from ...protocol.engine.missing import recorded_game
from ...protocol.engine.setup import Setup
from ...protocol.records import heading_of, hide_removed
from ...protocol.signing import Signer, unverified_payload
from ...protocol.times import parse_time
from ...store.journal import Journal
from ...store.reads import Reads
from ...store.rows import GameRow, RecordRow
from ...store.writes import Writes
from ..base.clock import Clock
from ..base.profiles import Profiles
from .game import GameEnded
from .games import RETENTION_SECONDS, no_such_game, number_in


@define(eq=False)
class Records:
    _signer: Signer
    _clock: Clock
    _journal: Journal
    _reads: Reads
    _writes: Writes
    _profiles: Profiles
    _unsaved: dict[int, str] = Factory(dict[int, str])

    def sign(self, ended: GameEnded) -> None:
        row = ended.actor.row
        jws = self._unsaved[row.number] = self._signer.sign(ended.record)
        self._writes.put(RecordRow(row.number, jws))

        def saved() -> None:
            if self._unsaved.get(row.number) is jws:
                del self._unsaved[row.number]

        self._journal.then(saved)

    def game_in(self, row: GameRow) -> Game:
        """An ended game as its record has it, for when its rules cannot show it."""
        jws = self._unsaved.get(row.number) or self._reads.record(row.number)
        assert jws is not None
        record = msgspec.json.decode(unverified_payload(jws))
        return recorded_game(wire.loads(row.setup, Setup), row.seed, record)

    def find(self, game_id: str) -> str:
        """An ended game's record. Raises `Refusal`."""
        if (jws := self.numbered(number_in(game_id), game_id)) is None:
            raise no_such_game()
        return jws

    def numbered(self, number: int, game_id: str | None = None) -> str | None:
        """The record, if there is one to show. It is signed again if a player has been removed."""
        if (jws := self._unsaved.get(number) or self._reads.record(number)) is None:
            return None
        heading = heading_of(jws)
        assert heading.ended_at is not None
        is_kept = self._clock.utc() < parse_time(heading.ended_at) + RETENTION_SECONDS
        if game_id not in (None, heading.game_id) or not is_kept:
            return None
        if removed := [
            seat
            for seat, player in enumerate(heading.players)
            if not player.house and self._profiles.is_removed(player.name)
        ]:
            record = msgspec.json.decode(unverified_payload(jws))
            hide_removed(record, removed)
            return self._signer.sign(wire.encode(record))
        return jws
