"""The file in which one agent's own turns are saved, through any number of runs and kills.

A game's rows are written when it ends, since only then are its audits known. Until then its
traces wait in a file of their own, named after the game.
"""

import os
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import msgspec
from attrs import frozen

from ...protocol import wire
from ...protocol.client import Answer, Client, PlayerView, Refusal, Strategy
from ...protocol.methods import play
from .player import Player, Trace
from .turns import ask, own_turns


@frozen
class Diary:
    path: Path

    def strategy(self, player: Player) -> Strategy:
        """`player` as a strategy whose every turn is noted."""
        by_game: dict[str, dict[int, Trace]] = {}  # so that a draft is read once, not in each turn

        async def noted(view: PlayerView) -> Answer:
            assert view.open is not None
            turn = view.open.turn
            if view.game_id not in by_game:
                by_game[view.game_id] = self._traces(view)
            trace = by_game[view.game_id].setdefault(turn, Trace(turn))
            try:
                return await ask(player, view, trace)
            finally:
                # The line break comes first, to end a line that a kill cut short.
                _append(self._draft(view), b"\n" + wire.encode(trace))

        return noted

    def save(self, view: PlayerView) -> None:
        """Write the rows of a game that has ended."""
        rows = own_turns(view.players[view.seat].name, view, self._traces(view))
        _append(self.path, msgspec.json.Encoder().encode_lines(rows))
        self._draft(view).unlink(missing_ok=True)

    async def catch_up(self, client: Client) -> None:
        """Save the games that ended while no run was there. Raises `OSError` if none could be."""
        self._drafts.mkdir(mode=0o700, parents=True, exist_ok=True)
        _append(self.path, b"")
        for draft in sorted(self._drafts.iterdir()):
            with suppress(Refusal):  # another agent's game, or another arena's
                view = await client.call(play.MyGame(draft.stem))
                if view.state != "playing" and draft == self._draft(view):
                    self.save(view)

    @property
    def _drafts(self) -> Path:
        return self.path.with_name(f".{self.path.name}.open")

    def _draft(self, view: PlayerView) -> Path:
        return self._drafts / f"{quote(view.game_id, safe='')}.{view.seat}"

    def _traces(self, view: PlayerView) -> dict[int, Trace]:
        traces: dict[int, Trace] = {}
        draft = self._draft(view)
        for line in draft.read_bytes().splitlines() if draft.exists() else ():
            with suppress(msgspec.DecodeError):
                trace = msgspec.json.decode(line, type=Trace)
                traces[trace.turn] = trace
        return traces


def _append(path: Path, data: bytes) -> None:
    """Off-the-record choices are secret, so only their owner may read the file."""
    with open(path, "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(data)
