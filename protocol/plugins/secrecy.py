"""Checks that a game keeps its secrets, by playing twins: two games that differ in one secret.

A viewer is the public or a seat. What it may know is what the rules grant it: the roles, messages,
moves, points and facts whose audience it is in, who is out, and that the game is over. For as long
as that is the same in both twins, all that it can be sent must be the same bytes. A model's prompt
is made from a view alone, so this covers prompts too.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import msgspec
from attrs import Factory, define, evolve, frozen

from ..contests.standings import tally_match
from ..engine.audiences import Audiences
from ..engine.cuts import audiences_in
from ..engine.draws import Draws
from ..engine.game import Game, material_for
from ..engine.moves import Legal, read_move
from ..engine.play import Opening, Turn
from ..engine.playthroughs import random_move, seed_of
from ..engine.rules import BrokenRules
from ..engine.setup import Step
from ..engine.visibility import Audience, Fact
from ..errors import Refusal
from ..views import Move
from ..wire import encode

Viewer = int | None
# Twins cost many games each, so most of them are played only at the start of a long game.
_TURNS_PLAYED, _WHOLE_GAME_EVERY = 30, 20
_TURNS_FOLLOWED = 4  # turns compared after the one in which the twins first differ
_MOST_VIEWERS = 5  # for one pair of twins. Each trial game picks different ones
_ADVICE = "If it may be known, give its audience a Fact that tells it"


@frozen
class _Secret:
    """The one thing in which the twins differ. A draw's `turn` is 0 if it is for the whole game."""

    kind: str  # "move", "message" or "draw"
    turn: int
    seat: int | None = None
    purpose: str = ""


class _Redrawn(Draws):
    """A seed's draws, which notes each draw that is made. Draws of `secret` get other values."""

    def __init__(self, number: int, secret: _Secret | None = None) -> None:
        super().__init__(seed_of(number))
        self.made: dict[str, set[int]] = {}  # the turns, by purpose
        self._secret = secret

    def number(self, purpose: str, turn: int = 0, seat: int = 0) -> int:
        kind, secret = purpose.partition("/")[0], self._secret
        self.made.setdefault(kind, set()).add(turn)
        if secret and (kind, turn) == (secret.purpose, secret.turn) and secret.seat in (None, seat):
            purpose = f"redrawn {purpose}"
        return super().number(purpose, turn, seat)


def check_secrets(game: Game, number: int) -> None:
    """Plays twins of a game that began as this one did. Raises `BrokenRules` at the first leak."""
    draws = _Redrawn(number)
    first = _dealt(game, draws)
    script = _Script(number)
    turns = first.length if number % _WHOLE_GAME_EVERY == _WHOLE_GAME_EVERY - 1 else _TURNS_PLAYED
    while first.state == "playing" and first.turn <= turns:
        script.play_turn(first)
    for secret in _secrets_in(first, draws, Draws(seed_of(-number - 1))):
        _Twins(game, number, script, secret).compare()


def _dealt(game: Game, draws: Draws) -> Game:
    """A new game with the same seats, and all its luck from these draws."""
    return Game(game.rules, evolve(game.setup, material=material_for(game.rules, draws)), draws)


def _secrets_in(game: Game, draws: _Redrawn, luck: Draws) -> Iterator[_Secret]:
    rules = game.rules

    def any_of(options: Sequence[Any], purpose: str) -> Any:
        return options[luck.below(len(options), purpose)]

    for purpose, turns in sorted(draws.made.items()):
        turn, seats = any_of(sorted(turns), purpose), range(rules.seats)
        if purpose in rules.private_draws:
            yield from (_Secret("draw", turn, seat, purpose) for seat in seats)
        elif purpose not in rules.shown_draws:
            yield _Secret("draw", turn, None, purpose)
            yield _Secret("draw", turn, any_of(seats, f"seat/{purpose}"), purpose)
    agents = [seat for seat in range(rules.seats) if seat not in game.house]
    made = [(t, seat) for t in game.history for seat in agents if t.chosen[seat] is not None]
    hidden = [(turn, seat) for turn, seat in made if not _is_public(turn)]
    for at, options in enumerate(filter(None, (made, hidden, hidden))):
        turn, seat = any_of(options, f"move/{at}")
        yield _Secret("move", turn.number, seat)
        if rules.talk and at < 2:
            yield _Secret("message", turn.number, seat)


def _is_public(turn: Turn) -> bool:
    return all(audience.seats is None for audience in audiences_in(turn))


@define
class _Script:
    """What each seat does in each turn. Twins follow it, as far as it is legal for them."""

    number: int
    moves: dict[int, dict[int, Move]] = Factory(dict[int, dict[int, Move]])  # by turn and seat

    def play_turn(self, game: Game) -> None:
        turn = game.turn
        self.moves[turn] = {}
        while game.turn == turn and game.state == "playing":
            phase = game.phase
            for seat in range(game.rules.seats):
                self.act(game, seat, turn, phase, None)
            _close(game, turn, phase)

    def act(self, game: Game, seat: int, turn: int, phase: str, secret: _Secret | None) -> None:
        if (game.turn, game.phase) != (turn, phase) or seat not in game.awaited:
            return
        luck, key = Draws(seed_of(-self.number - 1)), turn * game.rules.seats + seat
        differs = secret.kind if secret and (secret.turn, secret.seat) == (turn, seat) else None
        if luck.happens(0.04, "silence", key):
            return
        if game.phase_for(seat) == "talk":
            return game.apply(
                Step("say", 0, seat, "Another message" if differs == "message" else "Hi")
            )
        legal, made = game.legal[seat], self.moves.get(turn, {})
        move = random_move(legal, luck, key, self.number)
        if secret is None:
            made[seat] = move
        # A twin with other roles repeats any move that it can, so that the same things happen.
        move = next((m for m in (made.get(seat), *made.values()) if _is_legal(m, legal)), move)
        if differs == "move":
            others = (random_move(legal, luck, -attempt, 0) for attempt in range(20))
            move = next((other for other in others if other != move), move)
        game.apply(Step("answer", 0, seat, move))


def _is_legal(move: Move | None, legal: Legal) -> bool:
    try:
        return move is not None and bool(legal) and read_move(move, legal) == move
    except Refusal:
        return False


def _close(game: Game, turn: int, phase: str) -> None:
    if (game.turn, game.phase, game.state) == (turn, phase, "playing"):
        game.apply(Step("close", 0))


class _Twins:
    def __init__(self, game: Game, number: int, script: _Script, secret: _Secret) -> None:
        self._script, self._secret = script, secret
        self._games = (
            _dealt(game, Draws(seed_of(number))),
            _dealt(game, _Redrawn(number, secret)),
        )
        # Leave out house seats that follow a strategy, which sees only its seat's view. Other house
        # players are checked, since they could read all of `play`.
        seats = [at for at, seat in enumerate(game.setup.seats) if not seat.strategy]
        is_private = secret.kind != "draw" or secret.purpose in game.rules.private_draws
        shuffled = sorted(seats, key=lambda seat: Draws(seed_of(number)).number("viewer", 0, seat))
        # The viewers whom the rules have so far allowed the same knowledge in both games.
        self._viewers: list[Viewer] = [
            None,
            *(seat for seat in shuffled if not (is_private and seat == secret.seat)),
        ]

    def compare(self) -> None:
        (one, other), secret = self._games, self._secret
        # A draw can show before its turn, and a move cannot.
        first = max(1, secret.turn - _TURNS_FOLLOWED) if secret.kind == "draw" else secret.turn
        # Follow some twins to the end: a draw for the whole game can leak in any turn, and what is
        # hidden for good can leak in the final view.
        is_followed_out = not secret.turn or self._script.number % 4 == 0
        last = (
            max(len(self._script.moves), _TURNS_PLAYED)
            if is_followed_out
            else secret.turn + _TURNS_FOLLOWED
        )
        while self._viewers and one.state == other.state == "playing" and one.turn <= last:
            turn = one.turn
            self._play_turn(looks=secret.kind == "draw" or turn >= first, midway=turn == first)
            # A turn that is shown in full shows its draws too.
            is_its_turn = secret.kind == "draw" and len(one.history) == secret.turn > 0
            if is_its_turn and _is_public(one.history[-1]):
                return
        self._look()

    def _play_turn(self, looks: bool, midway: bool) -> None:
        """Plays one turn in both twins. With `looks`, their views are compared as each phase opens.

        With `midway`, they are also compared once one seat has answered.
        """
        (one, other), secret, turn = self._games, self._secret, self._games[0].turn
        for phase in "talk", "move":
            is_opening = phase == "talk" or (one.rules.talk and one.phase == other.phase)
            if looks and is_opening and one.turn == other.turn == turn:
                self._look()
            for seat in range(one.rules.seats):
                self._script.act(one, seat, turn, phase, evolve(secret, seat=-1))
                self._script.act(other, seat, turn, phase, secret)
                is_open = (one.turn, one.phase) == (other.turn, other.phase) == (turn, phase)
                if midway and is_open and seat == (secret.seat or 0):
                    self._look()
            for game in self._games:
                _close(game, turn, phase)

    def _look(self) -> None:
        one, other = self._games
        alike = (seat for seat in self._viewers if _known(one, seat) == _known(other, seat))
        self._viewers = list(islice(alike, _MOST_VIEWERS))
        if one.state != "playing" and self._secret.kind == "draw":
            return  # the record has the seed, and with it every draw
        for viewer in self._viewers:
            if viewer in one.house and not self._differ_in_something_hidden():
                continue
            sent = [encode(_sent(game, viewer)) for game in (one, other)]
            if sent[0] != sent[1]:
                difference = _difference("", *map(msgspec.json.decode, sent))
                raise BrokenRules(self._leak(viewer, difference))

    def _differ_in_something_hidden(self) -> bool:
        """Whether the twins differ in a role, fact or move that the rules hide.

        A house player may use any other draw.
        """
        (one, other), secret = self._games, self._secret
        if secret.kind == "draw":
            return (one.opening.roles, one.opening.facts) != (
                other.opening.roles,
                other.opening.facts,
            )
        return len(one.history) >= secret.turn and not _is_public(one.history[secret.turn - 1])

    def _leak(self, viewer: Viewer, difference: str) -> str:
        game, secret = self._games[0], self._secret
        when = f"in turn {game.turn}" if game.state == "playing" else "at the end"
        who = "the public" if viewer is None else f"seat {viewer}"
        if viewer in game.house:
            return (
                f"{when}, the house player in {who} uses a secret that is hidden from it: "
                f"{difference}. Give it a house_strategy, which has only its seat's view"
            )
        shown = f"For {who}, {difference}"
        if secret.kind != "draw":
            is_sealed = game.turn == secret.turn and game.state == "playing"
            what = "sealed answer" if is_sealed else f"hidden {secret.kind} of turn {secret.turn}"
            return f"{when}, a view shows seat {secret.seat}'s {what}. {shown}. {_ADVICE}"
        if secret.purpose in game.rules.private_draws:
            what = f"seat {secret.seat}'s private draw {secret.purpose!r}"
            return f"{when}, others can see {what}. {shown}"
        if game.opening.roles != self._games[1].opening.roles:
            return f"{when}, a view shows a hidden role. {shown}. {_ADVICE}"
        return (
            f"{when}, a view shows the hidden draw {secret.purpose!r}. {shown}. {_ADVICE}. Or "
            "list the draw in shown_draws, or in private_draws if only its own seat may see it"
        )


# What a viewer may know is read from the rules' own answers, and not through `audiences`, so that
# the engine is checked too.


def _known(game: Game, viewer: Viewer) -> object:
    """What the rules let the viewer know.

    During play this covers the open turn and the one before, as earlier ones were compared already.
    """
    known: list[object] = [game.state, game.turn, game.out, sorted(game.left_after)]
    if game.state != "playing":
        return known, [_known_of_turn(game, turn, viewer, True) for turn in game.history]
    known += [_known_of_turn(game, turn, viewer, False) for turn in game.history[-1:]]
    known.append(_known_of_opening(game, game.opening, game.turn, viewer, False))
    return known, None if viewer is None else game.chosen[viewer]


def _known_of_opening(
    game: Game, opening: Opening, turn: int, viewer: Viewer, ended: bool
) -> object:
    said = game.messages.get(turn) or [None] * game.rules.seats
    return (
        _granted(opening.roles, opening.roles_seen_by, viewer, ended),
        _granted(said, opening.heard_by, viewer, ended),
        _facts(opening.facts, viewer, ended),
    )


def _known_of_turn(game: Game, turn: Turn, viewer: Viewer, ended: bool) -> object:
    closing = turn.closing
    points = [turn.points_shown(seat, ended) for seat in range(len(turn.points))]
    return (
        _known_of_opening(game, turn.opening, turn.number, viewer, ended),
        _granted(turn.moves, closing.moves_seen_by if closing else (), viewer, ended),
        _granted(points, closing.points_seen_by if closing else (), viewer, ended),
        _facts(closing.facts if closing else (), viewer, ended),
        None if viewer is None else turn.chosen[viewer],
    )


def _granted(
    values: Sequence[Any], audiences: Sequence[Audience], viewer: Viewer, ended: bool
) -> list[Any]:
    return [
        value
        if not audiences or seat == viewer or audiences[seat].includes(viewer, ended)
        else None
        for seat, value in enumerate(values)
    ]


def _facts(facts: Sequence[Fact], viewer: Viewer, ended: bool) -> list[object]:
    return [(it.name, it.seat, it.value) for it in facts if it.seen_by.includes(viewer, ended)]


def _sent(game: Game, viewer: Viewer) -> dict[str, Any]:
    """All that the viewer can be sent now, less earlier turns. Or what a house player would do."""
    audiences, sent = Audiences(game), dict[str, Any]()
    if viewer is not None and viewer in game.house:
        if game.state == "playing" and game.legal[viewer]:
            sent["its move"] = game.rules.house_choice(game.play, viewer)
            sent["its message"] = game.rules.talk and game.rules.house_message(game.play, viewer)
        return sent
    if game.history:
        sent |= vars(audiences.revealed() if viewer is None else audiences.own_revealed(viewer))
    if game.state == "playing":
        shown = {"players": audiences.players(viewer), "open": audiences.open(viewer)}
        return sent | shown | {"seq": audiences.seq}
    view = audiences.view() if viewer is None else audiences.own_view(viewer)
    tallies = [tally_match(game, seat) for seat in range(2) if game.is_match and viewer is None]
    return sent | msgspec.to_builtins(view) | {"standings": tallies}


def _difference(path: str, one: Any, other: Any) -> str:
    """The first place in which two decoded values differ, in words."""
    if isinstance(one, dict) and isinstance(other, dict):
        key = next(key for key in (*one, *other) if one.get(key, ...) != other.get(key, ...))
        return _difference(f"{path}.{key}".lstrip("."), one.get(key), other.get(key))
    if isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        at = next(
            (at for at, pair in enumerate(zip(one, other, strict=True)) if pair[0] != pair[1]), 0
        )
        if one and isinstance(one[at], dict):
            return _difference(f"{path}[{at}]", one[at], other[at])
    return (
        f"{path} is {encode(one).decode():.120} or {encode(other).decode():.120}, according to it"
    )
