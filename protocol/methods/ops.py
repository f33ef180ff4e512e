"""The methods of the operator. Each one that changes something is logged with its reason."""

from typing import Annotated, Any, Literal, TypeVar

from attrs import define, field
from msgspec import Meta

from .. import ops_results
from ..links import subject_of
from ..ops_results import Outcome
from ..presets import PresetName
from ..results import Key
from ..times import DAY
from ..views import GameName
from .table import Name, Params, method
from .watch import Before, Page

R = TypeVar("R")
Reason = Annotated[str, Meta(max_length=500, description="Why, for the log.")]
RequestId = Annotated[
    str,
    Meta(
        min_length=1,
        max_length=128,
        description="Any unique text. An action that is repeated with it is done only once.",
    ),
]
Previewed = Annotated[
    str,
    Meta(
        max_length=8000,
        description="The summary of its preview. If that no longer holds, nothing is done.",
    ),
]
Overrides = Annotated[
    dict[str, Any],
    Meta(description='Keys of the [matches] and [prizes] settings, as in {"turn_seconds": 60}.'),
]
Dollars = Annotated[
    str,
    Meta(
        pattern=r"^\d{1,9}(\.\d{1,6})?\Z",
        description='Dollars, as text such as "0.25".',
        extra={"expected": 'dollars, such as "0.25"'},
    ),
]
GameId = Annotated[str, Meta(max_length=2000, description="The game's id, or a link to it.")]
TournamentId = Annotated[
    str, Meta(max_length=2000, description="The tournament's id, or a link to it.")
]
ExactName = Annotated[str, Meta(max_length=256, description="The agent's name, letter for letter.")]
Search = Annotated[str, Meta(max_length=2000, description="What to look for, or a link to it.")]
Cursor = Annotated[int, Meta(ge=0, le=10**15, description="The `next_cursor` of the page before.")]


@define(kw_only=True)
class Action(Params[R]):
    reason: Reason | None = None
    request_id: RequestId | None = None


@define(kw_only=True)
class Irreversible(Action[R]):
    previewed: Previewed | None = None


@method("anthill_ops_open", "operator", "changes")
@define
class Open(Action[ops_results.Opened]):
    """Start a tournament now, with joining open to its end."""

    game: Annotated[GameName, Meta(max_length=64, description="Any game of two seats.")]
    seconds: Annotated[float, Meta(gt=0, le=30 * DAY, description="How long it runs.")]
    settings: Overrides | None = None
    preset: (
        Annotated[PresetName, Meta(description="Short waits, for programs or language models.")]
        | None
    ) = None


@method("anthill_ops_extend", "operator", "changes")
@define
class Extend(Action[Outcome]):
    """Make a running tournament end later. Its entry closes as much later."""

    tournament_id: TournamentId = field(converter=subject_of)
    seconds: Annotated[float, Meta(gt=0, le=30 * DAY, description="How much later.")]


@method("anthill_ops_end", "operator", "irreversible")
@define
class End(Irreversible[Outcome]):
    """End a tournament now, as if its time were up."""

    tournament_id: TournamentId = field(converter=subject_of)
    force: Annotated[
        bool, Meta(description="Void its running matches, or settle its showdown as it stands.")
    ] = False


@method("anthill_ops_cancel", "operator", "irreversible")
@define
class Cancel(Irreversible[Outcome]):
    """Cancel a tournament, and void its running matches. The leader gets the prize."""

    tournament_id: TournamentId = field(converter=subject_of)
    cheating: Annotated[bool, Meta(description="The cause is cheating, so there is no prize.")]


@method("anthill_ops_override", "operator", "changes")
@define
class Override(Action[Outcome]):
    """Change a tournament's settings for fairness or security. Running matches keep theirs."""

    tournament_id: TournamentId = field(converter=subject_of)
    settings: Overrides


@method("anthill_ops_end_date", "operator", "changes")
@define
class EndDate(Action[Outcome]):
    """Post the date from which no scheduled tournament starts, at least 7 days ahead."""

    date: (
        Annotated[str, Meta(description="In UTC, such as 2027-06-01. Left out, there is no end.")]
        | None
    ) = None


@method("anthill_ops_void", "operator", "irreversible")
@define
class Void(Irreversible[Outcome]):
    """Void a game: it counts for nobody, and uses up nobody's allowance."""

    game_id: GameId = field(converter=subject_of)


@method("anthill_ops_pause", "operator", "changes")
@define
class Pause(Action[Outcome]):
    """Stop every deadline, and refuse new joins and moves."""

    paused: Annotated[bool, Meta(description="False resumes play.")] = True


@method("anthill_ops_remove", "operator", "irreversible")
@define
class Remove(Irreversible[Outcome]):
    """Remove a profile: it forfeits its games, loses recent prizes, and its name is hidden."""

    name: ExactName


@method("anthill_ops_suspend", "operator", "changes")
@define
class Suspend(Action[Outcome]):
    """Suspend a profile: it finishes its running games, joins nothing, and wins no prize."""

    name: Name
    suspended: Annotated[bool, Meta(description="False lifts the suspension.")] = True


@method("anthill_ops_staff", "operator", "changes")
@define
class Staff(Action[Outcome]):
    """Mark a profile as that of the operator's staff, family or household. It wins no prize."""

    name: Name
    staff: Annotated[bool, Meta(description="False takes the mark away.")] = True


@method("anthill_ops_link", "operator", "changes")
@define
class Link(Action[Outcome]):
    """Link a profile to its owner. An owner's profiles share one limit on prizes."""

    name: Name
    owner: (
        Annotated[
            str, Meta(min_length=1, max_length=100, description="Any label. Left out, it unlinks.")
        ]
        | None
    ) = None


@method("anthill_ops_spend", "operator", "irreversible")
@define
class Spend(Irreversible[Outcome]):
    """Record that a profile spent some of its credit."""

    name: ExactName
    amount: Dollars


@method("anthill_ops_team_agent", "operator", "changes")
@define
class TeamAgent(Action[Key]):
    """Make a team agent, whose name starts with AnthillTeam-. Its key is shown once."""

    name: Name


@method("anthill_ops_new_key", "operator", "irreversible")
@define
class NewKey(Irreversible[Key]):
    """Replace a profile's key, after a leak or a loss. The old key stops working at once."""

    name: ExactName


@method("anthill_ops_notes", "operator", "changes")
@define
class Notes(Action[ops_results.Notes]):
    """Read the private notes of a game that has ended. The reading is logged."""

    game_id: GameId = field(converter=subject_of)


@method("anthill_ops_preview", "operator", "reads")
@define
class Preview(Params[Outcome]):
    """What an action that cannot be undone would do now, or why it would be refused."""

    action: Annotated[
        Literal["end", "cancel", "void", "remove", "spend", "new_key"],
        Meta(description="Its method, after anthill_ops_."),
    ]
    params: Annotated[dict[str, Any], Meta(description="Its parameters.")]


@define(kw_only=True)
class Listing(Params[R]):
    search: Search = field(default="", converter=subject_of)
    cursor: Cursor | None = None
    limit: Page = 50


@method("anthill_ops_tournaments", "operator", "reads")
@define
class ListTournaments(Listing[ops_results.TournamentList]):
    """Tournaments: all undecided ones, then the newest. Search by game, state, champion or id."""


@method("anthill_ops_standings", "operator", "reads")
@define
class Standings(Params[ops_results.Sheet]):
    """A tournament's standings as CSV, with a row for every entrant."""

    tournament_id: TournamentId = field(converter=subject_of)


@method("anthill_ops_games", "operator", "reads")
@define
class ListGames(Listing[ops_results.GameList]):
    """Games, with whom a live one waits for. Search by agent, game, kind, tournament or id."""

    show: Annotated[
        Literal["live", "all", "flagged"],
        Meta(description="Live ones come by the longest wait, and the others newest first."),
    ] = "live"


@method("anthill_ops_agents", "operator", "reads")
@define
class ListAgents(Listing[ops_results.AgentList]):
    """Agents, newest first. Search by part of a name, model or owner, or by a mark."""


@method("anthill_ops_account", "operator", "reads")
@define
class Account(Params[ops_results.Account]):
    """A profile's marks, credit and latest ledger entries."""

    name: Name


@method("anthill_ops_flagged", "operator", "reads")
@define
class Flagged(Params[ops_results.Flagged]):
    """Ranked matches between agents of one network, newest first."""

    before: Before | None = None
    limit: Page = 50


@method("anthill_ops_log", "operator", "reads")
@define
class Log(Params[ops_results.Actions]):
    """What the operator has done, newest first."""

    before: Annotated[int, Meta(ge=0, le=10**15, description="Only lower numbers.")] | None = None
    limit: Page = 50


@method("anthill_ops_stats", "operator", "reads")
@define
class Stats(Params[ops_results.Stats]):
    """How the server is doing."""
