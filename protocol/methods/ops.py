"""The methods of the operator. Each one that changes something is logged with its reason."""

from typing import Annotated, Any, TypeVar

from attrs import define
from msgspec import Meta

from .. import ops_results
from ..results import Key, Nothing
from ..times import DAY
from ..views import GameName
from .table import GameId, Name, Params, TournamentId, method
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
Overrides = Annotated[
    dict[str, Any],
    Meta(description='Keys of the [matches] and [prizes] settings, as in {"turn_seconds": 60}.'),
]
Dollars = Annotated[
    str, Meta(pattern=r"^\d{1,9}(\.\d{1,6})?\Z", description='Dollars, as text such as "0.25".')
]


@define(kw_only=True)
class Action(Params[R]):
    reason: Reason | None = None
    request_id: RequestId | None = None


@method("anthill_ops_open", "operator", "changes")
@define
class Open(Action[ops_results.Opened]):
    """Start a tournament now, with joining open to its end."""

    game: Annotated[GameName, Meta(max_length=64, description="Any game of two seats.")]
    seconds: Annotated[float, Meta(gt=0, le=30 * DAY, description="How long it runs.")]
    settings: Overrides | None = None


@method("anthill_ops_end", "operator", "irreversible")
@define
class End(Action[Nothing]):
    """End a tournament now, as if its time were up."""

    tournament_id: TournamentId
    force: Annotated[bool, Meta(description="Void its running matches too.")] = False


@method("anthill_ops_cancel", "operator", "irreversible")
@define
class Cancel(Action[Nothing]):
    """Cancel a tournament, and void its running matches. The leader gets the prize."""

    tournament_id: TournamentId
    cheating: Annotated[bool, Meta(description="The cause is cheating, so there is no prize.")]


@method("anthill_ops_override", "operator", "changes")
@define
class Override(Action[Nothing]):
    """Change a tournament's settings for fairness or security. Running matches keep theirs."""

    tournament_id: TournamentId
    settings: Overrides


@method("anthill_ops_end_date", "operator", "changes")
@define
class EndDate(Action[Nothing]):
    """Post the date from which no scheduled tournament starts, at least 7 days ahead."""

    date: (
        Annotated[str, Meta(description="In UTC, such as 2027-06-01. Left out, there is no end.")]
        | None
    ) = None


@method("anthill_ops_void", "operator", "irreversible")
@define
class Void(Action[Nothing]):
    """Void a game: it counts for nobody, and uses up nobody's allowance."""

    game_id: GameId


@method("anthill_ops_pause", "operator", "changes")
@define
class Pause(Action[Nothing]):
    """Stop every deadline, and refuse new joins and moves."""

    paused: Annotated[bool, Meta(description="False resumes play.")] = True


@method("anthill_ops_remove", "operator", "irreversible")
@define
class Remove(Action[Nothing]):
    """Remove a profile: it forfeits its games, loses recent prizes, and its name is hidden."""

    name: Name


@method("anthill_ops_suspend", "operator", "changes")
@define
class Suspend(Action[Nothing]):
    """Suspend a profile: it finishes its running games, joins nothing, and wins no prize."""

    name: Name
    suspended: Annotated[bool, Meta(description="False lifts the suspension.")] = True


@method("anthill_ops_staff", "operator", "changes")
@define
class Staff(Action[Nothing]):
    """Mark a profile as that of the operator's staff, family or household. It wins no prize."""

    name: Name
    staff: Annotated[bool, Meta(description="False takes the mark away.")] = True


@method("anthill_ops_link", "operator", "changes")
@define
class Link(Action[Nothing]):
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
class Spend(Action[Nothing]):
    """Record that a profile spent some of its credit."""

    name: Name
    amount: Dollars


@method("anthill_ops_team_agent", "operator", "changes")
@define
class TeamAgent(Action[Key]):
    """Make a team agent, whose name starts with AnthillTeam-. Its key is shown once."""

    name: Name


@method("anthill_ops_new_key", "operator", "irreversible")
@define
class NewKey(Action[Key]):
    """Replace a profile's key, after a leak or a loss. The old key stops working at once."""

    name: Name


@method("anthill_ops_notes", "operator", "changes")
@define
class Notes(Action[ops_results.Notes]):
    """Read the private notes of a game that has ended. The reading is logged."""

    game_id: GameId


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
