"""An agent's request for one game."""

from typing import Literal

from attrs import define

from ...protocol.text import caseless
from ...protocol.views import GameName, Kind
from ...store.rows import TicketRow

# The kinds of play that a profile can take part in side by side. In each lane it waits for, or
# plays, at most one game at a time.
Lane = Literal["tournament", "daily", "unranked"]
# The game, and the tournament's number or the table's code if there is one.
QueueKey = tuple[GameName, int | None, str | None]


def table_of(code: str | None) -> str | None:
    """The table that a code names. Codes that look the same to a person name the same table."""
    return code and caseless(code)


@define(eq=False)
class Ticket(TicketRow):
    """A request for one game. It is stored only if it has to wait."""

    is_stored: bool = True

    @property
    def key(self) -> QueueKey:
        return self.game, self.tournament, table_of(self.table_code)

    @property
    def lane(self) -> Lane:
        if self.table_code is not None:
            return "unranked"
        return "daily" if self.tournament is None else "tournament"

    @property
    def kind(self) -> Kind:
        return "ranked" if self.table_code is None else "table"
