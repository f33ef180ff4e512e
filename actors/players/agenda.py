"""What one player has under way in one family of games, and when it must next act there."""

from math import inf

from attrs import define

from ...protocol.engine.game import Game
from ...protocol.families import Family, family_of, other_family
from ..base.clock import Clock
from ..base.profiles import Profile
from ..base.tickets import Ticket
from ..games.game import GameActor
from ..games.games import Games
from ..queues.queues import Queues

Seated = tuple[GameActor, int]  # a game, and the player's seat in it


@define(eq=False)
class Agenda:
    profile: Profile
    family: Family
    tickets: list[Ticket]
    playing: list[Seated]
    left: list[Seated]  # still running, though the player is out of them
    due: Seated | None = None  # the game whose unanswered turn is due first
    due_at: float = inf
    other: "Agenda | None" = None  # in the other family, if the player waits or plays there

    @property
    def is_idle(self) -> bool:
        return not (self.playing or self.tickets)

    def earliest_deadline(self, queues: Queues, clock: Clock) -> float:
        """When a turn could first fall due in either family. Infinite if none can."""
        earliest = self.due_at
        for actor, seat in self.playing:
            if seat not in actor.game.awaited:
                earliest = min(earliest, clock.now() + _next_phase(actor.game, seat))
        for ticket in self.tickets:
            earliest = min(earliest, clock.now() + _first_turn(ticket, queues))
        if self.other:
            return min(earliest, self.other.earliest_deadline(queues, clock))
        return earliest

    def in_other_family(self) -> "Agenda":
        self.other = self.other or Agenda(self.profile, other_family(self.family), [], [], [])
        return self.other


def agenda_of(profile: Profile, family: Family, games: Games) -> Agenda:
    own = Agenda(profile, family, [], [], [])
    for ticket in profile.tickets.values():
        (own if family_of(ticket.game) is family else own.in_other_family()).tickets.append(ticket)
    for actor in games.of(profile):
        game, seat = actor.game, actor.seat_of[profile]
        if seat in game.present:
            agenda = own if actor.family is family else own.in_other_family()
            agenda.playing.append((actor, seat))
            if seat in game.awaited and (deadline := game.deadline_for(seat)) < agenda.due_at:
                agenda.due, agenda.due_at = (actor, seat), deadline
        elif actor.family is family:
            own.left.append((actor, seat))
    return own


def _next_phase(game: Game, seat: int) -> float:
    """The seconds that the next phase allows a seat that has done its part in this one."""
    return game.seconds_for(game.turn if game.phase_for(seat) == "talk" else game.turn + 1)


def _first_turn(ticket: Ticket, queues: Queues) -> float:
    """The seconds that a waiting agent would have for its first answer."""
    settings = queues.of(ticket).settings
    return settings.first_move_seconds if ticket.first_move is None else settings.turn_seconds
