"""Listing, opening and changing tournaments."""

from math import ceil

from ....protocol.contests.schedule import NOTICE_OF_END_SECONDS, TimeSlot
from ....protocol.engine.rules import Rules
from ....protocol.errors import Refusal
from ....protocol.methods import ops
from ....protocol.ops_results import ListedTournament, Opened, Outcome, TournamentList
from ....protocol.presets import PRESETS
from ....protocol.settings import MatchSettings, TournamentSettings
from ....protocol.times import DAY, format_time, parse_time
from ....protocol.wire import loads
from ....protocol.words import duration, listed
from ....store.reads import NO_LIMIT
from ....store.rows import TournamentRow
from ...arena import Arena
from ...base.searches import Search
from ...tournaments.tournament import Tournament
from ..leaderboards import describe_tournament
from ..registry import searches
from .actions import action, unchanged
from .settings import describe_changes, with_overrides
from .standings import turnout_of

_ROWS_PER_SLICE = 200
_SHORT_SECONDS, _FEWEST_TURNS = 120, 8
_MOST_NAMED = 50


@searches(ops.ListTournaments)
def list_tournaments(arena: Arena, params: ops.ListTournaments) -> Search[TournamentList]:
    wanted, catalogue = params.search.casefold(), arena.games.catalogue
    champion = arena.profiles.find(params.search)
    won = {e.tournament for e in arena.reads.ledger(champion.id, NO_LIMIT)} if champion else ()

    def matches(row: TournamentRow) -> bool:
        title = catalogue[row.game].title.casefold() if row.game in catalogue else ""
        is_named = any(wanted in words for words in (row.game, title, row.state))
        return is_named or wanted == row.id or row.number in won

    live = [tournament.row for tournament in arena.tournaments.undecided.values()]
    first = [row for row in reversed(live) if matches(row) and params.cursor is None]
    skipped, before = {row.number for row in live}, params.cursor or NO_LIMIT
    past: list[TournamentRow] = []
    while len(past) <= params.limit and (rows := arena.reads.tournaments(before, _ROWS_PER_SLICE)):
        past += [row for row in rows if row.number not in skipped and matches(row)]
        before = rows[-1].number
        yield
    shown = past[: params.limit]
    next_cursor = shown[-1].number if len(past) > params.limit else None
    end_date = arena.tournaments.end_date
    posted = None if end_date is None else format_time(end_date)
    return TournamentList([_listed(arena, row) for row in first + shown], next_cursor, posted)


def _listed(arena: Arena, row: TournamentRow) -> ListedTournament:
    settings = loads(row.settings, TournamentSettings)
    queue = arena.queues.by_key.get((row.game, row.number, None))
    live = arena.tournaments.undecided.get(row.number)
    turnout = live and turnout_of(arena, live, _MOST_NAMED)
    return ListedTournament(
        **vars(describe_tournament(arena, row)),
        prizes=settings.prizes,
        entrants=turnout.entrants if turnout else arena.reads.count_entrants(row.number),
        qualified=turnout.qualified if turnout else None,
        unqualified=turnout.unqualified if turnout else [],
        playing=len(live.matches) if live else 0,
        waiting=len(queue.line.waiting) if queue else 0,
        play_options=_play_options(row, settings.matches, live and live.rules),
    )


def _play_options(row: TournamentRow, matches: MatchSettings, rules: Rules | None) -> str:
    """The options of `anthill play` for this tournament.

    A short one adds `--pace` if matches against the house do not qualify anyone. Otherwise fast
    programs would use up their matches while one entrant is still waiting out a no-show.
    """
    options = f"--game {row.game} --games {matches.per_tournament} --stay"
    if (
        rules
        and rules.ranking.house_kind != "ranked"
        and matches.first_move_seconds <= _SHORT_SECONDS
    ):
        return f"{options} --pace {ceil(matches.first_move_seconds / _FEWEST_TURNS)}"
    return options


@action(ops.Open)
def open_tournament(arena: Arena, params: ops.Open) -> Opened:
    usual = arena.tournaments.default_settings(admit_new_profiles=True)
    if params.preset:
        usual = with_overrides(usual, PRESETS[params.preset].settings)
    settings = with_overrides(usual, params.settings or {})
    rules = arena.games.catalogue.offered(params.game)
    if not rules.has_tournaments:
        message = f"Only games of two seats have tournaments, and {rules.name} is not one."
        raise Refusal("invalid_params", message)
    if current := arena.tournaments.current(rules.name):
        message = f"{current.id} is open, and a game has one tournament at a time. End it first."
        raise Refusal("already_open", message, tournament_id=current.id)
    now = arena.clock.utc()
    slot = TimeSlot(rules.name, now, now + params.seconds, now + params.seconds)
    opened = arena.tournaments.open(slot, settings, scheduled=False)
    preset = f", with the preset {params.preset}" if params.preset else ""
    summary = f"Opened {opened.id} for {duration(params.seconds)}{preset}."
    if changes := describe_changes(usual, settings):
        summary += f" Changed {listed(changes, 'and')}."
    if arena.timekeeper.paused:
        summary += " Play is paused, so nobody can enter yet."
    return Opened(summary, opened.id)


def undecided(arena: Arena, tournament_id: str) -> Tournament:
    row = arena.tournaments.row_of(tournament_id)
    if row.number not in arena.tournaments.undecided:
        raise Refusal("too_late", f"{row.id} is {row.state} already, and can no longer change.")
    return arena.tournaments.undecided[row.number]


@action(ops.Extend)
def extend_tournament(arena: Arena, params: ops.Extend) -> Outcome:
    tournament = undecided(arena, params.tournament_id)
    if not tournament.is_open:
        raise Refusal("too_late", f"{tournament.id} has ended, and cannot be opened again.")
    tournament.extend(params.seconds)
    return Outcome(
        f"Extended {tournament.id} by {duration(params.seconds)}. "
        f"It ends at {_moment(tournament.ends_at)}."
    )


def _moment(seconds: float) -> str:
    day, _, time = format_time(seconds).partition("T")
    return f"{time[:5]} UTC on {day}"


@action(ops.Override)
def override_settings(arena: Arena, params: ops.Override) -> Outcome:
    tournament = undecided(arena, params.tournament_id)
    settings = with_overrides(tournament.settings, params.settings)
    if not (params.reason or "").strip():
        raise Refusal("invalid_params", "Give the reason, of fairness or security, for the log.")
    if not (changes := describe_changes(tournament.settings, settings)):
        return unchanged(f"{tournament.id} has those settings already.")
    tournament.override(settings)
    return Outcome(f"In {tournament.id}, changed {listed(changes, 'and')}.")


@action(ops.EndDate)
def post_end_date(arena: Arena, params: ops.EndDate) -> Outcome:
    earliest = arena.clock.utc() + NOTICE_OF_END_SECONDS
    try:
        end_date = None if params.date is None else parse_time(params.date.strip())
        end = "has no end" if end_date is None else f"ends at {_moment(end_date)}"
    except (ValueError, OverflowError):
        raise Refusal("invalid_params", "Write the date as in 2027-06-01.") from None
    if end_date == arena.tournaments.end_date:
        return unchanged(f"The schedule {end}.")
    if end_date is not None and end_date < earliest:
        first_day = format_time(ceil(earliest / DAY) * DAY)[:10]
        message = f"An end needs 7 days' notice. The earliest date is {first_day}."
        raise Refusal("invalid_params", message)
    arena.tournaments.end_date = end_date
    arena.writes.end_date(end_date)
    arena.tournaments.wake()
    return Outcome(f"The schedule now {end}.")
