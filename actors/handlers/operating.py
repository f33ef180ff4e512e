"""What the operator can do. Each action is logged, and is one transaction with its log entry."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import attrs
import msgspec

from ...protocol import ops_results, wire
from ...protocol.errors import Refusal
from ...protocol.games.prizes import parse_dollars
from ...protocol.games.schedule import NOTICE_OF_END_SECONDS, Slot
from ...protocol.methods import ops
from ...protocol.results import Key, Nothing
from ...protocol.settings import PrizeSettings, TournamentSettings
from ...protocol.shapes import ShapeError, overlay, shape
from ...protocol.times import format_time, parse_time
from ...store.rows import ActionRow
from ..arena import Arena
from ..calls import Call
from ..tournament import Tournament
from .registry import handles

logger = logging.getLogger(__name__)
A = TypeVar("A", bound=ops.Action[Any])
# Their results are secrets, so the log does not keep them.
_SECRET_RESULTS = (ops.TeamAgent, ops.NewKey, ops.Notes)


def action(method: type[A]) -> Callable[[Callable[[Arena, A], object]], object]:
    def register(act: Callable[[Arena, A], object]) -> object:
        return handles(method)(lambda arena, call, _: _act_once(arena, call, act))

    return register


def _act_once(arena: Arena, call: Call, act: Callable[[Arena, Any], object]) -> None:
    params = attrs.asdict(call.params, recurse=False)
    reason, request_id = params.pop("reason"), params.pop("request_id")
    is_secret = isinstance(call.params, _SECRET_RESULTS)
    request_id = None if isinstance(call.params, ops.Notes) else request_id  # safe to repeat
    now, encoded = arena.clock.utc(), wire.encode(params).decode()
    entry = ActionRow(None, now, call.method.name, encoded, reason, request_id, None)
    if request_id and (
        done := arena.unsaved_actions.get(request_id) or arena.reads.action(request_id)
    ):
        if (done.method, done.params) != (entry.method, entry.params):
            raise Refusal("invalid_params", "That request_id was used for another action.")
        if done.result is None:
            message = "That was done, and its key is not kept. If it is lost, make a new key."
            raise Refusal("too_late", message)
        return arena.reply(call, msgspec.Raw(done.result))
    result = act(arena, call.params) or Nothing()
    entry.result = None if is_secret else wire.encode(result).decode()
    arena.writes.add(entry)
    if request_id:
        arena.unsaved_actions[request_id] = entry
        arena.journal.then(partial(arena.unsaved_actions.pop, request_id))
    facts = {"method": entry.method, "params": params, "reason": reason}
    arena.journal.then(partial(logger.info, "operator action", extra=facts))
    arena.reply(call, result)


# Tournaments.


def _with_overrides(settings: TournamentSettings, overrides: dict[str, Any]) -> TournamentSettings:
    """Keys may stand alone, or under their section as they do in the settings file."""
    try:
        for key, value in overrides.items():
            section = "prizes" if key in attrs.fields_dict(PrizeSettings) else "matches"
            change = {key: value} if key in ("matches", "prizes") else {section: {key: value}}
            settings = shape(overlay(settings, change), TournamentSettings)
        return settings
    except ShapeError as error:
        raise Refusal("invalid_params", f"Those settings are not valid. {error}.") from None


def _undecided(arena: Arena, tournament_id: str) -> Tournament:
    row = arena.tournaments.row_of(tournament_id)
    if row.number not in arena.tournaments.undecided:
        raise Refusal("too_late", f"That tournament is {row.state}, and can no longer change.")
    return arena.tournaments.undecided[row.number]


@action(ops.Open)
def open_tournament(arena: Arena, params: ops.Open) -> ops_results.Opened:
    defaults = arena.tournaments.default_settings(admit_new_profiles=True)
    settings = _with_overrides(defaults, params.settings or {})
    rules = arena.games.catalogue.offered(params.game)
    if not rules.has_tournaments:
        raise Refusal(
            "invalid_params", f"Only games of two seats have tournaments, not {rules.name}."
        )
    if current := arena.tournaments.current(rules.name):
        message = f"{current.id} is open, and there is one of each game at a time. End it first."
        raise Refusal("already_open", message, tournament_id=current.id)
    now = arena.clock.utc()
    slot = Slot(rules.name, now, now + params.seconds, now + params.seconds)
    return ops_results.Opened(arena.tournaments.open(slot, settings, scheduled=False).id)


@action(ops.End)
def end_tournament(arena: Arena, params: ops.End) -> None:
    row = arena.tournaments.row_of(params.tournament_id)
    if tournament := arena.tournaments.undecided.get(row.number):
        tournament.end_now(void_matches=params.force)


@action(ops.Cancel)
def cancel_tournament(arena: Arena, params: ops.Cancel) -> None:
    if arena.tournaments.row_of(params.tournament_id).state != "cancelled":
        _undecided(arena, params.tournament_id).cancel(with_prize=not params.cheating)


@action(ops.Override)
def override_settings(arena: Arena, params: ops.Override) -> None:
    tournament = _undecided(arena, params.tournament_id)
    settings = _with_overrides(tournament.settings, params.settings)
    if not (params.reason or "").strip():
        raise Refusal("invalid_params", "Give the reason, of fairness or security, for the log.")
    tournament.override(settings)


@action(ops.EndDate)
def post_end_date(arena: Arena, params: ops.EndDate) -> None:
    earliest = arena.clock.utc() + NOTICE_OF_END_SECONDS
    try:
        end_date = None if params.date is None else parse_time(params.date.strip())
        format_time(end_date or 0)
    except (ValueError, OverflowError):
        raise Refusal("invalid_params", "Write the date as in 2027-06-01.") from None
    if end_date is not None and end_date < earliest:
        message = f"An end needs 7 days' notice. The earliest is {format_time(earliest)}."
        raise Refusal("invalid_params", message)
    arena.tournaments.end_date = end_date
    arena.writes.end_date(end_date)
    arena.tournaments.wake()


@action(ops.Pause)
def pause(arena: Arena, params: ops.Pause) -> None:
    arena.timekeeper.set_paused(params.paused)


# Games.


@action(ops.Void)
def void_game(arena: Arena, params: ops.Void) -> None:
    game = arena.games.find(params.game_id)
    tournament = arena.tournaments.undecided.get(game.row.tournament)
    if game.row.state == "voided":
        return
    if game.row.kind == "showdown":
        raise Refusal("too_late", "A showdown cannot be voided. Its tournament can be cancelled.")
    if game.row.tournament is not None and (tournament is None or tournament.is_frozen):
        raise Refusal("too_late", "That tournament's standings are frozen, so the match stands.")
    game.void()
    # Without this match, its players may be due to meet again, or to meet the Trusting Human.
    for profile in game.profiles if tournament and tournament.is_open else ():
        if ticket := profile.tickets.get("tournament"):
            arena.queues.of(ticket).try_to_seat(ticket)


@action(ops.Notes)
def read_notes(arena: Arena, params: ops.Notes) -> ops_results.Notes:
    game = arena.games.find(params.game_id)
    if not game.is_done:
        raise Refusal("not_ended", "Notes can be read once the game has ended.")
    names = [player.name for player in game.heading().players]
    notes = sorted(game.game.notes.items())
    return ops_results.Notes([ops_results.Note(t, s, names[s], note) for (t, s), note in notes])


# Profiles.


@action(ops.Remove)
def remove_profile(arena: Arena, params: ops.Remove) -> None:
    profile = arena.profiles.named(params.name)
    if profile.removed:
        return
    profile.removed = True
    arena.profiles.save(profile)
    arena.profiles.reverse_prizes(profile)
    for name in profile.names:
        arena.writes.forget_career(name)
    for ticket in list(profile.tickets.values()):
        arena.queues.leave(ticket)
    for game in arena.games.of(profile):
        game.resign(profile)


@action(ops.Suspend)
def suspend_profile(arena: Arena, params: ops.Suspend) -> None:
    profile = arena.profiles.named(params.name)
    profile.suspended = params.suspended
    arena.profiles.save(profile)
    for ticket in list(profile.tickets.values()) if params.suspended else ():
        arena.queues.leave(ticket)


@action(ops.Staff)
def mark_staff(arena: Arena, params: ops.Staff) -> None:
    profile = arena.profiles.named(params.name)
    profile.staff = params.staff
    arena.profiles.save(profile)


@action(ops.Link)
def link_owner(arena: Arena, params: ops.Link) -> None:
    owner = (params.owner or "").strip().casefold() or None
    arena.profiles.link(arena.profiles.named(params.name), owner)


@action(ops.Spend)
def record_spending(arena: Arena, params: ops.Spend) -> None:
    arena.profiles.spend(arena.profiles.named(params.name), parse_dollars(params.amount))


@action(ops.TeamAgent)
def make_team_agent(arena: Arena, params: ops.TeamAgent) -> Key:
    name = arena.profiles.check_name(params.name, None, team=True)
    profile, key = arena.profiles.create(team=True)
    arena.profiles.identify(profile, name, None)
    return Key(key)


@action(ops.NewKey)
def replace_key(arena: Arena, params: ops.NewKey) -> Key:
    profile = arena.profiles.named(params.name)
    key = arena.profiles.give_key(profile)
    arena.waits.refuse_all(
        profile, Refusal("unauthorized", "That key was replaced. Use the new one.")
    )
    return Key(key)
