"""Plays one game's turns by its events, for as long as those are all that a player needs."""

from collections.abc import Callable

import trio
from attrs import define

from ..engine.strategy import Answer, Strategy
from ..errors import Refusal
from ..methods import play
from ..methods.play import LONGEST_WAIT_SECONDS
from ..nurseries import plain_nursery
from ..results import Status
from ..times import parse_time
from ..views import PlayerView
from .answers import decide
from .connection import Client
from .news import News, stage_of
from .requests import answer_call

Observer = Callable[[PlayerView], None]
_LEAST_THINKING_SECONDS = 0.5
_END_SECONDS = 0.5  # for the final view to follow a player's last turn


@define
class Turns:
    """Each answer takes at least `pace` seconds, and `on_view` sees each change of the game."""

    client: Client
    news: News
    strategy: Strategy
    on_view: Observer
    pace: float = 0

    async def play(self, status: Status, view: PlayerView) -> PlayerView | None:
        """Plays on from `view`, which has a turn to answer.

        Returns the final view, or `None` once events are not enough and a status is needed.
        """
        arena_ahead = parse_time(status.now) - trio.current_time()
        answered = 0, False
        while latest := self.news.update(view):
            if latest.state != "playing":
                return latest
            if latest is not view and latest.open:
                self.on_view(latest)
            view = latest
            if view.to_answer and stage_of(view) > answered:
                answered = stage_of(view)
                # With another game under way, only a status says which of them is due.
                if not await self._answer(view, arena_ahead) or len(status.games) > 1:
                    break
            with trio.move_on_after(LONGEST_WAIT_SECONDS if view.open else _END_SECONDS) as wait:
                await self.news.wait_for_more_than(0)
            if wait.cancelled_caught:
                break
        return None

    async def _answer(self, view: PlayerView, arena_ahead: float) -> bool:
        """Whether the answer was sealed."""
        assert view.open is not None
        began = trio.current_time()
        seconds_left = parse_time(view.open.deadline) - began - arena_ahead
        if (answer := await self._think(view, seconds_left)) is None:
            return False
        if self.pace:
            await trio.sleep_until(began + min(self.pace, seconds_left / 2))
        try:
            await self.client.call(answer_call(view, answer))
        except Refusal as refusal:
            if refusal.reason not in ("wrong_turn", "already_moved"):
                raise
            return False  # the turn passed while it thought
        return True

    async def _think(self, view: PlayerView, seconds_left: float) -> Answer | None:
        """The strategy is cancelled at the deadline, or once the game has ended without it."""
        with trio.move_on_after(max(seconds_left, _LEAST_THINKING_SECONDS)) as thinking:
            async with plain_nursery() as nursery:
                nursery.start_soon(self._cancel_at_the_end, view.game_id, thinking)
                return await decide(self.strategy, view)
        return None

    async def _cancel_at_the_end(self, game_id: str, thinking: trio.CancelScope) -> None:
        seen = 0
        while True:
            await self.news.wait_for_more_than(seen)
            seen = len(self.news.unread)
            await self.client.log_in()
            if (await self.client.call(play.MyGame(game_id))).open is None:
                return thinking.cancel()
