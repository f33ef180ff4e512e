"""Where a game stands, secrets included. `engine` changes it, and `audiences` shows it."""

from ..settings import MatchSettings
from ..views import EndReason, GameState, OwnEntry, Phase, Proposal, Round
from . import bounds
from .draws import Draws
from .play import Play
from .rules import Rules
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
        self.length = bounds.length(rules.length(play), rules.longest)
        self.state: GameState = "playing"
        self.end_reason: EndReason | None = None
        self.seq = 1
        self.resigned_in: dict[int, int] = {}
        self.notes: dict[tuple[int, int], str] = {}  # by turn and seat
        self.messages: dict[int, list[str | None]] = {}  # by turn, once they are revealed
        self.house = [at for at, seat in enumerate(seats) if seat.house]
        self.present = [at for at, seat in enumerate(seats) if not seat.house]  # and still playing
        # What `audiences` has made of the closed turns, by seat and then the removed seats.
        self.own_entries: dict[tuple[int, ...], list[OwnEntry | Round]] = {}
        # The open turn.
        self.turn = 1
        self.phase: Phase = "move"
        self.deadline = 0.0
        self.awaited: list[int] = []  # the agents that have yet to act in this phase
        self.legal = [rules.choices] * len(seats)
        self.texts: dict[int | None, str | None] = {}  # for each seat, and for the public
        self.said: list[str | None] = []
        self.chosen: list[str | None] = [seat.first_move for seat in seats]
        self.proposals: list[Proposal | None] = [None] * len(seats)

    @property
    def is_match(self) -> bool:
        """With two seats, a forfeit ends the game."""
        return len(self.chosen) == 2

    @property
    def has_no_shows(self) -> bool:
        return self.is_match and self.setup.kind != "showdown"

    @property
    def answered(self) -> list[bool]:
        answered = [
            done is not None for done in (self.said if self.phase == "talk" else self.chosen)
        ]
        for seat in self.house:
            answered[seat] = True
        return answered

    def seconds_for(self, turn: int) -> float:
        """The time that each phase of a turn allows."""
        settings = self.setup.settings
        if not isinstance(settings, MatchSettings):
            return settings.round_seconds
        if turn == 1 and self.setup.kind != "showdown":
            return settings.first_move_seconds
        return settings.turn_seconds
