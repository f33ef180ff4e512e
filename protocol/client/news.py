"""The events of a key's games, and the views that follow from them.

A status repeats a whole game. An event has only the turn, so it costs both ends far less.
"""

from collections import deque
from typing import Any

import trio
from attrs import evolve
from msgspec import UNSET

from .. import wire
from ..views import OwnRevealed, OwnUpdated, PlayerView

LOST = "lost"  # in place of an event's name: some may have been missed


class News:
    """The events that one listener has not read yet."""

    def __init__(self) -> None:
        self.unread: deque[tuple[str, dict[str, Any]]] = deque()
        self._arrived = trio.Event()

    def add(self, name: str, params: dict[str, Any]) -> None:
        self.unread.append((name, params))
        self._arrived.set()

    async def wait_for_more_than(self, count: int) -> None:
        while len(self.unread) <= count:
            self._arrived = trio.Event()
            await self._arrived.wait()

    def update(self, view: PlayerView) -> PlayerView | None:
        """The view after all unread events, or `None` if it takes a status to tell."""
        latest: PlayerView | None = view
        while latest and self.unread:
            name, params = self.unread.popleft()
            if params.get("game_id") != view.game_id:
                return None
            if name == "ended":
                return wire.load(params, PlayerView)
            if name == "revealed":
                latest = _after_reveal(latest, wire.load(params, OwnRevealed))
            elif name == "updated":
                latest = _after_update(latest, wire.load(params, OwnUpdated))
        return latest


def stage_of(view: PlayerView | OwnUpdated) -> tuple[int, bool]:
    """How far the game has come for this player. It only grows while there is an open turn."""
    return (view.open.turn, view.open.phase != "talk") if view.open else (0, False)


def _has_a_seat_left(view: PlayerView, event: OwnRevealed | OwnUpdated) -> bool:
    """True if a seat has just left. Only a status says if it forfeited, resigned or was removed."""
    return bool(view.open and event.open and view.open.left != event.open.left)


def _after_reveal(view: PlayerView, event: OwnRevealed) -> PlayerView | None:
    if event.entry.turn <= len(view.history):  # the status had it already
        return view
    if event.entry.turn > len(view.history) + 1 or _has_a_seat_left(view, event):
        return None
    roles = (event.open and event.open.roles) or [each.role for each in view.players]
    players = [
        evolve(player, score=score, role=role or UNSET)
        for player, score, role in zip(view.players, event.scores, roles, strict=True)
    ]
    return evolve(
        view,
        players=players,
        history=[*view.history, event.entry],
        open=event.open,
        seq=event.seq,
        watching=event.watching,
        full_score=event.full_score,
    )


def _after_update(view: PlayerView, event: OwnUpdated) -> PlayerView | None:
    if event.open is None or _has_a_seat_left(view, event):
        return None
    if event.seq < view.seq or stage_of(event) < stage_of(view):
        return view
    return evolve(view, open=event.open, seq=event.seq, watching=event.watching)
