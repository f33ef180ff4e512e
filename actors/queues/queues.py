"""The actors at which agents wait: a tournament's queue, the colony queue, and each table."""

import logging
from collections.abc import Callable
from math import inf

from ...protocol.briefing import settings_for
from ...protocol.contests.pairing import ColonyLine, Line, MatchLine
from ...protocol.engine.ranking import Tally
from ...protocol.engine.rules import Rules
from ...protocol.engine.setup import Seat
from ...protocol.settings import GameSettings, Settings
from ...protocol.views import GameName, Kind
from ...store.writes import Writes
from ..base.actor import Actor, Spawn
from ..base.clock import Clock
from ..base.faults import or_default
from ..base.profiles import Profile, Profiles
from ..base.signals import Signal
from ..base.tickets import QueueKey, Ticket
from ..games.games import Games
from ..tournaments.tournament import Tournament
from ..tournaments.tournaments import Tournaments
from .places import Places

logger = logging.getLogger(__name__)
_GAMES_PER_TICK = 50


def _settings_for(rules: Rules, tournament: Tournament | None, defaults: Settings) -> GameSettings:
    return tournament.settings.matches if tournament else settings_for(rules, defaults)


class Queue(Actor):
    """Its timer seats the house with whoever has waited too long."""

    def __init__(
        self,
        key: QueueKey,
        rules: Rules,
        tournament: Tournament | None,
        defaults: Settings,
        clock: Clock,
        seat: Callable[[list[Ticket]], None],
        dismiss: Callable[[Ticket], None],
    ) -> None:
        super().__init__()
        self._defaults = defaults
        self._clock = clock
        self._seat = seat
        self._dismiss = dismiss
        self.key = key
        self.game: GameName = key[0]
        self.tournament = tournament
        self.is_table = key[2] is not None
        self.rules = rules
        self.line: Line[Ticket]
        if tournament:
            self.label = f"queue {tournament.id}"
            between = tournament.standings.matches_between
            self.line = MatchLine(lambda a, b: between(a.profile, b.profile))
        elif self.is_table:
            self.label = f"table {self.game}"  # the code is its players' secret
            self.line = Line(rules.seats)
        else:
            self.label = f"queue {self.game}"
            self.line = ColonyLine(rules.seats, lambda ticket: ticket.network)

    @property
    def is_done(self) -> bool:
        """Only a table ends when empty. Other queues soon fill again, so they keep their task."""
        if self.tournament:
            return self.tournament.row.state != "running"
        return self.is_table and not self.line.waiting

    @property
    def identity(self) -> QueueKey:
        return self.key

    def give_up(self) -> None:
        for ticket in list(self.line.waiting):
            self._dismiss(ticket)

    @property
    def settings(self) -> GameSettings:
        return _settings_for(self.rules, self.tournament, self._defaults)

    def house_at(self, ticket: Ticket) -> float:
        return ticket.since + self.settings.house_wait_seconds

    def due_in(self) -> float:
        first = self.line.longest_waiting()
        if first is None or (self.tournament and not self.tournament.is_open):
            return inf
        return self._clock.until(self.house_at(first))

    def tick(self) -> None:
        for _ in range(_GAMES_PER_TICK):
            if self.due_in() > 0 or (first := self.line.longest_waiting()) is None:
                break
            self._seat(self.line.last_party(first))

    def start_now(self, ticket: Ticket) -> None:
        self._seat(self.line.party(ticket))

    def try_to_seat(self, ticket: Ticket) -> bool:
        if self.tournament and self.tournament.owes_house_match(ticket.profile):
            self._seat([ticket])
        elif len(party := self.line.party(ticket)) == self.line.seats:
            self._seat(party)
        return ticket not in self.line.waiting


class Queues:
    def __init__(
        self,
        settings: Settings,
        clock: Clock,
        writes: Writes,
        profiles: Profiles,
        games: Games,
        tournaments: Tournaments,
        places: Places,
        spawn: Spawn,
    ) -> None:
        self._settings = settings
        self._clock = clock
        self._writes = writes
        self._profiles = profiles
        self._games = games
        self._tournaments = tournaments
        self._places = places
        self._spawn = spawn
        self._last_ticket = 0
        self.by_key: dict[QueueKey, Queue] = {}
        self.waiting = 0  # each of these agents may yet need a game of its own
        self.left: Signal[list[Profile]] = Signal()

    def resume(self, stored: list[Ticket]) -> None:
        for ticket in stored:
            self._last_ticket = ticket.number
            if ticket.game in self._games.catalogue:
                self._add(ticket)
            else:
                logger.warning(
                    "an agent was waiting for a game that is gone", extra={"game": ticket.game}
                )
                self._writes.drop_ticket(ticket.number)

    def _rules_for(self, ticket: Ticket) -> Rules:
        tournament = self._tournaments.undecided.get(ticket.tournament)
        return tournament.rules if tournament else self._games.catalogue[ticket.game]

    def next_ticket_number(self) -> int:
        self._last_ticket += 1
        return self._last_ticket

    def of(self, ticket: Ticket) -> Queue:
        if (queue := self.by_key.get(key := ticket.key)) is None:
            tournament = self._tournaments.undecided.get(ticket.tournament)
            queue = Queue(
                key,
                self._rules_for(ticket),
                tournament,
                self._settings,
                self._clock,
                self._seat,
                self.leave,
            )
            self.by_key[key] = queue
            self._spawn(queue)
        return queue

    def enter(self, ticket: Ticket) -> None:
        """Seat the agent now if a game can start, and otherwise have it wait."""
        ticket.is_stored = False
        queue = self._add(ticket)
        if not queue.try_to_seat(ticket):
            ticket.is_stored = True
            self._writes.add(ticket)
            queue.wake()

    def _add(self, ticket: Ticket) -> Queue:
        queue = self.of(ticket)
        queue.line.add(ticket)
        self.waiting += 1
        self._places.hold(ticket, [ticket], queue.rules)
        self._profiles.by_id[ticket.profile].tickets[ticket.lane] = ticket
        return queue

    def leave(self, ticket: Ticket) -> None:
        queue, profile = self.of(ticket), self._profiles.by_id[ticket.profile]
        queue.line.remove(ticket)
        self.waiting -= 1
        self._places.release(ticket)
        del profile.tickets[ticket.lane]
        if ticket.is_stored:
            self._writes.drop_ticket(ticket.number)
        self.left.emit([profile])
        self._forget_if_done(queue)

    def follow(self, tournament: Tournament) -> None:
        """Empties a tournament's queue once that stops, or else wakes it for new settings."""
        if queue := self.by_key.get((tournament.row.game, tournament.row.number, None)):
            for ticket in list(queue.line.waiting) if queue.is_done else ():
                tournament.standings.admit_unpaired(self._profiles.by_id[ticket.profile])
                self.leave(ticket)
            self._forget_if_done(queue)
            queue.wake()

    def _forget_if_done(self, queue: Queue) -> None:
        if queue.is_done and not queue.line.waiting:
            self.by_key.pop(queue.key, None)
            queue.wake()

    def _seat(self, party: list[Ticket]) -> None:
        for ticket in party:
            self.leave(ticket)
        self.start_game(party, party[0].kind)

    def start_game(self, party: list[Ticket], kind: Kind, opponent: str | None = None) -> None:
        first, rules = party[0], self._rules_for(party[0])
        tournament = self._tournaments.undecided.get(first.tournament)
        if tournament and len(party) == 1:
            kind = rules.ranking.house_kind
        game = self._games.start(
            rules,
            kind,
            [self._agent(ticket, rules, tournament) for ticket in party],
            _settings_for(rules, tournament, self._settings),
            tournament=tournament and tournament.row,
            table_code=first.table_code,
            flagged=bool(tournament) and len({t.network for t in party}) < len(party),
            opponent=opponent,
        )
        if not game.is_done:
            self._places.hold(game, party, rules)

    def _agent(
        self, ticket: Ticket, rules: Rules, tournament: Tournament | None
    ) -> tuple[Profile, Seat]:
        profile = self._profiles.by_id[ticket.profile]
        assert profile.name is not None
        tally = tournament.standings.tally_of(profile.id) if tournament else Tally()
        return profile, Seat(
            name=profile.name,
            model=ticket.model,
            pledged=bool(ticket.pledged),
            pledge_record=or_default(lambda: rules.ranking.pledge_record(tally), None, rules.name),
            first_move=ticket.first_move,
            person=bool(profile.person),
        )
