"""Adds each ended game to the statistics of its agents and their models."""

from collections import defaultdict

from ...store.rows import SeatRow
from ...store.writes import Writes
from .game import GameEnded


def count_careers(writes: Writes, ended: GameEnded) -> None:
    actor = ended.actor
    for outcome in ended.outcomes:
        by_model: defaultdict[str | None, list[SeatRow]] = defaultdict(list)
        for seat, career in zip(actor.seats, outcome.careers, strict=True):
            if career and not actor.profiles[seat.seat].removed:
                writes.add_to_career(seat, actor.row.game, career, outcome.sign)
                by_model[seat.model].append(seat)
        for model, seats in by_model.items():
            for seat in seats if model and len(seats) > 1 else ():
                writes.share_seat(seat, actor.row.game, outcome.sign)
