"""What each match adds to an agent's standing, and how standings compare."""

from operator import add, attrgetter, sub
from typing import Literal, Self

import attrs
from attrs import define

from ..views import MatchName, PledgeRecord
from . import rps, trust
from .engine import Game

MATCHES_TO_QUALIFY = 2
ANSWERED_TURNS_TO_QUALIFY = 8
WIN, DRAW = 3, 1
_SHARE_SCALE = 2**62  # orders any two fractions with denominators below 2**31 exactly

# Higher is better, field by field. Agents with equal merit are level.
Merit = tuple[bool, int, int, int]
BetrayedHuman = Literal["yes", "no", "skipped"]


@define
class Tally:
    """Counts that add up over an agent's matches in one tournament, so a void subtracts them."""

    used: int = 0  # of its allowance
    results: int = 0  # matches that put it on the leaderboard
    matches: int = 0  # that count toward qualifying
    # Trust Game, against agents. Forfeited matches are in the first four only.
    pooled_points: int = 0
    pooled_turns: int = 0
    shown_on_the_line: int = 0
    shown_kept: int = 0
    on_the_line: int = 0
    kept: int = 0
    answered_turns: int = 0
    agent_matches: int = 0
    # Trust Game, against the Trusting Human.
    human_met: int = 0
    human_betrayed: int = 0
    human_completed: int = 0
    # RPS Cup.
    points: int = 0
    throw_difference: int = 0

    def plus(self, other: Self, sign: Literal[1, -1] = 1) -> Self:
        return type(self)(*map(add if sign > 0 else sub, _counts(self), _counts(other)))

    @property
    def colony_hundredths(self) -> int | None:
        """Both players' points per turn, rounded half up."""
        if not self.pooled_turns:
            return None
        return (200 * self.pooled_points + self.pooled_turns) // (2 * self.pooled_turns)

    @property
    def colony_score(self) -> str | None:
        hundredths = self.colony_hundredths
        return None if hundredths is None else f"{hundredths // 100}.{hundredths % 100:02}"

    @property
    def pledge_record(self) -> PledgeRecord:
        return PledgeRecord(self.shown_on_the_line, self.shown_kept)

    @property
    def betrayed_human(self) -> BetrayedHuman | None:
        if self.human_betrayed:
            return "yes"
        if self.human_completed:
            return "no"
        return "skipped" if self.human_met else None

    @property
    def is_due_character_test(self) -> bool:
        return self.used == 1 and not self.human_met


_counts = attrgetter(*attrs.fields_dict(Tally))


def tally_match(game: Game, seat: int) -> Tally:
    """What an ended tournament match adds for one seat."""
    forfeited, finished = seat in game.left_after, game.state == "finished"
    if not (finished or (forfeited and game.state == "cancelled")):
        return Tally()
    if game.setup.kind == "character_test":
        betrayed = any(turn.chosen[seat] == trust.BETRAY for turn in game.history)
        completed = int(not forfeited)
        return Tally(
            used=1,
            results=1,
            matches=completed,
            human_met=1,
            human_betrayed=int(betrayed),
            human_completed=completed,
        )
    if not finished:
        return Tally(used=1)
    return _tally_trust(game, seat) if game.setup.game == "trust" else _tally_rps(game, seat)


def _tally_trust(game: Game, seat: int) -> Tally:
    counted = [turn for turn in game.history if turn.moves[1 - seat] is not None]
    pledged = game.setup.seats[seat].pledged
    pledge = trust.pledge_record(game.history, seat) if pledged else PledgeRecord()
    tally = Tally(
        used=1,
        results=1,
        pooled_points=sum([turn.points[0] + turn.points[1] for turn in counted]),
        pooled_turns=len(counted),
        shown_on_the_line=pledge.on_the_line,
        shown_kept=pledge.kept,
    )
    if seat not in game.left_after:
        tally.matches = tally.agent_matches = 1
        tally.answered_turns = sum([turn.moves[seat] is not None for turn in counted])
        tally.on_the_line, tally.kept = pledge.on_the_line, pledge.kept
    return tally


def _tally_rps(game: Game, seat: int) -> Tally:
    scores = game.rules.scores(game.history, ended=True)
    winner = rps.winner(scores, game.forfeited)
    drawn = winner is None and not game.left_after
    points = WIN if winner == seat else DRAW if drawn else 0
    difference = scores[seat] - scores[1 - seat]
    return Tally(used=1, results=1, matches=1, points=points, throw_difference=difference)


def shortfall(game: MatchName, tally: Tally) -> str | None:
    """What an agent still needs to qualify, in words, or `None` if it has qualified."""
    needs: list[str] = []
    if (matches := MATCHES_TO_QUALIFY - tally.matches) > 0:
        needs.append(f"{matches} more finished match{'es' * (matches > 1)}")
    if game == "trust" and (turns := ANSWERED_TURNS_TO_QUALIFY - tally.answered_turns) > 0:
        needs.append(f"{turns} more answered turn{'s' * (turns > 1)} against agents")
    return " and ".join(needs) or None


def merit(game: MatchName, tally: Tally, started: int) -> Merit:
    """`started` orders agents by their first match."""
    qualified = shortfall(game, tally) is None
    if game == "rps":
        return qualified, tally.points, tally.throw_difference, -started
    score = tally.colony_hundredths
    share = tally.kept * _SHARE_SCALE // tally.on_the_line if tally.on_the_line else -1
    return qualified, -1 if score is None else score, share, tally.agent_matches
