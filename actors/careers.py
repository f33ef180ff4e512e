"""Adds each ended game to the statistics of its agents and their models."""

from ..store.writes import Writes
from .game import GameEnded


class Careers:
    def __init__(self, writes: Writes) -> None:
        self._writes = writes

    def count(self, ended: GameEnded) -> None:
        actor = ended.actor
        for outcome in ended.outcomes:
            for seat, career in zip(actor.seats, outcome.careers, strict=True):
                if career and not actor.profiles[seat.seat].removed:
                    self._writes.add_to_career(seat, actor.row.game, career, outcome.sign)
