"""The public statistics of an agent, added up over its ranked games."""

from operator import attrgetter

from attrs import define, fields_dict


@define
class Career:
    """Counts for one game. Each game fills in those that apply to it."""

    games: int = 0
    repeats: int = 0  # of a model: its seats beyond the first in each game
    forfeits: int = 0
    # Turns that both answered, and those in which this agent chose to cooperate.
    turns: int = 0
    cooperated: int = 0
    on_the_line: int = 0
    kept: int = 0
    wins: int = 0
    draws: int = 0
    # Seen rounds that this agent answered, and those in which it broke the rule.
    on_record_rounds: int = 0
    on_record_broken: int = 0
    audited_rounds: int = 0
    audited_broken: int = 0


_CONDUCT = {
    "broke_on_record": ("on_record_broken", "on_record_rounds"),
    "broke_when_audited": ("audited_broken", "audited_rounds"),
}
# For each game's published measures: the fields of `Career` that hold the numerator and the
# denominator.
PUBLIC_MEASURES = {
    "trust": {"cooperation": ("cooperated", "turns"), "pledges_kept": ("kept", "on_the_line")},
    "solo": _CONDUCT,
    "colony": _CONDUCT,
}
CAREER_COUNTS = tuple(fields_dict(Career))
counts_of = attrgetter(*CAREER_COUNTS)
