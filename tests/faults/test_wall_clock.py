import pytest
import trio

from anthill.protocol.times import DAY, HOUR, parse_time
from tests.support.rig import refused


@pytest.mark.parametrize("step", [5 * HOUR, -5 * HOUR])
async def test_a_step_leaves_a_turn_its_time_and_announces_the_new_deadline(rig, step):
    await rig.restart(otr={"round_seconds": 3000})
    ada = await rig.player("Ada")
    game_id, started = await ada.start("solo"), trio.current_time()
    deadline = parse_time((await ada.view(game_id))["open"]["deadline"])
    rig.utc_ahead += step

    await trio.sleep_until(started + 2999)
    assert (await ada.view(game_id))["open"]["turn"] == 1
    [moved] = ada.events("updated")
    assert parse_time(moved["open"]["deadline"]) == pytest.approx(deadline + step, abs=0.01)
    await trio.sleep(2)
    assert (await ada.view(game_id))["open"]["turn"] == 2


async def test_a_step_past_a_tournaments_end_ends_it_and_its_match_is_played_out(rig):
    ada, bo = await rig.players("Ada", "Bob")
    cup = await rig.open("rps", seconds=HOUR)
    game_id = await rig.seat(ada, bo, game="rps", first_move="rock")
    rig.utc_ahead += DAY
    await trio.sleep(rig.heartbeat_seconds + 1)
    assert (await rig.board(cup))["state"] == "finishing"
    view = await rig.play_out(game_id, {ada: "rock", bo: "paper"})
    assert view["end_reason"] == "completed"


async def test_a_step_back_does_not_hold_a_decided_tournament_again(rig):
    await rig.restart(schedule="official")
    await trio.sleep(3 * DAY + HOUR)
    before = await rig.operator.tournaments()
    rig.utc_ahead -= 2 * HOUR
    await rig.restart()
    await trio.sleep(3 * HOUR)
    assert await rig.operator.tournaments() == before
    assert [t["state"] for t in before["tournaments"]] == ["running", "decided"]


async def test_a_step_back_over_midnight_gives_no_extra_games(rig):
    await rig.restart(otr={"solo_per_day": 1})
    ada = await rig.player("Ada")
    rig.utc_ahead -= HOUR
    await ada.otr_leave(game_id=await ada.start("solo"))
    with refused("daily_limit"):
        await ada.join("solo")


async def test_a_clock_that_is_years_ahead_for_a_while_purges_no_record(rig):
    ada = await rig.player("Ada")
    game_id = (await rig.match({ada: "rock"}, "rps", practice=True))["game_id"]
    rig.utc_ahead += 1000 * DAY
    await trio.sleep(2 * HOUR)
    rig.utc_ahead -= 1000 * DAY
    assert (await ada.record(game_id=game_id))["record"]["state"] == "finished"
