"""What anyone may look at: games, records, tournaments and the lobby."""

from collections import Counter
from collections.abc import Callable
from itertools import islice
from typing import TypeVar

import msgspec

from ...protocol import results
from ...protocol.errors import Refusal
from ...protocol.methods import watch
from ...protocol.signing import unverified_payload
from ...protocol.times import format_time
from ...protocol.views import GameName, View
from ...store.reads import NO_LIMIT
from ..arena import Arena
from ..base.calls import Call
from ..games.game import GameActor
from ..games.games import number_in
from ..tournaments.tournaments import number_of_tournament
from .leaderboards import describe_tournament
from .registry import answers, handles

T = TypeVar("T")
_LOBBY_GAMES = 24
_LOBBY_UPCOMING = 3


def page(fetch: Callable[[int], list[T]], limit: int) -> tuple[list[T], bool]:
    """Up to `limit` items, and whether there are more."""
    found = fetch(limit + 1)
    return found[:limit], len(found) > limit


@handles(watch.Watch)
def watch_game(arena: Arena, call: Call, _: None) -> None:
    if not arena.searches.has_finished(call, arena.games.load(number_in(call.params.game_id))):
        return
    game, caller = arena.games.find(call.params.game_id), call.caller
    if (seat := call.params.as_seat) is not None:
        return arena.reply(call, _hindsight(game, seat))
    if caller.gets_events and not game.is_done:
        limit, watches = arena.settings.limits.watches_per_socket, caller.watches or ()
        if (
            len(watches) >= limit
            and game.id not in watches
            and not arena.limiter.is_exempt(caller.address)
        ):
            message = f"A socket may watch {limit} games at once. First call anthill_unwatch."
            raise Refusal("rate_limited", message)
        arena.feed.watch(caller, game.id)
    elif not game.is_done:
        profile = arena.profiles.by_key_hash.get(call.key_hash or caller.key_hash or b"")
        if profile not in game.profiles:
            arena.feed.note_look(game.id, profile.id if profile else caller.address)
    arena.reply(call, game.view())


def _hindsight(game: GameActor, seat: int) -> View:
    if not game.is_done:
        raise Refusal("not_ended", "What a seat knew is shown only once the game has ended.")
    if seat >= (seats := len(game.game.setup.seats)):
        raise Refusal("invalid_params", f"That game's seats are 0 to {seats - 1}.")
    return game.audiences().hindsight(seat)


@handles(watch.Unwatch)
def unwatch_game(arena: Arena, call: Call, _: None) -> None:
    arena.feed.unwatch(call.caller, call.params.game_id)
    arena.reply(call, results.Nothing())


@handles(watch.Clock)
def follow_clock(arena: Arena, call: Call, _: None) -> None:
    if call.caller.gets_events:
        arena.feed.follow_clock(call.caller)
    arena.reply(call, arena.timekeeper.reading())


@answers(watch.Record)
def show_record(arena: Arena, params: watch.Record) -> object:
    if params.game_id in arena.games.live:
        raise Refusal("not_ended", "That game is still running. Ask again once it has ended.")
    jws = arena.records.find(params.game_id)
    return {"jws": jws, "record": msgspec.Raw(unverified_payload(jws))}


@answers(watch.Lobby)
def show_lobby(arena: Arena, _: watch.Lobby) -> results.Lobby:
    tournaments, live = arena.tournaments, arena.games.live
    waiting: Counter[GameName] = Counter()
    for queue in arena.queues.by_key.values():
        if not queue.is_table:
            waiting[queue.game] += len(queue.line.waiting)
    return results.Lobby(
        now=format_time(arena.clock.utc()),
        paused=arena.timekeeper.paused,
        tournaments=[
            describe_tournament(arena, tournament.row)
            for tournament in tournaments.undecided.values()
            if not tournament.is_early_at(arena.clock.utc())
        ],
        upcoming=[
            results.Upcoming(slot.game, format_time(slot.starts_at), format_time(slot.ends_at))
            for slot in islice(tournaments.upcoming(), _LOBBY_UPCOMING)
        ],
        end_date=None if tournaments.end_date is None else format_time(tournaments.end_date),
        waiting=dict(waiting),
        live_games=len(live),
        live=[game.heading() for game in list(islice(reversed(live.values()), _LOBBY_GAMES))],
    )


@answers(watch.Tournaments)
def list_tournaments(arena: Arena, params: watch.Tournaments) -> results.Tournaments:
    before = number_of_tournament(params.before) if params.before else NO_LIMIT
    rows, more = page(lambda count: arena.reads.tournaments(before, count), params.limit)
    return results.Tournaments([describe_tournament(arena, row) for row in rows], more)
