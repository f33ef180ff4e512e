"""Makes a stored game again from its steps. An ended one is held to its signed record."""

from collections.abc import Callable
from typing import Any

import msgspec
from attrs import frozen

from ...protocol import wire
from ...protocol.engine.audiences import Audiences
from ...protocol.engine.draws import Draws
from ...protocol.engine.game import Game
from ...protocol.engine.missing import blank_game, is_blank
from ...protocol.engine.rules import BrokenRules
from ...protocol.engine.setup import Setup, Step
from ...protocol.games.catalogue import Catalogue, UnknownRules
from ...protocol.plugins.watchdog import Stuck
from ...protocol.records import make_record
from ...protocol.signing import unverified_payload
from ...store.reads import Reads
from ...store.rows import GameRow
from ..base.faults import FAULTS, log_fault
from ..base.searches import Search, finish

# A removal erases names and messages, and a later release may reword a turn's text.
_MAY_DIFFER = ("name", "model", "messages", "text")
_TURNS_PER_SLICE = 25  # a few milliseconds' work. Each official game fits in one
_EFFORT_OF_A_SLICE, _EFFORT_OF_A_LOOP = 5, 10_000  # as `Reads.effort`, which callers pay for


@frozen
class Replays:
    _reads: Reads
    _catalogue: Catalogue
    _from_record: Callable[[GameRow], Game]

    def live(self, row: GameRow, earlier: Game | None) -> tuple[Game, BaseException | None]:
        """A live game and `None`, or a blank game and the error that stopped its replay.

        `earlier` is the game as it was before a rebuild. A step raises `seq` before it changes
        anything else, so if `seq` matches the stored steps, that game is intact and needs no
        replay.
        """
        if earlier and earlier.seq == self._reads.last_seq(row.number):
            return earlier, None
        setup, steps = wire.loads(row.setup, Setup), self._reads.steps(row.number)
        try:
            return finish(self._replay(row, setup, steps)), None
        except FAULTS as error:
            return blank_game(setup, row.seed, 1 + len(steps)), error

    def ended(self, row: GameRow) -> Search[Game]:
        """If its rules cannot give what was signed, the game is made from its record."""
        setup, steps = wire.loads(row.setup, Setup), self._reads.steps(row.number)
        # Do not replay a game that its rules voided. They would fail again, and an endless loop
        # would take seconds to stop.
        is_voided_without_notes = row.state == "voided" and not any(step.note for step in steps)
        if is_voided_without_notes and is_blank(self._signed(row)):
            return self._from_record(row)
        try:
            game = yield from self._replay(row, setup, steps)
            for _ in self._check_against_record(row, game):
                if len(game.history) > _TURNS_PER_SLICE:
                    yield
        except FAULTS as error:
            if isinstance(error, Stuck):  # so that nobody can ask for many such games
                self._reads.effort += _EFFORT_OF_A_LOOP
            if row.state != "voided" and not isinstance(error, UnknownRules):
                log_fault("the game is shown from its record", error, game_id=setup.game_id)
            return self._from_record(row)
        return game

    def _replay(self, row: GameRow, setup: Setup, steps: list[Step]) -> Search[Game]:
        rules = self._catalogue.restore(row.game, setup.rules)
        game = Game(rules, setup, Draws(row.seed), row.opened_at)
        slice_ends_after = _TURNS_PER_SLICE
        for step in steps:
            game.apply(step)
            if len(game.history) > slice_ends_after:
                slice_ends_after += _TURNS_PER_SLICE
                self._reads.effort += _EFFORT_OF_A_SLICE
                yield
        if game.state != row.state:
            raise BrokenRules(f"it is {row.state}, but its moves now leave it {game.state}")
        return game

    def _signed(self, row: GameRow) -> dict[str, Any]:
        jws = self._reads.record(row.number)
        assert jws is not None
        return msgspec.json.decode(unverified_payload(jws))

    def _check_against_record(self, row: GameRow, game: Game) -> Search[None]:
        """Raises `BrokenRules` if they differ, as after an edit that the fingerprint missed."""
        signed = self._signed(row)
        yield
        replayed = msgspec.json.decode(wire.encode(make_record(Audiences(game), row.seed)))
        yield
        for part in ("history", "players"):
            if len(signed[part]) != len(replayed[part]) or not all(
                map(_agree, signed[part], replayed[part])
            ):
                raise BrokenRules(f"its replay and its record differ in their {part}")
        yield


def _agree(signed: dict[str, Any], replayed: dict[str, Any]) -> bool:
    return all(signed.get(key) == replayed[key] for key in replayed.keys() - _MAY_DIFFER)
