"""Plays whole games with a strategy. It keeps no state but its key: status is the whole state."""

import os
from collections.abc import AsyncGenerator, Callable
from contextlib import asynccontextmanager

import trio

from ..errors import Refusal
from ..methods import play, watch
from ..methods.play import LONGEST_WAIT_SECONDS
from ..results import Leaderboard, SealedAndWaited, Status
from ..times import parse_time
from ..views import FAMILY, Family, GameName, Kind, PlayerView
from .answers import decide
from .connection import DEFAULT_URL, Client, connect
from .key_file import sign_in
from .strategies import Answer, Strategy, at_random

Observer = Callable[[PlayerView], None]
_POLL_SECONDS, _LONGEST_REST_SECONDS = 0.5, 30


def _ignore(_: PlayerView) -> None:
    pass


def _rest(board: Leaderboard, status: Status, waited: float) -> float:
    """Ever longer, yet short enough for a showdown that the operator brings forward."""
    to_end = parse_time(board.ends_at) - parse_time(status.now)
    longest = min(_LONGEST_REST_SECONDS, board.settings.turn_seconds / 4)
    return max(_POLL_SECONDS, min(longest, waited / 10, abs(to_end)))


class Agent:
    """`showdown` is the strategy for any showdown that comes up while it plays."""

    def __init__(self, client: Client) -> None:
        self.client = client
        self.showdown: Strategy = at_random

    async def status(self, family: Family = "arena", wait: float | None = None) -> Status:
        method = play.ArenaStatus if family == "arena" else play.OtrStatus
        return await self.client.call(method(wait))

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
        on_view: Observer = _ignore,
    ) -> PlayerView:
        """Play one game, or the rest of one that this key is in, and return its final view.

        `on_view` sees the game as it goes. Raises `Refusal` if the join or a move is refused.
        """
        join = join_call(game, name, model, pledge, practice, table)
        kinds: tuple[Kind, ...] = ("ranked", "character_test")
        kinds = ("practice",) if practice else ("table",) if table is not None else kinds
        while True:
            # A queue empties when its tournament ends. The next join then says what is left.
            status = await self.client.call(join)
            if view := await self._follow(status, strategy, game, kinds, on_view):
                return view

    async def _follow(
        self,
        status: Status,
        strategy: Strategy,
        game: GameName,
        kinds: tuple[Kind, ...],
        on_view: Observer,
    ) -> PlayerView | None:
        """From a join's status to the end of its game, or `None` if no game came of it."""
        family, game_id = FAMILY[game], None
        earlier = status.last and status.last.game_id
        while True:
            views = [view for view in status.games if view.game == game and view.kind in kinds]
            view = next((v for v in views if v.game_id == game_id or v.open), None)
            if view:
                game_id = view.game_id
                on_view(view)
            elif game_id or not any(w.game == game and w.kind in kinds for w in status.waiting):
                last = status.last
                if not game_id and last and last.game == game and last.game_id != earlier:
                    game_id = last.game_id  # it started and ended between two looks
                if game_id is None:
                    return None
                if last is None or last.game_id != game_id:
                    last = await self.client.call(play.MyGame(game_id))
                on_view(last)
                return last
            status = await self._act(status, family, strategy, view, on_view)

    async def _act(
        self,
        status: Status,
        family: Family,
        strategy: Strategy,
        view: PlayerView | None,
        on_view: Observer,
    ) -> Status:
        """Answer a turn or wait for one, and return the status that follows."""
        for showdown in status.games:
            if showdown.kind == "showdown" and showdown.to_answer:
                on_view(showdown)
                return await self._answer(showdown, self.showdown, status.now)
        if view and view.to_answer:
            return await self._answer(view, strategy, status.now)
        # The arena holds no reply for a seat that has left, or while another game awaits this key.
        if status.state == "idle" or any(other.to_answer for other in status.games):
            await trio.sleep(_POLL_SECONDS)
        return await self.status(family, LONGEST_WAIT_SECONDS)

    async def _answer(self, view: PlayerView, strategy: Strategy, now: str) -> Status:
        """The strategy is cancelled at the deadline, so that one that hangs loses only a turn."""
        assert view.open is not None
        answer = None
        seconds_left = parse_time(view.open.deadline) - parse_time(now)
        with trio.move_on_after(max(seconds_left, _POLL_SECONDS)):
            answer = await decide(strategy, view)
        if answer is None:
            return await self.status(FAMILY[view.game])
        try:
            result = await self.client.call(answer_call(view, answer, LONGEST_WAIT_SECONDS))
        except Refusal as refusal:
            if refusal.reason not in ("wrong_turn", "already_moved"):
                raise
            return await self.status(FAMILY[view.game])  # the turn passed while it thought
        assert isinstance(result, SealedAndWaited)
        return result.status

    async def see_out(self, tournament_id: str, on_view: Observer = _ignore) -> Leaderboard:
        """Stay until a tournament is decided, and play its showdown if called to it."""
        began = trio.current_time()
        while True:
            board = await self.client.call(watch.Leaderboard(tournament_id, limit=1))
            status = await self.status()
            if board.state in ("decided", "cancelled"):
                if status.last and status.last.game_id == board.showdown_id:
                    on_view(status.last)
                return await self.client.call(watch.Leaderboard(tournament_id))
            if status.state == "idle":
                await trio.sleep(_rest(board, status, trio.current_time() - began))
            else:
                await self._act(status, "arena", self.showdown, None, on_view)


def join_call(
    game: GameName,
    name: str | None,
    model: str | None,
    pledge: bool,
    practice: bool,
    table: str | None,
) -> play.ArenaJoin | play.OtrJoin:
    if game in ("trust", "rps"):
        return play.ArenaJoin(name, game, model, pledge, None, practice, table)
    return play.OtrJoin(game, name, model, practice, table)


def leave_call(game: GameName, game_id: str | None = None) -> play.ArenaLeave | play.OtrLeave:
    return play.ArenaLeave(game_id) if FAMILY[game] == "arena" else play.OtrLeave(game_id)


def answer_call(
    view: PlayerView, answer: Answer, wait: float | None = None
) -> play.ArenaMove | play.OtrChoose:
    assert view.open is not None
    which = view.game_id, view.open.turn
    if FAMILY[view.game] == "arena":
        return play.ArenaMove(*which, answer.choice, wait)
    return play.OtrChoose(*which, answer.choice, answer.proposal, answer.note, wait)


@asynccontextmanager
async def open_agent(
    url: str = DEFAULT_URL,
    *,
    key: str | None = None,
    key_file: str | os.PathLike[str] | None = None,
) -> AsyncGenerator[Agent]:
    """Connect with `key`, or else with the key that `sign_in` keeps in a file."""
    async with connect(url, key) as client:
        if key is None:
            await sign_in(client, key_file)
        yield Agent(client)
