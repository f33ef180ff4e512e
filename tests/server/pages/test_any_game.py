"""Games that the pages have no code for."""

import re
from importlib.resources import files

import pytest
from playwright.sync_api import expect

from anthill.protocol.games.catalogue import OFFICIAL
from anthill.protocol.plugins.loading import SHIPPED
from tests.server.pages.clock import skip_until
from tests.server.pages.scenes import (
    PHONE,
    SETTINGS,
    card,
    entrant,
    fits,
    pair,
    play_on,
    seed_next_game,
    table_match,
)
from tests.support import seeded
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
# For each turn, whether it put out seat 0, in a game that has no `put_out` fact to say so.
PUT_OUT_IN = """async (view) => {
  const moves = new URL("../game/moves.js", document.querySelector("script[src]").src);
  const { isPutOut } = await import(moves);
  return view.history.map((entry) => isPutOut(view, entry, 0));
}"""


@pytest.fixture(scope="module")
def arena(tmp_path_factory):
    folder = tmp_path_factory.mktemp("arena")
    (folder / "marathon.toml").write_text(LONG_GAME)
    (folder / "crowd.py").write_text(CROWD_GAME)
    games = ["marathon.toml", "crowd.py", "werewolf", "donor"]
    with Server(folder, f"games = {games}{SETTINGS}", command=seeded.COMMAND) as server:
        yield server


def test_no_script_names_a_game():
    scripts = list((files("anthill.server.pages") / "data/static/js").rglob("*.js"))
    games = "|".join([*OFFICIAL, *SHIPPED])
    named = re.compile(rf"""["']({games})["']|\b({games}):""")
    assert len(scripts) > 20
    assert [script.name for script in scripts if named.search(script.read_text())] == []


def test_eight_seats_with_talk_are_watched_and_replayed_and_a_message_stays_text(page, arena):
    match = table_match(arena, *(f"Seat-{seat}" for seat in range(8)), game="crowd")
    page.set_viewport_size(PHONE)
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
    expect(page.locator(".ending")).to_contain_text("Seat-0 scored most, with 288 points.")
    expect(page.locator(".seat").first).to_contain_text("Top score")
    page.get_by_role("button", name="Start").click()
    forward = page.get_by_role("button", name="Next turn")
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    forward.scroll_into_view_if_needed()
    place = forward.bounding_box()
    forward.click()
    expect(page.locator(".commentary")).to_contain_text(
        "The pot held 140, so each share was 28. A share is the pot times 1.6, divided by 8."
    )
    assert forward.bounding_box() == place
    expect(page.locator(".score")).to_have_text(["48", *["28"] * 7])
    expect(said).to_contain_text(MESSAGE)


def test_a_long_game_shows_the_turns_near_the_one_on_show(page, arena):
    match = table_match(arena, "Ada", "Bob", game="marathon")
    match.play_out("constructor", "contest")
    page.goto(match.url)
    turns = page.locator(".timeline thead th[scope=col]")
    expect(page.locator(".commentary")).to_contain_text(
        "Ada played constructor, Bob played contest."
    )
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
    expect(card(page, "The games").get_by_text("A long game.")).to_be_hidden()
    card(page, "The games").get_by_text("4 more: Marathon, Crowd, Werewolf").click()
    expect(card(page, "The games").get_by_text("A long game.")).to_be_visible()
    leaders = card(page, "Marathon leaders")
    expect(leaders).to_contain_text(re.compile("Points a turn.*Cyd.*1000.00"))


def test_hidden_roles_are_revealed_at_the_end_and_a_replay_shows_what_one_seat_knew(page, arena):
    seed_next_game(arena)
    match = table_match(arena, *(f"Folk-{seat}" for seat in range(7)), game="werewolf")
    roles = [each.my_game(game_id=match.game_id) for each in match.players]
    roles = [view["players"][view["seat"]]["role"] for view in roles]
    wolves = [seat for seat, role in enumerate(roles) if role == "wolf"]
    seer, victim = roles.index("seer"), roles.index("villager")

    def pick(view):
        """The wolves kill a villager. All else is aimed at the wolves."""
        targets = [victim] if view["open"]["turn"] == 1 and view["seat"] != seer else wolves
        choices = view["open"]["choices"]
        return next((f"seat_{at}" for at in targets if f"seat_{at}" in choices), choices[0])

    page.goto(match.url)
    seats = page.locator(".seat")
    expect(seats).to_have_text([re.compile("Role hidden.*Turn 1: secret")] * 7)
    match.players[wolves[0]].arena_say(game_id=match.game_id, turn=1, message=f"seat_{victim}?")
    play_on(match.players, match.game_id, pick, until=lambda view: view["history"])
    expect(page.locator(".commentary")).to_contain_text(f"Folk-{victim} was killed in the night.")
    expect(seats.nth(victim)).to_contain_text("Out of the game")
    expect(page.get_by_role("img", name="Hidden")).to_have_count(7)
    expect(page.locator(".narration")).not_to_contain_text("Scores leave out")
    expect(card(page, "This game")).to_contain_text("A move names a player, such as Folk-3.")

    play_on(match.players, match.game_id, pick, until=lambda view: len(view["history"]) == 3)
    victims_row = page.locator(".timeline tbody tr").nth(victim)
    expect(victims_row.get_by_role("img", name="Out", exact=True)).to_have_count(2)

    play_on(match.players, match.game_id, pick)
    expect(page.locator(".commentary")).to_contain_text("The village won.")
    expect(seats).to_contain_text([role.title() for role in roles])
    expect(page.locator(".seat.out")).to_have_count(4)
    expect(page.locator(".seat.out .move", has_text="Turn 4Out")).to_have_count(3)
    expect(seats.nth(wolves[1]).locator(".move")).to_contain_text("Put out")
    expect(page.locator(".legend")).to_contain_text("Sat outOut of the game")
    page.locator(".timeline thead th[scope=col]").first.click()
    expect(seats.nth(victim).locator(".move")).to_have_text("Turn 1Put out")
    expect(page.locator(".seat.out")).to_have_count(1)
    expect(seats.nth(wolves[0])).to_contain_text(f"Folk-{victim} +0Folk-{wolves[0]}'s side: wolves")
    said = page.get_by_role("region", name="Messages")
    expect(said).to_contain_text(f"seat_{victim} (Folk-{victim})?")
    expect(page.locator(".narration")).to_contain_text("was hidden until the end")

    page.get_by_label("Show").select_option(label=f"What Folk-{seer} (seer) knew")
    expect(page.get_by_text("Role hidden")).to_have_count(6)
    expect(said).to_contain_text("Nothing was heard.")
    page.get_by_role("button", name="Next turn").click()
    known = page.get_by_role("list", name="Known of the others")
    expect(known).to_have_text(f"Folk-{wolves[0]}Side: wolvesTurn 1")
    page.get_by_role("button", name="End").click()
    expect(page.locator(".ending")).to_contain_text(f"the scores as Folk-{seer} knew them")
    expect(page.locator(".board")).not_to_contain_text(re.compile("Top score|scored most"))

    own = {"seat": 0, "players": [{}], "history": [{"turn": 1}, {"turn": 2}]}
    assert page.evaluate(PUT_OUT_IN, own) == [False, True]
    assert page.evaluate(PUT_OUT_IN, own | {"players": [{"forfeited": True}]}) == [False, False]
    own["history"].append({"turn": 3, "out": [0]})
    assert page.evaluate(PUT_OUT_IN, own) == [False, True, False]


def test_a_seat_that_resigned_is_not_said_to_sit_the_later_turns_out(page, arena):
    match = table_match(arena, *(f"Crew-{seat}" for seat in range(8)), game="crowd")
    match.players[0].arena_leave(game_id=match.game_id)
    play_on(match.players[1:], match.game_id, lambda _: "all", lambda view: view["history"][1:])
    page.goto(match.url)
    expect(page.locator(".move").first).to_contain_text("Turn 2Resigned")


def test_twelve_seats_fit_a_phone_and_their_amounts_are_charted(page, arena):
    seed_next_game(arena)
    match = table_match(arena, *(f"A-rather-long-name-{seat}" for seat in range(12)), game="donor")
    page.set_viewport_size(PHONE)
    page.goto(match.url)
    expect(page.get_by_text("Turn 1: sits out")).to_have_count(6)
    expect(page.get_by_text("Turn 1: to move")).to_have_count(6)
    play_on(match.players, match.game_id, lambda view: 10, until=lambda view: view["history"])
    expect(page.locator(".narration")).to_contain_text("Scores leave out the points that are")
    assert fits(page)

    play_on(match.players, match.game_id, lambda view: 10)
    expect(page.locator(".ending")).to_contain_text("They are level, with 120 points each.")
    expect(page.get_by_text(re.compile("Recipient: A-rather"))).to_have_count(6)
    expect(page.get_by_role("img", name="Amounts").locator(".shape")).to_have_count(72)
    marks = page.locator(".timeline .shape").evaluate_all("all => all.map((it) => it.outerHTML)")
    assert len(set(marks)) == 12
    assert fits(page)


def test_a_replay_keeps_the_rules_that_it_was_played_under(open_page, tmp_path):
    (tmp_path / "marathon.toml").write_text(LONG_GAME.replace("30", "2"))
    (tmp_path / "sprint.toml").write_text(
        LONG_GAME.replace("30", "1").replace("marathon", "sprint")
    )
    page, early = open_page(), open_page()
    with Server(tmp_path, SETTINGS) as server:

        def restart(games):
            server.kill()
            server.config.write_text(f"games = {games}{SETTINGS}")
            server.start()

        early.goto(server.url)
        expect(card(early, "The games")).to_be_visible()
        restart(["marathon.toml", "sprint.toml"])
        match = table_match(server, "Ada", "Bob", game="marathon")
        match.play(1, "constructor", "contest")
        skip_until(early.locator(".television"), "Ada")
        expect(early.locator(".television .chip .initials")).to_have_text(["C1", "C2"])
        match.play(2, "constructor", "contest")
        removed = table_match(server, "Cyd", "Dee", game="sprint")
        removed.play(1, "contest", "sealed")

        (tmp_path / "marathon.toml").write_text(LONG_GAME.replace("900", "7"))
        restart(["marathon.toml"])
        page.goto(match.url)
        expect(card(page, "This game")).to_contain_text("Both constructor: 900 each.")
        page.goto(removed.url)
        expect(page.locator(".chip .initials")).to_have_text(["C2", "S"])
