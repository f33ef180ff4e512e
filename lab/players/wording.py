"""The seats, moves and facts of one player's view in words, for prompts and for the terminal."""

import json
import re
from collections.abc import Iterable, Iterator

from attrs import Factory, frozen

from ...protocol.engine.moves import move_text
from ...protocol.views import Entry, OwnOpen, PlayerView, ShownTurn, seat_name
from ...protocol.words import listed

_SEAT_NAME = re.compile(r"\bseat_\d")
_BEYOND_PLAIN = (
    *("asked", "secret", "roles", "facts", "seat_facts", "hidden", "proposals"),
    *("amounts", "heard_by", "may_propose"),
)


def is_plain(view: PlayerView) -> bool:
    """Whether the game is a simple one: Off the Record, or all seats pick a word and all is public.

    Such games count seats from 1, and saved experiments depend on their exact prompts. Any other
    game calls a seat `seat_N`, from 0, as its own moves, facts and words do.
    """
    turns = [turn for turn in (*view.history, view.open) if isinstance(turn, Entry | OwnOpen)]
    moves = [move for turn in turns if isinstance(turn, Entry) for move in turn.moves]
    words = [*view.choices, *moves, *[turn.text or None for turn in turns]]
    left = (view.open and view.open.left) or ()
    return not (
        any(not view.players[seat].forfeited for seat in left)
        or any(getattr(turn, field, None) for turn in turns for field in _BEYOND_PLAIN)
        or any(not isinstance(it, str) or _SEAT_NAME.search(it) for it in words if it is not None)
    )


@frozen
class Wording:
    view: PlayerView
    is_plain: bool = Factory(lambda self: is_plain(self.view), takes_self=True)

    def who(self, seat: int) -> str:
        if seat == self.view.seat:
            return "you"
        if not self.is_plain:
            return seat_name(seat)
        return "your opponent" if len(self.view.players) == 2 else f"seat {seat + 1}"

    def subject(self, seat: int) -> str:
        """To start a sentence. A `seat_N` keeps its spelling, since it may be a move."""
        who = self.who(seat)
        return who if who == seat_name(seat) else who.capitalize()

    def all_of(self, seats: Iterable[int]) -> str:
        return listed(list(map(self.who, seats)), "and")

    def own_first(self) -> list[int]:
        return sorted(range(len(self.view.players)), key=lambda seat: seat != self.view.seat)

    def moves(self, entry: Entry) -> str:
        """What each seat did. Others that did the same with no move to show are told together."""
        groups: dict[tuple[int | None, str], list[int]] = {}
        for seat in self.own_first():
            if deed := self._deed(entry, seat):
                is_apart = self.is_plain or seat == self.view.seat or entry.moves[seat] is not None
                groups.setdefault((seat if is_apart else None, deed), []).append(seat)
        told = [f"{self.all_of(seats)} {deed}" for (_, deed), seats in groups.items()]
        return "; ".join([*told, "the rest is secret"] if entry.secret and entry.hidden else told)

    def _deed(self, entry: Entry, seat: int) -> str | None:
        move, points = entry.moves[seat], entry.points[seat]
        if move is not None:
            deed = f"played {move_text(move)}"
        elif entry.secret and seat != self.view.seat:
            return None if points is None else f"scored {points}"
        elif seat in (entry.hidden or ()):
            deed = "made a hidden move"
        else:
            deed = "played nothing" if was_asked(entry, seat) else "sat out"
        if entry.roles and entry.roles[seat]:
            deed = f"({entry.roles[seat]}) {deed}"
        if points is not None:
            deed += f" for {points}" if self.is_plain else f", scoring {points}"
        if entry.proposals and entry.proposals[seat]:
            deed += f", and proposed {entry.proposals[seat]}"
        return deed

    def facts(self, turn: ShownTurn) -> str | None:
        told = "; ".join(
            f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in self._facts(turn)
        )
        return f"Facts: {told}." if told else None

    def _facts(self, turn: ShownTurn) -> Iterator[tuple[str, object]]:
        yield from (turn.facts or {}).items()
        for name, values in (turn.seat_facts or {}).items():
            for seat, value in enumerate(values):
                if value is not None:
                    is_own = seat == self.view.seat
                    yield f"your {name}" if is_own else f"{name} of {seat_name(seat)}", value


def was_asked(turn: ShownTurn, seat: int) -> bool:
    """`asked` is left out if all were, and an empty one means that nobody was."""
    return not isinstance(turn.asked, list) or seat in turn.asked
