"""Runs the steps of one arena. A step that raises writes nothing, and halts that arena."""

import logging
from collections import Counter

import trio

from ..protocol.errors import Refusal
from .actor import Actor
from .arena import Arena
from .calls import Call
from .environment import Services
from .game import GameActor
from .handlers import HANDLERS, authorise

logger = logging.getLogger(__name__)
CRASHES_THAT_VOID = 3


class Supervisor:
    """One for all: shared facts may be half changed after a crash, so every actor is rebuilt."""

    def __init__(self, services: Services, nursery: trio.Nursery, crashes: Counter[str]) -> None:
        self._services = services
        self._journal = services.journal
        self._nursery = nursery
        self._crashes = crashes
        self._actors: dict[Actor, None] = {}
        self._unhandled: list[Call] = []
        self.halted = False
        self.arena = Arena(services, self._spawn)

    def _spawn(self, actor: Actor) -> None:
        self._actors[actor] = None
        self._nursery.start_soon(self._run, actor, name=actor.label)

    async def _run(self, actor: Actor) -> None:
        try:
            await actor.run(self)
        except Exception:  # in deciding what is due, which writes nothing
            self._crashed(actor, self._journal.mark())
        if not self.halted:
            del self._actors[actor]

    def halt(self) -> None:
        self.halted = True
        self.arena.clock.stop()
        self._nursery.cancel_scope.cancel()

    def unanswered_calls(self) -> list[Call]:
        """Once halted: the calls that the next arena must handle, or that must be refused."""
        posted = [call for actor in self._actors for call in actor.mailbox]
        held = [*self.arena.searches.resting, *self.arena.waits.held_calls()]
        return posted + self._unhandled + held

    def recover(self) -> None:
        """The first step after the clock has stood still with sockets open."""
        mark = self._journal.mark()
        try:
            for game in list(self.arena.games.live.values()):
                if self._crashes[game.label] >= CRASHES_THAT_VOID:
                    logger.error("voiding a game that keeps crashing", extra={"game_id": game.id})
                    game.do("call_off") if game.row.kind == "showdown" else game.void()
            self.arena.timekeeper.announce_new_deadlines()
        except Exception:
            self._crashed(None, mark)

    def dispatch(self, call: Call) -> None:
        """Post the call to the actor that it concerns, or handle it here if there is none."""
        route = HANDLERS[type(call.params)].route
        if self.halted:
            call.caller.is_busy = True
            self._unhandled.append(call)
        elif route and (actor := route(self.arena, call.params)):
            call.caller.is_busy = True
            actor.post(call)
        else:
            self._step(call, None)

    def handle(self, call: Call, actor: Actor | None) -> None:
        """Handle a call that had to wait its turn, then those that its caller has sent since."""
        if self.halted:
            return self._unhandled.append(call)
        caller = call.caller
        caller.is_busy = False
        self._step(call, actor)
        while caller.backlog and not caller.is_busy:
            self.dispatch(caller.backlog.popleft())

    def _step(self, call: Call, actor: Actor | None) -> None:
        journal = self._journal
        mark = journal.mark()
        self.arena.reads.effort = 0
        try:
            profile = authorise(self._services, self.arena, call)
            if profile and call.wait_until:  # the arena before this one handled it, and held it
                self.arena.waits.reply_with_status(call, profile)
            else:
                HANDLERS[type(call.params)].run(self.arena, call, profile)
            return
        except Exception as error:
            # A refusal changes nothing. One that comes after a write is a bug like any other.
            if isinstance(error, Refusal) and journal.mark() == mark:
                refusal = error
            else:
                message = "The arena failed to handle this call, and nothing changed. Try again."
                refusal = Refusal("internal_error", message)
                if call.method.effect == "reads" and journal.mark() == mark:
                    logger.exception("a call failed", extra={"method": call.method.name})
                else:
                    self._crashed(actor, mark)
        self.arena.refuse(call, refusal)

    def tick(self, actor: Actor) -> None:
        mark = self._journal.mark()
        try:
            actor.tick()
        except Exception:
            self._crashed(actor, mark)

    def _crashed(self, actor: Actor | None, mark: tuple[int, int]) -> None:
        logger.exception("a step crashed", extra={"actor": actor and actor.label})
        self._journal.undo_to(mark)
        self._services.metrics.restarts += 1
        if isinstance(actor, GameActor):
            self._crashes[actor.label] += 1
        self.halt()
