"""Where a game stands, secrets included. `game` changes it, and `audiences` shows it."""

from typing import Any

from attrs import define

from ..views import EndReason, GameState, Move, Phase
from . import bounds
from .draws import Draws
from .moves import Legal
from .play import PLAIN, Opening, Play, Turn
from .rules import Measured, Rules
from .setup import Setup


@define(init=False, eq=False, repr=False)
class Position:
    """Lists go by seat. Times are on the arena's clock."""

    rules: Rules
    setup: Setup
    play: Play
    history: list[Turn]
    left_after: dict[int, int]
    length: int
    state: GameState
    end_reason: EndReason | None
    seq: int  # one more than the steps taken
    secret_steps: int  # steps inside secret turns, which a view's `seq` leaves out
    resigned_in: dict[int, int]
    notes: dict[tuple[int, int], str]  # by turn and seat
    messages: dict[int, list[str | None]]  # by turn, once they are revealed
    house: list[int]
    present: list[int]  # the agents that are still playing
    out: tuple[int, ...]  # put out by the rules
    missed: tuple[int, ...]  # seats that missed their latest turn, and forfeit at another miss
    # Set only if points can be hidden or cost extra when seen. The key is whether the game has
    # ended, and the value is the public scores and the full scores.
    kept_scores: dict[bool, tuple[list[int], list[int]]] | None
    # The entries that `audiences` has cached. The key is the viewer, then the removed seats.
    entries: dict[tuple[int | None, ...], list[Any]]
    moves_by_seat: dict[int, list[Move | None]]  # of the seats that `live_view` was asked about
    # The open turn.
    turn: int
    phase: Phase
    deadline: float  # of this phase
    awaited: list[int]  # the agents that have yet to act in this phase
    legal: list[Legal]
    opening: Opening
    texts: dict[int | None, str | None] | None  # for each seat, and for the public
    said: list[str | None]
    chosen: list[Move | None]
    proposals: list[str | None]

    def __init__(self, rules: Rules, setup: Setup, draws: Draws) -> None:
        count = len(setup.seats)
        self.rules, self.setup = rules, setup
        self.play = play = Play(setup, draws, [0] * count)
        self.history, self.left_after = play.history, play.left_after
        play.dealt = rules.deal(play)
        play.state = rules.first_state(play)
        self.length = bounds.length(rules.length(play), rules.longest)
        self.state, self.end_reason = "playing", None
        self.seq, self.secret_steps = 1, 0
        self.resigned_in, self.notes, self.messages = {}, {}, {}
        self.house, self.present, self.chosen = [], [], []
        for at, seat in enumerate(setup.seats):
            (self.house if seat.house else self.present).append(at)
            self.chosen.append(seat.first_move)
        self.out = self.missed = ()
        self.kept_scores, self.entries, self.moves_by_seat = None, {}, {}
        self.turn, self.phase, self.deadline = 1, "move", 0.0
        self.legal, self.opening, self.texts = [rules.choices] * count, PLAIN, None
        self.awaited, self.said, self.proposals = [], [], [None] * count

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
        given = self.rules.measure(self.play, turn, seat)
        bounds.measured([given], self.rules.measures)
        return given
