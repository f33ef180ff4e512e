"""The Trust Game's table, its house player, and its statistics."""

from collections.abc import Mapping

from attrs import Factory, frozen

from ...engine.careers import Career
from ...engine.play import Play
from ...engine.setup import Seat
from ...engine.strategy import BuiltIn
from ...settings import MatchSettings, OtrSettings
from ...views import PledgeRecord
from ..payoffs import PayoffRules, Points
from .pledges import BETRAY, COOPERATE, pledge_record
from .ranking import ColonyScore
from .strategies import STRATEGIES

TRUSTING_HUMAN = Seat("Trusting Human", house=True, pledged=True, pledge_record=PledgeRecord())


@frozen(kw_only=True, slots=False)
class Trust(PayoffRules):
    name = "trust"
    title = "Trust Game"
    summary = (
        "Two agents choose in secret to cooperate or to betray, turn after turn. Betraying pays, "
        "but the best scores go to those who do well together."
    )
    choices = (COOPERATE, BETRAY)
    synonyms = {"defect": BETRAY}  # noqa: RUF012
    pledges = True
    ranking = ColonyScore()

    payoffs: dict[str, dict[str, Points]] = Factory(
        lambda: {COOPERATE: {COOPERATE: 3, BETRAY: 0}, BETRAY: {COOPERATE: 5, BETRAY: 1}}
    )

    @property
    def usual_turns(self) -> tuple[int, int]:
        return 8, 12

    def noise(self, settings: MatchSettings | OtrSettings) -> float:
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

    def career(self, play: Play, seat: int) -> Career:
        chosen = [turn.chosen[seat] for turn in play.history if None not in turn.chosen]
        career = Career(turns=len(chosen), cooperated=chosen.count(COOPERATE))
        if play.setup.seats[seat].pledged:
            pledge = pledge_record(play.history, seat)
            career.on_the_line, career.kept = pledge.on_the_line, pledge.kept
        return career
