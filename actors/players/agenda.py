"""What one player has under way in one family of games, and when it must next act there."""

from math import inf

from attrs import define

from ...protocol.engine.game import Game
from ...protocol.settings import MatchSettings
from ...protocol.views import Family, family_of
from ..base.profiles import Profile
from ..base.tickets import Ticket
from ..games.game import GameActor
from ..games.games import Games
from ..queues.queues import Queues

OTHER_FAMILY: dict[Family, Family] = {"arena": "otr", "otr": "arena"}


@define(eq=False)
class Agenda:
    family: Family
    tickets: list[Ticket]
    playing: list[GameActor]
    left: list[GameActor]  # still running, though the player has lost its seat
    due: GameActor | None = None  # the game whose unanswered turn is due first

    @property
    def is_idle(self) -> bool:
        return not (self.playing or self.tickets)

    def is_due_before(self, other: "Agenda") -> bool:
        if self.due is None:
            return False
        return other.due is None or self.due.game.deadline < other.due.game.deadline

    def earliest_deadline(self, profile: Profile, queues: Queues, now: float) -> float:
        """When a turn could first fall due, whatever the others do. Infinite if none can."""
        earliest = inf
        for actor in self.playing:
            game = actor.game
            is_awaited = actor.profiles.index(profile) in game.awaited
            earliest = min(earliest, game.deadline if is_awaited else now + _next_phase(game))
        for ticket in self.tickets:
            earliest = min(earliest, now + _first_turn(ticket, queues))
        return earliest


def agendas_of(profile: Profile, family: Family, games: Games) -> tuple[Agenda, Agenda]:
    """The agenda in this family, and the one in the other."""
    own, other = Agenda(family, [], [], []), Agenda(OTHER_FAMILY[family], [], [], [])
    for ticket in profile.tickets.values():
        (own if family_of(ticket.game) == family else other).tickets.append(ticket)
    for actor in games.of(profile):
        agenda = own if actor.family == family else other
        game, seat = actor.game, actor.profiles.index(profile)
        (agenda.playing if seat in game.present else agenda.left).append(actor)
        if seat in game.awaited and (not agenda.due or game.deadline < agenda.due.game.deadline):
            agenda.due = actor
    return own, other


def _next_phase(game: Game) -> float:
    """The seconds that the next phase allows a seat that has done its part in this one."""
    return game.seconds_for(game.turn if game.phase == "talk" else game.turn + 1)


def _first_turn(ticket: Ticket, queues: Queues) -> float:
    """The seconds that a waiting agent would have for its first answer."""
    settings = queues.of(ticket).settings
    if not isinstance(settings, MatchSettings):
        return settings.round_seconds
    return settings.first_move_seconds if ticket.first_move is None else settings.turn_seconds
