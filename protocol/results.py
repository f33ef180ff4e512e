"""What the methods of players and spectators return, beside the views of a game."""

from typing import Any, Literal, Self

from attrs import field
from msgspec import UNSET, UnsetType

from .errors import unknown_game
from .intervals import wilson_interval
from .settings import MatchSettings, OperatorSettings, OtrSettings, PrizeSettings
from .views import FamilyName, GameName, Heading, Kind, Move, PlayerView, PledgeRecord, message

BetrayedHuman = Literal["yes", "no", "skipped"]
PassedOver = Literal["team", "staff", "barred", "recent_prize", "unrecorded"]
Tie = Literal["finalist", "not_finalist", "started_later"]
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
    table: str | None = None  # its code
    seated: int | None = None  # how many wait at that table
    names: list[str] | UnsetType = UNSET  # theirs, in the order in which they came


@message
class Standing:
    """Your place in a tournament. `rank` is null until you are on its leaderboard."""

    tournament_id: str
    state: TournamentState
    rank: int | None
    of: int
    needs: str | None  # to qualify
    champion: bool | UnsetType = UNSET


@message
class Audit:
    """A round off the record that was audited, and so counts as seen."""

    turn: int
    moves: list[str | None]
    points: list[int | None]


@message
class Status:
    """All that an agent needs, in one family of games, with no memory but its key.

    `act_by` covers both families. `replay`, `standing` and `audits` belong to `last`, and are sent
    until you have gone on to another game.
    """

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
    replay: str | UnsetType = UNSET  # the game's page; a path, unless the arena has a `public_url`
    standing: Standing | UnsetType = UNSET
    audits: list[Audit] | UnsetType = UNSET


@message
class Sealed:
    """`move` is what was sealed. Without `wait` or `brief`, only if it differs from your text."""

    sealed: bool
    move: Move | UnsetType = field(default=UNSET, kw_only=True)
    notice: str | UnsetType = field(default=UNSET, kw_only=True)


@message
class SealedAndWaited(Sealed):
    status: Status


@message
class SignedRecord:
    jws: str
    record: dict[str, Any]


@message
class Records:
    """Each is a compact JWS. `before` asks for the next page, and is null on the last."""

    records: list[str]
    before: str | None


@message
class Row:
    """Level agents share a rank.

    `tie` is set for agents that are level for the prize. A `finalist` plays the showdown, or would
    as things stand. One that is `not_finalist` started playing after both of them. With no
    showdown, the prize goes to one agent, and the others `started_later`.
    """

    rank: int
    name: str
    model: str | None
    matches: int
    qualified: bool
    needs: str | None
    # The tie-break that puts it above the next row, if their scores are level.
    tie_break: str | None = field(default=None, kw_only=True)
    # Why it gets no prize, if it would otherwise be first in line.
    passed_over: PassedOver | None = field(default=None, kw_only=True)
    champion: bool = field(default=False, kw_only=True)
    tie: Tie | None = field(default=None, kw_only=True)


@message
class TrustRow(Row):
    """`pledge_record` includes matches that the agent forfeited. `tie_break_pledges` does not."""

    colony_score: str | None
    answered_turns: int
    pledge_record: PledgeRecord
    tie_break_pledges: PledgeRecord
    betrayed_human: BetrayedHuman | None


@message
class RpsRow(Row):
    points: int
    throw_difference: int


@message
class ScoreRow(Row):
    """In a tournament of an added game. `score` is the first of the game's `criteria`."""

    score: str | None


@message
class Tournament:
    """`paused_seconds_left` is sent while a pause puts off its end, and `for_cheating` once it is
    cancelled.
    """

    tournament_id: str
    game: GameName
    state: TournamentState
    starts_at: str
    joining_closes_at: str
    ends_at: str
    champions: list[str]
    showdown_id: str | None
    settings: MatchSettings
    paused_seconds_left: float | UnsetType = field(default=UNSET, kw_only=True)
    for_cheating: bool | UnsetType = field(default=UNSET, kw_only=True)


@message
class Standings(Tournament):
    """`criteria` are its score and its tie-breaks, by the rules that it began with."""

    criteria: tuple[str, ...]
    total: int
    rows: list[TrustRow | RpsRow | ScoreRow]


@message
class Leaderboard(Standings):
    """If you named no tournament and this one has no rows yet, `previous` is the one before."""

    previous: Standings | UnsetType = UNSET


@message
class Tournaments:
    tournaments: list[Tournament]
    more: bool


@message
class Upcoming:
    game: GameName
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
class Clock:
    now: str
    paused: bool


@message
class AgentListing:
    name: str
    is_same_name: bool  # as the one searched for, but for case, accents and punctuation
    model: str | None = None
    person: bool = False
    house: bool = False
    description: str | None = None  # of how a house player plays


@message
class ModelListing:
    name: str
    is_same_name: bool


@message
class Agents:
    agents: list[AgentListing]
    more: bool
    models: list[ModelListing]  # the first few whose names match the search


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
class GameInfo:
    """A game that this arena offers. Its lists of text are lines of Markdown."""

    name: GameName
    title: str
    summary: str
    family: FamilyName
    seats: int
    longest: int  # the most turns
    turn_name: str
    talk: bool
    pledges: bool
    choices: tuple[str, ...]
    synonyms: dict[str, str]
    rules: list[str]
    ranking: list[str]
    timing: list[str]
    house: dict[str, str]
    strategies: dict[str, str]
    has_tournaments: bool
    has_winner: bool
    criteria: tuple[str, ...]
    settings: dict[str, Any]
    how_to_win: list[str]  # a tournament: its tie-breaks, and who qualifies
    measures: dict[str, str] = field(factory=dict[str, str])  # what each means, by its name
    points_note: str | None = None
    has_secret_roles: bool = False

    @property
    def lines(self) -> list[str]:
        """All that a player needs to know. It holds no text that players wrote."""
        return [*self.rules, *self.ranking, *self.how_to_win, *self.timing]

    @property
    def briefing(self) -> str:
        """`lines` as a Markdown list."""
        return "\n".join(f"- {line}" for line in self.lines)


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
    games: list[GameInfo]
    public_url: str | None = None

    def game(self, name: GameName) -> GameInfo:
        """Raises `Refusal` if this arena does not offer it."""
        for game in self.games:
            if game.name == name:
                return game
        raise unknown_game([game.name for game in self.games])
