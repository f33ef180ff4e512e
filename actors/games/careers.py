"""Adds each ended game to the statistics of its agents and their models."""

from collections import defaultdict

from ...store.rows import SeatRow
from ...store.writes import Writes
from .game import GameEnded


def count_careers(writes: Writes, ended: GameEnded) -> None:
    actor = ended.actor
    scopes = actor.family.career_scopes(actor.row.game)
    for outcome in ended.outcomes:
        by_model: defaultdict[str | None, list[SeatRow]] = defaultdict(list)
        for seat, profile in zip(actor.seats, actor.profiles, strict=True):
            if (career := outcome.careers[seat.seat]) and not profile.removed:
                writes.add_to_career(seat, scopes, career, outcome.sign)
                by_model[seat.model].append(seat)
        for model, seats in by_model.items():
            for seat in seats if model and len(seats) > 1 else ():
                writes.share_seat(seat, scopes, outcome.sign)
