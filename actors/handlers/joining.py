"""Joining a game: who may, under what name, and where they go."""

from collections.abc import Hashable

from ...protocol.contests import names
from ...protocol.contests.pairing import network_of
from ...protocol.engine.moves import read_choice
from ...protocol.engine.rules import Rules
from ...protocol.errors import Reason, Refusal
from ...protocol.families import ARENA, family_of
from ...protocol.methods.play import ArenaJoin, OtrJoin
from ...protocol.times import DAY, format_time, start_of_day
from ...protocol.views import GameName
from ..arena import Arena
from ..base.calls import Call
from ..base.profiles import Profile
from ..base.tickets import Lane, QueueKey, Ticket, table_of
from ..queues.queues import Queue
from ..tournaments.tournament import Tournament
from .registry import handles

Join = ArenaJoin | OtrJoin
# The share of the limit on live games that other games may take. The rest is for tournaments.
_SHARE_OUTSIDE_TOURNAMENTS = 0.5


def paused() -> Refusal:
    return Refusal("paused", "The arena is paused, and no deadline is running. Try again later.")


def _game(join: Join) -> GameName:
    return join.game.strip().lower() if isinstance(join, ArenaJoin) else join.mode


def _lane(join: Join) -> Lane:
    if join.practice or join.table is not None:
        return "unranked"
    return "tournament" if isinstance(join, ArenaJoin) else "daily"


def _tournament(arena: Arena, join: Join) -> Tournament | None:
    if isinstance(join, ArenaJoin) and _lane(join) == "tournament":
        return arena.tournaments.current(_game(join))
    return None


def _queue_key(join: Join, tournament: Tournament | None) -> QueueKey:
    return _game(join), tournament and tournament.row.number, table_of(join.table)


def _subject(arena: Arena, join: Join) -> Hashable:
    if join.practice:
        return "practice", _game(join)
    return _queue_key(join, _tournament(arena, join))


def _queue(arena: Arena, join: Join) -> Queue | None:
    return arena.queues.by_key.get(_queue_key(join, _tournament(arena, join)))


@handles(ArenaJoin, OtrJoin, route=_queue, subject=_subject)
def join_game(arena: Arena, call: Call, profile: Profile) -> None:
    if not arena.searches.has_finished(call, arena.last_games.load(profile, call.method.family)):
        return
    join: Join = call.params
    arena.waits.check_room(call, profile)
    rules, tournament = arena.games.catalogue.offered(_game(join)), _tournament(arena, join)
    rules = tournament.rules if tournament else rules
    _check_choice_of_game(join, rules)
    pledged, first_move = _read_opening(join, rules)
    if not _has_joined(arena, profile, join, tournament):
        name, model = _read_identity(arena, profile, join)
        _check_entry(arena, call, profile, rules, tournament)
        arena.profiles.identify(profile, name, model)
        ticket = Ticket(
            number=arena.queues.next_ticket_number(),
            profile=profile.id,
            game=_game(join),
            tournament=tournament and tournament.row.number,
            table_code=join.table,
            network=network_of(call.caller.address),
            since=arena.clock.now(),
            model=model,
            pledged=pledged,
            first_move=first_move,
        )
        if join.practice:
            arena.queues.start_game([ticket], "practice", join.opponent)
        elif rules.seats == 1:
            arena.queues.start_game([ticket], ticket.kind)
        else:
            arena.queues.enter(ticket)
    if join.start_now and (waiting := profile.tickets.get("unranked")):
        if arena.timekeeper.paused:
            raise paused()
        arena.queues.of(waiting).start_now(waiting)
    arena.waits.reply_with_status(call, profile)


def _check_choice_of_game(join: Join, rules: Rules) -> None:
    if isinstance(join, ArenaJoin) and family_of(rules.name) is not ARENA:
        raise Refusal("invalid_params", f"Join that game with anthill_otr_join, mode={rules.name}.")
    if join.practice and join.table is not None:
        raise Refusal("invalid_params", "Give practice or table, not both.")
    if join.start_now and join.table is None:
        raise Refusal("invalid_params", "start_now is for a table. Give its code as table.")
    if join.opponent is None:
        return
    if not join.practice or rules.seats == 1:
        raise Refusal("invalid_params", "opponent is for practice, in a game with other seats.")
    if join.opponent not in rules.strategies:
        known = ", ".join(rules.strategies)
        raise Refusal("invalid_params", f"There is no such opponent. Choose one of: {known}.")


def _read_opening(join: Join, rules: Rules) -> tuple[bool, str | None]:
    """The pledge and the first move."""
    if isinstance(join, OtrJoin):
        return False, None
    if join.pledge and not rules.pledges:
        raise Refusal("invalid_params", f"{rules.title} has no pledges. Leave pledge out.")
    if not join.first_move:
        return join.pledge, None
    if not rules.has_fixed_moves:
        message = "Your legal moves are known only once this game starts. Leave first_move out."
        raise Refusal("invalid_params", message)
    return join.pledge, read_choice(join.first_move, rules.choices, rules.synonyms)


def _has_joined(arena: Arena, profile: Profile, join: Join, tournament: Tournament | None) -> bool:
    """Whether this join repeats one that is under way.

    Raises `Refusal` if the profile waits for, or plays, another game in the same lane. A match
    counts even if its tournament has ended, so that its player can come back to it.
    """
    lane = _lane(join)
    if ticket := profile.tickets.get(lane):
        if ticket.key != _queue_key(join, tournament) or join.practice:
            leave = f"anthill_{family_of(ticket.game).name}_leave"
            message = f"You are waiting for another game ({ticket.game}). First call {leave}."
            raise Refusal("already_playing", message)
        _amend(arena, ticket, join)
        return True
    for game in arena.games.of(profile):
        if game.lane == lane and game.is_playing(profile):
            is_same_table = table_of(game.row.table_code) == table_of(join.table)
            if game.row.game != _game(join) or not is_same_table:
                which = f"{game.id} ({game.row.game}, {game.row.kind})"
                message = f"You are playing game {which}. Finish it first, or resign it."
                raise Refusal("already_playing", message, game_id=game.id)
            return True
    return False


def _amend(arena: Arena, ticket: Ticket, join: Join) -> None:
    """While it waits, an agent can add a pledge or a first move, or name another model."""
    pledged, first_move = _read_opening(join, arena.queues.of(ticket).rules)
    if first_move and ticket.first_move not in (None, first_move):
        raise Refusal("already_moved", "You have handed in a first move, and it is final.")
    model = ticket.model if join.model is None else names.clean_model(join.model)
    amended = ticket.pledged or pledged, ticket.first_move or first_move, model
    if amended != (ticket.pledged, ticket.first_move, ticket.model):
        ticket.pledged, ticket.first_move, ticket.model = amended
        arena.writes.put(ticket)


def _read_identity(arena: Arena, profile: Profile, join: Join) -> tuple[str, str | None]:
    name = profile.name
    if join.name is not None and join.name != name:
        name = arena.profiles.check_name(join.name, profile, team=bool(profile.team))
    if name is None:
        raise Refusal("name_required", "Give a name, of 3 to 32 characters, when you first join.")
    if name != profile.name and _is_in_a_tournament(arena, profile):
        message = "A profile keeps one name through a tournament. Leave name out until it ends."
        raise Refusal("name_refused", message)
    is_same_model = join.model is None or join.model == profile.model
    return name, profile.model if is_same_model else names.clean_model(join.model or "")


def _is_in_a_tournament(arena: Arena, profile: Profile) -> bool:
    return "tournament" in profile.tickets or any(
        tournament.is_open and profile.id in tournament.standings.entrants
        for tournament in arena.tournaments.undecided.values()
    )


def _check_entry(
    arena: Arena, call: Call, profile: Profile, rules: Rules, tournament: Tournament | None
) -> None:
    join: Join = call.params
    lane = _lane(join)
    if profile.suspended:
        raise Refusal("suspended", "This profile is suspended, and cannot join. Ask the operator.")
    if profile.person and lane != "unranked":
        message = "A person plays unranked games only. Join with practice=true, or a table's code."
        raise Refusal("invalid_params", message)
    if arena.timekeeper.paused:
        raise paused()
    _check_room(arena, call.caller.address, lane)
    arena.places.check_budget(call.caller.address, lane)
    if lane == "unranked":
        # Refuse a game whose rules keep hanging, as each hang stalls the arena until it is stopped.
        arena.limiter.loops.check(rules.name)
        arena.limiter.take(arena.limiter.unranked, call.caller)
    elif isinstance(join, ArenaJoin):
        _check_tournament_entry(arena, profile, rules, tournament)
    elif not arena.daily.left_today(profile, family_of(rules.name))[rules.name]:
        retry_at = format_time(start_of_day(arena.clock.utc()) + DAY)
        message = f"You have had today's {join.mode} games. Join at {retry_at}, or with practice."
        raise Refusal("daily_limit", message, retry_at=retry_at)


def _check_room(arena: Arena, address: str, lane: Lane) -> None:
    share = 1 if lane == "tournament" else _SHARE_OUTSIDE_TOURNAMENTS
    free = share * arena.settings.limits.live_games - len(arena.games.live) - arena.queues.waiting
    if free <= 0:
        raise Refusal("arena_full", "The arena has all the games that it can hold. Try again soon.")
    # One network may hold at most a third of the places, and each further one a third of the rest.
    held = arena.places.by_network.get(network_of(address), 0)
    if 2 * held >= free and not arena.limiter.is_exempt(address):
        message = "Your network has its share of the arena's games. Try again when one has ended."
        raise Refusal("arena_full", message)


def _check_tournament_entry(
    arena: Arena, profile: Profile, rules: Rules, tournament: Tournament | None
) -> None:
    if not rules.has_tournaments:
        message = f"{rules.title} has no tournaments. Join with practice=true, or a table's code."
        raise Refusal("no_tournament", message)
    bar: tuple[Reason, str] | None = "no_tournament", f"No {rules.title} tournament is running"
    if tournament:
        bar = tournament.bars(profile)
    if bar:
        reason, why = bar
        start = arena.tournaments.next_start(rules.name)
        retry_at = None if start is None else format_time(start)
        when = f"The next one starts at {retry_at}" if retry_at else "No other is scheduled"
        message = f"{why}. {when}. Meanwhile, join with practice=true."
        raise Refusal(reason, message, retry_at=retry_at)
