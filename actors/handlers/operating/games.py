"""Finding games, voiding them, and reading their notes."""

import heapq
from collections.abc import Callable
from typing import Any, get_args

from ....protocol.errors import Refusal
from ....protocol.families import family_of
from ....protocol.methods import ops
from ....protocol.ops_results import GameList, ListedGame, Note, Notes, Outcome
from ....protocol.views import GameState, Heading, Kind
from ....protocol.words import listed
from ...arena import Arena
from ...base.searches import Search
from ...games.game import GameActor
from ...games.games import number_in
from ...tournaments.tournaments import number_of_tournament
from ..finding import find_games
from ..registry import searches
from .actions import PreparedAction, action, irreversible

_LIVE_GAMES_PER_SLICE = 1000


@searches(ops.ListGames)
def list_games(arena: Arena, params: ops.ListGames) -> Search[GameList]:
    number = number_in(params.search)
    if (heading := arena.games.heading(number)) and heading.game_id == params.search:
        # The live list shows it too, since a game often ends before its link is pasted.
        row = arena.reads.game(number)
        is_shown = params.show != "flagged" or (row and row.flagged)
        return GameList([_listed(arena, heading)] if is_shown else [], None)
    find = _find_live if params.show == "live" else _find_stored
    headings, next_cursor = yield from find(arena, params)
    return GameList([_listed(arena, heading) for heading in headings], next_cursor)


def _waiting_since(actor: GameActor) -> float:
    game = actor.game
    # A secret talk and move show as one.
    phases = 2 if game.opening.is_secret and game.rules.talk else 1
    return game.deadline_for(None) - phases * game.seconds_for(game.turn)


def _matcher(search: str) -> Callable[[GameActor], bool]:
    wanted = search.casefold()

    def matches(actor: GameActor) -> bool:
        setup = actor.game.setup
        if wanted in ("", setup.tournament_id):
            return True
        kind, title = setup.kind.replace("_", " "), actor.game.rules.title
        words = setup.game, title, setup.kind, kind, *(seat.name for seat in setup.seats)
        return any(wanted in each.casefold() for each in words)

    return matches


def _find_live(arena: Arena, params: ops.ListGames) -> Search[tuple[list[Heading], int | None]]:
    """Those that have waited longest come first. The cursor is how many to skip."""
    live, matches = list(arena.games.live.values()), _matcher(params.search)
    start = params.cursor or 0
    end = start + params.limit
    found: list[GameActor] = []
    for first in range(0, len(live), _LIVE_GAMES_PER_SLICE):
        if first:
            yield
        found += filter(matches, live[first : first + _LIVE_GAMES_PER_SLICE])
        found = heapq.nsmallest(end + 1, found, key=_waiting_since)
    return [actor.heading() for actor in found[start:end]], end if len(found) > end else None


def _find_stored(arena: Arena, params: ops.ListGames) -> Search[tuple[list[Heading], int | None]]:
    """Newest first. The cursor is the number of the last game of the page before."""
    flagged = params.show == "flagged"
    if (filters := _filters(arena, params.search)) is None:
        return [], None
    before = None if params.cursor is None else str(params.cursor)
    headings, more = yield from find_games(arena, before, params.limit, flagged=flagged, **filters)
    return headings, number_in(headings[-1].game_id) if more and headings else None


def _filters(arena: Arena, search: str) -> dict[str, Any] | None:
    """What the search names, among the things that stored games are indexed by."""
    wanted = search.casefold()
    if not wanted:
        return {}
    tournament = arena.reads.tournament(number_of_tournament(wanted))
    if tournament and tournament.id == wanted:
        return {"tournament": tournament.number}
    profile = arena.profiles.find(search)
    if profile and search in profile.names:
        return {"name": search, "profile": profile.id}
    for rules in arena.games.catalogue.values():
        if wanted in (rules.name, rules.title.casefold()):
            return {"game": rules.name}
    for column, values in (("kind", Kind), ("state", GameState)):
        if (value := wanted.replace(" ", "_")) in get_args(values):
            return {column: value}
    return profile and {"name": profile.name, "profile": profile.id}


def _listed(arena: Arena, heading: Heading) -> ListedGame:
    row = ListedGame(
        **vars(heading),
        can_be_voided=_why_it_stands(arena, heading) is None,
        may_have_notes=heading.state != "playing" and family_of(heading.game).takes_notes,
    )
    if actor := arena.games.live.get(heading.game_id):
        game, now = actor.game, arena.clock.now()
        row.turn = game.turn
        awaited = () if game.opening.is_secret else game.awaited
        row.silent = [heading.players[seat].name for seat in awaited]
        row.waited_seconds = round(now - _waiting_since(actor), 1)
        row.seconds_left = round(max(0, game.deadline_for(None) - now), 1)
    return row


def _why_it_stands(arena: Arena, game: Heading) -> str | None:
    if game.state == "voided":
        return f"Game {game.game_id} is voided already."
    if game.kind == "showdown":
        return "A showdown cannot be voided. End its tournament with force, or cancel it."
    if game.tournament_id is not None:
        tournament = arena.tournaments.undecided.get(number_of_tournament(game.tournament_id))
        if tournament is None or tournament.is_frozen:
            return f"The standings of {game.tournament_id} are frozen, so the match stands."
    return None


@irreversible(ops.Void)
def void_game(arena: Arena, params: ops.Void) -> PreparedAction:
    game = arena.games.find(params.game_id)
    heading = game.heading()
    if why := _why_it_stands(arena, heading):
        raise Refusal("too_late", why)
    state = "running" if heading.state == "playing" else heading.state
    names = listed([player.name for player in heading.players], "and")
    where = heading.tournament_id or game.game.rules.title
    what = f"the {state} game {game.id} of {names} ({where}, {heading.kind.replace('_', ' ')})."

    def carry_out() -> Outcome:
        game.void()
        # Without this match, a player that is waiting may be due to meet the house.
        tournament = arena.tournaments.undecided.get(game.row.tournament)
        for profile in game.profiles if tournament and tournament.is_open else ():
            if ticket := profile.tickets.get("tournament"):
                arena.queues.of(ticket).try_to_seat(ticket)
        return Outcome(f"Voided {what} It counts for nobody.")

    return PreparedAction(f"Voids {what} It will count for nobody.", carry_out)


@action(ops.Notes)
def read_notes(arena: Arena, params: ops.Notes) -> Notes:
    game = arena.games.find(params.game_id)
    if not game.is_done:
        raise Refusal("not_ended", "Notes can be read once the game has ended.")
    names = [player.name for player in game.heading().players]
    notes = [
        Note(turn=turn, seat=seat, name=names[seat], note=note)
        for (turn, seat), note in sorted(game.game.notes.items())
    ]
    return Notes(notes)
