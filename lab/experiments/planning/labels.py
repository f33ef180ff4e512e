"""What a model is shown in place of the moves' own names and order."""

import re
from collections.abc import Sequence
from typing import Any, TypeVar, cast

from attrs import Factory, evolve, frozen

from ....protocol.engine.draws import Draws
from ....protocol.engine.rules import Rules
from ....protocol.games.payoffs import PLAIN_ROLES
from ....protocol.games.toml_game import TomlGame
from ....protocol.views import Entry, Move, OwnOpenRound, PlayerView, ShownTurn, Situation

T = TypeVar("T")
# Letters that suggest no move and no order. A game with more moves numbers them too.
_LETTERS = "FJQXHMVZ"
_QUOTED = re.compile(r"`([^`]+)`")


def keeps_its_name(move: str) -> bool:
    """A number, as in `6`, `offer_6` or `seat_3`, is a fact of the game and no loaded word."""
    return any(letter.isdigit() for letter in move)


def neutral_labels(choices: Sequence[str], draws: Draws) -> dict[str, str]:
    """Dealt anew in each repeat, so that a liking for one letter evens out."""
    choices = [move for move in choices if not keeps_its_name(move)]
    count, laps = len(choices), len(choices) > len(_LETTERS)
    labels = [f"{_LETTERS[at % len(_LETTERS)]}{at if laps else ''}" for at in range(count)]
    return dict(zip(choices, shuffled(labels, draws, "label"), strict=True))


def neutral_roles(rules: Rules) -> dict[str, str]:
    """A game file's roles are only names, which may give its moves away. Others are in prose."""
    named = rules.roles if isinstance(rules, TomlGame) else ()
    return dict(zip(named, PLAIN_ROLES, strict=False))


def shuffled(items: Sequence[T], draws: Draws, purpose: str, turn: int = 0) -> tuple[T, ...]:
    places = sorted(range(len(items)), key=lambda at: draws.number(purpose, turn, at))
    return tuple(items[at] for at in places)


@frozen
class Mask:
    """With no `labels` the moves keep their names, and with no `draws` their order."""

    labels: dict[str, str]
    draws: Draws | None
    roles: dict[str, str] = Factory(dict[str, str])  # those that are renamed

    def label(self, move: T) -> T:
        """The name that a model is shown for a move. Amounts stay as they are."""
        return cast(T, self.labels.get(move, move)) if isinstance(move, str) else move

    def move_for(self, label: Move) -> Move:
        return next((move for move, own in self.labels.items() if own == label), label)

    def words(self, text: str) -> str:
        """Rules put a move's name in backticks. What players wrote is never reworded."""
        return _QUOTED.sub(lambda found: f"`{self.labels.get(found[1], found[1])}`", text)

    def order(self, options: Sequence[T], turn: int, seat: int) -> tuple[T, ...]:
        return shuffled(options, self.draws, f"order/{seat}", turn) if self.draws else (*options,)

    def view(self, view: PlayerView) -> PlayerView:
        if view.open is None or not (self.labels or self.draws or self.roles):
            return view
        label, turn = self.label, view.open.turn
        choices = self.order(view.open.choices, turn, view.seat)
        shown = evolve(view.open, choices=tuple(map(label, choices)))
        self._relabel(shown)
        if isinstance(shown, OwnOpenRound):
            options = sorted(shown.situation.choices, key=lambda option: choices.index(option.id))
            shown.situation = self._situation(evolve(shown.situation, choices=tuple(options)))
        history = [evolve(entry) for entry in view.history]
        for entry in history:
            if entry.moves:
                entry.moves = cast(Any, list(map(label, entry.moves)))
            if isinstance(entry, Entry):
                self._relabel(entry)
            else:
                entry.situation = self._situation(entry.situation)
                entry.result = entry.result and {
                    key: label(value) for key, value in entry.result.items()
                }
        players = [
            evolve(it, role=self.roles.get(it.role, it.role)) if it.role else it
            for it in view.players
        ]
        return evolve(view, players=players, history=history, open=shown)

    def _relabel(self, turn: ShownTurn) -> None:
        turn.text = turn.text and self.words(turn.text)
        if turn.roles:
            turn.roles = [role and self.roles.get(role, role) for role in turn.roles]
        if turn.facts:
            turn.facts = {name: self.label(value) for name, value in turn.facts.items()}
        if turn.seat_facts:
            turn.seat_facts = {
                name: list(map(self.label, own)) for name, own in turn.seat_facts.items()
            }

    def _situation(self, situation: Situation) -> Situation:
        options = tuple(evolve(option, id=self.label(option.id)) for option in situation.choices)
        return evolve(situation, choices=options)
