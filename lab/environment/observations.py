"""What one seat may see, as a vector of named numbers.

It is made only of a view's open turn and entries, so it holds no secret, and a view from an arena
gives the same vector. A turn is first read into features: those of the whole turn, and those of
each seat. The vector has a block of each for the open turn, and then for each remembered turn.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...protocol.engine.rules import Rules
from ...protocol.views import OwnEntry, OwnOpen, OwnOpenRound, Round, ShownTurn

OpenTurn = OwnOpen | OwnOpenRound
ClosedTurn = OwnEntry | Round
Feature = tuple[int | None, str, float]  # the seat that it is about, if any; its name; its value
_LONGEST_WORD = 32  # a longer text is prose, and no category


def _numbers(seat: int | None, name: str, value: Any) -> Iterator[Feature]:
    """Of any JSON value. A number has a flag beside it, to tell 0 from one that is not known."""
    if isinstance(value, bool):
        yield seat, name, value
    elif isinstance(value, int | float):
        yield seat, name, value
        yield seat, f"{name}.known", 1
    elif isinstance(value, str) and len(value) <= _LONGEST_WORD:
        yield seat, f"{name}={value}", 1
    elif isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _numbers(seat, f"{name}.{key}", part)


def _by_seat(name: str, values: Iterable[Any]) -> Iterator[Feature]:
    for seat, value in enumerate(values):
        yield from _numbers(seat, name, value)


def _disclosed(turn: ShownTurn) -> Iterator[Feature]:
    if turn.secret:
        yield None, "secret", 1
    yield from ((seat, "asked", 1) for seat in turn.asked or ())
    yield from _by_seat("role", turn.roles or ())
    yield from _numbers(None, "fact", turn.facts)
    for name, values in (turn.seat_facts or {}).items():
        yield from _by_seat(f"fact.{name}", values)


def _open_features(turn: OpenTurn) -> list[Feature]:
    features: list[Feature] = [(None, "turn", turn.turn)]
    if turn.left:
        features += [(seat, "out", 1) for seat in turn.left]
    if isinstance(turn, OwnOpenRound):
        points = {choice.id: choice.points for choice in turn.situation.choices}
        return [*features, (None, "on_record", turn.on_record), *_numbers(None, "pays", points)]
    for amount in turn.amounts or ():
        features += _numbers(None, f"most.{amount.name}", amount.most)
    if turn.asked or turn.secret or turn.roles or turn.facts or turn.seat_facts:
        features += _disclosed(turn)
    return features


def _closed_features(turn: ClosedTurn) -> list[Feature]:
    features: list[Feature] = []
    for seat, move in enumerate(turn.moves or ()):
        if type(move) is str:
            features.append((seat, f"move={move}", 1))
        elif move is not None:
            features += _numbers(seat, "move", move)
    for seat, points in enumerate(turn.points or ()):
        if points:
            features.append((seat, "points", points))
    if turn.proposals:
        features += _by_seat("proposal", turn.proposals)
    if isinstance(turn, Round):
        features += _numbers(None, "result", turn.result)
        return [*features, (None, "on_record", turn.on_record)]
    if turn.flipped:
        features.append((None, "flipped", 1))
    if turn.hidden:
        features += [(seat, "hidden", 1) for seat in turn.hidden]
    if turn.asked or turn.secret or turn.roles or turn.facts or turn.seat_facts:
        features += _disclosed(turn)
    return features


class _Block:
    """Where one turn's features go. The seats start with the observer's, and go round from it."""

    def __init__(self, seats: int, names: Iterable[tuple[bool, str]]) -> None:
        ordered = sorted(names)
        shared = [name for is_by_seat, name in ordered if not is_by_seat]
        by_seat = [name for is_by_seat, name in ordered if is_by_seat]
        titles = "own", *[f"other_{at}" for at in range(1, seats)]
        self.names = [*shared, *[f"{title}.{name}" for title in titles for name in by_seat]]
        self.size, counter = len(self.names), count()
        for_all, *own_first = [
            {name: next(counter) for name in part} for part in (shared, *[by_seat] * seats)
        ]
        # By the observer, then by the seat that a feature is about, then by its name.
        self._places: list[dict[int | None, dict[str, int]]] = [
            {None: for_all} | {(observer + at) % seats: own_first[at] for at in range(seats)}
            for observer in range(seats)
        ]

    def fill(self, vector: Any, start: int, observer: int, features: list[Feature]) -> None:
        """A feature that the survey never met has no place, and is left out."""
        places = self._places[observer]
        for seat, name, value in features:
            if (place := places[seat].get(name)) is not None:
                vector[start + place] = value


class Features:
    """The names of a game's features, each with whether it goes by seat. A survey adds to them."""

    def __init__(self, rules: Rules) -> None:
        """Starts with the features that a survey could miss."""
        self.open = {(True, "out")} if rules.seats > 2 else set[tuple[bool, str]]()
        self.closed = {(True, "points"), *[(True, f"move={word}") for word in rules.choices]}
        self.closed |= {(True, f"proposal={word}") for word in rules.proposal_choices}
        if "moves" in rules.own_methods:
            self.closed.add((False, "flipped"))

    def add(self, now: OpenTurn | None, entries: Iterable[ClosedTurn]) -> None:
        if now:
            self.open |= {(seat is not None, name) for seat, name, _ in _open_features(now)}
        for entry in entries:
            self.closed |= {(seat is not None, name) for seat, name, _ in _closed_features(entry)}


class Observations:
    """Of the open turn, and of up to `history` earlier ones."""

    def __init__(self, features: Features, seats: int, history: int) -> None:
        self._open, self._closed = _Block(seats, features.open), _Block(seats, features.closed)
        turns = [f"ago_{ago}" for ago in range(1, history + 1)]
        earlier = [f"{turn}.{name}" for turn in turns for name in self._closed.names]
        self.names = "seat", "score", *self._open.names, *earlier

    def vector(
        self, seat: int, score: int, now: OpenTurn | None, latest_first: Sequence[ClosedTurn]
    ) -> NDArray[np.float32]:
        vector = np.zeros(len(self.names), np.float32)
        cells = vector.data  # a memoryview sets one number several times faster than NumPy does
        cells[0], cells[1] = seat, score
        if now:
            self._open.fill(cells, 2, seat, _open_features(now))
        start = 2 + self._open.size
        for entry in latest_first:
            self._closed.fill(cells, start, seat, _closed_features(entry))
            start += self._closed.size
        return vector
