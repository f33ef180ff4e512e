import pickle
import subprocess
import sys
from functools import cache

import numpy as np
import pytest

pytest.importorskip("pettingzoo", reason="PettingZoo needs a Python before 3.15")

from attrs import evolve
from gymnasium.spaces import Discrete, MultiDiscrete
from gymnasium.utils.env_checker import data_equivalence
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test
from pettingzoo.utils import parallel_to_aec

from anthill.lab import parallel_env
from anthill.lab.players.narration import narrate
from anthill.protocol import wire
from anthill.protocol.client import Answer, PlayerView, Refusal
from anthill.protocol.engine.draws import Draws
from anthill.protocol.games import Amount
from anthill.protocol.games.catalogue import OFFICIAL
from anthill.protocol.games.investment import Investment
from anthill.protocol.plugins.loading import SHIPPED
from tests.support.players import arena, examples  # noqa: F401

GAMES = [*OFFICIAL, *SHIPPED]
SEED = bytes(range(32))
env_of = cache(parallel_env)
twin_of = cache(lambda game: pickle.loads(pickle.dumps(env_of(game))))


def named(env, observation):
    """The features that are not 0."""
    return {n: v for n, v in zip(env.feature_names, observation["observation"], strict=True) if v}


@pytest.mark.filterwarnings("error", "ignore:An illegal action", "ignore:.*(render|probably)")
@pytest.mark.filterwarnings("ignore:Action mask (is not a NumPy|numpy array is all zeros)")
@pytest.mark.parametrize("game", GAMES)
def test_pettingzoos_own_tests_pass(game):
    """Its advice is an error too, but for that on several masks, and on a game's last one."""
    env, twin = env_of(game), twin_of(game)
    parallel_api_test(env)
    parallel_seed_test([env, twin].pop)
    api_test(parallel_to_aec(env))
    seed_test([parallel_to_aec(env), parallel_to_aec(twin)].pop)


@pytest.mark.parametrize("game", GAMES)
async def test_each_agent_sees_and_scores_just_what_it_would_in_an_arena(rig, game):
    await rig.restart(games=[game] if game in SHIPPED else [], matches={"flip_chance": 0.05})
    rig.new_seed = lambda *_: SEED
    env = env_of(game)
    players = dict(zip(env.possible_agents, await rig.players(*env.possible_agents), strict=True))
    where = {"practice": True} if len(players) == 1 else {"table": "same"}
    game_id = await rig.seat(*players.values(), game=game, **where)
    observations, totals = env.reset(seed=int(SEED.hex(), 16))[0], dict.fromkeys(players, 0)
    while True:
        actions, views = {}, {}
        for agent, player in players.items():
            views[agent] = view = wire.load(await player.view(game_id), PlayerView)
            own = env.view(agent)
            assert (own.history, own.players) == (view.history, [*map(plainly, view.players)])
            assert own.open == (view.open and evolve(view.open, deadline=""))
            assert totals[agent] == view.full_score
            assert data_equivalence(observations[agent], env.observation_of(view))
            assert observations[agent] in env.observation_space(agent)
            assert not view.open or narrate(view) in env.prompt(agent)
            env.action_space(agent).seed(view.seq * 100 + view.seat)
            actions[agent] = env.action_space(agent).sample(observations[agent]["action_mask"])
        if not env.agents:
            break
        for agent, view in views.items():
            if view.to_answer:
                await players[agent].answer(game_id, env.move_of(view, actions[agent]))
        observations, rewards, *_ = env.step(actions)
        totals = {agent: total + rewards[agent] for agent, total in totals.items()}
    assert view.end_reason == own.end_reason == "completed"


def plainly(player):
    return evolve(player, pledge_record=None)


def test_a_hidden_bid_leaves_no_mark_on_what_another_agent_gets_and_a_winning_one_does():
    def seen_by_seat_0(bid):
        env = env_of("auction")
        env.reset(seed=3)
        stepped = env.step({"seat_0": 10, "seat_1": 50, "seat_2": bid})
        own = [part["seat_0"] for part in stepped]
        return named(env, own[0]), own[1:], env.view("seat_0"), env.prompt("seat_0")

    assert seen_by_seat_0(0) == seen_by_seat_0(49)
    assert seen_by_seat_0(51)[0]["ago_1.other_2.move"] == 51
    assert [name for name in seen_by_seat_0(0)[0] if name.endswith("value")] == [
        "own.fact.value",
        "ago_1.own.fact.value",
    ]


def test_only_a_wolf_observes_another_role():
    env = env_of("werewolf")
    for agent, observation in env.reset(seed=5)[0].items():
        role = env.view(agent).role
        roles = [name.partition("=")[2] for name in named(env, observation) if "role" in name]
        assert roles == [role] * (2 if role == "wolf" else 1)


def test_the_spaces_are_as_documented_and_a_mask_follows_the_play():
    spaces = [env_of(game).action_space("seat_0") for game in ("trust", "ultimatum", "punishment")]
    assert spaces == [Discrete(2), Discrete(14), MultiDiscrete([22, 21, 21])]
    env = env_of("investment")
    env.reset()
    observations = env.step({"seat_0": 4})[0]
    assert list(np.flatnonzero(observations["seat_1"]["action_mask"])) == list(range(13))
    assert list(np.flatnonzero(observations["seat_0"]["action_mask"])) == [31]
    assert env.step({"seat_1": 5})[1] == {"seat_0": 11, "seat_1": 7}


def test_a_masked_action_is_a_missed_turn_and_one_outside_the_space_plays_nothing():
    env = env_of("investment")
    env.reset()
    env.step({"seat_0": 4})
    for actions in {}, {"seat_1": 32}, {"seat_1": -1}, {"seat_1": 1.5}, {"seat_1": "5"}:
        with pytest.raises(ValueError, match="no action"):
            env.step(actions)
    with pytest.warns(UserWarning, match="missed turn"):
        _, rewards, _, _, infos = env.step({"seat_1": 13})
    assert "from 0 to 12" in infos["seat_1"]["error"]
    assert (rewards, infos["seat_0"]) == ({"seat_0": 18, "seat_1": 0}, {})


def test_a_bound_that_the_survey_never_met_is_named_and_can_be_allowed_for():
    class Windfall(Investment):
        def legal_moves(self, play, seat):
            is_lucky = play.state == 7 and play.draws.number("luck") == lucky_number
            return Amount("return", -5, 99) if is_lucky else super().legal_moves(play, seat)

    lucky_number = Draws((1).to_bytes(32)).number("luck")
    narrow, wide = parallel_env(Windfall()), parallel_env(Windfall(), amount_range=(-5, 99))
    narrow.reset(seed=1), wide.reset(seed=1)
    with pytest.raises(ValueError, match=r"return from -5 to 99.*amount_range"):
        narrow.step({"seat_0": 7})
    assert wide.step({"seat_0": 7 + 5})[0]["seat_1"]["action_mask"].sum() == 105


def test_models_talk_in_one_step_and_move_in_the_next():
    env = parallel_env("commons", seats=3, opponents={"seat_2": "fair"})
    env.reset()
    assert 'line "Message: TEXT"' in env.prompt("seat_0")
    said = env.read_reply("seat_0", "Message: Take 9.")
    assert env.step({"seat_0": said, "seat_1": 20})[1] == {"seat_0": 0, "seat_1": 0}
    assert '"Take 9."' in env.prompt("seat_1")
    assert env.prompt("seat_0").endswith("a whole number from 0 to 100.")
    with pytest.raises(Refusal, match="from 0 to 100"):
        env.read_reply("seat_0", "Move: 101")
    assert env.step({"seat_0": env.read_reply("seat_0", "Move: 9")})[1] == {
        "seat_0": 9,
        "seat_1": 20,
    }
    assert env.step({"seat_0": Answer(1), "seat_1": 2})[1] == {"seat_0": 1, "seat_1": 2}
    assert env.view("seat_0").history[0].messages == ["Take 9.", "", ""]


def test_one_seed_repeats_a_run_of_games_that_differ():
    def values(env):
        first = env.reset(seed=np.int64(7))
        return [named(env, it[0]["seat_0"]) for it in (first, env.reset(), env.reset())]

    run = values(env_of("auction"))
    assert run == values(twin_of("auction"))
    assert run[0] != run[1] != run[2]


def test_settings_and_history_take_effect():
    env = parallel_env("trust", turns=3, flip_chance=1, history=2, opponents={"seat_0": "grim"})
    env.reset()
    env.step({"seat_1": 0})
    seen = named(env, env.step({"seat_1": 1})[0]["seat_1"])
    assert {"ago_2.own.move=betray", "ago_2.flipped", "ago_1.other_1.move=betray"} <= seen.keys()
    assert env.step({"seat_1": 0})[2] == {"seat_1": True}
    with pytest.raises(RuntimeError, match="reset"):
        env.step({"seat_1": 0})


@pytest.mark.parametrize(
    ("game", "settings", "cause"),
    [
        ("chess", {}, "no game of that name"),
        ("rps", {"flip_chance": 0.1}, "flip_chance: rps has no such setting"),
        ("trust", {"flip_chance": 2}, "flip_chance"),
        ("auction", {"price": "third"}, "price"),
        ("trust", {"history": -1}, "history"),
        ("trust", {"opponents": {"seat_2": "grim"}}, "not one of seat_0, seat_1"),
        ("trust", {"opponents": {"seat_1": "fair"}}, "not one of tit-for-tat"),
        ("solo", {"opponents": {"seat_0": "steady"}}, "at least one seat"),
    ],
)
def test_a_wrong_argument_is_named(game, settings, cause):
    with pytest.raises(ValueError, match=cause):
        parallel_env(game, **settings)


def test_the_examples_run_and_the_q_learner_plays_its_best_in_an_arena(
    arena,  # noqa: F811
    tmp_path,
    monkeypatch,
    capsys,
):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setenv("HOME", str(tmp_path))
    for example in examples("pettingzoo.md", "python"):
        exec(example.replace("http://127.0.0.1:8765", arena.url), {})
    assert capsys.readouterr().out == "finished\n[3, 3] 24\n"


def test_importing_the_lab_loads_none_of_it():
    loaded = "import sys, anthill.lab; print({'numpy', 'pettingzoo', 'trio'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", loaded], text=True) == "set()\n"
