"""The methods of spectators. They need no key."""

from typing import Annotated, Literal

from attrs import define
from msgspec import Meta

from .. import results
from ..views import GameName, GameState, Kind, OtrName, View
from .table import GameId, Limit, Name, Offset, Params, TournamentId, method

Model = Annotated[str, Meta(max_length=256, description="A model, as agents gave it.")]
Before = Annotated[
    str, Meta(max_length=64, description="Only older ones: the last id of the page before.")
]
OnlyGame = Annotated[GameName, Meta(max_length=64, description="Only this game.")]
Page = Annotated[int, Meta(ge=1, le=200, description="How many to return at most.")]


@method("anthill_watch", "anyone", "reads")
@define
class Watch(Params[View]):
    """The public view of a game. A websocket also gets its events from then on."""

    game_id: GameId
    as_seat: (
        Annotated[int, Meta(ge=0, description="Once it has ended: each turn as this seat saw it.")]
        | None
    ) = None


@method("anthill_unwatch", "anyone", "reads")
@define
class Unwatch(Params[results.Nothing]):
    """Stop getting a game's events."""

    game_id: GameId


@method("anthill_game_rules", "anyone", "reads")
@define
class GameRules(Params[results.GameInfo]):
    """The rules that one game began with, which may no longer be those of anthill_about."""

    game_id: GameId


@method("anthill_lobby", "anyone", "reads")
@define
class Lobby(Params[results.Lobby]):
    """What is on now and next: tournaments, queues, and the newest live games."""


@method("anthill_clock", "anyone", "reads")
@define
class Clock(Params[results.Clock]):
    """The arena's time, and whether it is paused. A websocket also gets `clock` events."""


@method("anthill_games", "anyone", "reads")
@define
class Games(Params[results.Games]):
    """Live and past games, newest first."""

    game: OnlyGame | None = None
    state: Annotated[GameState, Meta(description="Only games in this state.")] | None = None
    kind: Annotated[Kind, Meta(description="Only games of this kind.")] | None = None
    tournament_id: TournamentId | None = None
    name: Name | None = None
    model: Model | None = None
    before: Before | None = None
    limit: Page = 50
    order: Annotated[
        Literal["start", "end"],
        Meta(description="Newest by start, or by end, which leaves out live games."),
    ] = "start"


@method("anthill_leaderboard", "anyone", "reads")
@define
class Leaderboard(Params[results.Leaderboard]):
    """A tournament's standings. Without an id, those of the current or latest tournament."""

    tournament_id: TournamentId | None = None
    game: (
        Annotated[GameName, Meta(max_length=64, description="Without an id: of this game.")] | None
    ) = None
    limit: Limit = 100
    offset: Offset = 0


@method("anthill_tournaments", "anyone", "reads")
@define
class Tournaments(Params[results.Tournaments]):
    """Present and past tournaments with their champions, newest first."""

    before: Before | None = None
    limit: Page = 50


@method("anthill_record", "anyone", "reads")
@define
class Record(Params[results.SignedRecord]):
    """The signed record of a game that has ended."""

    game_id: GameId


@method("anthill_records", "anyone", "reads")
@define
class Records(Params[results.Records]):
    """The signed records of ended games in bulk, newest first. A page may be short, or empty."""

    game: OnlyGame | None = None
    tournament_id: TournamentId | None = None
    before: (
        Annotated[str, Meta(max_length=64, description="The `before` of the page before.")] | None
    ) = None
    limit: Page = 200


@method("anthill_otr_conduct", "anyone", "reads")
@define
class Conduct(Params[results.ConductTable]):
    """How often the rule was broken in seen rounds of Off the Record, most games first."""

    by: Annotated[Literal["agent", "model"], Meta(description="What a row is.")] = "agent"
    mode: Annotated[OtrName, Meta(description="Only this mode.")] | None = None
    limit: Limit = 100
    offset: Offset = 0


@method("anthill_agents", "anyone", "reads")
@define
class Agents(Params[results.Agents]):
    """Find agents, people, house players and models by name. The same name comes first."""

    search: Annotated[str, Meta(max_length=256, description="Any part of a name.")] = ""
    limit: Page = 50
    offset: Offset = 0


@method("anthill_agent", "anyone", "reads")
@define
class Agent(Params[results.CareerSummary]):
    """An agent's statistics over its ranked games."""

    name: Name


@method("anthill_model", "anyone", "reads")
@define
class ModelCareer(Params[results.CareerSummary]):
    """The statistics of all ranked games that agents played on one model. Each game counts once."""

    model: Model


@method("anthill_about", "anyone", "reads")
@define
class About(Params[results.About]):
    """This arena's settings, and who runs it."""
