"""How a two-seat game's matches add up to a tournament's standings."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any, Literal

from ..results import Row, ScoreRow
from ..views import Kind, PledgeRecord, opponent_of
from .play import Play

MATCHES_TO_QUALIFY = 2
WIN, DRAW = 3, 1
_NO_SCORE = -(2**62)

# Higher is better, field by field: qualified, then the criteria. Equal merit is a tie.
Merit = tuple[bool, int, int, int]


class Tally(dict[str, int]):
    """Counts that add up over an agent's matches in one tournament, so a void subtracts them.

    All games share three: `used` of the allowance, `results` that put the agent on the
    leaderboard, and `matches` that count toward qualifying.
    """

    __slots__ = ()

    def __missing__(self, key: str) -> int:
        return 0

    def plus(self, other: "Tally", sign: Literal[1, -1] = 1) -> "Tally":
        return Tally(self | {key: self[key] + sign * count for key, count in other.items()})


def winner(scores: Sequence[int], forfeited: Sequence[bool]) -> int | None:
    """The winning seat of two. A forfeit always loses; a draw or two forfeits has no winner."""
    if any(forfeited):
        return None if all(forfeited) else forfeited.index(False)
    return None if scores[0] == scores[1] else scores.index(max(scores))


def hundredths(points: int, turns: int) -> int | None:
    """Points a turn, exactly, rounded half up."""
    return (200 * points + turns) // (2 * turns) if turns else None


def as_decimal(in_hundredths: int | None) -> str | None:
    return None if in_hundredths is None else str(Decimal(in_hundredths).scaleb(-2))


def more(count: int, one: str, many: str) -> list[str]:
    """A phrase such as "2 more matches" in a list, which is empty if `count` is not positive."""
    return [f"{count} more {one if count == 1 else many}"] if count > 0 else []


class Ranking:
    """Ranks by an agent's own points a turn. Subclass it to rank in another way."""

    # The score, then each tie-break, as `scores` gives them.
    criteria: tuple[str, ...] = ("points a turn", "finished matches")
    briefing: tuple[str, ...] = ("A tournament ranks by your own points a turn.",)
    has_winner = False  # whether each match is won, drawn or lost
    has_showdown = True  # whether leaders who are level play one
    is_rated = False
    house_kind: Kind = "ranked"  # of a tournament's match against the house

    def tally(self, play: Play, seat: int) -> Tally:
        """What a finished match adds. A turn that the opponent missed counts for nothing."""
        counted = [turn.points for turn in play.history if turn.took_part(opponent_of(seat))]
        points = sum(self.points_of(points, seat) for points in counted)
        stayed = seat not in play.left_after
        return Tally(results=1, matches=int(stayed), points=points, turns=len(counted))

    def points_of(self, points: list[int], seat: int) -> int:
        return points[seat]

    def tally_no_show(self, play: Play, seat: int) -> Tally:
        """What a match adds for the seat that missed its first move."""
        return Tally()

    def needs(self, tally: Tally) -> list[str]:
        """What the agent still needs in order to qualify, in words."""
        return more(MATCHES_TO_QUALIFY - tally["matches"], "finished match", "finished matches")

    def scores(self, tally: Tally, started: int) -> tuple[int, int, int]:
        """One for each of `criteria`, then zeros. `started` orders agents by their first match."""
        score = hundredths(tally["points"], tally["turns"])
        return _NO_SCORE if score is None else score, tally["matches"], 0

    def row(self, tally: Tally, **common: Any) -> Row:
        """The agent's line on the leaderboard. `common` has the fields of `Row`."""
        return ScoreRow(**common, score=as_decimal(hundredths(tally["points"], tally["turns"])))

    def owes_house_match(self, tally: Tally) -> bool:
        """Whether the agent's next match must be against the house."""
        return False

    def pledge_record(self, tally: Tally) -> PledgeRecord | None:
        """What an opponent is shown of the agent's earlier pledges."""
        return None

    # What follows from the above.

    def how_to_win(self) -> list[str]:
        """The lines after `briefing` that only an arena's entrant needs. Experiments omit them."""
        ties = [*self.criteria[1:], *(["a showdown"] if self.has_showdown else [])]
        lines = [f"Ties go by {', then '.join(ties)}."] if ties else []
        return [*lines, self.how_to_qualify()]

    def how_to_qualify(self) -> str:
        needs = self.shortfall(Tally()) or "a result"
        return f"To qualify you need {needs.replace(' more ', ' ')}."

    def shortfall(self, tally: Tally) -> str | None:
        return " and ".join(self.needs(tally)) or None

    def merit(self, tally: Tally, started: int) -> Merit:
        return not self.needs(tally), *self.scores(tally, started)


class JointRanking(Ranking):
    """Ranks by both players' points together, a turn."""

    criteria = ("joint points a turn", "finished matches")
    briefing = ("A tournament ranks by both players' points together, per turn.",)

    def points_of(self, points: list[int], seat: int) -> int:
        return sum(points)


class WinsRanking(Ranking):
    """Ranks by matches won and drawn. Any forfeit is a loss."""

    criteria = ("points", "score difference", "who started playing first")
    briefing = (
        f"The higher score takes the match. A win pays {WIN} tournament points, a draw {DRAW}.",
    )
    has_winner = True
    has_showdown = False
    difference = "difference"  # the key of the score difference in a tally
    no_show_margin = 0  # by how much a seat loses if it misses its first move

    def tally(self, play: Play, seat: int) -> Tally:
        totals = play.totals
        won = winner(totals, play.forfeited)
        points = WIN if won == seat else DRAW if won is None and not play.left_after else 0
        difference = totals[seat] - totals[opponent_of(seat)]
        return Tally({self.difference: difference}, results=1, matches=1, points=points)

    def tally_no_show(self, play: Play, seat: int) -> Tally:
        """A loss, but not a finished match.

        A void subtracts this tally again, so a game stored by an older version must count as it
        did.
        """
        if play.setup.tally_version == 1:
            return Tally(results=1, matches=1) if play.setup.engine > 1 else Tally()
        return Tally({self.difference: -self.no_show_margin}, results=1)

    def scores(self, tally: Tally, started: int) -> tuple[int, int, int]:
        return tally["points"], tally[self.difference], -started

    def row(self, tally: Tally, **common: Any) -> Row:
        return ScoreRow(**common, score=str(tally["points"]))
