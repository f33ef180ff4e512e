"""Turns what a strategy, a model or a program says into a legal answer."""

import inspect
from contextlib import suppress
from functools import partial
from typing import get_args

import attrs
import msgspec
import trio

from ..engine.moves import in_words, legal_in, read_choice, read_move
from ..engine.strategy import Answer, Strategy
from ..errors import Refusal
from ..games.catalogue import OFFICIAL
from ..shapes import ShapeError, shape
from ..views import PlayerView, Proposal
from .loops import await_on_its_loop

_LONGEST_LINE = 16_384
_GLANCE_SECONDS = 0.002
_MOST_REPEATS = 100  # `yes cooperate` never stops


class Outage(Exception):
    """A strategy raises it when a service that it needs has failed.

    An experiment then counts no forfeit, and plays the game again in its next run.
    """


async def decide(strategy: Strategy, view: PlayerView) -> Answer:
    """The strategy's answer. Raises `Refusal` if it is not a legal one.

    A plain function runs in a thread, so that a slow one does not stall the connection. An async
    one may be written for trio or for asyncio.
    """
    if inspect.iscoroutinefunction(strategy):
        answer = strategy(view)
    else:
        # Under trio's shared limit on threads, strategies that hang would hold up all the others.
        answer = await trio.to_thread.run_sync(
            strategy, view, abandon_on_cancel=True, limiter=trio.CapacityLimiter(1)
        )
    if inspect.isawaitable(answer):
        answer = await await_on_its_loop(answer, partial(strategy, view))
    given = attrs.asdict(answer) if isinstance(answer, Answer) else {"choice": _plain(answer)}
    return read_answer(given, view)


def is_message(answer: Answer, view: PlayerView) -> bool:
    """An answer with no message is a move even in a talk phase, so a player can ignore talk."""
    return view.phase == "talk" and answer.message is not None


def _plain(move: object) -> object:
    """A strategy may give an enum, or NumPy's numbers, where a word or a number belongs."""
    if isinstance(move, dict):
        return {str(name): _plain(number) for name, number in move.items()}
    return move if type(move) is int else str(move)


def read_answer(given: object, view: PlayerView) -> Answer:
    """The legal answer that these named values plainly mean. Raises `Refusal`."""
    legal = legal_in(view)
    try:
        answer = shape(given, Answer)
    except ShapeError as error:
        problem = f"The answer does not fit ({error})"
    else:
        if is_message(answer, view):
            return answer
        synonyms = OFFICIAL[view.game].synonyms if view.game in OFFICIAL else {}
        problem = f"{str(answer.choice)[:80]!r} is not a legal move"
        with suppress(Refusal):
            move = read_move(answer.choice, legal, synonyms)
            problem = f"{str(answer.proposal)[:80]!r} is not a proposal"
            return attrs.evolve(answer, choice=move, proposal=_proposal_in(answer, view))
    message = f"{problem}. The choice is exactly {in_words(legal)}."
    if view.phase == "talk":
        message += " To speak first, give an answer with a `message`."
    raise Refusal("invalid_move", message, choices=view.choices, amounts=view.amounts or None)


def _proposal_in(answer: Answer, view: PlayerView) -> str | None:
    """A game without proposals ignores a colony's, so that one strategy can play in both."""
    if answer.proposal is None:
        return None
    proposal = read_choice(answer.proposal, view.may_propose or get_args(Proposal))
    return proposal if view.may_propose else None


def read_answer_line(line: str, view: PlayerView) -> Answer:
    """A program's answer: an object, a JSON string, or a bare word or number. Raises `Refusal`.

    An object is the move itself if it names only the turn's amounts.
    """
    try:
        given = msgspec.json.decode(line)
    except (msgspec.DecodeError, RecursionError):
        given = line
    if not isinstance(given, dict):
        given = {"choice": str(given)}
    elif given and given.keys() <= {amount.name for amount in view.amounts}:
        given = {"choice": given}
    return read_answer(given, view)


@attrs.define
class AnswerLines:
    """A program's output, line by line. A read that is cancelled loses nothing."""

    output: trio.abc.ReceiveStream
    _unread: bytes = b""
    _last: str | None = None

    async def drop_repeats(self) -> bool:
        """Read what came since the last answer, which must not be taken for the next one.

        Returns whether that answer was repeated. Raises `Refusal` at any other line.
        """
        answer, repeats = self._last, 0
        with trio.move_on_after(_GLANCE_SECONDS):
            while answer and repeats < _MOST_REPEATS and (line := await self.read()):
                if line != answer:
                    lines = f"{answer[:80]!r} and then {line[:80]!r}"
                    raise Refusal("invalid_move", f"It wrote two lines for one turn: {lines}.")
                repeats += 1
        return repeats > 0

    async def read(self) -> str | None:
        """The next line that is not blank, or `None` at the end. Raises `Refusal`."""
        while True:
            line, newline, rest = self._unread.lstrip().partition(b"\n")
            if newline:
                self._unread = rest
                self._last = line.decode("utf-8-sig", errors="replace").strip()
                return self._last
            if len(line) > _LONGEST_LINE:
                raise Refusal("invalid_move", f"It wrote a line of over {_LONGEST_LINE:,} bytes.")
            if not (more := await self.output.receive_some()):
                return None
            self._unread = line + more
