"""These need the `axelrod` extra."""

import random

import pytest

from anthill.protocol.engine.game import new_game
from anthill.protocol.engine.setup import Seat, Step
from anthill.protocol.games.trust import Trust
from tests.support.players import invoke, rows
from tests.support.serving import MANUAL, Server

pytestmark = [pytest.mark.heavy, pytest.mark.timeout(1800)]


@pytest.fixture(scope="module")
def axl():
    return pytest.importorskip("axelrod")


def actions(axl, moves):
    return [axl.Action.C if move == "cooperate" else axl.Action.D for move in moves]


def test_the_trust_games_scores_agree_with_axelrods_on_the_same_moves(axl):
    dice, seats = random.Random(0), (Seat("Ada"), Seat("Bob"))
    for _ in range(2000):
        game = new_game(Trust(), dice.randbytes(32), seats)
        while game.state == "playing":
            for seat in (0, 1):
                game.apply(Step("answer", 0, seat, dice.choice(["cooperate", "betray"])))
        played = zip(*(turn.moves for turn in game.history), strict=True)
        match = axl.Match(
            [axl.MockPlayer(actions(axl, moves)) for moves in played], len(game.history)
        )
        match.play()
        assert [tuple(turn.points) for turn in game.history] == match.scores()
        assert tuple(game.play.totals) == match.final_score()


def test_a_strategy_is_found_by_its_name_and_plays(axl, play):
    moves = [turn["move"] for turn in play("--practice", "--axelrod", "alternator").turns]
    assert moves[:8] == ["cooperate", "betray"] * 4


def test_a_strategy_is_told_the_flip_chance_of_the_game_that_it_is_in(
    axl, play, tmp_path, monkeypatch
):
    told = []

    def strategy(self, opponent):
        told.append(self.match_attributes["noise"])
        return axl.Action.C

    monkeypatch.setattr(axl.Cooperator, "strategy", strategy)
    with Server(tmp_path / "arena", MANUAL) as server:
        own = {"flip_chance": 0.3, "house_wait_seconds": 0.01}
        server.operator().ops_open(game="trust", seconds=600, settings=own)
        for options, noise in ((), 0.3), (("--practice",), 0.05):
            told.clear()
            play("--axelrod", "Cooperator", *options, url=server.url)
            assert set(told) == {noise}


def test_an_unknown_name_gets_the_nearest_one(axl, play):
    assert "Did you mean 'Tit For Tat'?" in play("--axelrod", "tit 4 tat", "--practice").stderr


def test_every_strategy_finishes_and_a_deterministic_one_moves_as_in_axelrods_own_match(
    axl, tmp_path
):
    entrants = "".join(
        f'[[entrants]]\nname = "{cls.__name__}"\naxelrod = "{cls.__name__}"\n'
        for cls in axl.strategies
    )
    plan = tmp_path / "all.toml"
    plan.write_text('repeats = 1\nopponents = "house"\nflip_chance = 0\nparallel = 1\n' + entrants)
    assert invoke("tournament", plan).exit_code == 0
    assert {row["cause"] for row in rows(tmp_path / "all-results/games.jsonl")} == {None}
    turns = rows(tmp_path / "all-results/turns.jsonl")
    for cls in axl.strategies:
        if not axl.Classifiers["stochastic"](cls()):
            ours = actions(axl, [turn["move"] for turn in turns if turn["entrant"] == cls.__name__])
            unknown_length = {"length": float("inf"), "game": axl.Game(), "noise": 0}
            match = axl.Match((cls(), axl.Cooperator()), len(ours), match_attributes=unknown_length)
            assert ours == [mine for mine, _ in match.play()], cls.name
