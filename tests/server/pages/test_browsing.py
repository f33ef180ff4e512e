"""Lists, searches, standings, and addresses that lead nowhere."""

import re

import pytest
from playwright.sync_api import expect

from tests.server.pages.clock import stop_the_clock
from tests.server.pages.scenes import card, career_path, entrant, pair, table_match


@pytest.fixture(scope="module")
def crowd(arena):
    """Thirty games, of which the first is Zoë's, against the house."""
    entrant(arena, "Zoë Quill").arena_join(name="Zoë Quill", game="rps", practice=True)
    for number in range(29):
        arena.player().arena_join(name=f"Extra-{number}", practice=True)


def test_an_agent_is_found_by_any_part_of_its_name(page, arena, crowd):
    page.goto(f"{arena.url}/arena/agents")
    page.get_by_role("searchbox").fill(" QUILL ")
    page.keyboard.press("Enter")
    expect(page.locator("td.name").first).to_have_text("Zoë Quill")
    expect(page.locator("tbody tr")).to_have_count(1)


@pytest.mark.parametrize(
    ("typed", "name"), [("zoe quill", "Zoë Quill"), ("house ant", "House Ant")]
)
def test_a_typed_name_need_not_be_exact_and_may_be_a_house_players(page, arena, crowd, typed, name):
    page.goto(arena.url + career_path("agent", typed))
    expect(page.get_by_role("heading", level=1)).to_have_text(name)
    page.goto(f"{arena.url}/arena/games?name={typed}")
    expect(page.locator(".game-tile")).to_have_text([re.compile("Zoë Quill.*House Ant")])


def test_a_model_is_found_by_a_search_and_by_a_name_that_is_not_exact(page, arena):
    arena.player().arena_join(name="Modelled", model="Llama-3.1-8B", practice=True)
    page.goto(f"{arena.url}/arena/agents?name=llama")
    card(page, "Models").get_by_role("link").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Llama-3.1-8B")
    page.goto(arena.url + career_path("model", "llama 3.1 8b"))
    expect(page.get_by_role("heading", level=1)).to_have_text("Llama-3.1-8B")


def test_the_model_spelt_as_typed_comes_first_and_a_removed_agents_is_left_out(arena):
    stated = {"Ann": "Big-GPT-5", "Ben": "GPT-5", "Cyd": "gpt 5", "Dee": "gpt-5-x"}
    for name, model in stated.items():
        arena.player().arena_join(name=name, model=model, practice=True)
    arena.operator().ops_remove(name="Dee")

    models = arena.rpc("agents", search="gpt 5")["models"]
    found = [(model["name"], model["is_same_name"]) for model in models]
    assert found == [("gpt 5", True), ("GPT-5", True), ("Big-GPT-5", False)]


def test_a_name_that_several_share_offers_them(page, arena, crowd):
    page.goto(arena.url + career_path("agent", "extra"))
    expect(page.get_by_role("main")).to_contain_text("No agent is called “extra”. Did you mean")
    page.get_by_role("link", name="Extra-28").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Extra-28")


def test_a_list_has_a_previous_page_and_back_returns_to_the_place(page, arena, crowd):
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto(f"{arena.url}/arena/games?game=trust")
    page.get_by_role("link", name="Next page").click()
    page.get_by_role("link", name="Previous page").click()
    expect(page).to_have_url(f"{arena.url}/arena/games?game=trust")

    tile = page.locator(".game-tile").nth(20)
    tile.click()
    expect(page.locator(".seat")).to_have_count(2)
    page.go_back()
    expect(tile).to_be_in_viewport()


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("/arena/games?game=chess&state=", "Game: there is no “chess”, so that filter is off."),
        ("/arena/otr?by=colour&offset=-1e99", "Rows: there is no “colour”"),
        ("/arena/games?tournament_id=x", "does not exist"),
        ("/arena/tournament/x", "There is no such tournament.See all tournaments"),
        ("/arena/model?name=x", "No model is called “x”."),
        ("/arena/nowhere", "There is no page at this address."),
        ("/records/x.jws", "Nothing here"),
    ],
)
def test_a_bad_address_is_explained_in_plain_words(page, arena, path, words):
    page.goto(arena.url + path)
    expect(page.get_by_role("main")).to_contain_text(words)


def test_a_pause_reaches_every_page_at_once_both_ways(open_page, arena, request):
    match, operator = table_match(arena, "Kim", "Lee"), arena.operator()
    request.addfinalizer(lambda: arena.rpc("lobby")["paused"] and operator.ops_pause(paused=False))
    page = open_page()
    banner = page.get_by_text("The arena is paused. No deadline")
    operator.ops_pause()
    for path in ("", "/games", "/agents", "/agent?name=Kim", "/otr", "/tournaments", "/play"):
        page.goto(f"{arena.url}/arena{path}")
        expect(banner).to_be_visible()

    page.goto(match.url)
    expect(page.locator(".clock")).to_have_text("The arena is paused", use_inner_text=True)
    stop_the_clock(page)  # so nothing is polled
    operator.ops_pause(paused=False)
    expect(banner).to_be_hidden()
    expect(page.locator(".clock")).to_contain_text("Turn 1 closes in", use_inner_text=True)
    operator.ops_pause()
    expect(banner).to_be_visible()


def test_standings_say_who_qualified_what_broke_a_tie_and_who_was_passed_over(page, arena):
    operator = arena.operator()
    cup = operator.ops_open(game="rps", seconds=600)["tournament_id"]
    staff, close, *losers = (entrant(arena, name) for name in ("Staffer", "Close", "Lo1", "Lo2"))
    for loser in losers:
        pair(arena, [staff, loser], game="rps").play_out("paper", "rock")
        match = pair(arena, [close, loser], game="rps")
        match.play(1, "rock", "rock")
        match.play_out("paper", "rock")
    operator.ops_staff(name="Staffer")
    operator.ops_end(tournament_id=cup)
    operator.ops_staff(name="Staffer", staff=False)  # the reason is the one that held then

    page.goto(f"{arena.url}/arena/tournament/{cup}")

    rows = card(page, "Standings").locator("tbody tr")
    expect(rows.first).to_contain_text("Staffer Qualified")
    expect(rows.first).to_contain_text("on a tie-break: throw difference")
    expect(rows.first).to_contain_text("Passed over for the prize: it belongs to the operator's")
    expect(rows.nth(1)).to_contain_text("Close Champion")
    expect(rows.nth(1)).not_to_contain_text("tie-break")


def test_a_models_page_opens_before_its_first_ranked_game_and_counts_each_game_once(page, arena):
    twins = [entrant(arena, name, "twin-model") for name in ("Castor", "Pollux")]
    arena.operator().ops_open(game="trust", seconds=600)
    match = pair(arena, twins)
    page.goto(match.url)
    page.get_by_role("link", name="twin-model").first.click()
    expect(page.get_by_role("main")).to_contain_text("No ranked game has finished yet")
    expect(page.locator(".game-tile")).to_have_count(1)

    match.play_out("cooperate", "cooperate")
    page.reload()
    expect(card(page, "Ranked games").locator("strong")).to_have_text("1")
