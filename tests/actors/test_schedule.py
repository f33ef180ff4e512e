"""When tournaments start and end, and who may enter."""

import pytest
import trio

from anthill.protocol.times import DAY, HOUR, format_time, parse_time
from tests.support.rig import MONDAY, refused

THURSDAY, SUNDAY = MONDAY + 3 * DAY, MONDAY + 6 * DAY


async def official(rig, *names):
    """Profiles that are old enough for Thursday's tournament."""
    await trio.sleep(1)
    await rig.restart(schedule="official")
    return await rig.players(*names)


async def test_a_new_profile_waits_for_the_next_tournament_but_may_practise(rig):
    [ada] = await official(rig, "Ada")
    with refused("profile_too_new") as caught:
        await ada.join()
    assert caught.value.details["retry_at"] == format_time(THURSDAY)
    assert format_time(THURSDAY) in caught.value.message
    status = await ada.arena_status()
    assert status["games_left"] == {"trust": 0}
    assert "practice=true" in status["next"] and format_time(THURSDAY) in status["next"]
    assert (await ada.join(practice=True))["state"] == "playing"
    await rig.sleep_until(THURSDAY)
    assert (await ada.join())["state"] == "waiting"


async def test_the_operator_can_admit_new_profiles(rig):
    await rig.restart(down_for=5, schedule="official", matches={"admit_new_profiles": True})
    assert (await (await rig.player("Ada")).join())["state"] == "waiting"


async def test_a_game_that_is_not_on_says_when_it_is(rig):
    [ada] = await official(rig, "Ada")
    with refused("no_tournament") as caught:
        await ada.join("rps")
    assert caught.value.details["retry_at"] == format_time(SUNDAY)


async def test_an_added_game_has_no_place_in_the_official_schedule(rig):
    await rig.restart(schedule="official", games=["stag-hunt"])
    with refused("no_tournament") as caught:
        await (await rig.player("Ada")).join("stag-hunt")
    assert "No other is scheduled" in caught.value.message


async def test_entry_closes_but_whoever_waits_is_still_paired(rig):
    ada, bob = await official(rig, "Ada", "Bob")
    await rig.sleep_until(SUNDAY - 6 * HOUR - 5)
    await ada.join()
    await trio.sleep(10)
    with refused("joining_closed"):
        await bob.join()
    await trio.sleep(600)
    assert (await ada.arena_status())["state"] == "playing"
    await rig.sleep_until(SUNDAY + 23 * HOUR)
    with refused("joining_closed"):
        await bob.join("rps")


async def test_a_queue_empties_when_its_tournament_ends(rig):
    await rig.open(seconds=30)
    ada = await rig.player("Ada")
    assert (await ada.join(wait=50))["state"] == "idle"
    assert rig.utc() == MONDAY + 30


async def test_a_running_match_is_played_out_and_the_champion_waits_for_it(rig):
    first = await rig.open(seconds=100)
    ada, bob = await rig.players("Ada", "Bob")
    game_id = await rig.seat(ada, bob)
    deadline = (await ada.view(game_id))["open"]["deadline"]
    await trio.sleep(101)
    await rig.open()
    assert (await rig.board(first))["state"] == "finishing"
    assert (await ada.view(game_id))["open"]["deadline"] == deadline
    assert await ada.start() == game_id  # so a bot that was started again is back in its match
    with refused("already_playing"):
        await ada.join("rps")
    await rig.play_out(game_id, {ada: "cooperate", bob: "cooperate"})
    assert (await rig.board(first))["state"] == "decided"
    assert (await ada.join())["matches_left"] == 3


async def test_a_tournament_keeps_its_settings_until_the_operator_overrides_them(rig):
    tournament_id = await rig.open()
    await rig.restart(matches={"per_tournament": 9})
    ada = await rig.player("Ada")
    await ada.join()
    assert (await ada.arena_status())["matches_left"] == 3
    change = {"tournament_id": tournament_id, "settings": {"house_wait_seconds": 5}}
    with refused("invalid_params"):
        await rig.operator.ops_override(**change)
    await rig.operator.ops_override(**change, reason="the queue is too slow")
    assert (await ada.arena_status(wait=6))["state"] == "playing"
    await rig.restart()
    assert (await rig.board())["settings"]["house_wait_seconds"] == 5
    assert (await rig.operator.ops_log())["actions"][0]["reason"] == "the queue is too slow"


async def test_the_schedule_repeats_until_an_end_date_with_seven_days_notice(rig):
    await official(rig)
    with refused("invalid_params"):
        await rig.operator.ops_end_date(date="2027-01-11")
    await rig.operator.ops_end_date(date="2027-01-14")
    await rig.restart()
    assert (await rig.operator.lobby())["end_date"] == "2027-01-14T00:00:00.000Z"
    await trio.sleep(20 * DAY)
    past = (await rig.operator.tournaments())["tournaments"]
    assert [t["starts_at"][8:10] for t in past] == ["11", "10", "07", "04"]
    assert (await rig.operator.lobby())["upcoming"] == []


async def test_one_tournament_of_each_game_is_open_and_an_ended_one_does_not_reopen(rig):
    await official(rig)
    with refused("already_open"):
        await rig.open("trust")
    await rig.operator.ops_end(tournament_id="trust-1")
    await rig.restart()
    assert (await rig.operator.lobby())["tournaments"] == []


async def test_a_scheduled_tournament_waits_for_one_that_the_operator_opened(rig):
    await official(rig)
    await rig.open("rps", seconds=6.5 * DAY)
    await rig.sleep_until(SUNDAY + 13 * HOUR)
    [cup] = (await rig.operator.lobby())["tournaments"]
    assert (cup["starts_at"], cup["ends_at"]) == (format_time(SUNDAY), format_time(SUNDAY + DAY))


async def test_blitz_tournaments_run_back_to_back_and_admit_new_profiles(rig):
    await rig.restart(schedule="blitz", blitz_seconds=60)
    await trio.sleep(150)
    lobby = await rig.operator.lobby()
    assert sorted(t["game"] for t in lobby["tournaments"]) == ["rps", "trust"]
    assert {t["starts_at"][:19] for t in lobby["tournaments"]} == {"2027-01-04T00:02:00"}
    assert (await (await rig.player("Ada")).join())["state"] == "waiting"


@pytest.mark.parametrize(("chosen", "wait"), [(600, 30), (3600, 30), (120, 120), (0, 0)])
async def test_under_blitz_a_lone_agent_meets_the_house_in_time(rig, chosen, wait):
    await rig.restart(schedule="blitz", matches={"house_wait_seconds": chosen})
    ada = await rig.player("Ada")
    await ada.join("rps")
    await trio.sleep(wait + 0.01)
    [view] = ada.events("started")
    assert (view["kind"], view["players"][1]["name"]) == ("ranked", "House Ant")
    assert parse_time(view["started_at"]) == pytest.approx(MONDAY + wait, abs=0.01)


async def test_an_opened_tournament_cannot_end_in_a_pause_but_a_scheduled_one_does(rig):
    await rig.restart(schedule="official")
    scheduled, opened = (await rig.board())["tournament_id"], await rig.open("rps", 1000)
    await trio.sleep(400)
    await rig.operator.ops_pause()
    await rig.restart(down_for=3 * DAY)
    await trio.sleep(1)
    assert (await rig.board(scheduled))["state"] == "decided"
    await rig.operator.ops_pause(paused=False)
    await rig.restart()
    board = await rig.board(opened)
    assert board["ends_at"] == board["joining_closes_at"] == format_time(rig.utc() + 600)
    await trio.sleep(599)
    assert (await rig.board(opened))["state"] == "running"
    await trio.sleep(2)
    assert (await rig.board(opened))["state"] == "decided"


@pytest.mark.parametrize("outage", ["kill", "stall", "full disk"])
async def test_an_outage_puts_off_the_end_of_an_opened_tournament(rig, outage):
    rig.heartbeat_seconds = 1
    await rig.restart()
    opened = await rig.open("rps", 100)
    await trio.sleep(40)
    if outage == "kill":
        await rig.restart(down_for=200)
    elif outage == "stall":
        trio.lowlevel.current_clock().jump(200)
    else:
        rig.disk_works = False
        await trio.sleep(200)
        rig.disk_works = True
    await trio.sleep(58)
    board = await rig.board(opened)
    assert board["state"] == "running"
    assert parse_time(board["ends_at"]) == pytest.approx(MONDAY + 300, abs=2)
    await trio.sleep(5)
    decided = await rig.board(opened)
    assert (decided["state"], decided["ends_at"]) == ("decided", board["ends_at"])


async def test_a_tournament_can_be_opened_and_ended_in_a_pause(rig):
    await rig.operator.ops_pause()
    await trio.sleep(500)
    kept, ended = await rig.open("rps", 100), await rig.open("trust", 100)
    await trio.sleep(500)
    await rig.operator.ops_end(tournament_id=ended)
    assert (await rig.board(kept))["ends_at"] == format_time(MONDAY + 1100)
    await trio.sleep(500)
    await rig.operator.ops_pause(paused=False)
    assert (await rig.board(kept))["ends_at"] == format_time(MONDAY + 1600)
    board = await rig.board(ended)
    assert (board["state"], board["ends_at"]) == ("decided", format_time(MONDAY + 1000))
