"""Runs the steps of one arena. A step that raises writes nothing, and halts that arena."""

import logging
from collections.abc import Callable, Hashable

import trio

from ..protocol.errors import Refusal
from .arena import Arena
from .base.actor import Actor
from .base.calls import Call
from .base.faults import FAULTS
from .crashes import Crashes
from .environment import Services
from .handlers import HANDLERS, authorise

logger = logging.getLogger(__name__)


class Supervisor:
    """Supervises every actor. A crash may leave shared facts half changed, so all are rebuilt."""

    def __init__(
        self, services: Services, nursery: trio.Nursery, crashes: Crashes, earlier: Arena | None
    ) -> None:
        self._services = services
        self._journal = services.journal
        self._nursery = nursery
        self._crashes = crashes
        self._actors: dict[Actor, None] = {}
        self._unhandled: list[Call] = []
        self.halted = False
        self.arena = Arena(services, self._spawn, earlier.games.hand_over() if earlier else {})

    def _spawn(self, actor: Actor) -> None:
        self._actors[actor] = None
        self._nursery.start_soon(self._run, actor, name=actor.label)

    async def _run(self, actor: Actor) -> None:
        try:
            if self._crashes.streaks and (rest := self._crashes.rest_left(actor.identity)):
                await trio.sleep(rest)
            await actor.run(self)
        except FAULTS:  # `due_in` raised, and it writes nothing
            self._crashed(actor.identity, actor.label, self._journal.mark())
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

    def void_restored_games(self) -> None:
        """The first step on a copy or a backup, whose games' seeds may be public by now."""
        arena, last = self.arena, self._services.environment.folder.history.void_through
        if games := [game for game in arena.games.live.values() if game.row.number <= last]:
            logger.warning(
                "voiding the live games of a copy or a backup", extra={"games": len(games)}
            )
        for game in games:
            if game.row.kind == "showdown":
                tournament = arena.tournaments.undecided[game.row.tournament]
                self._attempt(tournament.replay_showdown, tournament)
            else:
                self._attempt(game.void, game)

    def recover(self) -> None:
        """After a rebuild or an outage: drops work that keeps crashing, and shifts deadlines."""
        for actor in [a for a in self._actors if self._crashes.should_give_up(a.identity)]:
            logger.error(
                "dropping the work of an actor that keeps crashing", extra={"actor": actor.label}
            )
            self._attempt(actor.give_up, actor)
        self._attempt(self.arena.timekeeper.announce_new_deadlines, self.arena.timekeeper)

    def dispatch(self, call: Call) -> None:
        """Post the call to the actor that it concerns, or handle it here if there is none."""
        route = HANDLERS[type(call.params)].route
        if self.halted:
            call.caller.is_busy = True
            self._unhandled.append(call)
        elif self._crashes.streaks and self._crashes.rest_left(self._subject(call)):
            message = (
                "Calls like this one keep failing, so the arena refuses them for now. Try later."
            )
            self.arena.refuse(call, Refusal("internal_error", message))
        elif route and (actor := route(self.arena, call.params)):
            call.caller.is_busy = True
            actor.post(call)
        else:
            self._step(call)

    def handle(self, call: Call) -> None:
        """Handle a call that had to wait its turn, then those that its caller has sent since."""
        if self.halted:
            return self._unhandled.append(call)
        caller = call.caller
        caller.is_busy = False
        self._step(call)
        while caller.backlog and not caller.is_busy:
            self.dispatch(caller.backlog.popleft())

    def _step(self, call: Call) -> None:
        journal = self._journal
        mark = journal.mark()
        self.arena.reads.effort = 0
        try:
            profile = authorise(self._services, self.arena, call)
            # A call with `wait` that was handled, and held, before a rebuild.
            if profile and call.wait_until:
                self.arena.waits.reply_with_status(call, profile)
            else:
                HANDLERS[type(call.params)].run(self.arena, call, profile)
            return
        except FAULTS as error:
            # A refusal changes nothing. One that comes after a write is a bug like any other.
            if isinstance(error, Refusal) and journal.mark() == mark:
                return self.arena.refuse(call, error)
            if call.method.effect == "reads" and journal.mark() == mark:
                logger.exception("a call failed", extra={"method": call.method.name})
            else:
                self._crashed(self._subject(call), call.method.name, mark)
        message = "The arena failed to handle this call, and nothing changed. Try again."
        self.arena.refuse(call, Refusal("internal_error", message))

    def tick(self, actor: Actor) -> None:
        self._attempt(actor.tick, actor)
        if self._crashes.streaks and not self.halted:
            self._crashes.streaks.pop(actor.identity, None)

    def _attempt(self, step: Callable[[], None], actor: Actor) -> None:
        mark = self._journal.mark()
        try:
            if not self.halted:
                step()
        except FAULTS:
            self._crashed(actor.identity, actor.label, mark)

    def _subject(self, call: Call) -> Hashable:
        """What a crash in this call counts against: its game or queue, or else its caller."""
        subject = HANDLERS[type(call.params)].subject
        return (subject and subject(self.arena, call.params)) or (
            call.method.name,
            call.key_hash or call.caller.key_hash,
        )

    def _crashed(self, subject: Hashable, label: str, mark: tuple[int, int]) -> None:
        logger.exception("a step crashed", extra={"step": label})
        self._journal.undo_to(mark)
        self._services.metrics.restarts += 1
        self._crashes.add(subject, label)
        self.halt()
