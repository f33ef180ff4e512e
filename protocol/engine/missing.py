"""Stand-ins for rules that are gone or broken, so that what was stored can still be shown."""

from collections.abc import Sequence
from typing import Any

from ..families import family_of
from ..settings import GameSettings
from ..views import GameName
from .draws import Draws
from .game import Game
from .play import Closing, Opening, Play, Turn
from .rules import BrokenRules, Moves, Rules
from .setup import Setup
from .visibility import EVERYONE, Fact, only

Json = dict[str, Any]
_HIDDEN = only(for_good=True)


class MissingRules(Rules):
    """A stand-in for missing rules. Scoring a turn raises `BrokenRules`."""

    summary = "This arena no longer has this game."

    def __init__(self, name: GameName, seats: int = 2) -> None:
        self.name = self.title = name
        self.seats = seats

    @property
    def longest(self) -> int:
        return 1

    def briefing(self, settings: GameSettings) -> Sequence[str]:
        return [self.summary]

    def points(self, play: Play, moves: Moves) -> list[int]:
        raise BrokenRules(f"the game {self.name} is not here")


def blank_game(setup: Setup, seed: bytes, seq: int) -> Game:
    """The game without its rules or its turns. All that can be done with it is to void it."""
    game = Game(MissingRules(setup.game, len(setup.seats)), setup, Draws(seed))
    game.seq = seq
    return game


def recorded_game(setup: Setup, seed: bytes, record: Json) -> Game:
    """An ended game as its record has it. A player sees no more of it than the public does."""
    record = family_of(setup.game).general_record(record)
    players, entries = record["players"], record["history"]
    rules = MissingRules(setup.game, len(players))
    rules.talk = any("messages" in entry for entry in entries)
    rules.proposal_choices = ("",) if any("proposals" in entry for entry in entries) else ()
    game = Game(rules, setup, Draws(seed))
    scores = game.play.totals = [player["score"] for player in players]
    game.kept_scores = dict.fromkeys((False, True), (scores, scores))
    stayed = next((at for at, player in enumerate(players) if not player["forfeited"]), 0)
    for entry in entries:
        game.history.append(_recorded_turn(entry, stayed))
        if "messages" in entry:
            game.messages[entry["turn"]] = entry["messages"]
    for seat, player in enumerate(players):
        if player["forfeited"]:
            game.left_after[seat] = len(game.history)
        if player["resigned_in"]:
            game.resigned_in[seat] = player["resigned_in"]
    roles = [player.get("role") for player in players]
    game.opening = Opening(roles=roles, roles_seen_by=[EVERYONE] * len(roles))
    game.state, game.end_reason, game.seq = record["state"], record["end_reason"], record["seq"] - 1
    game.turn, game.present, game.awaited = len(game.history) + 1, [], []
    game.chosen = [None] * len(players)
    return game


def _recorded_turn(entry: Json, stayed: int) -> Turn:
    seats, hidden = range(len(entry["moves"])), entry.get("hidden", ())
    moves = ["" if seat in hidden else entry["moves"][seat] for seat in seats]
    roles = entry.get("roles", [])
    facts = [Fact(name, value, EVERYONE) for name, value in entry.get("facts", {}).items()]
    for name, values in entry.get("seat_facts", {}).items():
        facts += [Fact(name, values[seat], EVERYONE, seat) for seat in seats]
    return Turn(
        number=entry["turn"],
        chosen=moves if hidden else entry.get("chosen", moves),
        moves=moves,
        points=[points or 0 for points in entry["points"]],
        proposals=entry.get("proposals") or [None] * len(seats),
        text=entry.get("text"),
        conceded_to=stayed if entry.get("conceded") else None,
        opening=Opening(
            sitting_out=[seat for seat in seats if seat not in entry.get("asked", seats)],
            out=entry.get("out", ()),
            is_secret=entry.get("secret", False),
            roles=roles,
            roles_seen_by=[EVERYONE] * len(roles),
        ),
        closing=Closing(
            moves_seen_by=[_HIDDEN if seat in hidden else EVERYONE for seat in seats],
            points_seen_by=[_HIDDEN if points is None else EVERYONE for points in entry["points"]],
            costs_if_seen=[0] * len(seats),
            facts=facts,
        ),
    )


def is_blank(record: Json) -> bool:
    """Whether a record is void, with no turns and no forfeit, as when the game's rules failed."""
    has_forfeit = any(player["forfeited"] for player in record["players"])
    return record["end_reason"] == "voided" and not record["history"] and not has_forfeit
