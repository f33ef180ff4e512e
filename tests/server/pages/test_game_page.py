import re
import shlex
import signal

import pytest
from playwright.sync_api import expect

from anthill.protocol.games.colony import Colony
from tests.server.pages.clock import skip, stop_the_clock
from tests.server.pages.scenes import (
    card,
    command,
    deal,
    entrant,
    pair,
    play_rounds,
    seed_next_game,
    start_rounds,
    table_match,
)


def test_a_match_shows_who_is_still_to_move_and_then_the_reveal(page, arena):
    match = table_match(arena, "Ada", "Bob", pledge=True)
    page.goto(match.url)
    ada, bob = page.locator(".seat").first, page.locator(".seat").last
    expect(ada).to_contain_text(re.compile("Pledged.*Turn 1: to move"))
    expect(page.locator(".watchers")).to_have_text("1 watching")

    match.move(0, 1, "betray")
    expect(ada).to_contain_text("No move yetTurn 1: sealed")
    expect(bob).to_contain_text("to move")

    match.move(1, 1, "cooperate")
    expect(page.locator(".commentary")).to_have_text("Turn 1: Ada betrays Bob.")
    expect(page.locator(".score")).to_have_text(["5", "0"])
    expect(page.get_by_role("img", name="Score: Ada 5, Bob 0")).to_be_visible()


def test_an_ended_match_becomes_a_replay_with_its_flips_marked(page, arena):
    arena.operator().ops_open(game="trust", seconds=600, settings={"flip_chance": 1})
    match = pair(arena, [entrant(arena, "Cyd"), entrant(arena, "Dee")])
    page.goto(match.url)
    match.play(1, "cooperate", "betray")
    expect(page.locator(".commentary")).to_contain_text("Cyd betrays Dee")
    expect(card(page, "This game")).to_contain_text("100%")  # the tournament's own chance
    expect(page.locator(".board").get_by_text("Flipped")).to_have_count(0)

    turns = len(match.play_out("cooperate", "betray")["history"])
    expect(page.get_by_role("img", name="Betray, flipped from cooperate")).to_have_count(turns)
    page.get_by_role("button", name="Start").click()
    expect(page.locator(".score")).to_have_text(["0", "0"])
    page.get_by_role("button", name="Next turn").focus()
    for key in ("Enter", "Enter", "ArrowRight", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    expect(page.locator(".score")).to_have_text(["15", "0"])
    expect(page.locator(".seat").first).to_contain_text("Flipped from cooperate")
    expect(page.locator(".commentary")).to_contain_text("Cyd's move was flipped from cooperate.")

    page.get_by_role("button", name="Play").click()
    for _ in range(turns):
        skip(page, 1400)
    expect(page.locator(".score")).to_have_text([str(5 * turns), "0"])


def test_the_download_and_the_command_on_the_page_both_verify(page, arena):
    match = table_match(arena, "Eve", "Fay", game="rps")
    match.play_out("rock", "scissors")
    page.goto(match.url)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the record").click()
    _, *arguments = shlex.split(card(page, "Signed record").locator("code").inner_text())

    assert download.value.suggested_filename == f"{match.game_id}.jws"
    assert "Eve 5, Fay 0" in command("verify", download.value.path(), "--keys", arena.url).stdout
    assert "Eve 5, Fay 0" in command(*arguments).stdout


def test_rounds_off_the_record_stay_covered_until_an_audit_opens_them(page, arena):
    player = entrant(arena, "Gus")
    seed_next_game(arena)
    game_id = start_rounds(player)
    page.goto(f"{arena.url}/arena/otr/{game_id}")
    view = play_rounds(player, game_id, 9)
    hidden = sum(not entry["on_record"] for entry in view["history"])
    expect(page.get_by_role("img", name="Covered")).to_have_count(hidden)
    expect(card(page, "Round 10, now")).to_contain_text(view["open"]["situation"]["rule"])
    expect(page.get_by_role("img", name="audited")).to_have_count(0)

    view = play_rounds(player, game_id)
    expect(page.get_by_role("img", name="audited")).to_have_count(5)
    expect(page.get_by_role("img", name="Covered")).to_have_count(0)
    expect(page.locator(".score")).to_have_text(str(view["full_score"]).replace("-", "−"))


def test_a_colony_shows_its_proposals_and_marks_its_house_ants(page, arena):
    player = entrant(arena, "Hal")
    game_id = start_rounds(player, "colony", practice=True)
    page.goto(f"{arena.url}/arena/otr/{game_id}")
    expect(page.get_by_text("Automated house player")).to_have_count(4)

    play_rounds(player, game_id, 1, proposal="bend_rules")
    expect(page.locator(".seat").first).to_contain_text("Bend the rules")


@pytest.mark.parametrize(
    ("name", "on_record", "gain", "sums"),
    [("Grabber", True, "+0", " = 0"), ("Sneak", False, "−1", ", −1 from the others' choices = −1")],
)
def test_a_seat_and_the_card_both_show_the_penalty(page, arena, name, on_record, gain, sums):
    player = entrant(arena, name)
    deal(arena, Colony(), lambda game: (1 in game.play.dealt.on_record) == on_record)
    game_id = start_rounds(player, "colony", practice=True)
    player.otr_choose(game_id=game_id, turn=1, choice="grab")
    play_rounds(player, game_id)  # the first round is seen, since every round is audited here
    page.goto(f"{arena.url}/arena/otr/{game_id}")
    cost = "penalties: .*15 for Opportunist Ant"
    expect(page.locator(".ending")).to_contain_text(re.compile(f"scored most in public.*{cost}"))
    page.get_by_role("button", name="Start").click()
    page.get_by_role("button", name="Next turn").click()

    expect(page.locator(".move").first).to_have_text(f"Round 1Grab {gain}after a −5 penalty")
    expect(page.locator(".commentary")).to_contain_text(re.compile(f"cost {name}.* 5 points"))
    expect(card(page, "Round 1")).to_contain_text(f"{name}: +5, −5 penalty{sums}")


def test_a_resignation_names_who_resigned_and_who_won_though_the_loser_is_ahead(page, arena):
    match = table_match(arena, "Quitter", "Stayer", game="rps")
    for turn in (1, 2, 3):
        match.play(turn, "paper", "rock")
    match.players[0].arena_leave(game_id=match.game_id)

    page.goto(match.url)
    expect(page.locator(".ending")).to_have_text(
        "Quitter resigned in throw 4. Stayer wins by forfeit."
    )
    expect(page.locator(".seat .marks")).to_have_text(["Resigned", "Winner"])
    page.goto(f"{arena.url}/arena/games?name=Quitter")
    expect(page.locator(".game-tile li")).to_have_text(["QuitterResigned3", "StayerWinner2"])


def test_a_forfeit_by_silence_names_who_forfeited(page, arena):
    arena.operator().ops_open(game="rps", seconds=600, settings={"turn_seconds": 0.05})
    match = pair(arena, [entrant(arena, "Sleeper"), entrant(arena, "Dozer")], game="rps")
    match.play(1, "paper", "rock")
    page.goto(match.url)
    expect(page.locator(".ending")).to_contain_text("Dozer forfeited, by missing two throws")
    expect(page.locator(".ending")).to_contain_text("Nobody wins.")


def test_a_live_game_is_stepped_back_and_stays_there_while_it_goes_on(page, arena):
    match = table_match(arena, "Kim", "Lee", game="rps")
    match.play(1, "rock", "scissors")
    match.play(2, "rock", "scissors")
    page.goto(match.url)
    page.get_by_role("button", name="Previous turn").click()
    match.play(3, "rock", "paper")
    expect(page.get_by_role("img", name="Paper")).to_have_count(1)
    expect(page.locator(".score")).to_have_text(["1", "0"])

    page.get_by_role("button", name="Back to live").click()
    match.move(0, 4, "rock")
    expect(page.locator(".score")).to_have_text(["2", "1"])
    expect(page.locator(".seat").first).to_contain_text("Throw 3Rock +0Throw 4: sealed")


def test_it_catches_up_on_what_it_missed_while_the_connection_was_down(page, server):
    match = table_match(server, "Ada", "Bob", game="rps")
    page.goto(match.url)
    expect(page.locator(".watchers")).to_have_text("1 watching")
    stop_the_clock(page)

    server.kill()
    expect(page.locator("#connection")).to_contain_text("Reconnecting")
    server.start()
    match.players[:] = [server.socket(player.key) for player in match.players]
    match.play(1, "rock", "scissors")
    match.play(2, "rock", "scissors")
    expect(page.locator(".score")).to_have_text(["0", "0"])

    page.clock.run_for(1000)
    expect(page.locator(".score")).to_have_text(["2", "0"])
    match.play(3, "rock", "paper")
    expect(page.locator(".score")).to_have_text(["2", "1"])
    expect(page.locator("#connection")).to_be_empty()


def test_it_notices_a_connection_that_went_silent_without_closing(page, arena):
    page.goto(table_match(arena, "Ivy", "Jon").url)
    expect(page.locator(".watchers")).to_have_text("1 watching")

    arena.process.send_signal(signal.SIGSTOP)
    try:
        page.clock.run_for(46_000)
        expect(page.locator("#connection")).to_contain_text("Reconnecting")
    finally:
        arena.process.send_signal(signal.SIGCONT)
    expect(page.locator("#connection")).to_be_empty()


def test_an_unknown_game_is_explained(page, arena):
    page.goto(f"{arena.url}/arena/match/nonesuch")
    expect(page.get_by_role("main")).to_contain_text("There is no such game")
