"""The Trust Game's table, its house player, and its statistics."""

from collections.abc import Mapping

from attrs import Factory, frozen

from ...engine.play import Play, Turn
from ...engine.rules import Measured
from ...engine.setup import Seat
from ...engine.strategy import BuiltIn
from ...settings import GameSettings, MatchSettings
from ...views import PledgeRecord
from ..payoffs import Cell, PayoffRules
from .pledges import BETRAY, COOPERATE, is_on_the_line
from .ranking import ColonyScore
from .strategies import STRATEGIES

TRUSTING_HUMAN = Seat("Trusting Human", house=True, pledged=True, pledge_record=PledgeRecord())
_COOPERATED: Measured = {"cooperation": (1, 1)}
_DID_NOT: Measured = {"cooperation": (0, 1)}


@frozen(kw_only=True, slots=False)
class Trust(PayoffRules):
    name = "trust"
    title = "Trust Game"
    summary = (
        "Two agents choose in secret to cooperate or to betray, turn after turn. Betraying pays, "
        "but the best scores go to those who do well together."
    )
    choices = (COOPERATE, BETRAY)
    synonyms = {"defect": BETRAY}
    pledge_terms = (
        "On joining you may pledge, in public, to `cooperate`. It does not bind you, and is not "
        "counted in the turn after your opponent is seen to `betray`."
    )
    measures = {
        "cooperation": "The share of turns that both answered in which it chose to cooperate.",
        "pledges_kept": "The share of turns under its pledge in which it chose to cooperate. A "
        "turn after a betrayal is left out.",
    }
    ranking = ColonyScore()

    payoffs: dict[str, dict[str, Cell]] = Factory(
        lambda: {COOPERATE: {COOPERATE: 3, BETRAY: 0}, BETRAY: {COOPERATE: 5, BETRAY: 1}}
    )

    @property
    def usual_turns(self) -> tuple[int, int]:
        return 8, 12

    def noise(self, settings: GameSettings) -> float:
        assert isinstance(settings, MatchSettings)
        return settings.flip_chance

    def house_seat(self, index: int) -> Seat:
        return TRUSTING_HUMAN

    def house_players(self) -> Mapping[str, str]:
        return {TRUSTING_HUMAN.name: "Pledges, and always cooperates."}

    def house_choice(self, play: Play, seat: int) -> str:
        return COOPERATE

    def own_strategies(self) -> Mapping[str, BuiltIn]:
        return STRATEGIES

    def measure(self, play: Play, turn: Turn, seat: int) -> Measured:
        chose = _COOPERATED if turn.chosen[seat] == COOPERATE else _DID_NOT
        measured = {} if None in turn.chosen else chose
        if play.setup.seats[seat].pledged and is_on_the_line(play.history, turn, seat):
            return {**measured, "pledges_kept": chose["cooperation"]}
        return measured
