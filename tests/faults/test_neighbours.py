"""What one network's callers cannot take from its players, or from other networks."""

import pytest
import trio

from tests.support.rig import refused

HOME, NEXT_DOOR, ELSEWHERE = "203.0.113.1", "203.0.113.2", "198.51.100.1"


async def until_refused(call):
    with refused("rate_limited"):
        for _ in range(10_000):
            await call()


async def test_reading_uses_up_nothing_that_joining_and_moving_need(rig):
    await rig.restart(limits={"network_requests_per_second": 20})
    await until_refused(lambda: rig.socket(address=NEXT_DOOR).games(limit=200))
    ada = await rig.player("Ada", HOME)
    game_id = await ada.start("rps", practice=True)
    assert (await rig.play_out(game_id, {ada: "rock"}))["end_reason"] == "completed"


async def test_a_seated_player_moves_whatever_its_network_and_it_itself_have_sent(rig):
    await rig.restart(limits={"network_requests_per_second": 20})
    ada, idler = await rig.player("Ada", HOME), await rig.player("Idler", HOME)
    game_id = await ada.start("rps", practice=True)
    await until_refused(rig.socket(address=NEXT_DOOR).lobby)
    await until_refused(rig.socket(address=NEXT_DOOR).profile_create)
    for call in (idler.arena_status, ada.lobby):
        with refused("rate_limited"):
            await call()
    for turn in range(1, 6):
        assert await rig.socket(address=HOME).arena_status(key=ada.key)
        await until_refused(ada.arena_status)
        assert await ada.arena_move(game_id=game_id, turn=turn, move="rock")
    operator = rig.socket(rig.operator.key, HOME)
    assert all([await operator.ops_stats() for _ in range(50)])


@pytest.mark.parametrize("how", [{}, {"practice": True}], ids=["tournament", "practice"])
async def test_one_network_cannot_fill_the_arena(rig, how):
    await rig.restart(limits={"live_games": 30}, matches={"house_wait_seconds": 0})
    await rig.open("rps")
    crowd = [await rig.player(f"Pupil {'abcdefhkpx'[n // 10]}{n % 10}", HOME) for n in range(30)]
    with refused("arena_full"):
        for pupil in crowd:
            await pupil.join("rps", **how)
            await trio.sleep(1)
    assert (await rig.operator.lobby())["live_games"] == (5 if how else 10)

    stranger = await rig.player("Stranger", ELSEWHERE)
    assert await stranger.start("rps", wait=5) and await stranger.start("solo")
    for first in crowd[:3]:
        await first.arena_leave(game_id=(await first.arena_status())["games"][0]["game_id"])
    assert await pupil.start("rps", wait=5, **how)


async def test_a_seated_player_speaks_and_moves_in_every_turn_past_its_networks_rate(rig):
    await rig.restart(games=["public-goods"], limits={"network_requests_per_second": 20})
    ada = await rig.player("Ada", HOME)
    where = {"game_id": await ada.start("public-goods", practice=True)}
    await until_refused(rig.socket(address=NEXT_DOOR).lobby)
    await until_refused(rig.socket(address=NEXT_DOOR).profile_create)
    for turn in (1, 2, 3):
        await ada.arena_say(**where, turn=turn, message="Hello")
        await until_refused(ada.arena_status)
        for _ in range(9):  # repeats, which leave one call of the move's own reserve
            await ada.arena_say(**where, turn=turn, message="Hello")
        await ada.arena_move(**where, turn=turn, move="all")
    history = (await ada.my_game(**where))["history"]
    assert [(turn["messages"][0], turn["moves"][0]) for turn in history] == [("Hello", "all")] * 3


async def test_a_socket_that_will_log_in_may_ask_which_arena_this_is_but_only_once(rig):
    await rig.restart(limits={"network_requests_per_second": 20})
    await until_refused(rig.socket(address=NEXT_DOOR).lobby)
    socket = rig.socket(address=HOME)
    socket.has_key = True
    assert (await socket.about())["arena_id"]
    with refused("rate_limited"):
        await socket.about()
