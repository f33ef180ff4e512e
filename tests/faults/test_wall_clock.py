import pytest
import trio

from anthill.protocol.times import DAY, HOUR, format_time, parse_time
from tests.support.rig import MONDAY, refused

YEAR = 365 * DAY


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


async def test_a_step_ends_a_scheduled_tournament_and_leaves_an_opened_one_its_time(rig):
    await rig.restart(schedule="official")
    ada, bob = await rig.players("Ada", "Bob")
    cup = await rig.open("rps", seconds=HOUR)
    game_id = await rig.seat(ada, bob, game="rps", first_move="rock")
    rig.utc_ahead += 3 * DAY
    await trio.sleep(HOUR - 1)
    assert [(await rig.board(id))["state"] for id in ("trust-1", cup)] == ["decided", "running"]
    await trio.sleep(2)
    assert (await rig.board(cup))["state"] == "finishing"
    view = await rig.play_out(game_id, {ada: "rock", bob: "paper"})
    assert view["end_reason"] == "completed"


@pytest.mark.parametrize("restarts", [False, True])
@pytest.mark.parametrize("step", [YEAR, -YEAR])
async def test_a_date_that_is_wrong_for_some_minutes_changes_nothing(rig, step, restarts):
    rig.heartbeat_seconds = 10
    await rig.restart(schedule="official")
    ada, before = await rig.player("Ada"), await rig.operator.tournaments()
    rig.utc_ahead += step
    if restarts:
        await rig.restart()
    await trio.sleep(500)
    view = await rig.match({ada: "rock"}, "rps", practice=True)
    assert view["ended_at"] == format_time(MONDAY + 500)
    rig.utc_ahead -= step
    await rig.restart()
    assert await rig.operator.tournaments() == before
    assert (await rig.operator.lobby())["upcoming"][0]["starts_at"] == format_time(MONDAY + 3 * DAY)


async def test_the_schedule_goes_on_after_a_wrong_date_that_was_believed(rig):
    await rig.restart(schedule="official")
    rig.utc_ahead += YEAR
    await trio.sleep(HOUR)
    assert (await rig.board())["starts_at"].startswith("2028")
    rig.utc_ahead -= YEAR
    await rig.restart()
    await rig.sleep_until(MONDAY + 3 * DAY)
    [running] = (await rig.operator.lobby())["tournaments"]
    assert running["starts_at"] == format_time(MONDAY + 3 * DAY)


async def test_a_game_that_ends_under_a_date_long_past_is_kept_for_its_90_days(rig):
    ada = await rig.player("Ada")
    rig.utc_ahead -= YEAR
    await trio.sleep(HOUR)
    view = await rig.match({ada: "rock"}, "rps", practice=True)
    assert view["ended_at"].startswith("2026")
    rig.utc_ahead += YEAR
    await trio.sleep(HOUR)
    rig.heartbeat_seconds = 10 * DAY
    await rig.restart()
    await trio.sleep(89 * DAY)
    assert await ada.record(game_id=view["game_id"]) and await ada.view(view["game_id"])
    await trio.sleep(2 * DAY)
    assert rig.arena.reads.game(1) is None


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
    await trio.sleep(600)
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
