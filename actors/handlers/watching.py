"""What anyone may look at: games, records, tournaments and the lobby."""

from collections import Counter
from collections.abc import Callable
from itertools import islice, zip_longest
from typing import Any, TypeVar

import msgspec

from ...protocol import results
from ...protocol.engine.ranking import Ranking
from ...protocol.errors import Refusal
from ...protocol.methods import watch
from ...protocol.settings import TournamentSettings
from ...protocol.signing import unverified_payload
from ...protocol.times import format_time
from ...protocol.views import GameName, View
from ...store.reads import NO_LIMIT
from ...store.rows import EntrantRow, TournamentRow
from ..arena import Arena
from ..base.calls import Call
from ..games.game import GameActor
from ..games.games import number_in
from ..tournaments.standings import read_tally
from ..tournaments.tournament import tournament_rules
from ..tournaments.tournaments import number_of_tournament
from .registry import answers, handles

T = TypeVar("T")
_LOBBY_GAMES = 24
_LOBBY_UPCOMING = 3
_read_settings = msgspec.json.Decoder(TournamentSettings).decode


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
            if not tournament.is_early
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


@answers(watch.Leaderboard)
def show_leaderboard(arena: Arena, params: watch.Leaderboard) -> results.Leaderboard:
    row = _chosen_tournament(arena, params)
    board = results.Leaderboard(**vars(_standings(arena, row, params)))
    # Whoever asks just after a tournament's end is likely to want its result.
    is_new = not (board.total or params.tournament_id)
    if is_new and (previous := arena.reads.latest_tournament(row.game, before=row.number)):
        board.previous = _standings(arena, previous, params)
    return board


def _standings(arena: Arena, row: TournamentRow, params: watch.Leaderboard) -> results.Standings:
    rows: list[Any] = []
    ranking = tournament_rules(arena.games.catalogue, row).ranking
    rank, last_merit = 0, None
    entrants = arena.reads.standings(row.number, params.limit + 1, params.offset)
    passed_over = _passed_over(arena, row, [] if params.offset else entrants)
    pairs = islice(zip_longest(entrants, entrants[1:]), params.limit)
    for place, (entrant, below) in enumerate(pairs, start=params.offset + 1):
        merit = entrant.merit
        if last_merit is None and params.offset:
            rank = place - arena.reads.count_level_before(entrant)
        elif merit != last_merit:
            rank = place
        last_merit = merit
        standing = _standing(arena, ranking, rank, entrant)
        standing.tie_break = below and _tie_break(ranking, entrant, below)
        standing.passed_over = passed_over.get(entrant.profile)
        rows.append(standing)
    undecided = arena.tournaments.undecided.get(row.number)
    total = undecided.standings.listed if undecided else arena.reads.count_listed(row.number)
    return results.Standings(**vars(describe_tournament(arena, row)), total=total, rows=rows)


def _tie_break(ranking: Ranking, above: EntrantRow, below: EntrantRow) -> str | None:
    if not below.qualified or above.first != below.first:
        return None
    criteria = zip(ranking.criteria, above.merit[1:], below.merit[1:], strict=False)
    return next((name for name, higher, lower in criteria if higher != lower), None)


def _passed_over(
    arena: Arena, row: TournamentRow, leaders: list[EntrantRow]
) -> dict[int, results.PassedOver]:
    """By profile. Only those who would be first in line have their reason shown."""
    tournament = arena.tournaments.undecided.get(row.number)
    if tournament is None:
        return {stored.profile: stored.reason for stored in arena.reads.passed_over(row.number)}
    reasons: dict[int, results.PassedOver] = {}
    for entrant in leaders:
        reason = tournament.bar_to_prize(arena.profiles.by_id[entrant.profile])
        if reason is None or not entrant.qualified:
            break
        reasons[entrant.profile] = reason
    return reasons


def _chosen_tournament(arena: Arena, params: watch.Leaderboard) -> TournamentRow:
    if params.tournament_id:
        return arena.tournaments.row_of(params.tournament_id)
    game = arena.games.named(params.game) if params.game else None
    for current in arena.tournaments.open_now():
        if game in (None, current.row.game):
            return current.row
    if latest := arena.reads.latest_tournament(game):
        return latest
    raise Refusal("no_tournament", "There has been no such tournament yet. See anthill_lobby.")


def describe_tournament(arena: Arena, row: TournamentRow) -> results.Tournament:
    """Standings and champions are read from the store, so the state that goes with them is too."""
    row = arena.reads.tournament(row.number) or row
    undecided = arena.tournaments.undecided.get(row.number)
    delay = undecided.delay if undecided else 0
    champions = [arena.profiles.shown(name, None)[0] for name in arena.reads.champions(row.number)]
    return results.Tournament(
        tournament_id=row.id,
        game=row.game,
        state=row.state,
        starts_at=format_time(row.starts_at),
        joining_closes_at=format_time(row.closes_at + delay),
        ends_at=format_time(row.ends_at + delay),
        champions=champions,
        showdown_id=row.showdown_id,
        settings=_read_settings(row.settings).matches,
    )


def _standing(arena: Arena, ranking: Ranking, rank: int, entrant: EntrantRow) -> results.Row:
    tally = read_tally(entrant.tally)
    name, model = arena.profiles.shown(entrant.name, entrant.model)
    return ranking.row(
        tally,
        rank=rank,
        name=name,
        model=model,
        matches=tally["matches"],
        qualified=bool(entrant.qualified),
        needs=ranking.shortfall(tally),
    )
