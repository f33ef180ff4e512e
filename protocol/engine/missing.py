"""Stand-ins for rules that are gone or broken, so that what was stored can still be shown."""

from collections.abc import Sequence
from typing import Any

from .. import wire
from ..settings import MatchSettings, OtrSettings
from ..views import Entry, GameName, OwnEntry, Round, SettledRound, family_of
from .draws import Draws
from .game import Game
from .play import Play, Turn
from .rules import BrokenRules, Rules
from .setup import Setup


class MissingRules(Rules):
    """No turn can be played under them."""

    summary = "This arena no longer has this game."
    choices = ()

    def __init__(self, name: GameName, seats: int = 2) -> None:
        self.name = self.title = name
        self.seats = seats
        self.family = family_of(name)

    @property
    def longest(self) -> int:
        return 1

    def briefing(self, settings: MatchSettings | OtrSettings) -> Sequence[str]:
        return [self.summary]

    def points(self, play: Play, moves: list[str | None]) -> list[int]:
        raise BrokenRules(f"the game {self.name} is not here")


def blank_game(setup: Setup, seed: bytes, seq: int) -> Game:
    """The game without its rules or its turns. All that can be done with it is to void it."""
    game = Game(MissingRules(setup.game, len(setup.seats)), setup, Draws(seed))
    game.seq = seq
    return game


class _RecordedRules(MissingRules):
    """They show what the record says. A player sees no more of it than the public does."""

    def __init__(self, record: dict[str, Any]) -> None:
        super().__init__(record["game"], len(record["players"]))
        self._scores = [player["score"] for player in record["players"]]
        self._entries = record["history"]
        self.talk = any("messages" in entry for entry in self._entries)

    def scores(self, play: Play, ended: bool) -> list[int]:
        return self._scores

    def full_score(self, play: Play, seat: int, ended: bool) -> int:
        return self._scores[seat]

    def entry(self, play: Play, turn: Turn, ended: bool) -> Entry | Round:
        if self.family == "otr":
            return wire.load(self._entries[turn.number - 1], SettledRound)
        return super().entry(play, turn, ended)

    def own_entry(self, play: Play, turn: Turn, seat: int, ended: bool) -> OwnEntry | Round:
        if isinstance(entry := self.entry(play, turn, ended), Round):
            return entry
        return super().own_entry(play, turn, seat, ended)


def recorded_game(setup: Setup, seed: bytes, record: dict[str, Any]) -> Game:
    """An ended game as its record has it, with no use of its rules."""
    game, players = Game(_RecordedRules(record), setup, Draws(seed)), record["players"]
    game.play.totals = [player["score"] for player in players]
    no_proposals = [None] * len(players)
    for entry in record["history"]:
        stayed = next((at for at, player in enumerate(players) if not player["forfeited"]), 0)
        turn = Turn(
            number=entry["turn"],
            chosen=entry.get("chosen") or entry["moves"] or [None] * len(players),
            moves=entry["moves"],
            points=entry["points"],
            proposals=entry.get("proposals") or list(no_proposals),
            text=entry.get("text"),
            conceded_to=stayed if entry.get("conceded") else None,
        )
        game.history.append(turn)
        if "messages" in entry:
            game.messages[turn.number] = entry["messages"]
    for seat, player in enumerate(players):
        if player["forfeited"]:
            game.left_after[seat] = len(game.history)
        if player["resigned_in"]:
            game.resigned_in[seat] = player["resigned_in"]
    game.state, game.end_reason, game.seq = record["state"], record["end_reason"], record["seq"] - 1
    game.turn, game.present, game.awaited = len(game.history) + 1, [], []
    game.chosen = [None] * len(players)
    return game


def is_blank(record: dict[str, Any]) -> bool:
    """Whether it is void and tells of no play, as that of a game whose rules failed does."""
    has_forfeit = any(player["forfeited"] for player in record["players"])
    return record["end_reason"] == "voided" and not record["history"] and not has_forfeit
