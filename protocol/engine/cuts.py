"""Cuts one turn down to what a viewer may see of it, by the audiences that the rules named."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from attrs import define
from msgspec import UNSET

from ..views import Entry, Facts, SeatFacts, ShownTurn
from .play import Opening, Turn
from .visibility import EVERYONE, Audience, Fact

T = TypeVar("T")


@define
class Viewer:
    seat: int | None  # `None` for the public
    ended: bool = False

    def sees(self, audience: Audience, owner: int | None = None) -> bool:
        seat = self.seat
        return (owner is not None and owner == seat) or audience.includes(seat, self.ended)

    def cut(self, values: Sequence[T], audiences: Sequence[Audience]) -> list[T | None]:
        """Takes a value and an audience for each seat, and puts `None` for each value not seen."""
        return [
            values[seat] if audience is EVERYONE or self.sees(audience, seat) else None
            for seat, audience in enumerate(audiences)
        ]


class Hindsight(Viewer):
    """The public, shown what one seat knew during a game that has ended."""

    __slots__ = ()

    def sees(self, audience: Audience, owner: int | None = None) -> bool:
        return not audience.for_good and super().sees(audience, owner)


def show_opening(shown: ShownTurn, opening: Opening, seats: int, viewer: Viewer) -> None:
    if opening.is_secret or opening.sitting_out:
        asked = [seat for seat in range(seats) if seat not in opening.sitting_out]
        is_known = viewer.ended or not opening.is_secret
        shown.asked = asked if is_known else [seat for seat in asked if seat == viewer.seat]
        shown.secret = opening.is_secret or UNSET
    if opening.roles:
        shown.roles = viewer.cut(opening.roles, opening.roles_seen_by)
    if opening.facts:
        _show_facts(shown, opening.facts, seats, viewer)


def show_closing(entry: Entry, turn: Turn, viewer: Viewer) -> None:
    assert turn.closing is not None
    closing = turn.closing
    entry.moves = viewer.cut(turn.moves, closing.moves_seen_by)
    entry.points = viewer.cut(turn.all_points_shown(viewer.ended), closing.points_seen_by)
    # Who answered is public, except in a secret turn.
    hides_silence = turn.opening.is_secret and not viewer.ended
    entry.hidden = [
        seat
        for seat, audience in enumerate(closing.moves_seen_by)
        if audience is not EVERYONE
        and (hides_silence or turn.moves[seat] is not None)
        and not viewer.sees(audience, seat)
    ] or UNSET
    if closing.facts:
        _show_facts(entry, closing.facts, len(turn.moves), viewer)


def _show_facts(shown: ShownTurn, given: Iterable[Fact], seats: int, viewer: Viewer) -> None:
    facts: Facts = shown.facts or {}
    seat_facts: SeatFacts = shown.seat_facts or {}
    for fact in given:
        if fact.seen_by is not EVERYONE and not viewer.sees(fact.seen_by):
            continue
        if fact.seat is None:
            facts[fact.name] = fact.value
        else:
            seat_facts.setdefault(fact.name, [None] * seats)[fact.seat] = fact.value
    shown.facts, shown.seat_facts = facts or UNSET, seat_facts or UNSET


def audiences_in(turn: Turn) -> list[Audience]:
    """The audiences of everything in the turn, except for roles, which last beyond it."""
    opening, closing = turn.opening, turn.closing
    audiences = [*opening.heard_by, *[fact.seen_by for fact in opening.facts]]
    if closing:
        audiences += [*closing.moves_seen_by, *closing.points_seen_by]
        audiences += [fact.seen_by for fact in closing.facts]
    return audiences


def is_shown_late(turn: Turn) -> bool:
    return any(each.seats is not None and not each.for_good for each in audiences_in(turn))
