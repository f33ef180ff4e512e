"""Holds a game to the contract of `Rules`, by random play. Each check raises `BrokenRules`.

Whatever the game's own code raises comes out as it is.
"""

from copy import deepcopy

import msgspec

from ..contests.standings import tally_match
from ..engine import playthroughs
from ..engine.audiences import Audiences
from ..engine.cuts import audiences_in
from ..engine.draws import Draws
from ..engine.game import Game
from ..engine.rules import BrokenRules, Rules, require
from ..engine.setup import Step
from ..errors import Refusal
from ..games.catalogue import Catalogue
from ..records import make_record
from ..signing import BadRecord
from ..verify import check_replay
from ..wire import encode
from .secrecy import check_secrets


def check_play(rules: Rules, games: int) -> None:
    """Bounds, repeatability, replay from the record, and that no view shows a secret."""
    catalogue = Catalogue([rules] if games else [])
    for number in range(games):
        game = playthroughs.start(rules, number, catalogue.stamp_for(rules))
        steps = playthroughs.play_at_random(game, number, may_resign=True)
        _check_untouched(game)
        _check_repeats(game, number, steps)
        check_secrets(game, number)
        _check_record(game, number, catalogue)
        _check_tally(game)
        _check_measures(game)
    for name in rules.own_strategies():
        for number in range(1, min(games, 8) + 1):
            playthroughs.playthrough(rules, number, opponent=name)


def _again(game: Game, number: int) -> Game:
    return Game(game.rules, game.setup, Draws(playthroughs.seed_of(number)))


def _shown(game: Game) -> bytes:
    audiences = Audiences(game)
    agents = [at for at, seat in enumerate(game.setup.seats) if not seat.house]
    return encode([audiences.view(), *map(audiences.own_view, agents)])


def _check_untouched(game: Game) -> None:
    """Checks that the rules changed none of the engine's lists, which they are given uncopied.

    Sorting one in place, for example, would give a seat another seat's score.
    """
    has_noise = "moves" in game.rules.own_methods
    seats = range(game.rules.seats)
    require(
        game.play.totals == [sum(turn.points[seat] for turn in game.history) for seat in seats]
        and (has_noise or all(turn.moves == turn.chosen for turn in game.history)),
        "it changes moves, play.totals or play.history in place. Work on a copy",
    )


def _check_repeats(game: Game, number: int, steps: list[Step]) -> None:
    """Replays the steps on two copies in alternation, so that any state they share shows up."""
    fault = (
        "the same seed and moves gave another game. Take all luck from play.draws, and keep no "
        "state in the rules"
    )
    copies = _again(game, number), _again(game, number)
    for step in steps:
        for copy in copies:
            require(_fits(copy, step), fault)
            _apply_with_checks(copy, step)
    require(all(_shown(copy) == _shown(game) for copy in copies), fault)


def _fits(game: Game, step: Step) -> bool:
    try:
        if step.action == "answer":
            game.check_answer(step.seat, game.turn, step.choice)
    except Refusal:
        return False
    return game.state == "playing"


def _apply_with_checks(game: Game, step: Step) -> None:
    play, turn, state = game.play, game.turn, game.play.state
    may_close = step.action != "answer" or len(game.awaited) < 2
    before = deepcopy(state) if may_close else None
    is_comparable = may_close and before == state
    game.apply(step)
    require(
        not is_comparable or before == state,
        "it changes play.state in place. Have next_state() make a new value",
    )
    require(
        game.turn == turn or game.rules.length(play) == game.length,
        "length() depends on play, but is asked only at the start. To end sooner, use ends_early()",
    )


def _check_record(game: Game, number: int, catalogue: Catalogue) -> None:
    record = make_record(Audiences(game, ended_at=""), playthroughs.seed_of(number))
    try:
        check_replay(msgspec.json.decode(encode(record)), catalogue)
    except BadRecord as error:
        fault = f"a game's record does not replay: {error}"
        if any(each.for_good for turn in game.history for each in audiences_in(turn)):
            fault += ". Nothing public may depend on a move that is hidden for_good"
        raise BrokenRules(fault) from None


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


def _check_measures(game: Game) -> None:
    for turn in game.history if game.rules.measures else ():
        for seat in range(game.rules.seats):
            game.measured(turn, seat)
