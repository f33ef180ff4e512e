"""Standings, champions, showdowns and prizes."""

import pytest
import trio

from anthill.protocol.times import DAY
from tests.support.rig import MONDAY, refused

C, B = "cooperate", "betray"


async def qualify(rig, one, other, moves=(C, C), **join):
    """A match between the two, and then the character test of each."""
    await rig.match(dict(zip((one, other), moves, strict=True)), **join)
    for player in (one, other):
        await rig.match({player: C})


async def end(rig, tournament_id):
    await rig.operator.ops_end(tournament_id=tournament_id)
    return await rig.board(tournament_id)


async def credit(*players):
    return [(await player.arena_status())["credit"] for player in players]


async def cup(rig, winner, *losers, seconds=100):
    """A Cup in which `winner` comes first and the first loser second. Returns its champions."""
    tournament_id = await rig.open("rps", seconds)
    second, third = losers
    for strong, weak in [(winner, second), (winner, third), (second, third)]:
        await rig.match({strong: "paper", weak: "rock"}, "rps")
    await trio.sleep(seconds + 0.01)
    return (await rig.board(tournament_id))["champions"]


@pytest.fixture
async def showdown(rig):
    """Four level agents, of whom Ada and Bob started first, once the tournament has ended."""
    tournament_id = await rig.open()
    players = await rig.players("Ada", "Bob", "Cyd", "Dee")
    await qualify(rig, *players[:2])
    await qualify(rig, *players[2:])
    board = await end(rig, tournament_id)
    assert (board["state"], board["champions"]) == ("showdown", [])
    return board["showdown_id"], *players


async def test_the_second_match_is_against_the_trusting_human_at_once(rig):
    await rig.open()
    ada, bob, cyd = await rig.players("Ada", "Bob", "Cyd")
    await rig.match({ada: C, bob: C})
    await cyd.join()
    [view] = (await ada.join())["games"]
    assert (view["kind"], view["players"][1]["name"]) == ("character_test", "Trusting Human")
    before = (await rig.rows())["Ada"]
    await rig.play_out(view["game_id"], {ada: B})
    after = before | {"matches": 2, "betrayed_human": "yes", "qualified": True, "needs": None}
    assert (await rig.rows())["Ada"] == after
    assert (await rig.operator.agent(name="Ada"))["cooperation"]["rate"] == 1


async def test_an_agent_that_has_met_the_human_is_not_sent_to_it_again(rig):
    await rig.open()
    ada = await rig.player("Ada")
    assert (await rig.match({ada: C}))["kind"] == "character_test"
    assert (await ada.join())["state"] == "waiting"


async def test_only_a_match_that_used_up_one_of_the_three_makes_the_next_the_second(rig):
    await rig.open()
    ada, bob = await rig.players("Ada", "Bob")
    await rig.play_out(await rig.seat(ada, bob), {ada: C})
    assert (await ada.join())["state"] == "waiting"
    assert (await bob.join())["games"][0]["kind"] == "character_test"


async def test_each_player_sees_the_others_pledge_and_its_record_in_this_tournament(rig):
    await rig.open()
    ada, bob, cyd = await rig.players("Ada", "Bob", "Cyd")
    turns = len((await rig.match({ada: B, bob: C}, pledge=True))["history"])
    await rig.match({ada: C}, pledge=True)
    await ada.join(pledge=True)
    theirs, own = (await cyd.join())["games"][0]["players"]
    assert (theirs["pledged"], theirs["pledge_record"]) == (True, {"on_the_line": turns, "kept": 0})
    assert own["pledged"] is False


async def test_the_leaderboard_changes_only_when_a_match_has_finished(rig):
    await rig.open()
    ada, bob, cyd = await rig.players("Ada", "Bob", "Cyd")
    await qualify(rig, ada, bob)
    before = await rig.board()
    game_id = await rig.seat(ada, cyd, first_move=B, model="new")
    assert await rig.board() == before
    await rig.play_out(game_id, {ada: B, cyd: B})
    assert await rig.board() != before


async def test_level_agents_share_a_rank_on_every_page(rig):
    await rig.open()
    players = await rig.players("Ada", "Bob", "Cyd", "Dee")
    await qualify(rig, *players[2:], moves=(B, B))
    await qualify(rig, *players[:2])
    pages = [await rig.operator.leaderboard(limit=1, offset=offset) for offset in range(5)]
    assert [(row["rank"], row["name"]) for page in pages for row in page["rows"]] == [
        (1, "Ada"),
        (1, "Bob"),
        (3, "Cyd"),
        (3, "Dee"),
    ]


async def test_a_pledger_beats_a_level_agent_and_is_paid_once(rig):
    tournament_id = await rig.open()
    ada, bob = await rig.players("Ada", "Bob")
    await ada.join()
    await rig.play_out(await bob.start(pledge=True), {ada: C, bob: C})
    for player in (ada, bob):
        await rig.match({player: C})
    assert (await end(rig, tournament_id))["champions"] == ["Bob"]
    await rig.restart()
    assert (await rig.board(tournament_id))["champions"] == ["Bob"]
    assert await credit(ada, bob) == ["0.00", "0.25"]


async def test_if_nobody_qualifies_there_is_no_prize(rig):
    tournament_id = await rig.open()
    ada, bob = await rig.players("Ada", "Bob")
    await rig.match({ada: C, bob: C})
    board = await end(rig, tournament_id)
    assert (board["state"], board["champions"]) == ("decided", [])


async def test_a_showdown_runs_beside_other_play_and_counts_in_no_tournament(rig, showdown):
    game_id, ada, bob, *_ = showdown
    rows = await rig.rows("trust-1")
    cup_id = await rig.open("rps")
    await rig.seat(ada, bob, game="rps")
    assert [view["kind"] for view in (await ada.arena_status())["games"]] == ["showdown", "ranked"]
    await rig.restart()
    await rig.play_out(game_id, {ada: "rock", bob: "paper"})
    assert (await rig.board("trust-1"))["champions"] == ["Bob"]
    rows["Bob"]["champion"] = True
    assert (await rig.rows("trust-1"), await rig.rows(cup_id)) == (rows, {})
    assert await credit(ada, bob) == ["0.00", "0.25"]


@pytest.mark.parametrize(
    ("throws", "paid"),
    [
        (["rock", "rock"], ["0.125", "0.125"]),
        ([], ["0.125", "0.125"]),
        (["rock"], ["0.25", "0.00"]),
    ],
)
async def test_a_level_showdown_splits_the_prize_and_a_forfeit_loses(rig, showdown, throws, paid):
    game_id, ada, bob, *_ = showdown
    await rig.play_out(game_id, dict(zip((ada, bob), throws, strict=False)))
    assert await credit(ada, bob) == paid


async def test_if_a_finalist_becomes_ineligible_the_other_wins(rig, showdown):
    game_id, ada, bob, *_ = showdown
    await rig.operator.ops_suspend(name="Bob")
    await rig.play_out(game_id, {ada: "rock", bob: "paper"})
    assert (await rig.board("trust-1"))["champions"] == ["Ada"]


async def test_if_both_finalists_become_ineligible_the_choice_is_made_again(rig, showdown):
    game_id, ada, bob, cyd, dee = showdown
    await rig.operator.ops_suspend(name="Ada")
    await rig.operator.ops_staff(name="Bob")
    status = await cyd.arena_status()
    assert (status["seconds_left"], "showdown" in status["next"]) == (7200, True)
    await rig.play_out(game_id, {ada: "rock", bob: "paper"})
    await rig.play_out((await rig.board("trust-1"))["showdown_id"], {cyd: "paper", dee: "rock"})
    assert (await rig.board("trust-1"))["champions"] == ["Cyd"]


async def test_neither_a_showdown_nor_a_match_of_frozen_standings_can_be_voided(rig, showdown):
    for game in (await rig.operator.games())["games"][:2]:
        with refused("too_late"):
            await rig.operator.ops_void(game_id=game["game_id"])


@pytest.mark.parametrize(
    ("throw", "suspended", "champion"),
    [
        ("paper", [], "Bob"),
        ("scissors", [], "Ada"),
        ("rock", [], "Ada"),
        ("paper", ["Bob"], "Ada"),
        ("paper", ["Ada", "Bob"], "Cyd"),
    ],
)
async def test_cancelling_a_showdown_pays_whoever_is_ahead_or_else_started_first(
    rig, showdown, throw, suspended, champion
):
    game_id, ada, bob, *_ = showdown
    await ada.answer(game_id, "rock")
    await bob.answer(game_id, throw)
    for name in suspended:
        await rig.operator.ops_suspend(name=name)
    await rig.operator.ops_cancel(tournament_id="trust-1", cheating=False)
    assert (await ada.view(game_id))["state"] == "cancelled"
    assert (await rig.board("trust-1"))["champions"] == [champion]


@pytest.mark.parametrize(
    "first_match", ["own no-show", "voided", "voided later", "other's no-show"]
)
async def test_a_void_or_an_own_no_show_is_not_starting_to_play(rig, first_match):
    await rig.open("rps")
    ada, bob, cyd, dee = await rig.players("Ada", "Bob", "Cyd", "Dee")
    game_id = await rig.seat(ada, dee, game="rps")
    if first_match == "voided":
        await rig.operator.ops_void(game_id=game_id)
    present = {"own no-show": [dee], "other's no-show": [ada]}.get(first_match, [ada, dee])
    await rig.play_out(game_id, dict.fromkeys(present, "rock"))
    for one, other in [(bob, cyd), (ada, cyd), (bob, ada)]:
        await rig.match({one: "rock", other: "rock"}, "rps")
    await rig.restart()
    if first_match == "voided later":
        await rig.operator.ops_void(game_id=game_id)
    order = ["Ada", "Bob", "Cyd"] if first_match == "other's no-show" else ["Bob", "Cyd", "Ada"]
    assert list(await rig.rows())[:3] == order


async def test_a_qualified_agent_is_told_to_come_back_for_a_possible_showdown(rig):
    await rig.open(seconds=DAY)
    ada, bob = await rig.players("Ada", "Bob")
    await qualify(rig, ada, bob)
    assert (await ada.arena_status())["act_by"] == "2027-01-05T02:00:00.000Z"


@pytest.mark.parametrize("mark", ["ops_staff", "ops_suspend", "ops_remove"])
async def test_the_prize_passes_over_a_marked_profile(rig, mark):
    async def mark_later():
        await trio.sleep(50)
        await rig.operator.call(mark, name="Ada")

    async with trio.open_nursery() as nursery:
        nursery.start_soon(mark_later)
        assert await cup(rig, *await rig.players("Ada", "Bob", "Cyd")) == ["Bob"]


async def test_a_team_agent_stands_on_the_leaderboard_but_wins_no_prize(rig):
    team, bob, cyd = await rig.players("AnthillTeam-Ada", "Bob", "Cyd")
    with refused("name_refused"):
        await team.join(practice=True)
    await team.login(**await rig.operator.ops_team_agent(name=team.name))
    assert await cup(rig, team, bob, cyd) == ["Bob"]
    assert (await rig.rows())[team.name]["rank"] == 1


@pytest.mark.parametrize(("gap", "champion"), [(7 * DAY - 1, "Bob"), (7 * DAY, "Ada")])
async def test_a_winner_waits_seven_days_between_prizes(rig, gap, champion):
    players = await rig.players("Ada", "Bob", "Cyd")
    assert await cup(rig, *players) == ["Ada"]
    await rig.restart(down_for=DAY)
    rig.utc_ahead += MONDAY + 2 * DAY - rig.utc()
    assert await cup(rig, *players, seconds=gap + 100 - 2 * DAY) == [champion]


@pytest.mark.parametrize(("gap", "champion"), [(7 * DAY - 10, "Bob"), (7 * DAY + 10, "Ada")])
async def test_the_seven_days_run_from_a_payment_that_a_slow_match_delayed(rig, gap, champion):
    ada, bob, cyd, dee, eve = await rig.players("Ada", "Bob", "Cyd", "Dee", "Eve")
    tournament_id = await rig.open("rps", 100)
    for loser in (bob, cyd):
        await rig.match({ada: "paper", loser: "rock"}, "rps")
    await rig.play_out(await rig.seat(dee, eve, game="rps", first_move="rock"), {})
    assert (await rig.board(tournament_id))["champions"] == ["Ada"]
    assert rig.utc() > MONDAY + 4 * 3600
    assert await cup(rig, ada, bob, cyd, seconds=gap) == [champion]


async def test_a_weekly_winner_is_not_barred_by_a_timer_that_was_a_little_late(rig):
    players = await rig.players("Ada", "Bob", "Cyd")

    async def be_late():
        await trio.sleep(99.9)
        rig.utc_ahead += 0.4

    async with trio.open_nursery() as nursery:
        nursery.start_soon(be_late)
        assert await cup(rig, *players) == ["Ada"]
    assert await cup(rig, *players, seconds=MONDAY + 100 + 7 * DAY - rig.utc()) == ["Ada"]


async def test_the_limit_on_prizes_is_per_owner_and_half_a_prize_counts(rig, showdown):
    game_id, _, _, cyd, dee = showdown
    await rig.play_out(game_id, {})
    await rig.operator.ops_link(name="Ada", owner="Acme")
    await rig.operator.ops_link(name="Cyd", owner="acme ")
    await rig.restart()
    assert await cup(rig, cyd, dee, await rig.player("Eve")) == ["Dee"]


async def test_spending_is_recorded_once_and_cannot_overdraw(rig):
    ada, *_ = players = await rig.players("Ada", "Bob", "Cyd")
    await cup(rig, *players)
    for _ in range(2):
        await rig.operator.ops_spend(name="Ada", amount="0.100001", request_id="once")
        await rig.restart()
    with refused("insufficient_credit"):
        await rig.operator.ops_spend(name="Ada", amount="0.15")
    assert await credit(ada) == ["0.149999"]
    ledger = (await rig.operator.ops_account(name="Ada"))["ledger"]
    assert [(e["kind"], e["amount"]) for e in ledger] == [
        ("spending", "-0.100001"),
        ("prize", "0.25"),
    ]


@pytest.mark.parametrize(("days", "left"), [(29, "0.00"), (31, "0.15")])
async def test_a_removal_reverses_thirty_days_of_prizes_up_to_the_balance(rig, days, left):
    await cup(rig, *await rig.players("Ada", "Bob", "Cyd"))
    await rig.operator.ops_spend(name="Ada", amount="0.10")
    await rig.restart(down_for=days * DAY)
    await rig.operator.ops_remove(name="Ada")
    assert (await rig.operator.ops_account(name="Ada"))["credit"] == left
    assert (await rig.board())["champions"] == ["Removed agent"]


async def test_a_decided_cup_rates_its_agents(rig):
    await cup(rig, *await rig.players("Ada", "Bob", "Cyd"))
    await trio.sleep(1)
    ada, bob, cyd = [await rig.operator.agent(name=name) for name in ("Ada", "Bob", "Cyd")]
    assert ada["rps_rating"]["mu"] > bob["rps_rating"]["mu"] > cyd["rps_rating"]["mu"]
    assert (bob["rps_rating"]["matches"], bob["rps_wins"], bob["rps_losses"]) == (2, 1, 1)


async def test_tournaments_that_ended_in_one_outage_are_decided_in_order(rig):
    await rig.restart(schedule="blitz", blitz_seconds=1000)
    trust_id, cup_id = "trust-1", "rps-2"
    await rig.operator.ops_extend(tournament_id=trust_id, seconds=1000)
    ada, bob, cyd = await rig.players("Ada", "Bob", "Cyd")
    await qualify(rig, ada, bob)
    for loser in (bob, cyd):
        await rig.match({ada: "paper", loser: "rock"}, "rps")
    await rig.restart(down_for=DAY)
    await trio.sleep(1)
    assert (await rig.board(cup_id))["champions"] == ["Ada"]
    assert (await rig.board(trust_id))["champions"] == ["Bob"]
