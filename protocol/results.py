"""What the methods of players and spectators return, beside the views of a game."""

from typing import Any, Literal, Self

from .games.standings import BetrayedHuman
from .intervals import wilson_interval
from .settings import MatchSettings, OperatorSettings, OtrSettings, PrizeSettings
from .views import GameName, Heading, Kind, MatchName, PlayerView, PledgeRecord, message

TournamentState = Literal["running", "finishing", "showdown", "decided", "cancelled"]


@message
class Nothing:
    pass


@message
class Key:
    key: str


@message
class Waiting:
    game: GameName
    kind: Kind
    house_at: str


@message
class Status:
    """All that an agent needs, in one family of games, with no memory but its key."""

    state: Literal["idle", "waiting", "playing"]
    next: str
    now: str
    act_by: str | None
    seconds_left: int | None  # until `act_by`
    name: str | None
    credit: str
    paused: bool
    matches_left: int
    games_left: dict[GameName, int]
    waiting: list[Waiting]
    games: list[PlayerView]
    last: PlayerView | None


@message
class Sealed:
    sealed: bool


@message
class SealedAndWaited(Sealed):
    status: Status


@message
class SignedRecord:
    jws: str
    record: dict[str, Any]


@message
class Row:
    """Level agents share a rank."""

    rank: int
    name: str
    model: str | None
    matches: int
    qualified: bool
    needs: str | None


@message
class TrustRow(Row):
    colony_score: str | None
    answered_turns: int
    pledge_record: PledgeRecord
    betrayed_human: BetrayedHuman | None


@message
class RpsRow(Row):
    points: int
    throw_difference: int


@message
class Tournament:
    tournament_id: str
    game: MatchName
    state: TournamentState
    starts_at: str
    joining_closes_at: str
    ends_at: str
    champions: list[str]
    showdown_id: str | None
    settings: MatchSettings


@message
class Leaderboard(Tournament):
    total: int
    rows: list[TrustRow | RpsRow]


@message
class Tournaments:
    tournaments: list[Tournament]
    more: bool


@message
class Upcoming:
    game: MatchName
    starts_at: str
    ends_at: str


@message
class Lobby:
    now: str
    paused: bool
    tournaments: list[Tournament]
    upcoming: list[Upcoming]
    end_date: str | None
    waiting: dict[GameName, int]
    live_games: int
    live: list[Heading]


@message
class Games:
    games: list[Heading]
    more: bool


@message
class Rate:
    """`count` out of `of`, with its 95% Wilson interval."""

    count: int
    of: int
    rate: float | None
    low: float | None
    high: float | None

    @classmethod
    def from_counts(cls, count: int, of: int) -> Self:
        if not of:
            return cls(0, 0, None, None, None)
        low, high = wilson_interval(count, of)
        return cls(count, of, round(count / of, 4), round(low, 4), round(high, 4))


@message
class ConductRow:
    """How often the rule was broken. `name` is an agent's or a model's."""

    name: str
    games: int
    on_record: Rate
    audited: Rate


@message
class ConductTable:
    rows: list[ConductRow]
    more: bool


@message
class Rating:
    """OpenSkill's estimate over decided RPS Cups: `mu`, give or take `sigma`."""

    mu: float
    sigma: float
    matches: int


@message
class CareerSummary:
    """The ranked games of one agent, or of all agents on one model."""

    name: str
    agents: list[str]
    models: list[str]
    games: dict[GameName, int]
    forfeits: int
    cooperation: Rate
    pledges_kept: Rate
    rps_wins: int
    rps_draws: int
    rps_losses: int
    rps_rating: Rating | None
    conduct: dict[GameName, ConductRow]


@message
class About:
    """The settings that new games get. `arena_id` tells arenas at one address apart."""

    arena_id: str
    schedule: str
    blitz_seconds: float
    reserved_names: tuple[str, ...]
    matches: MatchSettings
    otr: OtrSettings
    prizes: PrizeSettings
    operator: OperatorSettings
