"""The actors at which agents wait: a tournament's queue, the colony queue, and each table."""

from math import inf
from typing import TYPE_CHECKING

from attrs import define

from ..protocol.games.catalogue import RULES
from ..protocol.games.pairing import ColonyLine, Line, MatchLine
from ..protocol.games.setup import Seat
from ..protocol.views import GameName, Kind, PledgeRecord
from ..store.rows import TicketRow
from .actor import Actor
from .profiles import Lane, Profile

if TYPE_CHECKING:
    from .arena import Arena
    from .tournament import Tournament

# The game, and the tournament's number or the table's code if there is one.
QueueKey = tuple[GameName, int | None, str | None]
_GAMES_PER_TICK = 50


@define(eq=False)
class Ticket(TicketRow):
    """A request for one game. It is stored only if it has to wait."""

    is_stored: bool = True

    @property
    def key(self) -> QueueKey:
        return self.game, self.tournament, self.table_code

    @property
    def lane(self) -> Lane:
        if self.table_code is not None:
            return "unranked"
        return "otr" if self.tournament is None else "tournament"

    @property
    def kind(self) -> Kind:
        return "ranked" if self.table_code is None else "table"


class Queue(Actor):
    """It lives while anyone waits in it."""

    def __init__(self, arena: "Arena", key: QueueKey) -> None:
        super().__init__()
        self._arena = arena
        self.key = key
        self.game: GameName = key[0]
        self.tournament = arena.tournaments.undecided.get(key[1])
        self.is_table = key[2] is not None
        seats = RULES[self.game].SEATS
        self.line: Line[Ticket]
        if tournament := self.tournament:
            self.label = f"queue {tournament.id}"
            self.line = MatchLine(lambda a, b: tournament.have_played(a.profile, b.profile))
        elif self.is_table:
            self.label = f"table {self.game}"  # the code is its players' secret
            self.line = Line(seats)
        else:
            self.label = f"queue {self.game}"
            self.line = ColonyLine(seats, lambda ticket: ticket.network)

    @property
    def is_done(self) -> bool:
        """A queue that is never idle for long keeps its task."""
        if self.tournament:
            return self.tournament.row.state != "running"
        return self.is_table and not self.line.waiting

    def house_at(self, ticket: Ticket) -> float:
        settings = self._arena.games.settings_for(self.game, self.tournament)
        return ticket.since + settings.house_wait_seconds

    def due_in(self) -> float:
        first = self.line.longest_waiting()
        if first is None or (self.tournament and not self.tournament.is_open):
            return inf
        return self._arena.clock.until(self.house_at(first))

    def tick(self) -> None:
        for _ in range(_GAMES_PER_TICK):
            if self.due_in() > 0 or (first := self.line.longest_waiting()) is None:
                break
            self._seat(self.line.party(first))

    def enter(self, ticket: Ticket) -> None:
        ticket.is_stored = False
        self.restore(ticket)
        if not self.try_to_seat(ticket):
            ticket.is_stored = True
            self._arena.writes.add(ticket)
            self.wake()

    def restore(self, ticket: Ticket) -> None:
        self.line.add(ticket)
        self._arena.queues.waiting += 1
        self._profile(ticket).tickets[ticket.lane] = ticket

    def try_to_seat(self, ticket: Ticket) -> bool:
        if self.tournament and self.tournament.owes_character_test(ticket.profile):
            self._seat([ticket])
        elif len(party := self.line.party(ticket)) == self.line.seats:
            self._seat(party)
        return ticket not in self.line.waiting

    def remove(self, ticket: Ticket) -> None:
        profile = self._profile(ticket)
        self.line.remove(ticket)
        self._arena.queues.waiting -= 1
        del profile.tickets[ticket.lane]
        if ticket.is_stored:
            self._arena.writes.drop_ticket(ticket.number)
        self._arena.waits.recheck([profile])
        if self.is_done:
            self._arena.queues.forget(self)

    def _seat(self, party: list[Ticket]) -> None:
        for ticket in party:
            self.remove(ticket)
        self._arena.queues.start_game(party, party[0].kind, self.tournament)

    def _profile(self, ticket: Ticket) -> Profile:
        return self._arena.profiles.by_id[ticket.profile]


class Queues:
    def __init__(self, arena: "Arena") -> None:
        self._arena = arena
        self.by_key: dict[QueueKey, Queue] = {}
        self.waiting = 0  # each of these agents may yet need a game of its own
        self._last_ticket = 0

    def resume(self) -> None:
        for ticket in self._arena.reads.tickets(Ticket):
            self._last_ticket = ticket.number
            self.of(ticket).restore(ticket)

    def next_ticket_number(self) -> int:
        self._last_ticket += 1
        return self._last_ticket

    def of(self, ticket: Ticket) -> Queue:
        if (queue := self.by_key.get(ticket.key)) is None:
            queue = self.by_key[ticket.key] = Queue(self._arena, ticket.key)
            self._arena.spawn(queue)
        return queue

    def leave(self, ticket: Ticket) -> None:
        self.of(ticket).remove(ticket)

    def close(self, key: QueueKey) -> None:
        if queue := self.by_key.get(key):
            for ticket in list(queue.line.waiting):
                queue.remove(ticket)
            self.forget(queue)

    def forget(self, queue: Queue) -> None:
        self.by_key.pop(queue.key, None)
        queue.wake()

    def start_game(self, party: list[Ticket], kind: Kind, tournament: "Tournament | None") -> None:
        first = party[0]
        if tournament and first.game == "trust" and len(party) == 1:
            kind = "character_test"
        self._arena.games.start(
            first.game,
            kind,
            [self._agent(ticket, tournament) for ticket in party],
            tournament,
            table_code=first.table_code,
            flagged=bool(tournament) and len({t.network for t in party}) < len(party),
        )

    def _agent(self, ticket: Ticket, tournament: "Tournament | None") -> tuple[Profile, Seat]:
        profile = self._arena.profiles.by_id[ticket.profile]
        assert profile.name is not None
        record = None
        if ticket.game == "trust":
            record = tournament.tally_of(profile.id).pledge_record if tournament else PledgeRecord()
        pledged = bool(ticket.pledged)
        return profile, Seat(profile.name, ticket.model, False, pledged, record, ticket.first_move)
