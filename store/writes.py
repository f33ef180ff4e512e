"""Every change to the arena's tables. Each joins the journal's current batch."""

from collections.abc import Sequence

import attrs

from ..protocol.contests.careers import CAREER_COUNTS, Career, counts_of
from ..protocol.engine.moves import move_text
from ..protocol.engine.setup import Step
from ..protocol.views import FamilyName, GameName
from .journal import Journal, Statement
from .rows import GameRow, RatedMatchRow, Row, SeatRow, insertion

_ADD_TO_CAREER = f"""
    insert into careers (name, model, game, {", ".join(CAREER_COUNTS)})
    values (?, ?, ?{", ?" * len(CAREER_COUNTS)})
    on conflict do update set {", ".join(f"{c} = {c} + excluded.{c}" for c in CAREER_COUNTS)}
"""
_TAKE_FROM_MODELS = f"""
    update careers set {", ".join(f"{c} = careers.{c} - own.{c}" for c in CAREER_COUNTS)}
    from careers own where own.name = ? and own.model != ''
    and careers.name = '' and careers.model = own.model and careers.game = own.game
"""
_SHARE_SEAT = "insert into shared_seats values (?, ?, ?, ?)"
_UNSHARE_SEAT = "delete from shared_seats where (game, scope, name, model) = (?, ?, ?, ?)"
_ADD_RATED_MATCH = """
    insert into rated_matches values (?1, ?2, ?3, ?4, ?5, ?6, ?7) on conflict (game) do update
    set (first, second, first_model, second_model, winner) = (?3, ?4, ?5, ?6, ?7)
"""
# If the disk takes this megabyte, it has room for real batches again.
ROOM_TEST: tuple[Statement, ...] = (
    ("arena", "update arena set ballast = randomblob(1048576)", ()),
    ("arena", "update arena set ballast = null", ()),
)


def stamp(clock: float, saved_at: float, date_jump: float | None, last_game: int) -> Statement:
    sql = "update arena set clock = ?, saved_at = ?, date_jump = ?, last_game = ?"
    return "arena", sql, (clock, saved_at, date_jump, last_game)


class Writes:
    def __init__(self, journal: Journal) -> None:
        self._write = journal.write

    def add(self, row: Row) -> None:
        sql, values = insertion(type(row), "insert")
        self._write(row.TABLE, sql, values(row))

    def put(self, row: Row) -> None:
        """Add the row, or replace the one with its key."""
        sql, values = insertion(type(row), "replace")
        self._write(row.TABLE, sql, values(row))

    def heartbeat(self) -> None:
        """Forces a commit, whose stamp saves the clock."""
        self._write("arena", "update arena set clock = clock")

    def paused_at(self, paused_at: float | None) -> None:
        self._write("arena", "update arena set paused_at = ?", (paused_at,))

    def end_date(self, end_date: float | None) -> None:
        self._write("arena", "update arena set end_date = ?", (end_date,))

    def game_name(self, name: GameName) -> None:
        self._write("game_names", "insert or ignore into game_names values (?)", (name,))

    def drop_ticket(self, number: int) -> None:
        self._write("tickets", "delete from tickets where number = ?", (number,))

    def step(self, game: int, seq: int, step: Step) -> None:
        choice = None if step.choice is None else move_text(step.choice)
        values = game, seq, step.action, step.at, step.seat, choice
        if step.proposal or step.note:
            sql = "insert into steps values (?, ?, ?, ?, ?, ?, ?, ?)"
            self._write("steps", sql, (*values, step.proposal, step.note))
        else:  # sqlite3 is slow to bind a None
            sql = "insert into steps values (?, ?, ?, ?, ?, ?, null, null)"
            self._write("steps", sql, values)

    def game_ended(self, row: GameRow) -> None:
        sql = "update games set state = ?, ended_at = ? where number = ?"
        self._write("games", sql, (row.state, row.ended_at, row.number))

    def last_game(self, profile: int, family: FamilyName, game: int) -> None:
        self._write(
            "profiles", f"update profiles set last_{family} = ? where id = ?", (game, profile)
        )

    def add_to_career(
        self, seat: SeatRow, scopes: Sequence[str], career: Career, sign: int
    ) -> None:
        counts = counts_of(career)
        if sign < 0:
            counts = [-count for count in counts]
        keys = [(seat.name, "")]
        if seat.model:
            keys += [(seat.name, seat.model), ("", seat.model)]
        for key in keys:
            for scope in scopes:
                self._write("careers", _ADD_TO_CAREER, (*key, scope, *counts))

    def share_seat(self, seat: SeatRow, scopes: Sequence[str], sign: int) -> None:
        """Notes that another seat has the same model, so that triggers count the game once."""
        for scope in scopes:
            values = seat.game, scope, seat.name, seat.model
            self._write("shared_seats", _SHARE_SEAT if sign > 0 else _UNSHARE_SEAT, values)

    def add_rated_match(self, match: RatedMatchRow) -> None:
        self._write("rated_matches", _ADD_RATED_MATCH, attrs.astuple(match))

    def ratings_applied_to(self, number: int) -> None:
        self._write("rating_progress", "update rating_progress set applied_to = ?", (number,))

    def clear_ratings(self) -> None:
        self._write("ratings", "delete from ratings")
        self.ratings_applied_to(0)

    def forget_rated_matches(self, name: str) -> None:
        self._write(
            "rated_matches", "delete from rated_matches where first = ?1 or second = ?1", (name,)
        )

    def forget_career(self, name: str) -> None:
        self._write("shared_seats", "delete from shared_seats where name = ?", (name,))
        self._write("careers", _TAKE_FROM_MODELS, (name,))
        self._write("careers", "delete from careers where name = ?", (name,))

    def purge_game(self, number: int) -> None:
        self._write("games", "delete from games where number = ?", (number,))
        for table in ("seats", "steps", "records", "headings"):
            self._write(table, f"delete from {table} where game = ?", (number,))
