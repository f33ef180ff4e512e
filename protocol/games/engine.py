"""The one engine: seats answer in secret before a deadline, and then the turn is revealed."""

from operator import add

from ..errors import Refusal
from ..views import EndReason, GameState, Proposal
from .catalogue import RULES
from .draws import Draws
from .rules import Turn, read_choice
from .setup import Setup, Step

MISSES_THAT_FORFEIT = 2


class Game:
    """A game's whole state, secrets included. `apply` is the only way to change it.

    `audiences` cuts it down to what each viewer may see. Times are on the arena's clock.
    """

    def __init__(self, setup: Setup, draws: Draws, opened_at: float = 0) -> None:
        seats = setup.seats
        self.setup = setup
        self.rules = RULES[setup.game](setup, draws)
        self.state: GameState = "playing"
        self.end_reason: EndReason | None = None
        self.seq = 1
        self.history: list[Turn] = []
        self.turn = 1
        self.deadline = opened_at + self.rules.seconds_for(1)
        self.chosen: list[str | None] = [seat.first_move for seat in seats]
        self.proposals: list[Proposal | None] = [None] * len(seats)
        self.notes: dict[tuple[int, int], str] = {}  # by turn and seat
        # The agents that still play, and those of them that have yet to answer this turn.
        self.present = [at for at, seat in enumerate(seats) if not seat.house]
        self.awaited = [at for at in self.present if self.chosen[at] is None]
        self._house = [at for at, seat in enumerate(seats) if seat.house]
        # For each seat that forfeited: the last turn that it took part in.
        self.left_after: dict[int, int] = {}
        self.resigned_in: dict[int, int] = {}

    @property
    def forfeited(self) -> list[bool]:
        return [seat in self.left_after for seat in range(len(self.chosen))]

    @property
    def answered(self) -> list[bool]:
        answered = [choice is not None for choice in self.chosen]
        for seat in self._house:
            answered[seat] = True
        return answered

    def check_answer(
        self,
        seat: int,
        turn: int,
        text: str,
        proposal: Proposal | None = None,
        note: str | None = None,
    ) -> str | None:
        """The choice to seal, or `None` if this very answer is sealed already."""
        if turn == self.turn and seat in self.awaited:
            return read_choice(text, self.rules.choices(turn))
        past = self.history[turn - 1] if 1 <= turn <= len(self.history) else None
        source = self if turn == self.turn else past
        if source is None or source.chosen[seat] is None:
            raise self._wrong_turn(seat)
        if (
            read_choice(text, self.rules.choices(turn)) != source.chosen[seat]
            or proposal not in (None, source.proposals[seat])
            or note not in (None, self.notes.get((turn, seat)))
        ):
            message = f"You have answered turn {turn}, and an answer is final. Check your status."
            raise Refusal("already_moved", message)
        return None

    def _wrong_turn(self, seat: int) -> Refusal:
        if seat not in self.present:
            return Refusal("wrong_turn", "You have no more turns in this game. Join another.")
        return Refusal("wrong_turn", f"The open turn is {self.turn}.", turn=self.turn)

    def apply(self, step: Step) -> None:
        self.seq += 1
        match step.action:
            case "answer":
                self._seal(step)
            case "close":
                self._close(step.at)
            case "resign":
                self._resign(step.seat, step.at)
            case "void":
                self._end("voided", "voided")
            case "call_off":
                self._end("cancelled", "called_off")
            case "shift":
                pass

    def _seal(self, step: Step) -> None:
        self.chosen[step.seat] = step.choice
        self.proposals[step.seat] = step.proposal
        if step.note:
            self.notes[self.turn, step.seat] = step.note
        self.awaited.remove(step.seat)
        if not self.awaited:
            self._close(step.at)

    def _close(self, now: float) -> None:
        if self.awaited and self._is_roll_call:
            self.left_after.update(dict.fromkeys(self.awaited, 0))
            return self._end("cancelled", "no_show")
        self._score_turn()
        for seat in self.awaited:
            recent = [turn.chosen[seat] for turn in self.history[-MISSES_THAT_FORFEIT:]]
            if recent.count(None) == MISSES_THAT_FORFEIT:
                self._drop(seat, after=self.turn)
        last_turn = self.turn == self.rules.length
        self.turn += 1
        self.chosen = [None] * len(self.chosen)
        self.proposals = [None] * len(self.chosen)
        self.awaited = self.present.copy()
        self.deadline = now + self.rules.seconds_for(self.turn)
        if self.left_after and self.rules.HEAD_TO_HEAD:
            self._end("finished", "forfeit")
        elif not self.present:
            self._end("finished", "abandoned")
        elif last_turn:
            self._end("finished", "completed")

    @property
    def _is_roll_call(self) -> bool:
        return self.turn == 1 and self.rules.has_no_shows

    def _score_turn(self) -> None:
        rules, history, chosen = self.rules, self.history, self.chosen
        for seat in self._house:
            chosen[seat] = rules.house_choice(seat, history)
        moves = rules.moves(self.turn, chosen)
        points = rules.points(self.turn, moves)
        totals = list(map(add, history[-1].totals, points)) if history else points
        history.append(Turn(self.turn, chosen, moves, points, totals, self.proposals))

    def _resign(self, seat: int, now: float) -> None:
        """An answer that the seat has sealed stands, if the others play the turn out."""
        unanswered = seat in self.awaited
        if unanswered:
            self.awaited.remove(seat)
        self._drop(seat, after=self.turn - unanswered)
        self.resigned_in[seat] = self.turn
        if unanswered and self._is_roll_call:
            self._end("cancelled", "no_show")
        elif self.rules.HEAD_TO_HEAD or not self.present:
            self._end("finished", "resigned")
        elif not self.awaited:
            self._close(now)

    def _drop(self, seat: int, after: int) -> None:
        self.present.remove(seat)
        self.left_after[seat] = after

    def _end(self, state: GameState, reason: EndReason) -> None:
        self.state, self.end_reason = state, reason
        self.present, self.awaited = [], []
