"""The one engine: seats answer in secret before a deadline, and then the turn is revealed.

A turn for which no agent is awaited stays open, like any other, until a `close` step. So one step
reveals at most one turn, except when a match is conceded.
"""

from collections.abc import Sequence
from operator import add
from typing import Any, cast

import msgspec
from attrs import define, evolve

from ..families import family_of
from ..methods.play import LONGEST_MESSAGE
from ..settings import GameSettings, Settings
from ..views import EndReason, GameState, Kind, Move, opponent_of
from . import answers, bounds
from .disclosures import CLOSING_METHODS, OPENING_METHODS, closing_of, opening_of
from .draws import Draws, hash_seed
from .live_view import LiveView
from .moves import read_move, sample_moves
from .play import Turn
from .position import Position
from .ranking import Tally
from .rules import Moves, Rules
from .setup import ENGINE_VERSION, TALLY_VERSION, Seat, Setup, Stamp, Step
from .strategy import Answer, LazyDice, dice

MISSES_THAT_FORFEIT = 2


def new_game(
    rules: Rules,
    seed: bytes,
    agents: Sequence[Seat],
    *,
    settings: GameSettings | None = None,
    opponent: str | None = None,
    game_id: str = "",
    kind: Kind = "table",
    tournament_id: str | None = None,
    started_at: str = "",
    opened_at: float = 0,
    stamp: Stamp | None = None,
) -> "Game":
    """House players take the empty seats: the game's own, or the strategy named `opponent`.

    Agents sit first, in order, except that outside a table a draw seats a game that has roles.
    """
    draws, empty = Draws(seed), range(rules.seats - len(agents))
    house = [_stand_in(rules, opponent, at) if opponent else rules.house_seat(at) for at in empty]
    seats = [*agents, *house]
    if rules.has_seat_roles and kind != "table":
        order = sorted(range(len(seats)), key=lambda at: draws.number("seating", 0, at))
        seats = [evolve(seats[at], arrival=at) for at in order]
    setup = Setup(
        game_id=game_id,
        game=rules.name,
        kind=kind,
        tournament_id=tournament_id,
        seats=tuple(seats),
        settings=settings or family_of(rules.name).settings(Settings()),
        seed_hash=hash_seed(seed),
        started_at=started_at,
        material=material_for(rules, draws),
        engine=ENGINE_VERSION,
        tally_version=TALLY_VERSION,
        rules=stamp,
    )
    return Game(rules, setup, draws, opened_at)


def material_for(rules: Rules, draws: Draws) -> Any:
    """The rules' material, passed through JSON so that it is the same as after a restart."""
    material = rules.material(draws)
    return material and msgspec.json.decode(msgspec.json.encode(material))


def _stand_in(rules: Rules, strategy: str, index: int) -> Seat:
    name = f"{strategy} {index + 1}" if index else strategy
    record = rules.ranking.pledge_record(Tally())
    return Seat(name, house=True, pledge_record=record, strategy=strategy)


def _passes(chosen: list[Move | None]) -> list[str | None]:
    """What each seat has said: one that has moved has passed."""
    return [None if move is None else "" for move in chosen]


@define(init=False, eq=False, repr=False)
class Game(Position):
    """A game that can be played. Only `apply` and `play_turn` change it.

    Neither catches an exception that the rules raise.
    """

    _methods: frozenset[str]
    _has_openings: bool
    _has_closings: bool
    _turn_seconds: float
    _blank: list[Any]  # `None` for each seat. The turns without a proposal all share it

    def __init__(self, rules: Rules, setup: Setup, draws: Draws, opened_at: float = 0) -> None:
        super().__init__(rules, setup, draws)
        self._methods = methods = rules.own_methods
        self._has_openings = rules.has_seat_roles or not methods.isdisjoint(OPENING_METHODS)
        self._has_closings = not methods.isdisjoint(CLOSING_METHODS)
        self._turn_seconds = self.seconds_for(2)
        self._blank = self.proposals
        self._open_turn(opened_at)
        self.deadline = opened_at + self.seconds_for(1)

    check_answer, check_message = answers.check_answer, answers.check_message

    def apply(self, step: Step) -> None:
        self.seq += 1
        turn, is_secret = self.turn, self.opening.is_secret
        match step.action:
            case "answer":
                self._seal(step)
            case "say":
                self.said[step.seat] = cast(str, step.choice)
                self._stop_awaiting(step.seat, step.at)
            case "close":
                self._close(step.at)
            case "resign" | "remove":
                return self._resign(step.seat, step.at, may_be_no_show=step.action == "resign")
            case "void":
                return self._end("voided", "voided")
            case "call_off":
                return self._end("cancelled", "called_off")
            case "shift":
                return
        if is_secret and self.turn == turn and self.state == "playing":
            self.secret_steps += 1

    def play_turn(self, chosen: list[Move | None]) -> None:
        """A whole turn, as `apply` would play it, for a caller that has every answer at once.

        `chosen` has a legal move for each agent that answers, and otherwise `None`. All pass in
        any talk.
        """
        awaited, self.chosen = self.awaited, chosen
        self.awaited = self._unanswered(awaited) if None in chosen else []
        self.seq += 1 if self.opening.is_secret else len(awaited) or 1
        if self.phase == "talk":
            self.said = _passes(chosen)
            self._end_talk(0)
        self._close_turn(0)

    # The phases of a turn.

    def _open_turn(self, now: float) -> None:
        """Opens a turn. `chosen` is empty, except for first moves that came with the joins."""
        self.awaited, self.deadline = self.present.copy(), now + self._turn_seconds
        if self._has_openings:
            self._find_who_moves()
        if "describe_turn" in self._methods:
            self._describe_turn()
        if self.turn == 1:
            self.awaited = self._unanswered(self.awaited)
        if self.rules.talk:
            self._begin_talk(now)

    def _unanswered(self, seats: list[int]) -> list[int]:
        return [seat for seat in seats if self.chosen[seat] is None]

    def _find_who_moves(self) -> None:
        rules, play, choices = self.rules, self.play, self.rules.choice_set
        self.legal = [
            () if seat in self.out else bounds.legal_moves(rules.legal_moves(play, seat), choices)
            for seat in range(len(self.chosen))
        ]
        self.opening = opening_of(rules, play, self.legal, self.out, self.missed)
        self.awaited = [seat for seat in self.awaited if self.legal[seat]]

    def _describe_turn(self) -> None:
        rules, play, viewers = self.rules, self.play, (None, *range(len(self.chosen)))
        self.texts = {seat: bounds.words(rules.describe_turn(play, seat)) for seat in viewers}

    def _begin_talk(self, now: float) -> None:
        self.phase, self.said = "talk", _passes(self.chosen)
        if not self.opening.heard_by:
            return
        # A seat that can listen but has no hearer passes at once. A seat outside a secret talk
        # stays awaited, because it sees a move phase.
        for seat in [s for s in self.awaited if not self.speaks(s) and self.is_in_talk(s)]:
            self.said[seat] = ""
            self.awaited.remove(seat)
        if not self.opening.is_secret and not self.awaited:
            self._end_talk(now)

    def _end_talk(self, now: float) -> None:
        for seat in filter(self.speaks, self.house):
            is_own = self.setup.seats[seat].strategy in (None, self.rules.house_strategy)
            message = self.rules.house_message(self.play, seat) if is_own else ""
            self.said[seat] = bounds.words(message, LONGEST_MESSAGE)
        self.phase, self.messages[self.turn] = "move", self.said
        self.awaited = [s for s in self.present if self.chosen[s] is None and self.legal[s]]
        # A secret turn keeps the deadline that those outside its talk were shown.
        start = self.deadline if self.opening.is_secret else now
        self.deadline = start + self.seconds_for(self.turn)

    def _seal(self, step: Step) -> None:
        seat, move, legal = step.seat, step.choice, self.legal[step.seat]
        self.chosen[seat] = move if move in legal else read_move(move, legal)
        if step.proposal != self.proposals[seat]:
            self.proposals = [*self.proposals[:seat], step.proposal, *self.proposals[seat + 1 :]]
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
            self._end_talk(now)
            if self.awaited:
                return
        self._close_turn(now)

    def _close_turn(self, now: float) -> None:
        silent = self.awaited
        if silent and self._is_roll_call:
            self.left_after.update(dict.fromkeys(silent, 0))
            return self._end("cancelled", "no_show")
        self._score_turn(self.chosen)
        if silent or self.missed:
            for seat in self._count_misses(silent):
                self._drop(seat, after=self.turn)
        self._next_turn()
        if self.left_after and self.is_match:
            self._end("finished", "forfeit")
        elif self.left_after and self._is_abandoned:
            self._end("finished", "abandoned")
        elif self._is_over():
            self._end("finished", "completed")
        else:
            if "seats_out" in self._methods:
                self._put_out()
            self._open_turn(now)

    def _next_turn(self) -> None:
        self.turn += 1
        self.chosen, self.proposals = self._blank.copy(), self._blank

    def _is_over(self) -> bool:
        has_rule = "ends_early" in self._methods
        return len(self.history) == self.length or (has_rule and self.rules.ends_early(self.play))

    def _put_out(self) -> None:
        out = bounds.seats_of("seats_out()", self.rules.seats_out(self.play), len(self.chosen))
        self.out = tuple(sorted({*self.out, *out}))
        self.present = [seat for seat in self.present if seat not in out]

    @property
    def _is_roll_call(self) -> bool:
        return self.turn == 1 and self.has_no_shows

    @property
    def _is_abandoned(self) -> bool:
        return len(self.left_after) + len(self.house) == len(self.chosen)

    def _count_misses(self, silent: Sequence[int]) -> list[int]:
        """Records who missed this turn, and returns the seats that now forfeit.

        A miss in a secret turn is not counted, as a forfeit would show who had been asked to move.
        """
        if self.opening.is_secret:
            return []
        forfeiting = [seat for seat in silent if seat in self.missed]
        self.missed = (*silent, *[seat for seat in self.missed if not self.legal[seat]])
        return forfeiting

    # Scoring.

    def _score_turn(self, chosen: list[Move | None], conceded_to: int | None = None) -> None:
        rules, play, methods, legal = self.rules, self.play, self._methods, self.legal
        for seat in self.house:
            if legal[seat]:
                chosen[seat] = bounds.house_choice(self._house_choice(seat), legal[seat])
        moves = chosen.copy()
        if "moves" in methods and (moves := rules.moves(play, moves)) != chosen:
            bounds.moves(moves, chosen, legal, rules.choice_set)
        scored, text = moves, None
        if conceded_to is not None and moves[conceded_to] is None and legal[conceded_to]:
            scored = self._best_moves(conceded_to)
        points = bounds.points(rules.points(play, scored), len(moves))
        if "describe_result" in methods and scored is moves:
            text = bounds.words(rules.describe_result(play, moves))
        turn = Turn(
            self.turn,
            chosen,
            moves,
            points,
            self.proposals,
            text,
            conceded_to,
            play.state,
            self.opening,
        )
        if self._has_closings:
            turn.closing = closing_of(rules, play, scored, self.opening)
            self._keep_scores(turn)
        if "next_state" in methods:
            play.state = rules.next_state(play, scored)
        play.totals = [*map(add, play.totals, points)]
        self.history.append(turn)

    def _keep_scores(self, turn: Turn) -> None:
        """Adds the turn to `kept_scores`, in new lists: unsent events still hold the old ones."""
        assert turn.closing is not None
        kept, seen_by = dict[bool, tuple[list[int], list[int]]](), turn.closing.points_seen_by
        for ended in False, True:
            public, full = self.kept_scores[ended] if self.kept_scores else [self.play.totals] * 2
            points = turn.all_points_shown(ended)
            seen = [p if seen_by[at].includes(None, ended) else 0 for at, p in enumerate(points)]
            kept[ended] = list(map(add, public, seen)), list(map(add, full, points))
        self.kept_scores = kept

    def _house_choice(self, seat: int) -> Move:
        if (name := self.setup.seats[seat].strategy) is None:
            return self.rules.house_choice(self.play, seat)
        own_dice: Any = LazyDice(self.play.draws.number, "dice", self.turn, seat)
        luck = dice.set(own_dice)
        try:
            answer = self.rules.strategies[name](LiveView(self, seat))
        finally:
            dice.reset(luck)
        return answer.choice if isinstance(answer, Answer) else answer

    # Leaving.

    def _resign(self, seat: int, now: float, may_be_no_show: bool) -> None:
        self.resigned_in[seat] = self.turn
        is_roll_call = self._is_roll_call and may_be_no_show
        if self.is_match and self.setup.engine > 1:
            if not is_roll_call:
                return self._concede(seat)
            self._drop(seat, after=0)
            return self._end("cancelled", "no_show")
        # An answer that the seat has sealed stands, if the others play the turn out.
        unanswered = self.chosen[seat] is None
        self._drop(seat, after=self.turn - unanswered)
        if unanswered and self._is_roll_call:
            self._end("cancelled", "no_show")
        elif self.is_match or self._is_abandoned:
            self._end("finished", "resigned")
        else:
            self._stop_awaiting(seat, now)

    def _concede(self, seat: int) -> None:
        """Score the match as if the seat were silent from the open turn on, and end it now."""
        open_turn = self.turn, self.phase, self.said
        self.chosen[seat] = None
        while True:
            self._score_turn(self.chosen, conceded_to=opponent_of(seat))
            forfeits = self._count_misses([seat] if self.legal[seat] else [])
            self._next_turn()
            if forfeits or self._is_over():
                break
            self._put_out()
            self._open_turn(0)
        # No turn was revealed: only the final view has those that were conceded.
        self.turn, self.phase, self.said = open_turn
        self.left_after[seat] = len(self.history)
        self._end("finished", "resigned")

    def _best_moves(self, seat: int) -> Moves:
        """The moves in which `seat` scores most in the open turn, if its opponent is silent."""
        options: list[Moves] = [
            [move if at == seat else None for at in range(2)]
            for move in sample_moves(self.legal[seat])
        ]
        return max(options, key=lambda moves: self.rules.points(self.play, moves)[seat])

    def _drop(self, seat: int, after: int) -> None:
        self.present.remove(seat)
        self.left_after[seat] = after

    def _end(self, state: GameState, reason: EndReason) -> None:
        self.state, self.end_reason = state, reason
        self.present, self.awaited = [], []
        self.entries.clear()
        self.moves_by_seat.clear()
