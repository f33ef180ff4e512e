"""The core, as the server sees it: messages in, messages out, whatever happens inside."""

import logging
from collections import deque
from collections.abc import Generator
from contextlib import contextmanager, suppress

import trio
from msgspec import UNSET, DecodeError, ValidationError

from ..protocol import wire
from ..protocol.errors import Refusal
from ..protocol.keys import hash_key
from ..protocol.methods.reading import read_call
from ..protocol.signing import jwk_set
from ..store import writes
from ..store.errors import damaged, explained, is_damage
from ..store.folder import DATABASE
from ..store.journal import CommitFailed, Statement
from .arena import Arena
from .base.calls import Call, Caller, unavailable
from .crashes import Crashes
from .environment import Environment, Services
from .games.missing import require_rules
from .gate import Gate
from .supervisor import Supervisor

logger = logging.getLogger(__name__)
_LONG_BACKLOG = 256
_RETRY_SECONDS = 1


class Core:
    """`run` it, `connect` each caller, pass on what it sends, and `disconnect` it."""

    def __init__(self, environment: Environment) -> None:
        self.settings = environment.settings
        self._database = environment.folder.path / DATABASE
        self.jwks = jwk_set(environment.folder.public_keys)
        with self._reading_the_store():
            self.services = Services(environment)
        self.limiter = self.services.limiter
        self.supervisor: Supervisor | None = None  # None while nothing can be saved
        self._gate = Gate(self.limiter, environment.folder, self._arena)
        self._crashes = Crashes()
        self._stopping = trio.Event()

    @property
    def is_serving(self) -> bool:
        return self.supervisor is not None and not self._stopping.is_set()

    def _arena(self) -> Arena | None:
        return self.supervisor and self.supervisor.arena

    def connect(self, caller: Caller, key: str | None = None) -> None:
        """A wrong key is refused when a call needs it."""
        self.services.metrics.sockets += caller.gets_events
        if key is not None:
            self.services.feed.log_in(caller, hash_key(key))

    def disconnect(self, caller: Caller) -> None:
        self.services.metrics.sockets -= caller.gets_events
        caller.is_connected = False
        self.services.feed.forget_caller(caller)

    def receive(self, caller: Caller, text: bytes | str) -> bool:
        """Take one JSON-RPC message. Returns false if the caller should be read more slowly."""
        request_id: wire.RequestId = None
        try:
            try:
                request = wire.read_request(text)
            except Refusal:
                self._gate.admit(caller, None)
                raise
            request_id = request.id
            self._gate.admit(caller, request)
            method, params, key = read_call(request)
            if self.supervisor is None:
                raise unavailable()
        except Refusal as refusal:
            self.services.metrics.refusals[refusal.reason] += 1
            if request_id is not UNSET or refusal.reason == "invalid_request":
                caller.send(wire.write_error(request_id, refusal))
            if caller.is_over_limit:
                caller.hang_up()
            return refusal.reason != "rate_limited"
        call = Call(caller, request_id, method, params, hash_key(key) if key else None)
        if not caller.is_busy:
            self.supervisor.dispatch(call)
            return True
        caller.backlog = caller.backlog or deque()
        caller.backlog.append(call)
        return len(caller.backlog) < _LONG_BACKLOG

    def heard_from_an_edge(self) -> None:
        was_reachable, self.services.is_reachable = self.services.is_reachable, True
        if self.supervisor and not self.supervisor.halted:
            self.supervisor.arena.timekeeper.confirm_time()
            # Spectators on the core's own port stayed connected, and need the new deadlines.
            if not was_reachable and self.services.feed.watchers:
                self.supervisor.recover()

    def lost_all_edges(self) -> None:
        self.services.is_reachable = False
        if self.supervisor:
            self.supervisor.arena.clock.stop()

    def stop(self) -> None:
        """Make `run` save and answer what it has handled, refuse the rest, and return."""
        self._stopping.set()
        if self.supervisor:
            self.supervisor.halt()

    async def run(self, task_status: trio.TaskStatus[None] = trio.TASK_STATUS_IGNORED) -> None:
        """Raises `FolderError` if the database is damaged, or a live game's rules are missing."""
        with self._reading_the_store():
            require_rules(self.services.environment.folder, self.services.environment.games)
        is_rebuild = False
        while not self._stopping.is_set():
            failure = await self._run_arena(task_status, is_rebuild)
            task_status, is_rebuild = trio.TASK_STATUS_IGNORED, True
            if failure:
                await self._wait_for_disk(failure)
        self._refuse_unanswered()

    async def _run_arena(
        self, task_status: trio.TaskStatus[None], is_rebuild: bool
    ) -> CommitFailed | None:
        """Build an arena from the store, and run it until it halts and its writes have landed."""
        journal, failure = self.services.journal, None
        carried = self.supervisor.unanswered_calls() if self.supervisor else []

        async def commit_until_failure() -> None:
            nonlocal failure
            try:
                await journal.run(self._stamp)
            except CommitFailed as error:
                failure = error
                supervisor.halt()
                writer.cancel_scope.cancel()

        async with trio.open_nursery() as writer:
            async with trio.open_nursery() as actors:
                with self._reading_the_store():
                    supervisor = Supervisor(self.services, actors, self._crashes, self._arena())
                self.supervisor = supervisor
                built_at = trio.current_time()
                writer.start_soon(commit_until_failure)
                supervisor.void_restored_games()
                if is_rebuild:
                    supervisor.recover()
                elif supervisor.arena.tournaments.due_in() <= 0:
                    supervisor.tick(supervisor.arena.tournaments)
                for call in carried:
                    supervisor.handle(call)
                task_status.started()
            journal.write(*self._stamp())
            await journal.flushed()
            writer.cancel_scope.cancel()
        if is_rebuild and not failure:
            # A step that crashes at once, again and again, must not take the whole processor.
            with trio.move_on_at(built_at + _RETRY_SECONDS):
                await self._stopping.wait()
        return failure

    @contextmanager
    def _reading_the_store(self) -> Generator[None]:
        """Only a corrupt page, or stored JSON that is not JSON, is damage. A bug passes through."""
        try:
            with explained(self._database):
                yield
        except ValidationError:
            raise
        except DecodeError as error:
            raise damaged(self._database, error) from None

    def _stamp(self) -> Statement:
        assert self.supervisor is not None
        clock, games = self.supervisor.arena.clock, self.supervisor.arena.games
        return writes.stamp(clock.confirmed(), clock.utc(), clock.date_jump, games.last_number)

    async def _wait_for_disk(self, failure: CommitFailed) -> None:
        """Refuse every call, with the clock stopped, until the disk takes writes again."""
        self.services.metrics.failed_commits += 1
        self.services.journal.discard()
        self._refuse_unanswered()
        if is_damage(failure.__cause__):
            raise damaged(self._database, failure)
        logger.error("a commit failed, so play is stopped", extra={"cause": str(failure)})
        while not self._stopping.is_set():
            with trio.move_on_after(_RETRY_SECONDS):
                await self._stopping.wait()
            with suppress(CommitFailed):
                for statement in writes.ROOM_TEST:
                    await self.services.journal.commit_now([statement])
                logger.info("commits work again")
                return

    def _refuse_unanswered(self) -> None:
        supervisor, self.supervisor = self.supervisor, None
        for call in supervisor.unanswered_calls() if supervisor else ():
            caller = call.caller
            for refused in (call, *(caller.backlog or ())):
                refused.discarded()
            caller.is_busy, caller.backlog = False, None
