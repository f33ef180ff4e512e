"""The limits that the core keeps, under the mock clock."""

import pytest
import trio

from anthill.protocol.settings import Limits
from anthill.protocol.times import parse_time
from tests.faults.old_folder import first_choice
from tests.support.rig import refused

DEFAULT = Limits()
HOME, NEXT_DOOR, ELSEWHERE = "203.0.113.1", "203.0.113.2", "198.51.100.1"


def name(number):
    return f"Pupil {number}"


async def accepted(replies):
    return sum(["result" in await reply.receive() for reply in replies])


async def test_a_socket_gets_a_burst_of_five_seconds_and_is_told_when_to_come_back(rig):
    flooder, neighbour = rig.socket(address=HOME), rig.socket(address=HOME)
    burst = 5 * DEFAULT.requests_per_second
    assert await accepted([flooder.post("unwatch", game_id="") for _ in range(2 * burst)]) == burst
    with refused("rate_limited") as caught:
        await flooder.about()
    assert await neighbour.about()
    await rig.sleep_until(parse_time(caught.value.details["retry_at"]))
    assert await flooder.about()


@pytest.mark.parametrize(
    ("home", "next_door", "elsewhere"),
    [
        (HOME, NEXT_DOOR, ELSEWHERE),
        (HOME, f"::ffff:{NEXT_DOOR}", f"::ffff:{ELSEWHERE}"),
        ("2001:db8:1:1::1", "2001:db8:1:2::2", "2001:db8:2::1"),
    ],
)
async def test_a_networks_sockets_share_one_rate(rig, home, next_door, elsewhere):
    await rig.restart(limits={"network_requests_per_second": 2})
    # A short reply, since a long one counts as further requests.
    assert await accepted([rig.socket(address=home).post("clock") for _ in range(20)]) == 10
    with refused("rate_limited"):
        await rig.socket(address=next_door).clock()
    assert await rig.socket(address=elsewhere).clock()


async def test_an_exempt_network_has_no_rate(rig):
    await rig.restart(limits={"requests_per_second": 1, "exempt_networks": ["203.0.113.0/24"]})
    socket = rig.socket(address=HOME)
    assert await accepted([socket.post("about") for _ in range(50)]) == 50


async def test_a_search_that_reads_much_and_finds_little_counts_as_several_requests(rig):
    ada = await rig.player("Ada")
    for _ in range(400):
        await ada.arena_leave(game_id=await ada.start(practice=True))
    await rig.restart(limits={"requests_per_second": 20})
    cheap, costly = rig.socket(), rig.socket()
    assert await accepted([cheap.post("games", state="voided") for _ in range(100)]) > 90
    searches = [costly.post("games", state="voided", name="Ada") for _ in range(100)]
    assert await accepted(searches) < 70


async def test_a_search_through_many_names_counts_as_several_requests(rig):
    for _ in range(500):
        rig.arena.profiles.create()
    await rig.operator.lobby()  # so they are saved
    await rig.restart(limits={"requests_per_second": 20})
    socket = rig.socket()
    assert await accepted([socket.post("agents", search="Nobody") for _ in range(100)]) < 40


@pytest.mark.parametrize(
    ("method", "reason"), [("arena_join", "name_refused"), ("agent", "not_found")]
)
async def test_a_refusal_that_took_much_work_counts_as_several_requests(rig, method, reason):
    await rig.restart(limits={"requests_per_second": 20})
    ada = await rig.player("Ada")
    for _ in range(25):
        with refused(reason):
            await ada.call(method, name="Ädmin")
    with refused("rate_limited"):
        await ada.arena_status()


async def test_deep_nesting_is_refused(rig):
    socket = rig.socket()
    await socket.about()
    deep = "[" * 8000 + "]" * 8000
    rig.core.receive(
        socket, f'{{"id": 1, "method": "anthill_games", "params": {{"name": {deep}}}}}'
    )
    # How deep it can parse depends on the version of Python.
    assert socket.messages[-1]["error"]["data"]["reason"] in ("parse_error", "invalid_params")


async def test_a_network_makes_only_so_many_profiles_an_hour(rig):
    socket, most = rig.socket(address=HOME), DEFAULT.profiles_per_hour
    assert await accepted([socket.post("profile_create") for _ in range(most + 5)]) == most
    with refused("rate_limited") as caught:
        await rig.player("Ada", NEXT_DOOR)
    assert await rig.player("Bob", ELSEWHERE)
    await rig.sleep_until(parse_time(caught.value.details["retry_at"]))
    assert await rig.player("Ada", NEXT_DOOR)


async def test_a_network_starts_only_so_many_unranked_games_and_ranked_ones_go_on(rig):
    await rig.restart(limits={"unranked_games_per_hour": 2})
    ada = await rig.player("Ada")
    for _ in range(2):
        await ada.arena_leave(game_id=await ada.start(practice=True))
    with refused("rate_limited"):
        await ada.join(table="one")
    assert await ada.start("solo")


async def test_a_profile_has_only_so_many_names_and_may_go_back_to_one(rig):
    ada = await rig.player("Ada")
    for number in range(DEFAULT.names_per_profile):
        ada.name = name(number)
        await ada.arena_leave(game_id=await ada.start(practice=True))
    with refused("name_refused"):
        await ada.arena_join(name="One Too Many", practice=True)
    assert (await ada.arena_join(name=name(0), practice=True))["name"] == name(0)


@pytest.mark.parametrize("how", [lambda _: {"practice": True}, lambda n: {"table": str(n)}])
async def test_other_games_leave_room_for_tournaments(rig, how):
    await rig.restart(limits={"live_games": 8}, matches={"first_move_seconds": 7200})
    await rig.open("rps")
    crowd = await rig.players(*map(name, range(12)))
    joins = [p.post("arena_join", name=p.name, **how(n)) for n, p in enumerate(crowd)]
    assert await accepted(joins) == 4
    await trio.sleep(601)  # the house fills the tables
    assert (await rig.operator.lobby())["live_games"] == 4
    assert await rig.seat(*crowd[:2], game="rps")


async def test_a_full_arena_refuses_a_join_until_a_game_ends(rig):
    await rig.restart(limits={"live_games": 2}, matches={"house_wait_seconds": 0})
    await rig.open("rps")
    ada, bob, cyd = await rig.players("Ada", "Bob", "Cyd")
    game_id = await ada.start("rps", wait=5)
    await bob.start("rps", wait=5)
    with refused("arena_full"):
        await cyd.join("rps")
    await ada.arena_leave(game_id=game_id)
    assert await cyd.start("rps", wait=5)


async def test_wrong_keys_are_slowed_and_a_neighbours_right_key_is_not(rig):
    ada, guesser = await rig.player("Ada", HOME), rig.socket(address=HOME)
    for guess in range(DEFAULT.wrong_keys_per_minute):
        with refused("unauthorized"):
            await guesser.login(key=f"guess {guess}")
    with refused("rate_limited"):
        await guesser.login(key="one more")
    assert await guesser.login(key=ada.key) == {}


async def test_a_socket_watches_only_so_many_games(rig):
    await rig.restart(limits={"watches_per_socket": 2})
    ids = [await player.start("solo") for player in await rig.players("Ada", "Bob", "Cyd")]
    watcher = rig.socket()
    for game_id in (ids[0], ids[1], ids[0]):
        await watcher.watch(game_id=game_id)
    with refused("rate_limited"):
        await watcher.watch(game_id=ids[2])
    await watcher.unwatch(game_id=ids[0])
    assert await watcher.watch(game_id=ids[2])


async def test_a_profile_holds_only_so_many_waits(rig):
    ada = await rig.player("Ada")
    await ada.join(table="alone")
    held = [ada.post("arena_status", wait=50) for _ in range(DEFAULT.waits_per_profile)]
    with refused("rate_limited"):
        await ada.arena_status(wait=50)
    assert await ada.arena_status()
    assert await accepted(held) == DEFAULT.waits_per_profile


async def test_waits_whose_callers_hung_up_do_not_pile_up(rig):
    ada = await rig.player("Ada")
    await ada.join(table="alone")
    for _ in range(100):
        socket = rig.socket(ada.key)
        socket.post("arena_status", wait=50)
        socket.close()
    assert len(rig.arena.waits.held_calls()) <= DEFAULT.waits_per_profile


async def test_a_class_of_100_behind_one_address_plays_with_no_refusal(rig):
    async def take_part(number):
        pupil = await rig.player(name(number), HOME)
        for game, how in (("trust", {}), ("colony", {"table": f"desk {number // 5}"})):
            while not (status := await pupil.join(game, wait=50, **how))["games"]:
                pass
            game_id = status["games"][0]["game_id"]
            while (view := await pupil.view(game_id))["open"]:
                await trio.sleep(0.5)
                await pupil.answer(game_id, first_choice, wait=50)
            assert view["end_reason"] == "completed"

    await rig.open("trust")
    async with trio.open_nursery() as nursery:
        for number in range(100):
            nursery.start_soon(take_part, number)
    stats = await rig.operator.ops_stats()
    assert (stats["games_ended_total"], stats["refusals_total"]) == (50 + 20, {})
