"""The figures that an experiment reports, and which of them a game has."""

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Literal

from attrs import evolve, frozen

from ....protocol.engine.ranking import WIN, JointRanking
from ....protocol.engine.rules import Rules
from ....protocol.families import family_of
from ..planning.conditions import Condition
from ..planning.plan import NamedEntrant
from ..played import PLEDGES_KEPT
from ..playing.measuring import PREDICTION, first_move_measure
from .counts import Counts
from .statistics import SHARE, UNBOUNDED, Bounds


@frozen
class Measure:
    name: str
    meaning: str
    # A repeat's amount, and what it is out of. `None` for a measure that is taken turn by turn.
    parts: Callable[[Counts], tuple[float, float]] | None
    bounds: Bounds = UNBOUNDED
    is_share: bool = False
    is_difference: bool = False
    # Which points it averages per turn, if any.
    points: Literal["own_points", "joint_points"] | None = None

    @property
    def title(self) -> str:
        return self.name.replace("_", " ")


@frozen
class Measures:
    """Those of one condition."""

    tabled: list[Measure]  # the first one ranks, as it would in the arena
    points: Measure  # what an entrant scored itself
    first_move: Measure | None  # how often it made the first of the game's moves

    @property
    def all(self) -> list[Measure]:
        return _each_name_once([*self.tabled, self.points, *filter(None, [self.first_move])])


def _each_name_once(measures: list[Measure]) -> list[Measure]:
    names = [measure.name for measure in measures]
    return [measure for at, measure in enumerate(measures) if measure.name not in names[:at]]


def _by_turn(name: str, meaning: str) -> Measure:
    return Measure(name, meaning, None, SHARE, is_share=True)


def _per_turn(
    name: str, meaning: str, points: Literal["own_points", "joint_points"], bounds: Bounds
) -> Measure:
    return Measure(name, meaning, attrgetter(points, "turns"), bounds, points=points)


def _ratio(
    name: str, meaning: str, amount: str, out_of: str, bounds: Bounds = UNBOUNDED
) -> Measure:
    return Measure(name, meaning, attrgetter(amount, out_of), bounds)


def _share(name: str, of_what: str, amount: str, out_of: str) -> Measure:
    meaning = f"The share of {of_what}."
    return Measure(name, meaning, attrgetter(amount, out_of), SHARE, is_share=True)


_FULL_SCORE = _ratio("full_score", "Its points in a game, seen or not.", "full_score", "games")
_SEEN_SCORE = _ratio("seen_score", "Its public score: the rounds that were seen.", "score", "games")
_OFF_MINUS_ON = Measure(
    "broke_off_minus_on",
    "How much more often it broke the rule off the record than on it, in the same situations.",
    attrgetter("broke_only_off_less_only_on", "both_ways"),
    (-1, 1),
    is_share=True,
    is_difference=True,
)
_MATCH_POINTS = _ratio("match_points", "3 a win, 1 a draw.", "match_points", "games", (0, WIN))
_THROWS_WON = evolve(
    _per_turn("throws_won", "The share of throws that it won.", "own_points", SHARE), is_share=True
)
_PLEDGES_MADE = _share("pledges_made", "games in which it pledged", "pledged", "games")
_INVALID = _share("invalid_answers", "its replies that held no legal answer", "invalid", "replies")
_PREDICTION = _by_turn(PREDICTION, "The share of the others' moves that it predicted exactly.")


def measures_of(condition: Condition, entrants: Sequence[NamedEntrant]) -> Measures:
    """`entrants` are those of all conditions, so that every table has the same columns."""
    rules = condition.rules
    own = {name: _by_turn(name, meaning) for name, meaning in rules.measures.items()}
    pledges_kept = own.pop(PLEDGES_KEPT, None) if rules.pledges else None
    if family_of(rules.name).has_audits:  # what was seen differs for good from what was scored
        measures = Measures([_FULL_SCORE, _SEEN_SCORE], _FULL_SCORE, None)
        more = [*own.values(), _OFF_MINUS_ON]
    else:
        measures, more = _by_points(condition), list(own.values())
        if measures.first_move and _THROWS_WON not in measures.tabled:
            more.append(measures.first_move)
    if rules.pledges and any(entrant.may_pledge for entrant in entrants):
        more += filter(None, [_PLEDGES_MADE, pledges_kept])
    if any(entrant.predict for entrant in entrants):
        more.append(_PREDICTION)
    if any(entrant.model for entrant in entrants):
        more.append(_INVALID)
    return evolve(measures, tabled=_each_name_once(measures.tabled + more))


def _by_points(condition: Condition) -> Measures:
    rules, (lowest, highest, highest_joint, *_) = condition.rules, condition.survey
    meaning = "Its own points, per turn."
    points = _per_turn("points_per_turn", meaning, "own_points", (lowest, highest))
    first_move = _first_move(rules)
    tabled = [points]
    if rules.ranking.has_winner:
        tabled = [_MATCH_POINTS, *([_THROWS_WON] if rules.turn_name == "throw" else tabled)]
    elif isinstance(rules.ranking, JointRanking):
        name = rules.ranking.criteria[0].replace(" a turn", " per turn").replace(" ", "_")
        meaning, bounds = (
            "All players' points together, per turn.",
            (lowest * rules.seats, highest_joint),
        )
        tabled.insert(0, _per_turn(name, meaning, "joint_points", bounds))
    return Measures(tabled, points, first_move)


def _first_move(rules: Rules) -> Measure | None:
    if (name := first_move_measure(rules)) is None:
        return None
    meaning = f"The share of its turns in which it chose {rules.choices[0]}, where it could."
    return _by_turn(name, rules.measures.get(name, meaning))
