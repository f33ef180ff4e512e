"""Finding agents, marking them, removing them, and keeping their credit and keys."""

import unicodedata

from ....protocol import ops_results as out
from ....protocol.contests.prizes import format_dollars, parse_dollars, reversible
from ....protocol.errors import Refusal
from ....protocol.methods import ops
from ....protocol.ops_results import Outcome
from ....protocol.results import Key
from ....protocol.times import format_time
from ....protocol.words import counted
from ....store.rows import LedgerRow
from ...arena import Arena
from ...base.profiles import Profile
from ...base.searches import Search
from ..registry import answers, searches
from .actions import PreparedAction, action, irreversible, unchanged

_LEDGER_ENTRIES = 100
_PROFILES_PER_SLICE = 1000
_MARKS = ("team", "staff", "suspended", "removed")


@searches(ops.ListAgents)
def list_agents(arena: Arena, params: ops.ListAgents) -> Search[out.AgentList]:
    """Newest first. The cursor is the id of the last profile of the page before.

    The owner of the very name, or of one that looks like it, heads the first page besides.
    """
    wanted, found = params.search.casefold(), list[Profile]()
    owner, next_cursor = arena.profiles.find(params.search) if wanted else None, None
    for place, profile in enumerate(reversed(list(arena.profiles.by_id.values())), start=1):
        if place % _PROFILES_PER_SLICE == 0:
            yield
        is_later = params.cursor is None or profile.id < params.cursor
        if is_later and profile is not owner and profile.names and _matches(profile, wanted):
            if len(found) == params.limit:
                next_cursor = found[-1].id
                break
            found.append(profile)
    first = [owner] if owner and params.cursor is None else []
    return out.AgentList([_listed(arena, each) for each in first + found], next_cursor)


def _matches(profile: Profile, wanted: str) -> bool:
    if wanted in _MARKS and getattr(profile, wanted):
        return True
    words = *profile.names, profile.model or "", profile.owner or ""
    return any(wanted in each.casefold() for each in words)


def _listed(arena: Arena, profile: Profile) -> out.ListedAgent:
    return out.ListedAgent(
        name=profile.name,
        names=list(profile.names),
        model=profile.model,
        created_at=format_time(profile.created_at),
        team=bool(profile.team),
        staff=bool(profile.staff),
        suspended=bool(profile.suspended),
        removed=bool(profile.removed),
        owner=profile.owner,
        credit=format_dollars(profile.credit),
        playing=_count_playing(arena, profile),
        waiting=bool(profile.tickets),
    )


def _count_playing(arena: Arena, profile: Profile) -> int:
    return sum(game.is_playing(profile) for game in arena.games.of(profile))


@answers(ops.Account)
def show_account(arena: Arena, params: ops.Account) -> out.Account:
    profile = arena.profiles.named(params.name)
    ledger = [_entry(arena, row) for row in arena.reads.ledger(profile.id, _LEDGER_ENTRIES)]
    return out.Account(**vars(_listed(arena, profile)), ledger=ledger)


def _entry(arena: Arena, row: LedgerRow) -> out.LedgerEntry:
    tournament = arena.reads.tournament(row.tournament) if row.tournament else None
    sign = "-" if row.amount < 0 else ""
    return out.LedgerEntry(
        at=format_time(row.at),
        kind=row.kind,
        amount=sign + format_dollars(abs(row.amount)),
        tournament_id=tournament and tournament.id,
    )


# Marks, which can be taken away again.


def _leave_queues(arena: Arena, profile: Profile) -> None:
    for ticket in list(profile.tickets.values()):
        arena.queues.leave(ticket)


@action(ops.Suspend)
def suspend_profile(arena: Arena, params: ops.Suspend) -> Outcome:
    profile = arena.profiles.named(params.name)
    if profile.suspended == params.suspended:
        return unchanged(f"{profile.name} is {'already' if params.suspended else 'not'} suspended.")
    profile.suspended = params.suspended
    arena.profiles.save(profile)
    if not params.suspended:
        return Outcome(f"Lifted the suspension of {profile.name}.")
    _leave_queues(arena, profile)
    return Outcome(f"Suspended {profile.name}, who joins no more games and wins no prize.")


@action(ops.Staff)
def mark_staff(arena: Arena, params: ops.Staff) -> Outcome:
    profile = arena.profiles.named(params.name)
    if profile.staff == params.staff:
        return unchanged(f"{profile.name} is {'already' if params.staff else 'not'} staff.")
    profile.staff = params.staff
    arena.profiles.save(profile)
    if not params.staff:
        return Outcome(f"{profile.name} is no longer marked as staff.")
    return Outcome(f"Marked {profile.name} as staff, who win no prize.")


@action(ops.Link)
def link_owner(arena: Arena, params: ops.Link) -> Outcome:
    profile = arena.profiles.named(params.name)
    owner = (params.owner or "").strip().casefold() or None
    has = f"has the owner {owner}" if owner else "has no owner"
    if profile.owner == owner:
        return unchanged(f"{profile.name} {has}.")
    arena.profiles.link(profile, owner)
    return Outcome(f"{profile.name} now {has}.")


@action(ops.TeamAgent)
def make_team_agent(arena: Arena, params: ops.TeamAgent) -> Key:
    name = arena.profiles.check_name(params.name, None, team=True)
    profile, key = arena.profiles.create(team=True)
    arena.profiles.identify(profile, name, None)
    return Key(key)


# What cannot be undone.


def _exactly(arena: Arena, text: str) -> Profile:
    """The profile with exactly this name. Elsewhere a look-alike is enough: "All" finds "Ali"."""
    name = unicodedata.normalize("NFC", text.strip())
    profile = arena.profiles.named(name)
    if name not in profile.names:
        message = f'No agent has exactly that name. Did you mean "{profile.name}"?'
        raise Refusal("not_found", message)
    return profile


def _identify(profile: Profile) -> str:
    formerly = [f"formerly {name}" for name in profile.names if name != profile.name]
    model = [f"model {profile.model}"] if profile.model else []
    made = f"made on {format_time(profile.created_at)[:10]}"
    return f"{profile.name} ({', '.join([*formerly, *model, made])})"


@irreversible(ops.Remove)
def remove_profile(arena: Arena, params: ops.Remove) -> PreparedAction:
    profile = _exactly(arena, params.name)
    if profile.removed:
        raise Refusal("too_late", f"{profile.name} is removed already.")
    taken = format_dollars(reversible(profile.prizes, profile.credit, arena.clock.utc()))
    credit = f"${taken} of its ${format_dollars(profile.credit)} credit"
    games = counted(_count_playing(arena, profile), "running game")

    def carry_out() -> Outcome:
        profile.removed = True
        arena.profiles.save(profile)
        arena.profiles.reverse_prizes(profile)
        arena.last_games.forget_all()
        for name in profile.names:
            arena.writes.forget_career(name)
            arena.rater.forget(name)
        _leave_queues(arena, profile)
        for game in arena.games.of(profile):
            game.resign(profile, "remove")
        return Outcome(
            f"Removed {profile.name}. It forfeited {games}, and {credit} was taken back."
        )

    return PreparedAction(
        f"Removes {_identify(profile)}, and hides its name everywhere. "
        f"It forfeits {games}, and {credit} is taken back.",
        carry_out,
    )


@irreversible(ops.Spend)
def record_spending(arena: Arena, params: ops.Spend) -> PreparedAction:
    profile, amount = _exactly(arena, params.name), parse_dollars(params.amount)
    if not amount:
        raise Refusal("invalid_params", "Give an amount above zero.")
    if amount > profile.credit:
        message = f"{profile.name} has only ${format_dollars(profile.credit)}."
        raise Refusal("insufficient_credit", message)
    spent = (
        f"spent ${format_dollars(amount)}, which leaves ${format_dollars(profile.credit - amount)}"
    )

    def carry_out() -> Outcome:
        arena.profiles.spend(profile, amount)
        return Outcome(f"Recorded that {profile.name} {spent}.")

    return PreparedAction(f"Records that {_identify(profile)} {spent}.", carry_out)


@irreversible(ops.NewKey)
def replace_key(arena: Arena, params: ops.NewKey) -> PreparedAction:
    profile = _exactly(arena, params.name)

    def carry_out() -> Key:
        key = arena.profiles.give_key(profile)
        refusal = Refusal("unauthorized", "That key was replaced. Use the new one.")
        arena.waits.refuse_all(profile, refusal)
        return Key(key)

    return PreparedAction(
        f"Replaces the key of {_identify(profile)}. The old one stops working.", carry_out
    )
