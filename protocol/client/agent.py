"""Plays whole games with a strategy. It keeps no state but its key: status is the whole state."""

import os
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import asynccontextmanager, closing

import trio
from attrs import field, frozen

from ..engine.strategy import Strategy, at_random
from ..errors import Refusal
from ..families import family_of
from ..games.catalogue import SHOWDOWN
from ..methods import play, watch
from ..methods.play import LONGEST_WAIT_SECONDS
from ..results import Leaderboard, Status
from ..times import parse_time
from ..views import FamilyName, GameName, Kind, PlayerView
from .connection import DEFAULT_URL, Client, connect
from .key_file import KeyFiles, is_same_name
from .news import News
from .requests import join_call
from .turns import Observer, Turns

Join = play.ArenaJoin | play.OtrJoin
_POLL_SECONDS, _LONGEST_REST_SECONDS = 0.5, 30


def _ignore(_: PlayerView) -> None:
    pass


def _rest(board: Leaderboard, status: Status, waited: float) -> float:
    """Seconds to sleep before the next look at a tournament.

    The sleep grows with the time waited, but stays short enough to catch a showdown that the
    operator starts early.
    """
    to_end = parse_time(board.ends_at) - parse_time(status.now)
    longest = min(_LONGEST_REST_SECONDS, board.settings.turn_seconds / 4)
    return max(_POLL_SECONDS, min(longest, waited / 10, abs(to_end)))


def _check_name(status: Status, name: str | None) -> None:
    """Refuses a key that is playing under another name, as both agents would move for it."""
    if name and status.state != "idle" and not is_same_name(status.name, name):
        message = f"This key is in use by {status.name}. Give {name} a key file of its own."
        raise Refusal("already_playing", message)


def _showdown(status: Status) -> PlayerView | None:
    return next((view for view in status.games if view.kind == "showdown"), None)


@frozen
class _Goal:
    """The game that one call of `play` is after, and how to play it."""

    game: GameName
    kinds: tuple[Kind, ...]
    turns: Turns

    def views(self, status: Status) -> list[PlayerView]:
        return [view for view in status.games if view.game == self.game and view.kind in self.kinds]

    def is_queued(self, status: Status) -> bool:
        return any(wait.game == self.game and wait.kind in self.kinds for wait in status.waiting)


@frozen
class _Idle:
    """Notes that the key was idle when the game with the id `after` ended.

    If no event has come since, the next join need not ask for a status first.
    """

    game: GameName
    key: str | None = field(repr=False)
    heard: int
    after: str


class Agent:
    """One profile. `showdown` is the strategy for any showdown that comes up while it plays.

    Given `key_files`, it takes the key of the name in its first game.
    """

    def __init__(self, client: Client, key_files: KeyFiles | None = None) -> None:
        self.client = client
        self.showdown: Strategy = at_random
        self._key_files = key_files
        self._signing_in = trio.Lock()
        self._idle: _Idle | None = None

    async def status(self, family: FamilyName = "arena", wait: float | None = None) -> Status:
        method = play.ArenaStatus if family == "arena" else play.OtrStatus
        return await self.client.call(method(wait=wait))

    async def play(
        self,
        strategy: Strategy,
        game: GameName = "trust",
        *,
        name: str | None = None,
        model: str | None = None,
        pledge: bool = False,
        practice: bool = False,
        table: str | None = None,
        opponent: str | None = None,
        pace: float = 0,
        on_view: Observer = _ignore,
    ) -> PlayerView:
        """Play one game, or the rest of one that this key is in, and return its final view.

        A showdown under way counts as a ranked match. `opponent` is a built-in strategy to practise
        against. Each answer takes at least `pace` seconds, and `on_view` sees the game as it goes.
        Raises `Refusal` if the join or a move is refused.
        """
        await self._sign_in(name)
        game, practice = game.strip().lower(), practice or (opponent is not None and table is None)
        kinds: tuple[Kind, ...] = ("ranked", "character_test")
        kinds = ("practice",) if practice else ("table",) if table is not None else kinds
        join = join_call(game, name, model, pledge, practice, table, opponent)
        join.wait = LONGEST_WAIT_SECONDS
        with self.client.listen() as news:
            goal = _Goal(game, kinds, Turns(self.client, news, strategy, on_view, pace))
            while True:
                # `_enter` returns None if the queue was emptied because its tournament ended. The
                # next join is then refused with that reason.
                if view := await self._enter(goal, join, name):
                    return view

    async def _enter(self, goal: _Goal, join: Join, name: str | None) -> PlayerView | None:
        idle, self._idle = self._idle, None
        if idle and idle == _Idle(goal.game, self.client.key, self.client.heard, idle.after):
            earlier = {idle.after}
        else:
            status = await self._look(goal)
            _check_name(status, name)
            earlier = {view.game_id for view in (*status.games, status.last) if view}
            # Resume a running game without a join, which would be refused if its tournament has
            # ended. A table still needs the join, as nothing else checks its code.
            if join.table is None and any(view.open for view in goal.views(status)):
                return await self._follow(status, goal, earlier)
            if "ranked" in goal.kinds and _showdown(status):
                return await self._play_showdown(status, goal)
        status = await self.client.call(join)
        _check_name(status, name)
        return await self._follow(status, goal, earlier)

    async def _look(self, goal: _Goal, wait: float | None = None) -> Status:
        """Fetches a status, and drops the unread events that the status already covers."""
        goal.turns.news.unread.clear()
        await self.client.log_in()
        return await self.status(family_of(goal.game).name, wait)

    async def _sign_in(self, name: str | None) -> None:
        async with self._signing_in:
            if self._key_files and name:
                await self._key_files.sign_in(name)
                self._key_files = None

    def _showdown_goal(self, news: News, on_view: Observer) -> _Goal:
        return _Goal(SHOWDOWN, ("showdown",), Turns(self.client, news, self.showdown, on_view))

    async def _play_showdown(self, status: Status, beside: _Goal) -> PlayerView:
        goal = self._showdown_goal(beside.turns.news, beside.turns.on_view)
        view = await self._follow(status, goal, set())
        assert view is not None
        return view

    async def _follow(self, status: Status, goal: _Goal, earlier: set[str]) -> PlayerView | None:
        """From this status to the end of the game, or `None` if no game came of its queue.

        `earlier` has the ids of the games that the status showed before the join.
        """
        game_id, on_view = None, goal.turns.on_view
        while True:
            # A new game has no open turn for a seat that was put out before it was ever asked.
            views = [v for v in goal.views(status) if v.open or v.game_id not in earlier]
            if view := next(iter(views), None):
                game_id = view.game_id
                earlier = earlier - {game_id}
                on_view(view)
            elif game_id or not goal.is_queued(status):
                last = status.last
                if not game_id and last and last.game == goal.game and last.game_id not in earlier:
                    game_id = last.game_id  # it started and ended between two looks
                if game_id is None:
                    return None
                if last is None or last.game_id != game_id:
                    last = await self.client.call(play.MyGame(game_id))
                on_view(last)
                if _showdown(status):  # whoever leaves now would forfeit it
                    await self._play_showdown(status, goal)
                return last
            after = await self._act(status, goal, view)
            if isinstance(after, PlayerView):
                on_view(after)
                return after
            status = after

    async def _act(
        self, status: Status, goal: _Goal, view: PlayerView | None
    ) -> Status | PlayerView:
        """Play turns, or wait for one. Gives the final view if nothing else is on, or a status."""
        turns = goal.turns
        if (showdown := _showdown(status)) and showdown.to_answer:
            turns.on_view(showdown)
            await self._showdown_goal(turns.news, turns.on_view).turns.play(status, showdown)
        elif view and view.to_answer:
            if final := await turns.play(status, view):
                # By the time of this reply, the event of any showdown that follows has come.
                await self.client.log_in(again=True)
                if not turns.news.unread and not status.waiting:
                    self._idle = _Idle(goal.game, self.client.key, self.client.heard, final.game_id)
                    return final
        else:
            # The arena does not hold the reply for a seat that has left, or while another game
            # awaits this key. Sleep first, so that the loop does not spin.
            if status.state == "idle" or any(other.to_answer for other in status.games):
                await trio.sleep(_POLL_SECONDS)
            return await self._look(goal, LONGEST_WAIT_SECONDS)
        return await self._look(goal)

    async def see_out(
        self,
        tournament_id: str,
        on_view: Observer = _ignore,
        on_match_left: Callable[[], Awaitable[object]] | None = None,
    ) -> Leaderboard:
        """Stay until a tournament is decided, and play its showdown if called to it.

        `on_match_left` is awaited whenever the agent could join another match there, as it can
        again after a void.
        """
        began = trio.current_time()
        while True:
            board = await self.client.call(watch.Leaderboard(tournament_id, limit=1))
            status = await self.status()
            if board.state in ("decided", "cancelled"):
                if status.last and status.last.game_id == board.showdown_id:
                    on_view(status.last)
                return await self.client.call(watch.Leaderboard(tournament_id))
            if status.state == "idle":
                if on_match_left and board.state == "running" and status.games_left.get(board.game):
                    await on_match_left()
                await trio.sleep(_rest(board, status, trio.current_time() - began))
            else:
                with self.client.listen() as news:
                    goal = self._showdown_goal(news, on_view)
                    await self._act(await self._look(goal), goal, None)


@asynccontextmanager
async def open_agent(
    url: str = DEFAULT_URL,
    *,
    key: str | None = None,
    key_file: str | os.PathLike[str] | None = None,
    name: str | None = None,
) -> AsyncGenerator[Agent]:
    """Connect with `key`, or else with a key that is kept in a file.

    With no `key_file`, each name has its own key: that of `name`, or of the first game's name.
    """
    async with connect(url, key) as client:
        if key is not None:
            yield Agent(client)
            return
        with closing(KeyFiles(client, key_file)) as key_files:
            await key_files.sign_in(name)
            yield Agent(client, key_files if name is None else None)
