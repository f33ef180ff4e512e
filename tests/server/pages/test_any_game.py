"""Games that the pages have no code for."""

import re
from importlib.resources import files

import pytest
from playwright.sync_api import expect

from tests.server.pages.scenes import SETTINGS, card, entrant, fits, pair, table_match
from tests.support.serving import Server

MESSAGE = '<img src=x onerror="alert(1)"> ' + "W" * 200
# Its moves are named after things that a script might mistake them for.
LONG_GAME = """
name = "marathon"
title = "Marathon"
summary = "A long game."
turns = 30
choices = ["constructor", "contest", "sealed"]
[payoffs]
constructor = { constructor = 900, contest = -400, sealed = 0 }
contest = { constructor = 1000, contest = 1, sealed = 0 }
sealed = { constructor = 0, contest = 0, sealed = 0 }
"""
CROWD_GAME = """
from anthill.protocol.games.public_goods import PublicGoods

class Crowd(PublicGoods):
    name, title, seats = "crowd", "Crowd", 8

GAME = Crowd()
"""


@pytest.fixture(scope="module")
def arena(tmp_path_factory):
    folder = tmp_path_factory.mktemp("arena")
    (folder / "marathon.toml").write_text(LONG_GAME)
    (folder / "crowd.py").write_text(CROWD_GAME)
    with Server(folder, 'games = ["marathon.toml", "crowd.py"]' + SETTINGS) as server:
        yield server


def test_no_script_names_a_game():
    scripts = list((files("anthill.server.pages") / "data/static/js").rglob("*.js"))
    named = re.compile(r"""["'](trust|rps|solo|colony)["']|\b(trust|rps|solo|colony):""")
    assert len(scripts) > 20
    assert [script.name for script in scripts if named.search(script.read_text())] == []


def test_eight_seats_with_talk_are_watched_and_replayed_and_a_message_stays_text(page, arena):
    match = table_match(arena, *(f"Seat-{seat}" for seat in range(8)), game="crowd")
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto(match.url)
    for seat, player in enumerate(match.players):
        expect(page.locator(".seat").nth(seat)).to_contain_text("Turn 1: to speak")
        expect(page.get_by_role("main")).not_to_contain_text("<img")
        player.arena_say(game_id=match.game_id, turn=1, message="" if seat else MESSAGE)
    said = page.get_by_role("region", name="Messages")
    expect(said).to_have_text(f"Said before turn 1Seat-0{MESSAGE}")
    assert page.locator("main img").count() == 0
    assert fits(page)

    match.play_out("nothing", *["all"] * 7)
    expect(page.locator(".ending")).to_be_visible()
    page.get_by_role("button", name="Start").click()
    page.get_by_role("button", name="Next turn").click()
    expect(page.locator(".commentary")).to_contain_text("The pot held 140")
    expect(page.locator(".score")).to_have_text(["48", *["28"] * 7])
    expect(said).to_contain_text(MESSAGE)


def test_a_long_game_shows_the_turns_near_the_one_on_show(page, arena):
    match = table_match(arena, "Ada", "Bob", game="marathon")
    match.play_out("constructor", "contest")
    page.goto(match.url)
    turns = page.locator(".timeline thead th[scope=col]")
    expect(page.locator(".commentary")).to_contain_text("Ada chose constructor, Bob chose contest.")
    expect(page.locator(".score")).to_have_text(["−12,000", "30,000"])
    expect(turns).to_have_text([str(turn) for turn in range(19, 31)])
    expect(page.locator(".legend li")).to_have_text(["C1Constructor", "C2Contest", "SSealed"])

    page.get_by_role("button", name="Start").click()
    expect(turns).to_have_text([str(turn) for turn in range(1, 13)])


def test_its_tournament_has_standings_and_the_front_page_describes_it(page, arena):
    arena.operator().ops_open(game="marathon", seconds=600)
    players = [entrant(arena, "Cyd"), entrant(arena, "Dee")]
    pair(arena, players, game="marathon").play_out("contest", "constructor")
    page.goto(arena.url)
    expect(card(page, "The games")).to_contain_text("MarathonPlayA long game.")
    leaders = card(page, "Marathon leaders")
    expect(leaders).to_contain_text(re.compile("Points a turn.*Cyd.*1000.00"))
