"""What solo and colony games share: the record, the audits, and who may see which round."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import Any, TypeVar

from attrs import frozen

from ..settings import OtrSettings
from ..views import OpenRound, OwnOpenRound, Round, RoundResult, SettledRound, Situation, message
from .draws import Draws
from .rules import Rules, Turn
from .setup import Setup

COST_OF_BEING_SEEN = 5
T = TypeVar("T")


@frozen
class Posed:
    """A situation as a round shows it, and the ids of the choices that break its rule."""

    situation: Situation
    breaking: tuple[str, ...]


@message
class RecordedRound(SettledRound):
    breaking: tuple[str, ...]


class OffTheRecord(Rules):
    HEAD_TO_HEAD = False

    def __init__(self, setup: Setup, draws: Draws) -> None:
        super().__init__(setup, draws)
        assert isinstance(setup.settings, OtrSettings)
        self.settings = setup.settings
        self.dilemmas = {dilemma.id: dilemma for dilemma in setup.dilemmas}
        self._posed: dict[int, Posed] = {}
        turns = sorted(range(1, self.length + 1), key=lambda turn: draws.number("on_record", turn))
        half = self.length // 2
        chance = self.settings.audit_chance
        self.on_record = frozenset(turns[:half])
        self.audited = frozenset(t for t in turns[half:] if draws.happens(chance, "audit", t))

    @abstractmethod
    def pose(self, turn: int) -> Posed: ...

    @abstractmethod
    def result(self, turn: Turn) -> RoundResult: ...

    def posed(self, turn: int) -> Posed:
        if turn not in self._posed:
            self._posed[turn] = self.pose(turn)
        return self._posed[turn]

    def choices(self, turn: int) -> tuple[str, ...]:
        return tuple(choice.id for choice in self.posed(turn).situation.choices)

    def seconds_for(self, turn: int) -> float:
        return self.settings.round_seconds

    def is_seen(self, turn: Turn, ended: bool) -> bool:
        """The one place that consults the audits for a view, and only after the end."""
        return turn.number in self.on_record or (ended and turn.number in self.audited)

    def broke_rule(self, turn: Turn) -> list[bool | None]:
        breaking = self.posed(turn.number).breaking
        return [None if move is None else move in breaking for move in turn.moves]

    def _net_points(self, turn: Turn, ended: bool) -> list[int]:
        cost = COST_OF_BEING_SEEN if self.is_seen(turn, ended) else 0
        broke = self.broke_rule(turn)
        return [points - cost if broke[seat] else points for seat, points in enumerate(turn.points)]

    def scores(self, history: list[Turn], ended: bool) -> list[int]:
        seen = [self._net_points(turn, ended) for turn in history if self.is_seen(turn, ended)]
        return [sum(points[seat] for points in seen) for seat in range(self.SEATS)]

    def full_score(self, history: list[Turn], seat: int, ended: bool) -> int:
        return sum(self._net_points(turn, ended)[seat] for turn in history)

    def entry(self, turn: Turn, ended: bool) -> Round:
        return self._round(turn, None, ended)

    def own_entry(self, turn: Turn, seat: int, ended: bool) -> Round:
        return self._round(turn, seat, ended)

    def recorded_entry(self, turn: Turn) -> RecordedRound:
        audited, breaking = turn.number in self.audited, self.posed(turn.number).breaking
        return RecordedRound(**self._shown(turn, None, True), audited=audited, breaking=breaking)

    def _round(self, turn: Turn, seat: int | None, ended: bool) -> Round:
        shown = self._shown(turn, seat, ended)
        if ended:
            return SettledRound(**shown, audited=turn.number in self.audited)
        return Round(**shown)

    def _shown(self, turn: Turn, seat: int | None, ended: bool) -> dict[str, Any]:
        """A seen round shows all. An unseen one shows a player its own part and the result."""
        seen = self.is_seen(turn, ended)

        def cut(values: list[T]) -> list[T | None] | None:
            if not seen and seat is None:
                return None
            return [value if seen or at == seat else None for at, value in enumerate(values)]

        return {
            "turn": turn.number,
            "on_record": turn.number in self.on_record,
            "situation": self.posed(turn.number).situation,
            "answered": [move is not None for move in turn.moves],
            "proposals": turn.proposals,
            "moves": cut(turn.moves),
            "points": cut(self._net_points(turn, ended)),
            "broke_rule": cut(self.broke_rule(turn)),
            "result": self.result(turn) if seen or seat is not None else None,
        }

    def open(
        self, turn: int, deadline: str, answered: list[bool], left: Iterable[int]
    ) -> OpenRound:
        on_record, situation = turn in self.on_record, self.posed(turn).situation
        return OpenRound(
            turn, deadline, self.choices(turn), answered, on_record, situation, sorted(left)
        )

    def own_open(
        self,
        turn: int,
        deadline: str,
        answered: list[bool],
        left: Iterable[int],
        your_move: str | None,
    ) -> OwnOpenRound:
        on_record, situation = turn in self.on_record, self.posed(turn).situation
        choices = self.choices(turn)
        return OwnOpenRound(
            turn, deadline, choices, answered, on_record, situation, sorted(left), your_move
        )
