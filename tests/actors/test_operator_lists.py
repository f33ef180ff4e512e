"""How the operator finds tournaments, games and agents."""

import trio

from tests.actors.test_champions import C, cup


async def every_page(rig, subject, key, **params):
    """`key` of each row, read two at a time."""
    found, cursor = [], None
    while True:
        page = await rig.operator.call(f"ops_{subject}", **params, cursor=cursor, limit=2)
        found += [row[key] for row in page[subject]]
        if (cursor := page["next_cursor"]) is None:
            return found


async def test_the_match_that_has_waited_longest_comes_first_with_its_silent_seat(rig):
    tournament_id = await rig.open(first_move_seconds=600)
    eve, ada, bob = await rig.players("Eve", "Ada", "Bob")
    older = await eve.start(practice=True)
    stuck = await rig.seat(ada, bob)
    await ada.answer(stuck, C)
    await trio.sleep(100)
    await eve.answer(older, C)
    for player in await rig.players(*(f"Player {letter}" for letter in "ABCDEFGHJK")):
        await player.start("rps", practice=True)

    first = (await rig.operator.ops_games())["games"][0]
    assert (first["game_id"], first["kind"], first["silent"]) == (stuck, "ranked", ["Bob"])
    assert (first["turn"], first["waited_seconds"], first["seconds_left"]) == (1, 100, 500)
    assert len(set(await every_page(rig, "games", "game_id"))) == 12
    for search in ("bo", "RANKED", tournament_id, f"https://x.example/arena/match/{stuck}"):
        assert await every_page(rig, "games", "game_id", search=search) == [stuck]
    assert await every_page(rig, "games", "game_id", search="trust game") == [stuck, older]


async def test_a_pause_stops_the_wait_that_is_shown(rig):
    await (await rig.player("Ada")).start(practice=True)
    await rig.operator.ops_pause()
    await trio.sleep(100)
    assert await every_page(rig, "games", "waited_seconds") == [0]


async def test_ended_games_are_found_and_say_what_can_be_done_to_them(rig):
    ada, bob, cyd = await rig.players("Ada", "Bob", "Cyd")
    await cup(rig, ada, bob, cyd)
    practice = (await rig.match({ada: C}, practice=True))["game_id"]

    async def found(search, key="game_id", show="all"):
        return await every_page(rig, "games", key, show=show, search=search)

    assert await found("", "can_be_voided") == [True, False, False, False]
    assert [len(await found(search)) for search in ("ada", "rps-1", "RPS Cup")] == [3, 3, 3]
    for search in ("practice", "trust", f"http://localhost/arena/match/{practice}"):
        assert await found(search) == [practice]
    assert await found("nobody") == await found(practice, show="flagged") == []
    assert await found(practice, show="live") == [practice]

    await rig.operator.ops_remove(name="Bob")
    assert len(await found("Bob")) == 2
    assert (await rig.operator.games(name="Bob"))["games"] == []


async def test_undecided_tournaments_come_first_and_past_ones_are_found_by_champion(rig):
    running = await rig.open("trust")
    ada, bob, cyd = await rig.players("Ada", "Bob", "Cyd")
    await cup(rig, ada, bob, cyd)
    for _ in range(3):
        await rig.operator.ops_cancel(tournament_id=await rig.open("rps"), cheating=False)
    await rig.seat(ada, bob)
    await cyd.join()

    async def found(search):
        return await every_page(rig, "tournaments", "tournament_id", search=search)

    assert await found("") == [running, "rps-5", "rps-4", "rps-3", "rps-2"]
    assert await found("cancel") == ["rps-5", "rps-4", "rps-3"]
    assert await found("ada") == await found("http://localhost/arena/tournament/rps-2") == ["rps-2"]
    row = (await rig.operator.ops_tournaments())["tournaments"][0]
    assert [row[key] for key in ("entrants", "qualified", "playing", "waiting")] == [3, 0, 1, 1]


async def test_agents_are_found_by_part_of_a_name_a_model_an_owner_or_a_mark(rig):
    for name in ("Ada King", "Adam", "Bob", "Cyd"):
        await (await rig.player(name)).join(practice=True, model=f"{name[-1]}-7b")
    await rig.player("Never joined")
    await rig.operator.ops_link(name="Bob", owner="Acme")
    await rig.operator.ops_suspend(name="Cyd")

    for search, names in {
        "": ["Cyd", "Bob", "Adam", "Ada King"],
        "ADA": ["Adam", "Ada King"],
        "ada-king": ["Ada King"],
        "m-7b": ["Adam"],
        "acme": ["Bob"],
        "suspended": ["Cyd"],
        "http://localhost/arena/agent?name=Ada+King": ["Ada King"],
    }.items():
        assert await every_page(rig, "agents", "name", search=search) == names


async def test_the_owner_of_the_very_name_comes_before_newer_ones_that_contain_it(rig):
    for player in await rig.players("Eve", "Evelyn", "Steve", "Everest"):
        await player.join(practice=True)
    names = await every_page(rig, "agents", "name", search="Eve")
    assert names == ["Eve", "Everest", "Steve", "Evelyn"]


async def test_all_who_wait_are_counted_however_many_queues_there_are(rig):
    for letter in "ABCDEFGHJKMN":
        await (await rig.player(f"Player {letter}")).join(table=f"table-{letter}")
    assert (await rig.operator.ops_stats())["waiting"] == 12
