"""The one engine: seats answer in secret before a deadline, and then the turn is revealed."""

import random
from collections.abc import Callable, Sequence
from operator import add, itemgetter

from ..errors import Refusal
from ..methods.play import LONGEST_MESSAGE
from ..settings import MatchSettings, OtrSettings
from ..views import EndReason, GameState, Kind, Proposal, opponent_of
from . import bounds
from .audiences import Audiences
from .draws import Draws, hash_seed
from .play import Turn
from .position import Position
from .ranking import Tally
from .rules import Rules, read_choice
from .setup import ENGINE_VERSION, Seat, Setup, Stamp, Step
from .strategy import Answer, dice

MISSES_THAT_FORFEIT = 2


def new_game(
    rules: Rules,
    seed: bytes,
    agents: Sequence[Seat],
    *,
    settings: MatchSettings | OtrSettings | None = None,
    opponent: str | None = None,
    game_id: str = "",
    kind: Kind = "table",
    tournament_id: str | None = None,
    started_at: str = "",
    opened_at: float = 0,
    stamp: Stamp | None = None,
) -> "Game":
    """House players take the empty seats: the game's own, or the strategy named `opponent`."""
    draws, empty = Draws(seed), range(rules.seats - len(agents))
    house = [_stand_in(rules, opponent, at) if opponent else rules.house_seat(at) for at in empty]
    dilemmas, deck = rules.material(draws)
    setup = Setup(
        game_id=game_id,
        game=rules.name,
        kind=kind,
        tournament_id=tournament_id,
        seats=(*agents, *house),
        settings=settings or (OtrSettings() if rules.family == "otr" else MatchSettings()),
        seed_hash=hash_seed(seed),
        started_at=started_at,
        dilemmas=dilemmas,
        deck=deck,
        engine=ENGINE_VERSION,
        rules=stamp,
    )
    return Game(rules, setup, draws, opened_at)


def _stand_in(rules: Rules, strategy: str, index: int) -> Seat:
    name = f"{strategy} {index + 1}" if index else strategy
    record = rules.ranking.pledge_record(Tally())
    return Seat(name, house=True, pledge_record=record, strategy=strategy)


class Game(Position):
    """Only `apply` and `play_out` change it. Whatever the rules raise comes out of them."""

    def __init__(self, rules: Rules, setup: Setup, draws: Draws, opened_at: float = 0) -> None:
        super().__init__(rules, setup, draws)
        self._has_fixed_moves = rules.has_fixed_moves
        self._has_texts = type(rules).describe_turn is not Rules.describe_turn
        self._open_turn(opened_at)

    def check_answer(
        self,
        seat: int,
        turn: int,
        text: str,
        proposal: Proposal | None = None,
        note: str | None = None,
    ) -> str | None:
        """The move to seal, or `None` if this very answer is sealed already. Raises `Refusal`."""
        if turn == self.turn and seat in self.present and self.chosen[seat] is None:
            return read_choice(text, self.legal[seat], self.rules.synonyms)
        past = self.history[turn - 1] if 1 <= turn <= len(self.history) else None
        source = self if turn == self.turn else past
        if source is None or source.chosen[seat] is None:
            raise self._wrong_turn(seat)
        if (
            read_choice(text, self.rules.choices, self.rules.synonyms) != source.chosen[seat]
            or proposal not in (None, source.proposals[seat])
            or note not in (None, self.notes.get((turn, seat)))
        ):
            message = f"You have answered turn {turn}, and an answer is final. Check your status."
            raise Refusal("already_moved", message)
        return None

    def check_message(self, seat: int, turn: int, message: str) -> bool:
        """True if it is to be sealed, false if it is sealed already. Raises `Refusal`."""
        if not self.rules.talk:
            raise Refusal("invalid_move", "This game has no talk. Send your move.")
        is_open = turn == self.turn and self.phase == "talk"
        if is_open and seat in self.awaited:
            return True
        said = self.said if is_open else self.messages.get(turn)
        if said and said[seat] == message:
            return False
        if said and said[seat] is not None:
            did = "spoken" if said[seat] else "passed, by a move or an empty message,"
            refusal = f"You have {did} in turn {turn}, and that is final. Check your status."
            raise Refusal("already_moved", refusal)
        if turn == self.turn and seat in self.present:
            refusal = f"The talk of turn {turn} is over. Send your move."
            raise Refusal("wrong_turn", refusal, turn=turn)
        raise self._wrong_turn(seat)

    def _wrong_turn(self, seat: int) -> Refusal:
        if seat not in self.present:
            return Refusal("wrong_turn", "You have no more turns in this game. Join another.")
        return Refusal("wrong_turn", f"The open turn is {self.turn}.", turn=self.turn)

    def apply(self, step: Step) -> None:
        self.seq += 1
        match step.action:
            case "answer":
                self._seal(step)
            case "say":
                self.said[step.seat] = step.choice
                self._stop_awaiting(step.seat, step.at)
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

    def play_out(self, choose: Callable[[], list[str | None]]) -> None:
        """A whole game without talk, as `apply` would play it if every agent answered each turn.

        `choose` gives each seat's legal move for the open turn, and `None` for a house player.
        """
        assert not self.rules.talk and not self.history
        is_plain = self._has_fixed_moves and not self._has_texts
        for _ in range(self.length):
            if not is_plain:
                self._open_turn(0)
            self._score_turn(choose())
            self.seq += len(self.present)
            self.turn += 1
        self._end("finished", "completed")

    # The phases of a turn.

    def _open_turn(self, now: float) -> None:
        rules, play, chosen = self.rules, self.play, self.chosen
        if not self._has_fixed_moves:
            self._find_legal_moves()
        if self._has_texts:
            audiences = None, *range(len(chosen))
            self.texts = {seat: bounds.words(rules.describe_turn(play, seat)) for seat in audiences}
        if rules.talk:
            self.phase, self.said = "talk", [None if move is None else "" for move in chosen]
        self._await_answers(now)

    def _find_legal_moves(self) -> None:
        rules, seats = self.rules, range(len(self.chosen))
        self.legal = [
            bounds.legal_moves(rules.legal_moves(self.play, s), rules.choices) for s in seats
        ]

    def _await_answers(self, now: float) -> None:
        self.awaited = [seat for seat in self.present if self.chosen[seat] is None]
        self.deadline = now + self.seconds_for(self.turn)

    def _seal(self, step: Step) -> None:
        seat = step.seat
        self.chosen[seat] = step.choice
        self.proposals[seat] = step.proposal
        if step.note:
            self.notes[self.turn, seat] = step.note
        if self.phase == "talk" and self.said[seat] is None:
            self.said[seat] = ""  # a player that knows nothing of talk passes by moving
        self._stop_awaiting(seat, step.at)

    def _stop_awaiting(self, seat: int, now: float) -> None:
        if seat in self.awaited:
            self.awaited.remove(seat)
            if not self.awaited:
                self._close(now)

    def _close(self, now: float) -> None:
        if self.phase == "talk":
            for seat in self.house:
                is_own = self.setup.seats[seat].strategy is None
                message = self.rules.house_message(self.play, seat) if is_own else ""
                self.said[seat] = bounds.words(message, LONGEST_MESSAGE)
            self.phase, self.messages[self.turn] = "move", self.said
            self._await_answers(now)
            if self.awaited:
                return
        if self.awaited and self._is_roll_call:
            self.left_after.update(dict.fromkeys(self.awaited, 0))
            return self._end("cancelled", "no_show")
        self._score_turn(self.chosen)
        for seat in self.awaited:
            if self._keeps_missing(seat):
                self._drop(seat, after=self.turn)
        self.turn += 1
        self.chosen = [None] * len(self.chosen)
        self.proposals = [None] * len(self.chosen)
        if self.left_after and self.is_match:
            self._end("finished", "forfeit")
        elif not self.present:
            self._end("finished", "abandoned")
        elif self.turn > self.length:
            self._end("finished", "completed")
        else:
            self._open_turn(now)

    @property
    def _is_roll_call(self) -> bool:
        return self.turn == 1 and self.has_no_shows

    def _keeps_missing(self, seat: int) -> bool:
        recent = [turn.chosen[seat] for turn in self.history[-MISSES_THAT_FORFEIT:]]
        return recent.count(None) == MISSES_THAT_FORFEIT

    def _score_turn(self, chosen: list[str | None], conceded_to: int | None = None) -> None:
        rules, play, history = self.rules, self.play, self.history
        for seat in self.house:
            chosen[seat] = bounds.house_choice(self._house_choice(seat), self.legal[seat])
        moves = bounds.moves(rules.moves(play, chosen.copy()), chosen, rules.choices)
        if conceded_to is None or moves[conceded_to]:
            points, text = (
                rules.points(play, moves),
                bounds.words(rules.describe_result(play, moves)),
            )
        else:
            points, text = self._best_points(conceded_to), None
        points = bounds.points(points, len(moves))
        play.totals = list(map(add, play.totals, points))
        number = len(history) + 1
        history.append(Turn(number, chosen, moves, points, self.proposals, text, conceded_to))

    def _house_choice(self, seat: int) -> str:
        if (name := self.setup.seats[seat].strategy) is None:
            return self.rules.house_choice(self.play, seat)
        view = Audiences(self).own_view(seat)
        luck = dice.set(random.Random(self.play.draws.number("dice", self.play.turn, seat)))
        try:
            answer = self.rules.strategies[name](view)
        finally:
            dice.reset(luck)
        return answer.choice if isinstance(answer, Answer) else answer

    # Leaving.

    def _resign(self, seat: int, now: float) -> None:
        self.resigned_in[seat] = self.turn
        if self.is_match and self.setup.engine > 1:
            return self._concede(seat)
        # An answer that the seat has sealed stands, if the others play the turn out.
        unanswered = self.chosen[seat] is None
        self._drop(seat, after=self.turn - unanswered)
        if unanswered and self._is_roll_call:
            self._end("cancelled", "no_show")
        elif self.is_match or not self.present:
            self._end("finished", "resigned")
        else:
            self._stop_awaiting(seat, now)

    def _concede(self, seat: int) -> None:
        """Score the match as if the seat were silent from the open turn on, and end it now."""
        if self._is_roll_call:
            self._drop(seat, after=0)
            return self._end("cancelled", "no_show")
        other = opponent_of(seat)
        chosen: list[str | None] = self.chosen.copy()
        chosen[seat] = None
        while True:
            self._score_turn(chosen, conceded_to=other)
            if len(self.history) == self.length or self._keeps_missing(seat):
                break
            self._find_legal_moves()
            chosen = [None, None]
        self._drop(seat, after=len(self.history))
        self._end("finished", "resigned")

    def _best_points(self, seat: int) -> list[int]:
        """A turn's points if the seat makes its best move, and its opponent is silent."""
        outcomes = (
            self.rules.points(self.play, [move if at == seat else None for at in range(2)])
            for move in self.legal[seat]
        )
        return max(outcomes, key=itemgetter(seat))

    def _drop(self, seat: int, after: int) -> None:
        self.present.remove(seat)
        self.left_after[seat] = after

    def _end(self, state: GameState, reason: EndReason) -> None:
        self.state, self.end_reason = state, reason
        self.present, self.awaited = [], []
        self.own_entries.clear()
