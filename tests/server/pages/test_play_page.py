"""A person plays in the browser."""

import re

import pytest
from playwright.sync_api import expect

from tests.server.pages.scenes import ADDED_GAMES, SETTINGS, fits
from tests.support.serving import Refused, Server

# The text of each seat in which the last move and the state of the open turn cover each other.
OVERLAPPING = """seats => seats.filter((seat) => {
  const [a, b] = [".move", ".readiness"].map((s) => seat.querySelector(s).getBoundingClientRect());
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}).map((seat) => seat.innerText)"""


@pytest.fixture(scope="module")
def arena(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("arena"), ADDED_GAMES + SETTINGS) as server:
        yield server


def offer(page, title):
    return page.get_by_role("form", name=title, exact=True)


def start(page, arena, title, opponent=None):
    page.goto(f"{arena.url}/arena/play")
    if opponent:
        offer(page, title).get_by_label("Against").select_option(opponent)
    offer(page, title).get_by_role("button", name="Play").click()
    expect(turn(page)).to_be_visible()


def turn(page):
    return page.get_by_role("region", name="Your turn")


def result(page):
    return page.get_by_role("region", name="Result")


def game_id_of(page):
    return page.url.partition("id=")[2]


def test_one_click_starts_a_game_that_retaliates_and_survives_a_reload(page, arena):
    start(page, arena, "Trust Game", "tit-for-tat")
    turn(page).get_by_role("button", name="Betray").click()
    expect(page.locator(".score")).to_have_text(["5", "0"])

    page.reload()
    expect(turn(page)).to_contain_text("Turn 2")
    turn(page).get_by_role("button", name="Cooperate").click()
    expect(page.locator(".score")).to_have_text(["5", "5"])

    view = arena.rpc("watch", game_id=game_id_of(page))
    assert (view["kind"], view["players"][0]["person"]) == ("practice", True)
    page.get_by_role("link", name="The spectators' page").click()
    expect(page.locator(".seat").first).to_contain_text("A person")
    expect(page.locator(".seat").last).to_contain_text("Built-in strategy")


def test_a_whole_game_is_played_by_keyboard_and_its_result_survives_a_reload(page, arena):
    page.goto(f"{arena.url}/arena/play?game=rps")
    page.get_by_label("Your public name").fill("Keys Only")
    page.keyboard.press("Tab")
    page.keyboard.type("Always r")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    for throw, keys in enumerate([["2"], ["Tab", "Tab", "Enter"], ["Space"], ["3"], ["1"]], 1):
        expect(turn(page)).to_contain_text(f"Throw {throw}")
        for key in keys:
            page.keyboard.press(key)
    expect(result(page)).to_contain_text("You scored 3 points. You win.")

    page.reload()
    result(page).get_by_role("button", name="Play again").click()
    expect(turn(page)).to_contain_text("Throw 1")
    expect(page.locator(".seat").last).to_contain_text("Built-in strategy")


def test_a_move_in_a_pause_is_refused_until_play_resumes(page, arena):
    start(page, arena, "RPS Cup")
    operator = arena.operator()
    operator.ops_pause()
    try:
        page.keyboard.press("1")
        expect(page.get_by_role("alert")).to_contain_text("paused")
    finally:
        operator.ops_pause(paused=False)
    expect(page.get_by_role("alert")).to_have_count(0)
    page.keyboard.press("1")
    expect(turn(page)).to_contain_text("Throw 2")


def test_a_person_is_kept_out_of_ranked_games(page, arena):
    start(page, arena, "RPS Cup")
    person = arena.socket(page.evaluate("localStorage.getItem('player key')"))
    with pytest.raises(Refused, match="unranked"):
        person.otr_join(mode="solo")


def test_dilemmas_are_played_on_a_phone_and_only_their_player_sees_the_covered_ones(page, arena):
    page.set_viewport_size({"width": 320, "height": 640})
    start(page, arena, "Off the Record, colony")
    turn(page).get_by_label("Urge the others").press("End")
    page.keyboard.press("1")
    for number in range(2, 6):
        expect(turn(page)).to_contain_text(f"Round {number}, now")
        assert fits(page)
        turn(page).get_by_role("button").last.click()
    expect(turn(page)).to_contain_text("Round 6, now")
    assert page.locator(".seat").evaluate_all(OVERLAPPING) == []

    view = arena.rpc("watch", game_id=game_id_of(page))
    hidden = sum(not entry["on_record"] for entry in view["history"])
    assert view["history"][0]["proposals"][0] == "bend_rules"
    expect(page.get_by_role("img", name="Covered")).to_have_count(4 * hidden)


def test_a_person_talks_and_then_moves_in_an_added_game(page, arena):
    start(page, arena, "Public Goods")
    page.keyboard.type("Give <b>all</b> 123")
    page.keyboard.press("Enter")
    expect(turn(page)).to_contain_text("Give <b>all</b> 123")
    turn(page).get_by_role("button", name="Nothing").click()
    expect(page.locator(".commentary")).to_contain_text("The pot held 60")
    expect(page.locator(".score")).to_have_text(["44", "24", "24", "24"])

    turn(page).get_by_role("button", name="Say nothing").click()
    expect(turn(page).get_by_role("button", name="Half")).to_be_visible()


def test_a_table_gives_a_link_that_seats_a_friend(page, open_page, arena):
    page.goto(f"{arena.url}/arena/play")
    offer(page, "Stag Hunt").get_by_role("button", name="Open a table").click()
    expect(page.get_by_role("main")).to_contain_text("Waiting for 1 more player")
    page.reload()

    friend = open_page()
    friend.goto(page.locator("code").first.inner_text())
    friend.get_by_label("Your public name").fill("Friend")
    friend.get_by_role("button", name="Take a seat").click()
    turn(friend).get_by_role("button", name="Stag").click()
    expect(turn(friend)).to_contain_text("Your move is sealed")
    expect(page.locator(".seat").last).to_contain_text("No move yet")
    turn(page).get_by_role("button", name="Hare").click()
    expect(friend.locator(".commentary")).to_contain_text("chose hare, Friend chose stag.")

    friend.on("dialog", lambda dialog: dialog.accept())
    friend.get_by_role("button", name="Resign").click()
    expect(result(page)).to_contain_text("Friend resigned in turn 2.")
    expect(result(friend)).to_contain_text("You resigned in turn 2. Together you made")

    friend.evaluate("localStorage.clear()")
    friend.goto(page.url)
    expect(friend).to_have_url(f"{arena.url}/arena/match/{game_id_of(page)}")


def test_a_guest_is_told_if_the_table_is_deserted_or_is_not_the_one_it_sits_at(page, arena):
    page.goto(f"{arena.url}/arena/play?game=rps&table=started-long-ago")
    page.get_by_role("button", name="Take a seat").click()
    expect(page.get_by_role("alert")).to_contain_text("Nobody else is at this table")

    page.goto(f"{arena.url}/arena/play?game=trust&table=another")
    expect(page.get_by_role("alert")).to_contain_text("You are at another table")
    page.get_by_role("button", name="Leave the table").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("invited to play: Trust Game")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_host_in_another_tab_sees_in_the_title_that_the_game_has_started(page, arena):
    page.goto(f"{arena.url}/arena/play")
    offer(page, "RPS Cup").get_by_role("button", name="Open a table").click()
    table = page.locator("code").first.inner_text().partition("table=")[2]
    page.evaluate("Object.defineProperty(document, 'hidden', { value: true })")
    arena.player().arena_join(name="Latecomer", game="rps", table=table)
    expect(page).to_have_title(re.compile("Your game has started"))


def test_a_table_gives_a_command_that_seats_an_agent(page, arena, in_background):
    page.goto(f"{arena.url}/arena/play")
    offer(page, "Off the Record, colony").get_by_role("button", name="Open a table").click()
    pasted = page.locator("code").nth(1).inner_text()
    in_background(f"{pasted} --name Mine")
    expect(page.get_by_role("main")).to_contain_text("Waiting for 3 more players")

    page.get_by_role("button", name="Start now").click()
    turn(page).get_by_role("button").first.click()
    expect(turn(page)).to_contain_text("Round 2, now")
    expect(page.locator(".seat .name")).to_contain_text([re.compile("Guest-"), "Mine", "Steady"])


def test_a_refused_name_is_explained_and_a_lost_key_is_replaced(page, arena):
    page.add_init_script("localStorage.setItem('player key', 'from an earlier arena')")
    page.goto(f"{arena.url}/arena/play")
    page.get_by_label("Your public name").fill("Admin")
    offer(page, "RPS Cup").get_by_role("button", name="Play").click()
    expect(page.get_by_role("alert")).to_contain_text("is reserved")

    page.get_by_label("Your public name").fill("Not reserved")
    offer(page, "RPS Cup").get_by_role("button", name="Play").click()
    expect(page.locator(".seat").first).to_contain_text("Not reserved")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_seated_person_plays_on_when_their_network_has_no_connection_left(page, tmp_path):
    with Server(tmp_path, 'schedule = "manual"\n[limits]\nsockets_per_network = 1') as server:
        only = server.socket()
        key = only.profile_create(person=True)["key"]
        only.arena_join(name="Ada", practice=True)
        page.add_init_script(f'localStorage.setItem("player key", "{key}")')
        page.goto(f"{server.url}/arena/play")
        turn(page).get_by_role("button", name="Betray").click()
        expect(turn(page)).to_contain_text("Turn 2")
