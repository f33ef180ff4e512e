"""Lists of games. A filter that few pass may have to look through all that are stored."""

from functools import partial
from math import inf

from ...protocol import ops_results, results
from ...protocol.methods import ops, watch
from ...protocol.views import Heading
from ..arena import Arena
from ..base.calls import Call
from ..base.searches import Search
from ..games.games import number_in
from .registry import handles, searches

# Each of these is a few milliseconds' work.
_EFFORT_AT_ONCE, _NUMBERS_PER_SLICE, _HEADINGS_PER_SLICE = 10, 250, 10
_SECONDS_AT_ONCE = 0.01
_PAGE_BYTES = 200_000


@searches(watch.Games)
def list_games(arena: Arena, params: watch.Games) -> Search[results.Games]:
    tournament = params.tournament_id and arena.tournaments.row_of(params.tournament_id).number
    is_house = params.name in arena.games.catalogue.house_names()
    filters = {
        "game": params.game and arena.games.named(params.game),
        "state": params.state,
        "kind": params.kind,
        "tournament": tournament,
        "house" if is_house else "name": params.name,
        "model": params.model,
    }
    find = _find_numbers_by_end if params.order == "end" else _find_numbers
    numbers = yield from find(arena, params.before, params.limit, **filters)
    headings, more = yield from _page_of_headings(arena, numbers, params.limit)
    return results.Games([h for h in headings if params.state in (None, h.state)], more)


@handles(watch.Records)
def list_records(arena: Arena, call: Call, _: None) -> None:
    arena.searches.advance(call, partial(_page_of_records, arena, call))


def _page_of_records(arena: Arena, call: Call) -> Search[results.Records]:
    params: watch.Records = call.params
    check_rate = partial(arena.limiter.take, arena.limiter.records, call.caller)
    check_rate()
    tournament = params.tournament_id and arena.tournaments.row_of(params.tournament_id).number
    game = params.game and arena.games.named(params.game)
    numbers = yield from _find_numbers(
        arena, params.before, params.limit, game=game, tournament=tournament
    )
    yield  # many requests that come at once are then answered in turn, with play in between
    check_rate()  # the pages before this one have been charged by now
    records: list[str] = []
    size = 0
    for count, number in enumerate(numbers, start=1):
        if jws := arena.records.numbered(number):
            records.append(jws)
            size += len(jws)
        if count < len(numbers) and (count == params.limit or size > _PAGE_BYTES):
            return results.Records(records, before=str(number))
    return results.Records(records, before=None)


@searches(ops.Flagged)
def list_flagged(arena: Arena, params: ops.Flagged) -> Search[ops_results.Flagged]:
    headings, more = yield from find_games(arena, params.before, params.limit, flagged=True)
    return ops_results.Flagged(headings, more)


def find_games(
    arena: Arena, before: str | None, limit: int, flagged: bool = False, **filters: str | int | None
) -> Search[tuple[list[Heading], bool]]:
    """Up to `limit` games, newest first, and whether there are more."""
    numbers = yield from _find_numbers(arena, before, limit, flagged=flagged, **filters)
    return (yield from _page_of_headings(arena, numbers, limit))


def _page_of_headings(
    arena: Arena, numbers: list[int], limit: int
) -> Search[tuple[list[Heading], bool]]:
    headings: list[Heading] = []
    for index, number in enumerate(numbers[:limit]):
        if index and index % _HEADINGS_PER_SLICE == 0:
            yield
        if heading := arena.games.heading(number):
            headings.append(heading)
    return headings, len(numbers) > limit


def _find_numbers(
    arena: Arena, before: str | None, limit: int, **filters: str | int | None
) -> Search[list[int]]:
    """The last to start come first. It goes past `limit` if there are more."""
    filters = _given(filters)
    flagged = bool(filters.pop("flagged", False))
    reads, end = arena.reads, arena.games.last_number + 1
    below = min(number_in(before), end) if before else end
    passing = partial(reads.game_numbers, limit=limit + 1, flagged=flagged, **filters)
    numbers = reads.unless_long(partial(passing, range(below)), _EFFORT_AT_ONCE, _SECONDS_AT_ONCE)
    if numbers is None:
        numbers, first = [], reads.first_game_number()
        while below > first and len(numbers) <= limit:
            yield
            numbers += passing(range(below - _NUMBERS_PER_SLICE, below))
            below -= _NUMBERS_PER_SLICE
    return numbers


def _find_numbers_by_end(
    arena: Arena, before: str | None, limit: int, **filters: str | int | None
) -> Search[list[int]]:
    """The last to end come first. It goes past `limit` if there are more."""
    last = inf, 0
    if before:
        row = arena.reads.game(number_in(before))
        if row is None or row.ended_at is None:  # if it was purged, so were all before it
            return []
        last = row.ended_at, row.number
    numbers: list[int] = []
    while True:
        games = arena.reads.games_by_end(last, _NUMBERS_PER_SLICE, **_given(filters))
        numbers += [number for (_, number), passes in games if passes]
        if len(numbers) > limit or len(games) < _NUMBERS_PER_SLICE:
            return numbers
        last = games[-1][0]
        yield


def _given(filters: dict[str, str | int | None]) -> dict[str, str | int | None]:
    """Models send an empty string for a filter that they do not want."""
    return {name: value for name, value in filters.items() if value}
