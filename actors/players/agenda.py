"""What one player has under way in one family of games, and when it must next act there."""

from math import inf

from attrs import define

from ...protocol.engine.game import Game
from ...protocol.families import Family, family_of, other_family
from ..base.profiles import Profile
from ..base.tickets import Ticket
from ..games.game import GameActor
from ..games.games import Games
from ..queues.queues import Queues


@define(eq=False)
class Agenda:
    family: Family
    tickets: list[Ticket]
    playing: list[GameActor]
    left: list[GameActor]  # still running, though the player is out of them
    due: GameActor | None = None  # the game whose unanswered turn is due first
    due_at: float = inf

    @property
    def is_idle(self) -> bool:
        return not (self.playing or self.tickets)

    def is_due_before(self, other: "Agenda") -> bool:
        return self.due_at < other.due_at

    def earliest_deadline(self, profile: Profile, queues: Queues, now: float) -> float:
        """When a turn could first fall due, whatever the others do. Infinite if none can."""
        earliest = self.due_at
        for actor in self.playing:
            game, seat = actor.game, actor.seat_of(profile)
            if seat not in game.awaited:
                earliest = min(earliest, now + _next_phase(game, seat))
        for ticket in self.tickets:
            earliest = min(earliest, now + _first_turn(ticket, queues))
        return earliest


def agendas_of(profile: Profile, family: Family, games: Games) -> tuple[Agenda, Agenda]:
    """The agenda in this family, and the one in the other."""
    own, other = Agenda(family, [], [], []), Agenda(other_family(family), [], [], [])
    for ticket in profile.tickets.values():
        (own if family_of(ticket.game) == family else other).tickets.append(ticket)
    for actor in games.of(profile):
        agenda = own if actor.family == family else other
        game, seat = actor.game, actor.seat_of(profile)
        (agenda.playing if seat in game.present else agenda.left).append(actor)
        if seat in game.awaited and (deadline := game.deadline_for(seat)) < agenda.due_at:
            agenda.due, agenda.due_at = actor, deadline
    return own, other


def _next_phase(game: Game, seat: int) -> float:
    """The seconds that the next phase allows a seat that has done its part in this one."""
    return game.seconds_for(game.turn if game.phase_for(seat) == "talk" else game.turn + 1)


def _first_turn(ticket: Ticket, queues: Queues) -> float:
    """The seconds that a waiting agent would have for its first answer."""
    settings = queues.of(ticket).settings
    return settings.first_move_seconds if ticket.first_move is None else settings.turn_seconds
