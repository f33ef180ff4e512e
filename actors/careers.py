"""Adds each ended game to the statistics of its agents and their models."""

from ..protocol.games.standings import career_in
from ..store.writes import Writes
from .game import GameEnded


class Careers:
    def __init__(self, writes: Writes) -> None:
        self._writes = writes

    def count(self, ended: GameEnded) -> None:
        actor = ended.actor
        for game, sign in ended.changes():
            for seat, profile in zip(actor.seats, actor.profiles, strict=True):
                if not profile.removed and (career := career_in(game, seat.seat)):
                    self._writes.add_to_career(seat, actor.row.game, career, sign)
