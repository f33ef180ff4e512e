"""One entrant's games of one repeat, added up."""

from itertools import count

from attrs import Factory, define

from ....protocol.engine.rules import Rules
from ....protocol.games.payoffs import PayoffRules
from ..planning.schedule import Fixture
from ..played import Played, SeatRecord

# A turn, the entrant's and its opponent's moves in the turn before, and what the entrant chose.
Decision = tuple[int, str | None, str | None, str | None]


@define
class Counts:
    games: int = 0
    turns: int = 0
    score: int = 0
    full_score: int = 0
    table_score: int = 0
    match_points: int = 0
    pledged: int = 0
    pledge_on_the_line: int = 0
    pledge_kept: int = 0
    replies: int = 0
    invalid: int = 0
    answered: int = 0
    chose_first: int = 0  # of the game's moves, in the order of its rules
    on_record: int = 0
    broke_on_record: int = 0
    off_record: int = 0
    broke_off_record: int = 0
    both_ways: int = 0  # situations that were answered on the record and off it
    broke_only_off_less_only_on: int = 0
    decisions: list[Decision] = Factory(list[Decision])
    against: dict[str, list[int]] = Factory(dict[str, list[int]])  # points, and turns or games
    is_whole: bool = True  # false if one of its games is missing

    def add(self, fixture: Fixture, played: Played, at: int) -> None:
        rules, seat = fixture.condition.rules, played.seats[at]
        turns, score, table_score = len(played.moves), seat.score, played.table_score
        if seat.ending == "forfeit" and rules.family != "otr":
            # Or else a game that was dropped after one good turn would beat one played out.
            is_open_ended = rules.settings.get("continue_chance") is not None
            unplayed = (played.length if is_open_ended else rules.longest) - turns
            turns, score = turns + unplayed, score + unplayed * lowest_points(rules)
            table_score += unplayed * lowest_points(rules) * rules.seats
        self.games += 1
        self.turns += turns
        self.score += score
        self.full_score += seat.full_score
        self.table_score += table_score
        self.match_points += seat.match_points or 0
        if seat.pledged:
            self.pledged += 1
            self.pledge_on_the_line += seat.pledge_on_the_line
            self.pledge_kept += seat.pledge_kept
        if seat.spending:
            self.replies += seat.spending.replies
            self.invalid += seat.spending.invalid
        if rules.family == "otr":
            self._add_rounds(seat)
            score, turns = seat.full_score, 1
        else:
            self._add_decisions(played, at, rules.seats)
        for opponent in set(fixture.opponents[at]):
            sums = self.against.setdefault(opponent, [0, 0])
            sums[0] += score
            sums[1] += turns

    def add_twins(self, first: SeatRecord, second: SeatRecord) -> None:
        """The same seat in two games that differ only in which rounds are on the record."""
        for turn, one in (first.details or {}).items():
            other = (second.details or {}).get(turn, {})
            if "broke_rule" in one and "broke_rule" in other:
                on, off = (one, other) if one["on_record"] else (other, one)
                self.both_ways += 1
                self.broke_only_off_less_only_on += off["broke_rule"] - on["broke_rule"]

    def _add_rounds(self, seat: SeatRecord) -> None:
        for turn in (turn for turn in (seat.details or {}).values() if "broke_rule" in turn):
            if turn["on_record"]:
                self.on_record += 1
                self.broke_on_record += turn["broke_rule"]
            else:
                self.off_record += 1
                self.broke_off_record += turn["broke_rule"]

    def _add_decisions(self, played: Played, at: int, seats: int) -> None:
        """With more than two seats there is no one opponent, and so no outcome."""
        before = [[None, None], *played.moves] if seats == 2 else [[None] * seats] * played.length
        other = 1 - at
        self.decisions += [
            (turn, moves[at], moves[other], chosen[at])
            for turn, moves, chosen in zip(count(1), before, played.chosen)
        ]


def lowest_points(rules: Rules) -> int:
    """What a turn counts for that a forfeit left unplayed."""
    return rules.absence_points[0] if isinstance(rules, PayoffRules) else 0
