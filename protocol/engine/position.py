"""Where a game stands, secrets included. `game` changes it, and `audiences` shows it."""

from typing import Any

from ..views import EndReason, GameState, Move, Phase
from . import bounds
from .draws import Draws
from .moves import Legal
from .play import PLAIN, Play, Turn
from .rules import Measured, Rules
from .setup import Setup


class Position:
    """Lists go by seat. Times are on the arena's clock."""

    def __init__(self, rules: Rules, setup: Setup, draws: Draws) -> None:
        seats = setup.seats
        self.rules = rules
        self.setup = setup
        self.play = play = Play(setup, draws, totals=[0] * len(seats))
        self.history = play.history
        self.left_after = play.left_after
        play.dealt = rules.deal(play)
        play.state = rules.first_state(play)
        self.length = bounds.length(rules.length(play), rules.longest)
        self.state: GameState = "playing"
        self.end_reason: EndReason | None = None
        self.seq = 1  # one more than the steps taken
        self.secret_steps = 0  # steps inside secret turns, which a view's `seq` leaves out
        self.resigned_in: dict[int, int] = {}
        self.notes: dict[tuple[int, int], str] = {}  # by turn and seat
        self.messages: dict[int, list[str | None]] = {}  # by turn, once they are revealed
        self.house = [at for at, seat in enumerate(seats) if seat.house]
        # The agents that are still playing.
        self.present = [at for at, seat in enumerate(seats) if not seat.house]
        self.out: tuple[int, ...] = ()  # put out by the rules
        # Seats that missed their latest turn, and forfeit at another miss.
        self.missed: tuple[int, ...] = ()
        # Set only if points can be hidden or cost extra when seen. The key is whether the game has
        # ended, and the value is the public scores and the full scores.
        self.kept_scores: dict[bool, tuple[list[int], list[int]]] | None = None
        # The entries that `audiences` has cached. The key is the viewer, then the removed seats.
        self.entries: dict[tuple[int | None, ...], list[Any]] = {}
        self.moves_by_seat: list[list[Move | None]] = []  # kept by `live_view`
        # The open turn.
        self.turn = 1
        self.phase: Phase = "move"
        self.deadline = 0.0  # of this phase
        self.awaited: list[int] = []  # the agents that have yet to act in this phase
        self.legal: list[Legal] = [rules.choices] * len(seats)
        self.opening = PLAIN
        self.texts: dict[int | None, str | None] | None = None  # for each seat, and for the public
        self.said: list[str | None] = []
        self.chosen: list[Move | None] = [seat.first_move for seat in seats]
        self.proposals: list[str | None] = [None] * len(seats)

    @property
    def is_match(self) -> bool:
        """With two seats, a forfeit ends the game."""
        return len(self.chosen) == 2

    @property
    def has_no_shows(self) -> bool:
        return self.is_match and self.setup.kind != "showdown"

    @property
    def answered(self) -> list[bool]:
        """Who has nothing more to do in this phase. A seat that forfeited never answers."""
        answered = [
            done is not None for done in (self.said if self.phase == "talk" else self.chosen)
        ]
        for seat in self.house:
            answered[seat] = True
        for seat in self.opening.sitting_out:
            answered[seat] = True
        return answered

    def seconds_for(self, turn: int) -> float:
        """The time that each phase of a turn allows."""
        settings = self.setup.settings
        if turn == 1 and self.setup.kind != "showdown":
            return settings.first_move_seconds
        return settings.turn_seconds

    # The talk of a secret turn is itself a secret: those outside it see one long move phase.

    def speaks(self, seat: int) -> bool:
        """Whether the seat is asked for a message in the open turn."""
        heard_by = self.opening.heard_by
        hearers = heard_by[seat].seats if heard_by else None
        return bool(self.legal[seat]) and (hearers is None or bool(hearers - {seat}))

    def is_in_talk(self, viewer: int | None) -> bool:
        if not self.opening.is_secret:
            return True
        return any(
            self.speaks(seat) and (seat == viewer or audience.includes(viewer))
            for seat, audience in enumerate(self.opening.heard_by)
        )

    def phase_for(self, viewer: int | None) -> Phase:
        return "talk" if self.phase == "talk" and self.is_in_talk(viewer) else "move"

    def deadline_for(self, viewer: int | None) -> float:
        if self.phase == "move" or self.is_in_talk(viewer):
            return self.deadline
        return self.deadline + self.seconds_for(self.turn)

    # Results.

    def scores(self, ended: bool) -> list[int]:
        """Each seat's total of the points that the public has seen."""
        return self.kept_scores[ended][0] if self.kept_scores else self.play.totals

    def full_score(self, seat: int, ended: bool) -> int:
        return (self.kept_scores[ended][1] if self.kept_scores else self.play.totals)[seat]

    def measured(self, turn: Turn, seat: int) -> Measured:
        """The game's own measures of one closed turn. They may tell of what is hidden for good."""
        return bounds.measured(self.rules.measure(self.play, turn, seat), self.rules.measures)
