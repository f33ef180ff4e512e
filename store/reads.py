"""Every question put to the arena's tables. The answers hold committed data only."""

import sqlite3
from collections.abc import Callable, Iterable
from typing import Any, TypeVar, get_args

import trio
from sqlite_utils import Database

from ..protocol.contests.careers import Career
from ..protocol.contests.prizes import Prize
from ..protocol.contests.schedule import TimeSlot
from ..protocol.engine.setup import Step
from ..protocol.views import GameName, GameState, Kind
from . import rows
from .rows import Row, Subject, columns
from .writes import CAREER_COUNTS

R = TypeVar("R", bound=Row)
T = TypeVar("T")
GameEnd = tuple[float, int]  # when a game ended, and its number
NO_LIMIT = 2**62
_BY_RANK = "qualified desc, first desc, second desc, third desc, started"
_COUNTS = ", ".join(CAREER_COUNTS)
# The column that names a subject in `careers`, and the other one.
_CAREER_KEYS: dict[Subject, tuple[str, str]] = {
    "agent": ("name", "model"),
    "model": ("model", "name"),
}
# Every index of games starts with these, so a query lists the values of those that it leaves free.
_SORTS = {
    "state": str(get_args(GameState)),
    "game": "(select name from game_names)",
    "kind": str(get_args(Kind)),
}
_SEATS_HOUSE_PLAYER = """exists (select 1 from json_each(g.setup, '$.seats')
    where json_extract(value, '$.house') and json_extract(value, '$.name') = ?)"""
_STEPS_PER_EFFORT = 5000


def _any_of(column: str) -> str:
    return f"g.{column} in {_SORTS[column]}"


class Reads:
    def __init__(self, db: Database) -> None:
        self._execute = db.conn.execute
        self.effort = 0  # rises with the work done, by about one for each 0.2 ms
        self._is_too_long: Callable[[], bool] | None = None
        db.conn.set_progress_handler(self._count_effort, _STEPS_PER_EFFORT)

    def _count_effort(self) -> bool:
        self.effort += 1
        return self._is_too_long is not None and self._is_too_long()

    def unless_long(self, read: Callable[[], T], effort: int, seconds: float) -> T | None:
        """What `read` returns, or `None` once it has taken more than this effort or time.

        Effort alone would miss the waits for pages that the system has not cached.
        """
        most_effort, deadline = self.effort + effort, trio.current_time() + seconds
        self._is_too_long = lambda: self.effort > most_effort or trio.current_time() > deadline
        try:
            return read()
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_INTERRUPT:
                raise
            return None
        finally:
            self._is_too_long = None

    def all(self, cls: type[R], clause: str = "", *values: Any) -> list[R]:
        sql = f"select {', '.join(columns(cls))} from {cls.TABLE} {clause}"
        return [cls(*row) for row in self._execute(sql, values)]

    def _one(self, cls: type[R], clause: str, *values: Any) -> R | None:
        return next(iter(self.all(cls, f"{clause} limit 1", *values)), None)

    def _column(self, sql: str, *values: Any) -> list[Any]:
        return [row[0] for row in self._execute(sql, values)]

    def _value(self, sql: str, *values: Any) -> Any:
        return next(iter(self._column(sql, *values)), None)

    # What a start needs.

    def arena(self) -> rows.ArenaRow:
        return self.all(rows.ArenaRow)[0]

    def tickets(self, cls: type[R]) -> list[R]:
        return self.all(cls, "order by number")

    def live_games(self) -> list[rows.GameRow]:
        """Oldest first. The plus keeps SQLite from reading every game to get that order."""
        return self.all(rows.GameRow, "where state = 'playing' order by +number")

    def undecided_tournaments(self) -> list[rows.TournamentRow]:
        return self.all(rows.TournamentRow, "where state in ('running', 'finishing', 'showdown')")

    def last_tournament_number(self) -> int:
        return self._value("select max(number) from tournaments") or 0

    def was_held(self, slot: TimeSlot) -> bool:
        sql = """select 1 from tournaments
                 where game = ? and scheduled = 1 and starts_at >= ? and starts_at < ?"""
        return bool(self._value(sql, slot.game, slot.starts_at, slot.ends_at))

    def entrants(self, tournament: int) -> list[rows.EntrantRow]:
        return self.all(rows.EntrantRow, "where tournament = ?", tournament)

    def entrant(self, tournament: int, profile: int) -> rows.EntrantRow | None:
        return self._one(
            rows.EntrantRow, "where tournament = ? and profile = ?", tournament, profile
        )

    def balances(self) -> Iterable[tuple[int, int]]:
        return self._execute("select profile, sum(amount) from ledger group by profile")

    def prizes(self) -> list[tuple[int, Prize]]:
        sql = """select profile, amount, ends_at, at
                 from ledger join tournaments on number = tournament"""
        return [(profile, Prize(*prize)) for profile, *prize in self._execute(sql)]

    def daily_games(self, midnight: float) -> list[tuple[int, GameName]]:
        """A profile and a mode for each ranked game of Off the Record that started since then."""
        sql = """select profile, g.game from games g cross join seats s on s.game = number
                 where number in (select number from games where ended_at >= :midnight
                                  union all select number from games where state = 'playing')
                 and +started_at >= :midnight and +kind = 'ranked' and +state != 'voided'
                 and +tournament is null"""
        return self._execute(sql, {"midnight": midnight}).fetchall()

    # Games.

    def game_names(self) -> set[GameName]:
        """Of every game that the arena has ever offered."""
        return set(self._column("select name from game_names"))

    def game(self, number: int) -> rows.GameRow | None:
        return self._one(rows.GameRow, "where number = ?", number)

    def seats(self, game: int) -> list[rows.SeatRow]:
        return self.all(rows.SeatRow, "where game = ? order by seat", game)

    def steps(self, game: int) -> list[Step]:
        sql = (
            "select action, at, seat, choice, proposal, note from steps where game = ? order by seq"
        )
        return [Step(*row) for row in self._execute(sql, (game,))]

    def last_seq(self, game: int) -> int:
        """The `seq` that the game has after its stored steps."""
        return self._value("select max(seq) from steps where game = ?", game) or 1

    def record(self, game: int) -> str | None:
        return self._value("select jws from records where game = ?", game)

    def heading(self, game: int) -> str | None:
        return self._value("select heading from headings where game = ?", game)

    def meetings(self, tournament: int, name: str) -> Iterable[tuple[int, int, GameState]]:
        """The opponent, number and state of each of an entrant's ended matches against agents."""
        sql = """select theirs.profile, number, state from seats mine
                 cross join games on number = mine.game
                 cross join seats theirs on theirs.game = number and theirs.seat != mine.seat
                 where mine.name = ? and tournament = ? and state != 'playing'"""
        return self._execute(sql, (name, tournament))

    def matches_of(self, tournament: int, name: str) -> list[int]:
        sql = """select number from seats cross join games on number = seats.game
                 where name = ? and tournament = ? and kind != 'showdown'"""
        return self._column(sql, name, tournament)

    def game_numbers(
        self, among: range, limit: int, *, flagged: bool = False, **filters: str | int | None
    ) -> list[int]:
        """Newest first. Filters are columns of `games`, a seat's `name` or `model`, or `house`.

        A removed agent's seats are hidden, unless its `profile` is given with its name.
        """
        given = {column: value for column, value in filters.items() if value is not None}
        # An agent has fewer games than its model, so + keeps SQLite off the model's index.
        tables = {"name": "s", "profile": "s", "model": "+s" if "name" in given else "s"}
        tests = [
            _SEATS_HOUSE_PLAYER if column == "house" else f"{tables.get(column, 'g')}.{column} = ?"
            for column in given
        ]
        source, number = "games g", "number"
        if given.keys() & {"name", "model"}:
            seats = "seats s cross join games g on number = s.game"
            if given.get("state", "finished") == "finished" or "name" in given:
                source, number = seats, "s.game"
            else:  # a popular model has far more games than there are in any other state
                source = "games g cross join seats s on number = s.game"
            if "profile" not in given:
                source += " cross join profiles p on p.id = s.profile and not p.removed"
        elif given:
            tests += [_any_of(column) for column in _SORTS if column not in given]
        if flagged:
            tests.append("flagged")
        tests.append(f"{number} >= ? and {number} < ?")
        sql = f"""select distinct {number} from {source} where {" and ".join(tests)}
                  order by {number} desc limit ?"""
        return self._column(sql, *given.values(), among.start, among.stop, limit)

    def games_by_end(
        self, before: GameEnd, count: int, **filters: str | int | None
    ) -> list[tuple[GameEnd, bool]]:
        """The last `count` games to end before this one, and whether each passes the filters."""
        given = {column: value for column, value in filters.items() if value is not None}
        tests = [
            _SEATS_HOUSE_PLAYER if column == "house" else f"{column} = ?"
            for column in given
            if column not in ("name", "model")
        ]
        of_seat = {column: given.pop(column) for column in ("name", "model") if column in given}
        if of_seat:
            tests.append(
                f"""exists (select 1 from seats s cross join profiles p on p.id = s.profile
                    where s.game = g.number and not p.removed
                    and {" and ".join(f"+s.{column} = ?" for column in of_seat)})"""
            )
        sql = f"""select ended_at, number, {" and ".join(tests) or "1"} from games g
                  where ended_at is not null and (ended_at, number) < (?, ?)
                  order by ended_at desc, number desc limit ?"""
        found = self._execute(sql, (*given.values(), *of_seat.values(), *before, count))
        return [((ended_at, number), bool(passes)) for ended_at, number, passes in found]

    def first_game_number(self) -> int:
        return self._value("select min(number) from games") or 0

    def latest_start(self) -> float | None:
        return self._value("select started_at from games order by number desc limit 1")

    def games_ended_before(self, cutoff: float, limit: int) -> list[int]:
        sql = "select number from games where ended_at <= ? order by ended_at limit ?"
        return self._column(sql, cutoff, limit)

    # Tournaments.

    def tournament(self, number: int) -> rows.TournamentRow | None:
        return self._one(rows.TournamentRow, "where number = ?", number)

    def latest_tournament(
        self, game: GameName | None, before: int = NO_LIMIT
    ) -> rows.TournamentRow | None:
        clause = "where game = coalesce(?, game) and number < ? order by number desc"
        return self._one(rows.TournamentRow, clause, game, before)

    def tournaments(self, before: int, limit: int) -> list[rows.TournamentRow]:
        clause = "where number < ? order by number desc limit ?"
        return self.all(rows.TournamentRow, clause, before, limit)

    def champions(self, tournament: int) -> list[str]:
        sql = """select name from ledger cross join entrants using (tournament, profile)
                 where tournament = ? order by started"""
        return self._column(sql, tournament)

    def standings(self, tournament: int, limit: int, offset: int) -> list[rows.EntrantRow]:
        """A page of the standings. The inner query skips `offset` rows using only the index."""
        page = f"""select profile from entrants where tournament = ?1 and listed = 1
                   order by {_BY_RANK} limit ?2 offset ?3"""
        clause = f"where tournament = ?1 and profile in ({page}) order by {_BY_RANK}"
        return self.all(rows.EntrantRow, clause, tournament, limit, offset)

    def passed_over(self, tournament: int) -> list[rows.PassedOverRow]:
        return self.all(rows.PassedOverRow, "where tournament = ?", tournament)

    def entrants_in(self, tournament: int, game: int) -> list[rows.EntrantRow]:
        """The players of one of its games. There are none once that game has been purged."""
        clause = "where tournament = ? and profile in (select profile from seats where game = ?)"
        return self.all(rows.EntrantRow, clause, tournament, game)

    def count_entrants(self, tournament: int) -> int:
        return self._value("select count(*) from entrants where tournament = ?", tournament)

    def count_listed(self, tournament: int) -> int:
        sql = "select count(*) from entrants where tournament = ? and listed = 1"
        return self._value(sql, tournament)

    def count_ahead(self, row: rows.EntrantRow) -> int:
        """The entrants that rank above this one."""
        sql = """select count(*) from entrants where tournament = ? and listed = 1
                 and (qualified, first, second, third) > (?, ?, ?, ?)"""
        return self._value(sql, row.tournament, *row.merit)

    def count_level_before(self, row: rows.EntrantRow) -> int:
        """The entrants that share this one's rank, and are listed above it."""
        sql = """select count(*) from entrants where tournament = ? and listed = 1
                 and qualified = ? and first = ? and second = ? and third = ? and started < ?"""
        return self._value(sql, row.tournament, *row.merit, row.started)

    # Statistics.

    def careers(self, subject: Subject, name: str) -> list[tuple[GameName, Career]]:
        own, other = _CAREER_KEYS[subject]
        sql = f"""select game, {_COUNTS} from careers
                  where {own} = ? and {other} = ''
                  and game in (select name from game_names) and +games > 0"""
        return [(game, Career(*counts)) for game, *counts in self._execute(sql, (name,))]

    def career_partners(self, subject: Subject, name: str, limit: int) -> list[str]:
        """The models of an agent, or the agents of a model, most games first."""
        own, other = _CAREER_KEYS[subject]
        sql = f"""select {other} from careers where {own} = ? and {other} != ''
                  and game in (select name from game_names) and games > 0
                  order by games desc limit ?"""
        return list(dict.fromkeys(self._column(sql, name, limit)))

    def model_after(self, model: str) -> str | None:
        """The next in alphabetical order, of those that any stored seat names."""
        return self._value("select model from seats where model > ? order by model limit 1", model)

    def latest_agents_on(self, model: str, seats: int) -> list[str]:
        """The agents' names in this model's latest seats, in any kind of game."""
        sql = """select s.name from seats s cross join profiles p on p.id = s.profile
                 where s.model = ? and not p.removed order by game desc limit ?"""
        return list(dict.fromkeys(self._column(sql, model, seats)))

    def conduct(
        self, subject: Subject, mode: str, limit: int, offset: int
    ) -> list[tuple[str, Career]]:
        own, other = _CAREER_KEYS[subject]
        listed, order = f"from careers where {other} = '' and game = ?1", f"games desc, {own}"
        page = f"select {own} {listed} and games > 0 order by {order} limit ?2 offset ?3"
        sql = f"select {own}, {_COUNTS} {listed} and {own} in ({page}) order by +{order}"
        found = self._execute(sql, (mode, limit, offset))
        return [(name, Career(*counts)) for name, *counts in found]

    def rating(self, subject: Subject, name: str) -> rows.RatingRow | None:
        return self._one(rows.RatingRow, "where subject = ? and name = ?", subject, name)

    def has_rated_match(self, name: str) -> bool:
        sql = "select exists (select 1 from rated_matches where first = ?1 or second = ?1)"
        return bool(self._value(sql, name))

    def matches_to_apply(self, limit: int) -> list[rows.RatedMatchRow]:
        clause = "where number > (select applied_to from rating_progress) order by number limit ?"
        return self.all(rows.RatedMatchRow, clause, limit)

    def tournament_to_rate(self) -> rows.TournamentRow | None:
        return self._one(rows.TournamentRow, "where rated_to is not null order by number")

    def matches_to_rate(self, tournament: rows.TournamentRow, limit: int) -> list[int]:
        sql = """select number from games where tournament = ? and number > ?
                 and state = 'finished' and game = ? and kind = 'ranked'
                 order by number limit ?"""
        return self._column(sql, tournament.number, tournament.rated_to, tournament.game, limit)

    # The operator's books.

    def ledger(self, profile: int, limit: int) -> list[rows.LedgerRow]:
        clause = "where profile = ? order by rowid desc limit ?"
        return self.all(rows.LedgerRow, clause, profile, limit)

    def actions(self, before: int, limit: int) -> list[rows.ActionRow]:
        clause = "where number < ? order by number desc limit ?"
        return self.all(rows.ActionRow, clause, before, limit)

    def action(self, request_id: str) -> rows.ActionRow | None:
        return self._one(rows.ActionRow, "where request_id = ?", request_id)

    def reusable_bytes(self) -> int:
        """What purged games have left free inside the database's file."""
        sql = "select freelist_count * page_size from pragma_freelist_count, pragma_page_size"
        return self._value(sql)

    def size_in_bytes(self) -> int:
        return self._value("select page_count * page_size from pragma_page_count, pragma_page_size")
