"""The actor of one game: a match, a showdown, a colony or any other."""

from collections.abc import Callable
from math import inf
from typing import Literal

from attrs import Factory, define, field, frozen
from msgspec import Raw

from ...protocol import wire
from ...protocol.engine.audiences import Audiences
from ...protocol.engine.game import Game
from ...protocol.engine.missing import MissingRules, blank_game
from ...protocol.engine.setup import Step
from ...protocol.errors import Refusal
from ...protocol.families import family_of
from ...protocol.plugins.watchdog import Stuck
from ...protocol.records import make_record
from ...protocol.views import UNRANKED, Heading, PlayerView, View
from ...store.journal import Journal
from ...store.rows import GameRow, SeatRow
from ...store.writes import Writes
from ..base.actor import Actor
from ..base.clock import Clock
from ..base.faults import FAULTS, log_fault
from ..base.feed import Feed
from ..base.profiles import Profile
from ..base.signals import Signal
from ..base.tickets import Lane
from .announcer import Announcer
from .outcomes import GameOutcome, outcome_of


@define
class GameEnded:
    """What a game gives, in the step that ends it, to every part that counts results."""

    actor: "GameActor"
    heading: Heading
    record: bytes = field(repr=False)  # to be signed
    # If an ended game is being voided there are two, and the first undoes its earlier result.
    outcomes: list[GameOutcome]

    @property
    def is_amendment(self) -> bool:
        return len(self.outcomes) > 1


@frozen
class GameContext:
    """All that a game uses of the arena."""

    clock: Clock
    journal: Journal
    writes: Writes
    feed: Feed
    from_record: Callable[[GameRow], Game]  # an ended game, without its rules
    players_told: Signal[list[Profile]] = Factory(Signal[list[Profile]])
    # A listener to `ending` changes nothing, and raises if the rules cannot count the game.
    ending: Signal[GameEnded] = Factory(Signal[GameEnded])
    ended: Signal[GameEnded] = Factory(Signal[GameEnded])


class GameActor(Actor):
    """Once the game has ended it has no task, and serves only to be looked at, or voided.

    Rules run before any shared fact changes, so if they raise, only this game need be voided.
    """

    def __init__(
        self,
        context: GameContext,
        row: GameRow,
        seats: list[SeatRow],
        profiles: list[Profile],
        game: Game,
    ) -> None:
        super().__init__()
        self._context = context
        self.row = row
        self.seats = seats
        self.id = game.setup.game_id
        self.label = f"{row.game} {self.id}"
        self.family = family_of(row.game)
        self.profiles = profiles  # one for each of `seats`
        self.seat_of = {profile: it.seat for profile, it in zip(profiles, seats, strict=True)}
        self.is_doomed = False  # it is about to be voided, and nothing else may happen in it
        self.was_stuck = False  # its rules did not return, and the watchdog stopped them
        self._hold(game)

    def _hold(self, game: Game) -> None:
        context = self._context
        self.game = game
        self._announcer = Announcer(
            game, self.seat_of, context.clock, context.journal, context.feed
        )
        if self.row.ended_at is not None:
            self._announcer.mark_ended(self.row.ended_at)

    @property
    def lane(self) -> Lane | None:
        if self.row.kind == "showdown":
            return None
        if self.row.kind in UNRANKED:
            return "unranked"
        return "tournament" if self.family.has_tournaments else "daily"

    @property
    def identity(self) -> str:
        return self.id

    @property
    def is_done(self) -> bool:
        return self.game.state != "playing"

    def is_playing(self, profile: Profile) -> bool:
        return self.seat_of[profile] in self.game.present

    def audiences(self) -> Audiences:
        """The game's views. They run none of the rules' code, so broken rules do no harm."""
        return self._announcer.audiences()

    def heading(self) -> Heading:
        return self.audiences().heading()

    def view(self) -> View:
        return self.audiences().view()

    def own_view(self, profile: Profile) -> PlayerView | Raw:
        """The player's view, for a reply. That of a game that has ended is JSON already."""
        return self.audiences().sendable_view(self.seat_of[profile])

    def final_view(self, profile: Profile) -> Raw:
        return self.audiences().final_view(self.seat_of[profile])

    def due_in(self) -> float:
        """A turn that awaits no agent is closed at once."""
        if self.is_done:
            return inf
        return self._context.clock.until(self.game.deadline if self.game.awaited else 0)

    def tick(self) -> None:
        self.do("close")

    def begin(self) -> None:
        self._tell_all("started")
        if not self.game.awaited:  # the house moves first, or every first move came with a join
            self.do("close")

    def do(self, action: Literal["close", "shift", "call_off"]) -> None:
        self.take(Step(action, self._context.clock.now()))

    def resign(self, profile: Profile, action: Literal["resign", "remove"] = "resign") -> None:
        if self.is_playing(profile):
            self.take(Step(action, self._context.clock.now(), self.seat_of[profile]))

    def void(self) -> None:
        """Raises `Refusal` if it has ended, and its rules cannot say what it counted for."""
        undoing = self._outcome_to_undo() if self.is_done else None
        self.take(Step("void", self._context.clock.now()), undoing)

    def _outcome_to_undo(self) -> GameOutcome:
        try:
            if not isinstance(self.game.rules, MissingRules):
                return outcome_of(self.game, -1)
        except FAULTS as error:
            log_fault("the game cannot be voided", error, game_id=self.id)
        message = "That game's rules are missing or broken, so its result cannot be taken back."
        raise Refusal("too_late", message)

    def give_up(self) -> None:
        if self.row.kind == "showdown":
            self.do("call_off")
        else:
            self.void()

    def take(self, step: Step, undoing: GameOutcome | None = None) -> None:
        """Apply a step, write it down, and tell everyone what they may know of it."""
        journal, seq = self._context.journal, self.game.seq
        mark = journal.mark()
        try:
            ended = self._apply(Step("void", step.at) if self.is_doomed else step, undoing)
        except FAULTS as error:
            journal.undo_to(mark)
            return self.fail(error, seq, undoing)
        if ended:
            self._end(ended)
        elif not self.game.awaited:
            self.wake()

    def fail(self, error: BaseException, seq: int, undoing: GameOutcome | None = None) -> None:
        """Void the game without its rules, after the stored step `seq`. Its record has no turns."""
        log_fault("the game is voided", error, game_id=self.id, game=self.row.game)
        self.was_stuck = isinstance(error, Stuck)
        self._hold(blank_game(self.game.setup, self.row.seed, seq))
        ended = self._apply(Step("void", self._context.clock.now()), undoing)
        assert ended is not None
        self._end(ended)

    def _apply(self, step: Step, undoing: GameOutcome | None) -> GameEnded | None:
        """Applies a step, and changes only this game and the journal. Gives the ending, if any."""
        context, game = self._context, self.game
        turn, phase, secret_steps = game.turn, game.phase, game.secret_steps
        game.apply(step)
        context.writes.step(self.row.number, game.seq, step)
        if game.turn > turn:
            self._tell_all("revealed")
        elif game.secret_steps > secret_steps:
            if game.phase != phase:
                self._announcer.announce_to_talkers()
                context.players_told.emit(self.profiles)
        elif step.action in ("answer", "say") and game.phase == phase:
            if self.id in context.feed.watchers:
                self._announcer.announce("updated", to_players=False)
        elif game.state == "playing":
            self._tell_all("updated")
        return None if game.state == "playing" else self._conclude(undoing)

    def _tell_all(self, event: str) -> None:
        self._announcer.announce(event)
        self._context.players_told.emit(self.profiles)

    def _conclude(self, undoing: GameOutcome | None) -> GameEnded:
        row = self.row
        row.state = self.game.state
        if row.ended_at is None:
            row.ended_at = self._context.clock.utc()
            self._announcer.mark_ended(row.ended_at)
        self._context.writes.game_ended(row)
        audiences = self._announcer.audiences()
        heading, record = audiences.heading(), make_record(audiences, row.seed)
        heading.watching = 0
        record["amended"] |= undoing is not None
        outcome = outcome_of(self.game)
        outcomes = [undoing, outcome] if undoing else [outcome]
        ended = GameEnded(self, heading, wire.encode(record), outcomes)
        self._context.ending.emit(ended)
        self._tell_all("ended")
        return ended

    def _end(self, ended: GameEnded) -> None:
        self._context.ended.emit(ended)
        self.wake()
