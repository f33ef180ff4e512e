"""Holds a game to the contract of `Rules`, by random play. Each check raises `BrokenRules`.

Whatever the game's own code raises comes out as it is.
"""

from collections.abc import Iterable, Iterator

import msgspec
from attrs import evolve

from ..contests.standings import tally_match
from ..engine import playthroughs
from ..engine.audiences import Audiences
from ..engine.draws import Draws
from ..engine.game import Game
from ..engine.rules import BrokenRules, Rules, require
from ..engine.setup import Step
from ..games.catalogue import Catalogue
from ..records import make_record
from ..signing import BadRecord
from ..verify import check_replay
from ..wire import encode

# Each step of a check shows the whole game to every seat, so a long game is checked at its start.
_STEPS_COMPARED = 60


def check_play(rules: Rules, games: int) -> None:
    """Bounds, repeatability, replay from the record, and that no view shows a secret."""
    catalogue = Catalogue([rules])
    for number in range(games):
        game = playthroughs.start(rules, number, catalogue.stamp_for(rules))
        steps = playthroughs.play_at_random(game, number, may_resign=True)
        _check_untouched(game)
        _check_repeats(game, number, steps)
        _check_record(game, number, catalogue)
        _check_tally(game)
        _check_sealed(game, number, steps[:_STEPS_COMPARED])
        _check_draws(game, number, steps[:_STEPS_COMPARED])
    for name in rules.strategies:
        playthroughs.playthrough(rules, 1, opponent=name)


def _again(game: Game, number: int, draws: Draws | None = None) -> Game:
    return Game(game.rules, game.setup, draws or Draws(playthroughs.seed_of(number)))


def _shown(game: Game, but_for: int | None = None) -> bytes:
    """All that the public and the agents can be sent at this moment."""
    audiences = Audiences(game)
    seats = [at for at, seat in enumerate(game.setup.seats) if not seat.house and at != but_for]
    return encode([audiences.view(), *map(audiences.own_view, seats)])


def _check_untouched(game: Game) -> None:
    """Rules get the engine's own lists. One that they sort would give a seat another's score."""
    has_noise = type(game.rules).moves is not Rules.moves
    seats = range(game.rules.seats)
    require(
        game.play.totals == [sum(turn.points[seat] for turn in game.history) for seat in seats]
        and (has_noise or all(turn.moves == turn.chosen for turn in game.history)),
        "it changes moves, play.totals or play.history in place. Work on a copy",
    )


def _check_repeats(game: Game, number: int, steps: list[Step]) -> None:
    """Two copies take turns, so that any state which they share sets them apart."""
    fault = (
        "the same seed and moves gave another game. Take all luck from play.draws, and keep no "
        "state in the rules"
    )
    copies = _again(game, number), _again(game, number)
    for step in steps:
        for copy in copies:
            require(_fits(copy, step), fault)
            copy.apply(step)
    require(all(_shown(copy) == _shown(game) for copy in copies), fault)


def _fits(game: Game, step: Step) -> bool:
    is_legal = step.action != "answer" or step.choice in game.legal[step.seat]
    return game.state == "playing" and is_legal


def _check_record(game: Game, number: int, catalogue: Catalogue) -> None:
    record = make_record(Audiences(game, ended_at=""), playthroughs.seed_of(number))
    try:
        check_replay(msgspec.json.decode(encode(record)), catalogue)
    except BadRecord as error:
        raise BrokenRules(f"a game's record does not replay: {error}") from None


def _check_tally(game: Game) -> None:
    ranking = game.rules.ranking
    for seat in range(2) if game.is_match else ():
        tally = tally_match(game, seat)
        counts = *tally.values(), *ranking.scores(tally, 0)
        require(all(type(count) is int for count in counts), "ranking: count in whole numbers")
        require(len(ranking.scores(tally, 0)) == 3, "ranking: scores() must give three numbers")
        encode(
            ranking.row(tally, rank=1, name="", model=None, matches=0, qualified=True, needs=None)
        )


def _check_sealed(game: Game, number: int, steps: list[Step]) -> None:
    """Another answer or message, while it is sealed, must look the same to everyone else."""
    for at in range(number % 10, len(steps), 10):
        one, other, step = _again(game, number), _again(game, number), steps[at]
        if step.action not in ("answer", "say"):
            continue
        for earlier in steps[:at]:
            one.apply(earlier)
            other.apply(earlier)
        before = one.turn, one.phase
        options = one.legal[step.seat] if step.action == "answer" else ("", "another message")
        one.apply(step)
        other.apply(
            evolve(step, choice=next((o for o in options if o != step.choice), step.choice))
        )
        if one.state == "playing" and (one.turn, one.phase) == before:
            is_sealed = _shown(one, but_for=step.seat) == _shown(other, but_for=step.seat)
            require(is_sealed, f"a view shows seat {step.seat}'s sealed answer in turn {one.turn}")


class _Noted(Draws):
    """A seed's draws, with a note of their purposes. Those that `redraw` picks come out anew."""

    def __init__(self, number: int) -> None:
        super().__init__(playthroughs.seed_of(number))
        self.purposes: set[str] = set()
        self._redrawn: tuple[str, int, int | None] | None = None

    def redraw(self, purpose: str, from_turn: int, seat: int | None) -> None:
        self._redrawn = purpose, from_turn, seat

    def number(self, purpose: str, turn: int = 0, seat: int = 0) -> int:
        kind = purpose.partition("/")[0]
        self.purposes.add(kind)
        if self._redrawn:
            redrawn, from_turn, only_seat = self._redrawn
            if kind == redrawn and not 0 < turn < from_turn and only_seat in (None, seat):
                purpose = f"redrawn {purpose}"
        return super().number(purpose, turn, seat)


def _check_draws(game: Game, number: int, steps: list[Step]) -> None:
    """Until a draw has changed a move or the points, no view may depend on it."""
    noted = _Noted(number)
    played = _again(game, number, noted)
    for step in steps:
        played.apply(step)
    for purpose, seat in _secrets(game.rules, sorted(noted.purposes)):
        draws, turn = _Noted(number), 1 + number % max(1, len(played.history))
        draws.redraw(purpose, turn, seat)
        one, other = _again(game, number), _again(game, number, draws)
        for step in steps:
            if one.turn > turn or other.state != "playing" or _facts(one) != _facts(other):
                break
            require(_shown(one, seat) == _shown(other, seat), _leak(purpose, one.turn, seat))
            if not _fits(other, step):
                break
            one.apply(step)
            other.apply(step)


def _secrets(rules: Rules, purposes: Iterable[str]) -> Iterator[tuple[str, int | None]]:
    """Each draw that must not show, with the one seat that may see it."""
    for purpose in purposes:
        if purpose in rules.private_draws:
            yield from ((purpose, seat) for seat in range(rules.seats))
        elif purpose not in rules.shown_draws:
            yield purpose, None


def _facts(game: Game) -> object:
    return [(turn.chosen, turn.moves, turn.points) for turn in game.history]


def _leak(purpose: str, turn: int, seat: int | None) -> str:
    if seat is not None:
        return f"in turn {turn}, others can see seat {seat}'s private draw {purpose!r}"
    return (
        f"in turn {turn}, a view shows the hidden draw {purpose!r}. If players may see it, list it "
        "in shown_draws, or in private_draws if only its own seat may"
    )
