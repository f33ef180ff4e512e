"""The games of a simulated arena: all that are shipped, and one whose rules sometimes raise."""

from anthill.protocol.engine.rules import Rules
from anthill.protocol.games.catalogue import Catalogue
from anthill.protocol.plugins.loading import SHIPPED, load_installed


class PlantedFault(Exception):
    pass


class Shaky(Rules):
    name, title, summary = "shaky", "Shaky", "Its rules fail in some games, at any point."
    choices, seats, longest = ("left", "right"), 3, 3

    def briefing(self, settings):
        return ["Every answer scores 1."]

    def deal(self, play):
        _fail_sometimes(play, "deal")

    def points(self, play, moves):
        _fail_sometimes(play, "points")
        return [int(move is not None) for move in moves]


def _fail_sometimes(play, purpose):
    """Never in the games that a catalogue plays for its fingerprint, which have no start time."""
    if play.setup.started_at and play.draws.below(6, purpose, play.turn) == 0:
        raise PlantedFault


GAMES = Catalogue([*map(load_installed, SHIPPED), Shaky()])
