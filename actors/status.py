"""A player's status: its games, and in words what it should do next."""

from typing import TYPE_CHECKING

from ..protocol.games.prizes import format_dollars
from ..protocol.games.standings import shortfall
from ..protocol.results import Status, Waiting
from ..protocol.settings import MatchSettings
from ..protocol.times import format_time
from ..protocol.views import FAMILY, Family, GameName
from .game import GameActor
from .profiles import Profile
from .queues import Ticket
from .tournaments import MATCH_NAMES

if TYPE_CHECKING:
    from .arena import Arena

_ANSWER = {"arena": ("anthill_arena_move", "move"), "otr": ("anthill_otr_choose", "choice")}


def _tickets(profile: Profile, family: Family) -> list[Ticket]:
    return [ticket for ticket in profile.tickets.values() if FAMILY[ticket.game] == family]


def _playing(profile: Profile, family: Family) -> list[GameActor]:
    return [game for game in profile.games if game.family == family and game.is_playing(profile)]


def _to_answer(profile: Profile, games: list[GameActor]) -> GameActor | None:
    """The game whose unanswered turn is due first."""
    awaiting = [game for game in games if game.profiles.index(profile) in game.game.awaited]
    return min(awaiting, key=lambda game: game.game.deadline, default=None)


def must_wait(arena: "Arena", profile: Profile, family: Family) -> bool:
    """Whether the player is waiting or playing, and can answer nothing now."""
    playing = _playing(profile, family)
    if not arena.paused and _to_answer(profile, playing):
        return False
    return bool(playing or _tickets(profile, family))


def status_of(arena: "Arena", profile: Profile, family: Family) -> Status:
    tickets, playing = _tickets(profile, family), _playing(profile, family)
    left = [game for game in profile.games if game.family == family and game not in playing]
    last_number = profile.last_arena if family == "arena" else profile.last_otr
    last = arena.games.ended(last_number) if last_number else None
    games_left = _games_left(arena, profile, family)
    act_by = _act_by(arena, profile, family, tickets, playing)
    now = arena.clock.utc()
    matches_left = sum(games_left.values())
    if family == "arena" and len(games_left) > 1:
        # Two tournaments are open: the figure is for the one that it is in, or was in last.
        recent = [*tickets, *[game.row for game in (*playing, last) if game]]
        matches_left = games_left[recent[0].game if recent else "trust"]
    return Status(
        state="playing" if playing else "waiting" if tickets else "idle",
        next=_advice(arena, profile, family, tickets, playing, games_left),
        now=format_time(now),
        act_by=None if act_by is None else format_time(act_by),
        seconds_left=None if act_by is None else max(0, round(act_by - now)),
        name=profile.name,
        credit=format_dollars(profile.credit),
        paused=arena.paused,
        matches_left=matches_left,
        games_left=games_left,
        waiting=[_waiting(arena, ticket) for ticket in tickets],
        games=[game.own_view(profile) for game in playing + left],
        last=last and last.own_view(profile),
    )


def _waiting(arena: "Arena", ticket: Ticket) -> Waiting:
    house_at = arena.clock.to_utc(arena.queues.of(ticket).house_at(ticket))
    return Waiting(ticket.game, ticket.kind, format_time(house_at))


def _games_left(arena: "Arena", profile: Profile, family: Family) -> dict[GameName, int]:
    if family == "otr":
        return {mode: arena.games.left_today(profile, mode) for mode in ("solo", "colony")}
    current = filter(None, map(arena.tournaments.current, MATCH_NAMES))
    return {t.row.game: 0 if t.bars(profile) else t.matches_left(profile) for t in current}


def _act_by(
    arena: "Arena", profile: Profile, family: Family, tickets: list[Ticket], games: list[GameActor]
) -> float | None:
    """The earliest that a turn could fall due, whatever the others do."""
    now = arena.clock.now()
    readings: list[float] = []
    for actor in games:
        game = actor.game
        is_awaited = actor.profiles.index(profile) in game.awaited
        readings.append(game.deadline if is_awaited else now + game.rules.seconds_for(2))
    for ticket in tickets:
        settings = arena.games.settings_for(ticket.game, arena.queues.of(ticket).tournament)
        if not isinstance(settings, MatchSettings):
            readings.append(now + settings.round_seconds)
        else:
            has_moved = ticket.first_move is not None
            readings.append(
                now + (settings.turn_seconds if has_moved else settings.first_move_seconds)
            )
    times = [arena.clock.to_utc(reading) for reading in readings]
    return min(
        times + _showdown_times(arena, profile) if family == "arena" else times, default=None
    )


def _showdown_times(arena: "Arena", profile: Profile) -> list[float]:
    """When a first throw could fall due, for each Trust Game that could end in its showdown.

    That lasts until it is decided, since finalists may be chosen again.
    """
    return [
        max(tournament.row.ends_at, arena.clock.utc()) + tournament.settings.matches.turn_seconds
        for tournament in arena.tournaments.undecided.values()
        if tournament.row.game == "trust"
        and shortfall("trust", tournament.tally_of(profile.id)) is None
    ]


def _advice(
    arena: "Arena",
    profile: Profile,
    family: Family,
    tickets: list[Ticket],
    playing: list[GameActor],
    games_left: dict[GameName, int],
) -> str:
    """Only our own words and ids go in here: a model may take this text as instructions."""
    again = f"Call anthill_{family}_status with wait=50, or at any time before act_by."
    if arena.paused:
        return f"The arena is paused, and no deadline is running. {again}"
    if due := _to_answer(profile, playing):
        (method, answer), game = _ANSWER[family], due.game
        choices = ", ".join(game.rules.choices(game.turn))
        return (
            f'Before act_by, call {method} with game_id="{due.id}", turn={game.turn} '
            f"and {answer} set to one of: {choices}. "
            "Add wait=50 to get your next turn in the reply."
        )
    if playing:
        return f"Your answer is sealed, and others have yet to answer. {again}"
    if tickets and family == "arena" and any(ticket.first_move is None for ticket in tickets):
        return (
            f"You are waiting for an opponent. {again} "
            "If you cannot call that soon, join again with first_move, and act_by moves later."
        )
    if tickets:
        return f"You are waiting for your game to start. {again}"
    if profile.suspended:
        return "This profile is suspended, so it cannot join a game. Ask the operator."
    return _idle_advice(arena, profile, family, games_left)


def _idle_advice(
    arena: "Arena", profile: Profile, family: Family, games_left: dict[GameName, int]
) -> str:
    join = f"call anthill_{family}_join"
    if ranked := [game for game, left in games_left.items() if left]:
        which = "game" if family == "arena" else "mode"
        advice = f"To play, {join} with {which} set to one of: {', '.join(ranked)}."
    else:
        advice = (
            f"You have no ranked game to play now. For an unranked one, {join} with practice=true."
        )
        if family == "arena" and (slot := next(arena.tournaments.upcoming(), None)):
            advice += f" The next tournament starts at {format_time(slot.starts_at)}."
    if family == "arena" and _showdown_times(arena, profile):
        advice += " A tie could call you to a showdown, so check your status again before act_by."
    return advice
