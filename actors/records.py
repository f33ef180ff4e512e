"""The signed records of ended games."""

import msgspec

from ..protocol import wire
from ..protocol.games.engine import Game
from ..protocol.games.missing import recorded_game
from ..protocol.games.setup import Setup
from ..protocol.records import hide_removed
from ..protocol.signing import Signer, unverified_payload
from ..protocol.times import parse_time
from ..store.journal import Journal
from ..store.reads import Reads
from ..store.rows import GameRow, RecordRow
from ..store.writes import Writes
from .clock import Clock
from .game import GameEnded
from .games import RETENTION_SECONDS, no_such_game, number_in, read_heading
from .profiles import Profiles


class Records:
    def __init__(
        self,
        signer: Signer,
        clock: Clock,
        journal: Journal,
        reads: Reads,
        writes: Writes,
        profiles: Profiles,
    ) -> None:
        self._signer = signer
        self._clock = clock
        self._journal = journal
        self._reads = reads
        self._writes = writes
        self._profiles = profiles
        self._unsaved: dict[int, str] = {}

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
        heading = read_heading(payload := unverified_payload(jws))
        assert heading.ended_at is not None
        is_kept = self._clock.utc() < parse_time(heading.ended_at) + RETENTION_SECONDS
        if game_id not in (None, heading.game_id) or not is_kept:
            return None
        if removed := [
            seat
            for seat, player in enumerate(heading.players)
            if not player.house and self._profiles.is_removed(player.name)
        ]:
            record = msgspec.json.decode(payload)
            hide_removed(record, removed)
            return self._signer.sign(wire.encode(record))
        return jws
